"""Brain's Python API: a project that refreshes itself before every answer.

with Project("path/to/repository") as project:
    print(project.context("why does login redirect loop", budget=2000).text)

`indexed` keeps the index, `pulling` answers from it, and `Project` adds a door to each other feature.
"""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from brain.api.indexed import IndexKeeper
from brain.api.pulling import Format, PullingProject, code_reader
from brain.context.formats import Pack
from brain.errors import BrainError
from brain.listener import Listener
from brain.passages import Passage
from brain.policy.screen import screen_for
from brain.pull import SearchResult, log_pull
from brain.status import Status
from brain.store import Store
from brain.store.query import Query
from indexers.fresh import FreshIndex, Needs, Reading
from vault.decisions import Decision

if TYPE_CHECKING:
    from brain.catalog.files import Files
    from brain.catalog.library import Library
    from brain.decisions.register import Register
    from brain.drift.findings import Report
    from brain.explore.questions import Graph
    from brain.facts.memory import Memory
    from brain.policy.guard import Guard
    from brain.prime.briefing import Briefing
    from brain.prime.sections import Section
    from brain.team.shared import SharedBrain
    from brain.team.store.writing import Published

__all__ = [
    "BrainError",
    "Format",
    "FreshIndex",
    "IndexKeeper",
    "Listener",
    "Pack",
    "Passage",
    "Project",
    "SearchResult",
    "Status",
    "code_reader",
]


class Project(PullingProject):
    """The project that holds `folder`. Methods raise `BrainError` for what a user can put right.

    `keeper` lends an index that outlives this object, as the resident server does.
    """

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

    def team(self, guard: "Guard") -> "SharedBrain":
        """The shared brain at BRAIN_TEAM_URL: `project.team(Guard(project.root, project.env)).search("retry")`."""
        from brain.team.shared import Home, SharedBrain

        def read_whole(work: Callable[[Store], "Published"]) -> "Published":
            self.read(lambda _: None)
            self._index.write(self._meaning().fill, self.listener)
            return self._index.use(lambda reading: work(reading.store), self.listener)

        return SharedBrain(Home(self.root, self.env, self.settings, self.ledger, self.listener, read_whole), guard)

    def prime(self, *, budget: int | None = None, as_json: bool = False) -> "Briefing":
        """A briefing for a new agent session, with the items that were pushed to it."""
        from brain.prime.briefing import brief, gather

        def known(reading: Reading) -> list["Section"]:
            query, last_write = Query(reading.store.db), reading.store.recall("last write") or ""
            return gather(query, last_write, self.root, self.env, self.settings.commands)

        return brief(lambda: self._index.use(known, self.listener, Needs.GRAPH), self.catalog, budget, as_json)
