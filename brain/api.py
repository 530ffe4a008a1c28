"""Brain's Python API: a project that refreshes itself before every answer.

with Project("path/to/repository") as project:
    print(project.context("why does login redirect loop", budget=2000).text)
"""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from brain import show
from brain.budget import bytes_for
from brain.context.formats import FORMATS, Pack
from brain.context.repeats import PULLED_CONTEXT, Given, reader_of, receipt_fields
from brain.errors import BrainError, UsageError
from brain.governance.standing import standing_at
from brain.ledger import Ledger
from brain.listener import Listener
from brain.lookup import Place
from brain.moments import day_of
from brain.notes import Links, NoteLink
from brain.passages import Passage
from brain.policy.screen import screen_for
from brain.pull import Focus, Pull, SearchResult, log_pull
from brain.records import Kind
from brain.search.question import read_question
from brain.search.ranking import Ranking
from brain.settings.budget import load_budget
from brain.settings.config import Settings, load_settings
from brain.settings.root import find_root
from brain.status import Status, read_status
from brain.store.candidates import Scope
from brain.store.query import Query, Source
from brain.tasks import Board
from brain.vectors.meaning import Meaning
from indexers.background import start_background
from indexers.files.snapshot import take_snapshot
from indexers.fresh import FreshIndex, Needs, Reading
from indexers.home import CACHE_FOLDER
from vault.decisions import Decision

if TYPE_CHECKING:
    from brain.catalog.files import Files
    from brain.catalog.library import Library
    from brain.decisions.register import Register
    from brain.drift.findings import Report
    from brain.drift.prints import CodeReader
    from brain.explore.questions import Graph
    from brain.facts.memory import Memory
    from brain.prime.briefing import Briefing
    from brain.prime.sections import Section

__all__ = ["BrainError", "FreshIndex", "Listener", "Pack", "Passage", "Project", "SearchResult", "Status"]

Answer = TypeVar("Answer")

Format = Literal["text", "json", "terminal"]
IndexKeeper = Callable[[Path, Settings, Mapping[str, str]], FreshIndex]


