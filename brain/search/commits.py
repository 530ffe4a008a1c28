"""Commits as hits. Their index is apart from the files', so they never change how code ranks."""

from collections.abc import Callable
from functools import partial

from brain.history.commits import commit_passage
from brain.passages import Passage
from brain.search.question import Question
from brain.store.candidates import Scope
from brain.store.history import Commit, History
from brain.store.query import Query
from brain.terms import terms

MAX_TERMS = 64
BESIDE_FILES = 2
CANDIDATES = 8


def commit_hits(
    query: Query, question: Question, scope: Scope, until: str | None, has_rivals: bool
) -> list[Callable[[], Passage]]:
    """All that match if commits alone were asked for; else a few, and only if they hold every word of the question."""
    wanted = [term for term, _ in question.terms.most_common(MAX_TERMS)]
    if not wanted or scope.tag or (scope.kinds and "commit" not in scope.kinds):
        return []
    history = History(query.db)
    if "commit" in scope.kinds and not has_rivals:
        commits = history.matching(wanted, scope.paths, until, 0)
    else:
        candidates = [] if question.is_report else history.matching(wanted, scope.paths, until, CANDIDATES)
        commits = [commit for commit in candidates if _holds_all(commit, wanted)][:BESIDE_FILES]
    return [partial(commit_passage, commit) for commit in commits]


def _holds_all(commit: Commit, wanted: list[str]) -> bool:
    return set(terms(commit.message)).issuperset(wanted)
