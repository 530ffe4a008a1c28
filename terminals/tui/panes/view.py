"""The terminals' view: groups and tabs above the stage. A change shows at once, and is saved behind it."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from terminals.desk import Bench, needs_person
from terminals.events import Event
from terminals.layout import Direction, Layout
from terminals.records import Terminal
from terminals.tui.bar import Bar, Chip
from terminals.tui.choice import Choice
from terminals.tui.look import KEY, MUTED, line
from terminals.tui.panes.choices import choices_of
from terminals.tui.panes.labels import tab_chips
from terminals.tui.panes.stage import Stage
from terminals.tui.view import View


class TerminalsView(View):
    """The focus is this window's own, so that another window never redirects what is typed here."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(name="Terminals")
        self.stage, self._tabs = stage, Bar()
        self._welcome = Static("No terminals yet. Press t for a shell, or r to run a command.", classes="empty")
        self.bench, self.is_zoomed = Bench(Layout(), {}), False
        self._changes = 0  # under way; until the last has ended, what was read is out of date
        self._typed_ahead: list[Event] | None = None  # for a terminal that is being opened

    def compose(self) -> ComposeResult:
        self.stage.display = self._tabs.display = False
        yield from (self._tabs, self.stage, self._welcome)

    @property
    def takes_text(self) -> bool:
        return bool(self.bench.terminals) or self._typed_ahead is not None

    @property
    def waiting(self) -> list[str]:
        return [name for name, terminal in self.bench.terminals.items() if needs_person(terminal)]

    def choices(self) -> Sequence[Choice]:
        return choices_of(self)

    def enter(self) -> None:
        self._show()
        self.focus_on(self.stage)

    def leave(self) -> None:
        self.stage.show(Bench(Layout(), {}))

    def type(self, event: Event) -> None:
        if self._typed_ahead is None:
            self.stage.send(event)
        else:
            self._typed_ahead.append(event)

    def go_to(self, name: str) -> None:
        self.rearrange(lambda layout: layout.focus(name))
        self.window.switch_to(self)

    def rearrange(self, change: Callable[[Layout], Layout]) -> None:
        layout = change(self.bench.layout).showing(list(self.bench.terminals))
        if layout != self.bench.layout:
            self.is_zoomed, self.bench = False, self.bench._replace(layout=layout)
            self._show()
            self.change(partial(self.window.desk.terminals.arrange, change))

    def zoom(self) -> None:
        self.is_zoomed = not self.is_zoomed
        self._show()

    def open(self, command: str = "", direction: Direction | None = None, task: str | None = None) -> None:
        beside, (columns, rows) = self.bench.layout.focused, self.window.size
        place = partial(self.window.desk.workbench.open, beside=beside, direction=direction, task=task)
        self.start(partial(place, command, size=(columns, max(rows - 4, 1))))

    def start(self, opening: Callable[[], Terminal]) -> None:
        """What is typed meanwhile goes to the new terminal, or nowhere."""

        def arrive(opened: Terminal | None) -> None:
            typed, self._typed_ahead = self._typed_ahead or [], None
            if opened and opened.name in self.bench.terminals:
                self.go_to(opened.name)
                for event in typed:
                    self.stage.send(event)

        self._typed_ahead, self.is_zoomed = [], False
        self.window.switch_to(self)
        self.change(opening, arrive)

    def change(self, work: Callable[[], object] = lambda: None, then: Callable[..., None] | None = None) -> None:
        """Do the work in its turn, and show the terminals as they are afterwards."""
        results: list[object] = []

        def finish(bench: Bench | None) -> None:
            self._changes -= 1
            if bench and (then or not self._changes):
                self._adopt(bench)
            if then:
                then(results[0])

        self._changes += 1
        self.window.errands.in_turn(work, results.append)
        self.window.errands.in_turn(self.window.desk.workbench.look, finish)

    def on_stage_arranged(self, message: Stage.Arranged) -> None:
        self.rearrange(message.change)

    def _adopt(self, bench: Bench) -> None:
        staying = [name for name in self.bench.terminals if name in bench.terminals]
        focused = self.bench.layout.showing(staying).focused or bench.layout.focused
        self.bench = bench._replace(layout=bench.layout.focus(focused or next(iter(bench.terminals), "")))
        self._show()

    def _show(self) -> None:
        self.stage.display = self._tabs.display = bool(self.bench.terminals)
        self._welcome.display = not self.bench.terminals
        self._tabs.show([*tab_chips(self.bench, self.go_to)], [Chip(line((" + ", KEY), ("new ", MUTED)), self.open)])
        if self.window.view is self:
            self.stage.show(self.bench, self.is_zoomed)
        self.window.show_bars()
