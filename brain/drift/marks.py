"""Tells whether one note has drifted, cheaply enough for every pack."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from brain.drift.findings import Finding, Unchecked
from brain.drift.prints import CodeReader, digest_of
from brain.drift.watching import Citation, citations_of
from brain.errors import BrainError
from brain.governance.citations import is_real
from brain.governance.targets import Targets
from brain.history.head import head_stamp
from brain.store.memo import memoized
from brain.store.query import Query, Source


def drift_mark(query: Query, root: Path, env: Mapping[str, str], note: Source, reader: CodeReader) -> str | None:
    """Such as `drifted: login has changed`. Git runs only when the note, its code or HEAD is new."""
    citations = citations_of(query, note) if note.kind != "code" and is_real(note) else []
    if not citations:
        return None

    def check() -> list[Finding] | Unchecked:
        from brain.drift.checker import Checker
        from brain.drift.present import Present
        from brain.git import open_git

        return Checker(Present(query, reader), open_git(root, env)).check(note, citations)

    try:
        found = recalled_findings(query, root, note, citations, check)
    except BrainError:  # a pack is worth more than its marks, and `brain drift` names the cause
        return None
    more = f", and {len(found) - 1} more" if len(found) > 1 else ""
    return f"drifted: {found[0].symbol or found[0].path} has {found[0].kind}{more}" if found else None


def recalled_findings(
    query: Query,
    root: Path,
    note: Source,
    citations: Sequence[Citation],
    check: Callable[[], list[Finding] | Unchecked],
) -> list[Finding]:
    """`check` is called only when the note, its code or HEAD is new."""
    key = digest_of(ascii([note.digest, head_stamp(root), *(_state(query, each) for each in citations)]))
    rows = memoized(query.db, f"drift {note.path}", key, lambda: found if isinstance(found := check(), list) else [])
    return list(map(Finding._make, rows))


def _state(query: Query, citation: Citation) -> object:
    target, word = citation.target, citation.name.symbol.rpartition(".")[2]
    if target is None:  # what it once meant may live on under its name elsewhere
        return [(each.source.path, each.source.digest) for each in query.definitions_named(word)] if word else []
    if target.shape == "pattern":
        return target.path, Targets(query).matches_a_file(target)
    source = query.source(target.path) if citation.minds_changes else None
    return target.path, source.digest if source else ""