class Project:
    """The project that holds `folder`. Methods raise `BrainError` for what a user can put right.

    `keeper` lends an index that outlives this object, as the resident server does.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        *,
        env: Mapping[str, str] | None = None,
        listener: Listener | None = None,
        keeper: IndexKeeper | None = None,
    ) -> None:
        self.env = dict(os.environ if env is None else env)
        self.listener = listener or Listener()
        self.root = find_root(Path(folder), self.env)
        self.place = Place(self.root, Path(folder).resolve())
        self.settings = load_settings(self.root, self.env)
        self.ledger, self.tasks = Ledger(self.root, self.env), Board(self.root, self.env)
        for notice in self.settings.notices:
            self.listener.notice(notice)
        self._owns_index = keeper is None
        self._index = (keeper or FreshIndex)(self.root, self.settings, self.env)

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_index:
            self._index.close()

    def index(self, *, vectors: bool = True, rebuild: bool = False) -> Status:
        """Return when text and graph are indexed, and the vectors too if asked for."""
        if rebuild:
            self._index.discard(self.listener)
        update = self._index.use(
            lambda reading: reading.update, self.listener, Needs.GRAPH | Needs.LINKS | Needs.HISTORY | Needs.SHEETS
        )
        if vectors:
            self._index.write(self._meaning().fill, self.listener)
        return self.status()._replace(read=update.read, removed=update.removed)

    def status(self) -> Status:
        def read(reading: Reading) -> Status:
            return read_status(reading.store, str(self.root), take_snapshot(self.root, self.env), reading.update)

        return self._index.use(read, self.listener)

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

    def why(
        self, target: str, *, budget: int | None = None, as_of: datetime | None = None, form: Format = "text"
    ) -> Pack:
        """The decisions, specs and facts in force over a file, `PATH:LINE` or symbol, and the commits that wrote it."""
        from brain.governance.telling import answer_why

        def answer(query: Query) -> Pack:
            return answer_why(query, self, target, budget, as_of, form)

        pack = self.read(answer, links=True, history=True, sheets=True)
        log_pull(self.ledger, self.listener, "pull.why", target, pack)
        return pack

    def drift(self, *, diff: str | None = None) -> "Report":
        """Where notes and code have parted. With `diff`, only since that revision, and the notes that it touches."""
        from brain.drift.report import check_drift

        def check(query: Query) -> "Report":
            return check_drift(query, self.root, self.settings.vault, self.env, code_reader(), diff)

        return self.read(check, links=True, history=True)

    def confirm(self, *notes: str) -> list[str]:
        """Record in each note that it is still true of the code, and give their paths."""
        from brain.drift.confirming import confirm_notes

        return confirm_notes(self, notes, code_reader())

    def drift_mark(self, query: Query, note: Source) -> str | None:
        """Inside a `read`: how the note has drifted, in a few words, if it has."""
        from brain.drift.marks import drift_mark

        return drift_mark(query, self.root, self.env, note, code_reader())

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

    @property
    def graph(self) -> "Graph":
        """The code graph's questions: `project.graph.callers("Cart.add")`."""
        from brain.explore.questions import Graph
        from indexers.code import read_code

        def search(query: str, folder: str) -> list[tuple[str, str | None]]:
            hits = self.search(query, kinds=["code"], paths=[folder] if folder else [], limit=20).hits
            return [(hit.path, hit.symbol) for hit in hits]

        return Graph(self.read, self.place, self.env, read_code, search)

    def decisions(self) -> list[Decision]:
        return self.read(lambda query: list(query.decisions().values()))

    def register(self, require_person: Callable[[str], None] | None = None) -> "Register":
        """The decisions, to ask about and act on: `project.register().new("Use a queue")`."""
        from brain.decisions.register import Register

        return Register(self, require_person)

    @property
    def memory(self) -> "Memory":
        """The remembered facts: `project.memory.remember("Tokens expire after an hour")`."""
        from brain.facts.memory import Memory

        return Memory(self)

    @property
    def files(self) -> "Files":
        """Reads files that the index does not hold, such as skills and templates."""
        from brain.catalog.files import Files
        from indexers.files.reading import decode_file, read_file

        screen = screen_for(self.root, self.env)
        return Files(self.root, read_file, lambda path, data: decode_file(path, data, screen).text, screen)

    @property
    def catalog(self) -> "Library":
        """Profiles, skills, flows and integrations: `project.catalog.pull("skill", "review")`."""
        from brain.catalog.library import Library

        return Library(self.files, self.env, self.listener)

    def prime(self, *, budget: int | None = None, as_json: bool = False) -> "Briefing":
        """A briefing for a new agent session, with the items that were pushed to it."""
        from brain.prime.briefing import brief, gather

        def known(reading: Reading) -> list["Section"]:
            query, last_write = Query(reading.store.db), reading.store.recall("last write") or ""
            return gather(query, last_write, self.root, self.env, self.settings.commands)

        return brief(lambda: self._index.use(known, self.listener, Needs.GRAPH), self.catalog, budget, as_json)

    def read(
        self,
        work: Callable[[Query], Answer],
        *,
        graph: bool = False,
        links: bool = False,
        history: bool = False,
        sheets: bool = False,
    ) -> Answer:
        """Run `work` on the index as the files are now, with the derived parts that it asks for up to date too."""
        needs = Needs.SHEETS if sheets else Needs.TEXT
        for wanted, part in ((graph, Needs.GRAPH), (links, Needs.LINKS), (history, Needs.HISTORY)):
            needs |= part if wanted else Needs.TEXT
        return self._index.use(lambda reading: work(Query(reading.store.db)), self.listener, needs)

    def _meaning(self) -> Meaning:
        return Meaning(self.settings, self.env, self.listener)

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
