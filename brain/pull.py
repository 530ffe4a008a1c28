"""One question put to one state of the index: it is ranked once, then answered as a page of hits or as a pack."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from brain.budget import tokens_in
from brain.context.formats import FORMATS, Pack
from brain.context.packing import Packer, Request
from brain.context.related import related_signatures
from brain.context.repeats import Given
from brain.context.selection import select
from brain.governance.standing import Standing
from brain.ledger import Ledger
from brain.listener import Listener
from brain.passages import Passage, cut_passage
from brain.search.commits import commit_hits
from brain.search.evidence import gather
from brain.search.hits import page_of_hits
from brain.search.ports import local_ports
from brain.search.previews import print_hits
from brain.search.question import Question
from brain.search.ranking import Ranked, Ranking, rank
from brain.search.supersession import lift_successors
from brain.settings.budget import Budget
from brain.store import Store
from brain.store.candidates import Scope
from brain.store.mentions import MentionReader
from brain.store.query import Query, Source
from brain.tasks.records import Task

LOGGED_CHARACTERS = 300  # of a query
LOGGED_PASSAGES = 200
COMMITS_AFTER = 5  # hits; so a commit never takes the place of the best code


class SearchResult(NamedTuple):
    hits: list[Passage]
    omitted: int  # matches after these
    text: str  # exactly what is printed


class Focus(NamedTuple):
    """The task that a pack is for."""

    task: Task
    query: str  # as it was given; it may be empty
    vault: str

    @property
    def question(self) -> str:
        return self.query or f"{self.task.title}\n{self.task.description}".strip()


def log_pull(
    ledger: Ledger, listener: Listener, action: str, query: str, answer: Pack | SearchResult, **more: object
) -> None:
    passages = answer.items if isinstance(answer, Pack) else answer.hits
    data = {
        "query": ledger.redactor.text(query[: LOGGED_CHARACTERS * 30])[:LOGGED_CHARACTERS],
        "passages": [[passage.id, passage.digest] for passage in passages[:LOGGED_PASSAGES] if passage.text],
        "tokens": tokens_in(answer.text),
        **more,
    }
    ledger.log_read(action, data, listener)


class Pull:
    def __init__(
        self, store: Store, query: Query, standing: Standing, question: Question, scope: Scope, vector: bytes | None
    ) -> None:
        """Decisions have the statuses of `standing`. Those that it lacks, and facts that have lapsed, are not found."""
        self._store, self._standing, self._question = store, standing, question
        absent = query.decisions().keys() - standing.decisions.keys()
        self._scope = scope._replace(without=(*standing.lapsed, *sorted(absent)))
        self._query, self._vector = Query(store.db, standing.decisions), vector
        self._ports = local_ports(store, self._query, self._scope)

    def _rank_in(self, scope: Scope) -> Ranking:
        return rank(gather(local_ports(self._store, self._query, scope), self._question, self._vector))

    def rank(self) -> Ranking:
        ranking = self._rank_in(self._scope)
        if all(source.kind != "decision" for source in ranking.evidence.sources.values()):
            return ranking
        return ranking._replace(ranked=lift_successors(ranking.ranked, self._standing.decisions, self._ports))

    def hits(self, ranking: Ranking, page: slice, until: str | None, explain: bool, form: str) -> SearchResult:
        """`until` is the last day whose commits count."""
        files, total = page_of_hits(self._ports, partial(cut_passage, self._query), ranking, page.stop, explain)
        commits = commit_hits(self._query, self._question, self._scope, until, has_rivals=bool(total))
        hits = [*files[:COMMITS_AFTER], *commits, *files[COMMITS_AFTER:]][page]
        passages = [make() for make in hits]
        omitted = max(total + len(commits) - page.start - len(passages), 0)
        rarity = ranking.evidence.rarity or dict.fromkeys(self._question.terms, 1.0)
        return SearchResult(passages, omitted, print_hits(passages, omitted, page.start, rarity, form))

    def pack(
        self,
        ranking: Ranking,
        budget: Budget,
        page: int,
        form: str,
        given: Given | None,
        drift_mark: Callable[[Query, Source], str | None],
        focus: Focus | None = None,
    ) -> Pack:
        scope = self._scope
        options = [*(f"--kind={kind}" for kind in scope.kinds), *(f"--path={path}" for path in scope.paths)]
        options += [f"--task={focus.task.id}"] if focus else []
        request = Request(
            focus.query if focus else self._question.text,
            options + ["--json"] * (form == "json"),
            budget,
            FORMATS[form],
        )
        hits = self._around(focus, ranking) if focus else select(ranking, self._governing(ranking.ranked))
        related = [each for each in related_signatures(self._query, hits) if each.path.startswith(scope.paths or "")]
        return Packer(self._query, request, ranking.evidence.rarity, given, drift_mark).pack(hits, related, page)

    def _around(self, focus: Focus, ranking: Ranking) -> list[Ranked]:
        from brain.context.task import is_spent, says_something, task_hits

        best = max((hit.score for hit in ranking.ranked if hit.source.kind != "task"), default=0.0)
        own = task_hits(self._query, focus.task, focus.vault, lambda scope: self._rank_in(scope).ranked, best)
        own = [hit for hit in own if self._ports.finder.holds(hit.source.id)]
        # Its title finds the task and its siblings first, and they must not set the bar for the code.
        rest = [hit for hit in ranking.ranked if hit.source.kind != "task" and says_something(self._query, hit)]
        others = ranking._replace(ranked=rest)
        found = select(others, self._governing([*own, *others.ranked]))
        return [*own, *(hit for hit in found if not is_spent(self._query, hit, own))]

    def _governing(self, ranked: Sequence[Ranked]) -> list[Ranked]:
        if not MentionReader(self._store.db).has_any() and not self._standing.decisions:
            return []
        from brain.context.governed import governing_hits

        return governing_hits(self._query, ranked, self._standing, self._scope)
