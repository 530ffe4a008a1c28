"""What a project gives from its index: hits, packs, and passages by name."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Literal, get_args

from brain import show
from brain.api.indexed import Answer, IndexedProject
from brain.budget import bytes_for
from brain.context.formats import FORMATS, Pack
from brain.context.repeats import PULLED_CONTEXT, Given, reader_of, receipt_fields
from brain.errors import UsageError
from brain.governance.standing import standing_at
from brain.moments import day_of
from brain.notes import Links, NoteLink
from brain.passages import Passage
from brain.pull import Focus, Pull, SearchResult, log_pull
from brain.records import Kind
from brain.search.question import read_question
from brain.search.ranking import Ranking
from brain.settings.budget import load_budget
from brain.store.candidates import Scope
from brain.store.query import Query, Source
from indexers.background import start_background
from indexers.fresh import Needs, Reading
from indexers.home import CACHE_FOLDER

if TYPE_CHECKING:
    from brain.drift.prints import CodeReader

Format = Literal["text", "json", "terminal"]


class PullingProject(IndexedProject):
    def search(
        self,
        query: str,
        *,
        kinds: Iterable[str] = (),
        paths: Iterable[str] = (),
        tag: str | None = None,
        limit: int = 10,
        offset: int = 0,
        as_of: datetime | None = None,
        explain: bool = False,
        form: Format = "text",
    ) -> SearchResult:
        """The best passages, spread over files. A `limit` of 0 gives all."""
        scope, page = self._scope(kinds, paths, tag), slice(offset, offset + limit if limit else None)
        needs = Needs.HISTORY if "commit" in scope.kinds else Needs.TEXT if scope.kinds else Needs.HISTORY_IF_QUICK
        until = day_of(as_of) if as_of else None
        found = self._pull(
            query, scope, as_of, needs, lambda pull, ranking: pull.hits(ranking, page, until, explain, form)
        )
        log_pull(self.ledger, self.listener, "pull.search", query, found)
        return found

    def context(
        self,
        query: str,
        *,
        task: str | None = None,
        budget: int | None = None,
        kinds: Iterable[str] = (),
        paths: Iterable[str] = (),
        page: int = 1,
        fresh: bool = False,
        form: Format = "text",
    ) -> Pack:
        """One pack whose `text` takes at most `budget` tokens; by default the project's own budget."""
        limits, scope = load_budget(self.root, self.env), self._scope(kinds, paths, None)
        if budget is not None:
            bytes_for(budget)
            limits = limits._replace(max_tokens=budget)
        if "commit" in scope.kinds:
            raise UsageError("a pack holds no commits; use `brain why` or `brain search --kind commit`")
        reader = reader_of(self.env, self.ledger)
        given = Given(self.ledger, reader) if reader and not fresh else None
        focus = None if task is None else Focus(self.tasks.get(task), query, self.settings.vault)

        def answer(pull: Pull, ranking: Ranking) -> Pack:
            return pull.pack(ranking, limits, page, form, given, self.drift_mark, focus)

        needs = Needs.GRAPH_IF_QUICK | Needs.LINKS | Needs.HISTORY_IF_QUICK
        pack = self._pull(focus.question if focus else query, scope, None, needs, answer)
        log_pull(self.ledger, self.listener, PULLED_CONTEXT, query, pack, **receipt_fields(reader, pack.items, fresh))
        return pack

    def show(self, *targets: str, budget: int = show.DEFAULT_TOKENS, form: Format = "text") -> Pack:
        """The text of hits' ids, line ranges, files, symbols, notes, `Note#Heading`s or commits."""

        def find(query: Query) -> list[Passage]:
            return [
                each
                for target in targets
                for each in show.find_commits(query, self.place, self.env, target)
                or show.find_passages(query, self.place, self.settings.vault, target)
            ]

        return show.fit(self.read(find, sheets=True), budget, FORMATS[form])

    def links(self, note: str) -> tuple[list[NoteLink], list[NoteLink]]:
        """A note's links, and its backlinks."""

        def find(query: Query) -> tuple[list[NoteLink], list[NoteLink]]:
            source = show.find_note(query, self.place, self.settings.vault, note)
            links = Links(query, self.settings.vault)
            return links.outgoing(source), links.incoming(source)

        return self.read(find)

    def drift_mark(self, query: Query, note: Source) -> str | None:
        """Inside a `read`: how the note has drifted, in a few words, if it has."""
        from brain.drift.marks import drift_mark

        return drift_mark(query, self.root, self.env, note, code_reader())

    def _scope(self, kinds: Iterable[str], paths: Iterable[str], tag: str | None) -> Scope:
        scope = Scope(tuple(kinds), tuple(map(self.place.prefix, paths)), tag)
        if unknown := [kind for kind in scope.kinds if kind not in get_args(Kind)]:
            raise UsageError(f"{unknown[0]!r} is no kind; give one of {', '.join(get_args(Kind))}")
        return scope

    def _pull(
        self, text: str, scope: Scope, as_of: datetime | None, needs: Needs, answer: Callable[[Pull, Ranking], Answer]
    ) -> Answer:
        meaning, question = self._meaning(), read_question(text)
        if (self.root / CACHE_FOLDER).exists():
            meaning.load_ahead()

        def work(reading: Reading) -> Answer:
            store, query = reading.store, Query(reading.store.db)
            standing = standing_at(query, self.root, self.env, as_of)
            pull = Pull(store, query, standing, question, scope, meaning.vector_of(store, question))
            result = answer(pull, pull.rank())
            for part in reading.put_off:
                self.listener.notice(f"{part} is not ready and was left out; it follows in the background")
            if (meaning.report_missing(store) or reading.is_unfinished) and self.settings.background:
                start_background(self.root, store.path, self.settings, self.env)
            return result

        return self._index.use(work, self.listener, needs | Needs.SHEETS, first=meaning.catch_up)


def code_reader() -> "CodeReader":
    from brain.drift.prints import CodeReader
    from indexers.code import read_prints

    return CodeReader(read_prints)
