"""Tells whether one note has drifted, cheaply enough for every pack."""

from collections.abc import Mapping
from pathlib import Path

from brain.drift.prints import CodeReader, digest_of
from brain.drift.watching import Citation, citations_of
from brain.errors import BrainError
from brain.governance.citations import is_real
from brain.history.head import head_stamp
from brain.store.memo import memoized
from brain.store.query import Query, Source


def drift_mark(query: Query, root: Path, env: Mapping[str, str], note: Source, reader: CodeReader) -> str | None:
    """Such as `drifted: login has changed`. Git runs only when the note, its code or HEAD is new."""
    citations = citations_of(query, note) if note.kind != "code" and is_real(note) else []
    if not citations:
        return None

    def check() -> str | None:
        from brain.drift.checker import Checker
        from brain.drift.present import Present
        from brain.git import open_git

        found = Checker(Present(query, reader), open_git(root, env)).check(note, citations)
        if not found or not isinstance(found, list):
            return None
        more = f", and {len(found) - 1} more" if len(found) > 1 else ""
        return f"drifted: {found[0].symbol or found[0].path} has {found[0].kind}{more}"

    key = digest_of(ascii([note.digest, head_stamp(root), *(_state(query, each) for each in citations)]))
    try:
        mark: str | None = memoized(query.db, f"drift {note.path}", key, check)
    except BrainError:  # a pack is worth more than its marks, and `brain drift` names the cause
        return None
    return mark


def _state(query: Query, citation: Citation) -> tuple[str, ...]:
    if citation.target is None:
        return ()
    source = query.source(citation.target.path) if citation.minds_changes else None
    return citation.target.path, source.digest if source else ""
