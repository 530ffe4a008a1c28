"""One line of things to click on."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget

from terminals.tui.choice import Choice
from terminals.tui.look import KEY, MUTED, line

WIDEST_HINT = 26


class Chip(NamedTuple):
    text: Text
    run: Callable[[], object] | None = None
    is_current: bool = False  # it is kept in sight


def chip_for(choice: Choice) -> Chip:
    text = line((f" {choice.shown_key} ", KEY), (choice.label, ""))
    text.truncate(WIDEST_HINT, overflow="ellipsis")
    return Chip(text + " ", choice.run)


class Bar(Widget):
    ALLOW_SELECT = False

    _left: Sequence[Chip] = ()
    _right: Sequence[Chip] = ()

    def show(self, left: Sequence[Chip], right: Sequence[Chip] = ()) -> None:
        """Where room is short, those on the left give way."""
        self._left, self._right = left, right
        self.refresh()

    def render(self) -> Text:
        return Text(no_wrap=True).join(chip.text for chip in self._fitted())

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for chip in self._fitted():
            if (x := x - chip.text.cell_len) < 0:
                if chip.run:
                    chip.run()
                return

    def _fitted(self) -> Iterator[Chip]:
        room, chips = max(self.size.width - _width(self._right), 2), list(self._left)
        current = next((n for n, chip in enumerate(chips) if chip.is_current), 0)
        first = next((n for n in range(current) if _width(chips[n : current + 1]) <= room - 2), current)
        if first:
            chips[:first] = [Chip(Text("…", MUTED), chips[first - 1].run)]
        for chip in chips:
            text = chip.text.copy()
            text.truncate(room, overflow="ellipsis")
            room -= text.cell_len
            yield chip._replace(text=text)
            if not room:
                break
        yield Chip(Text(" " * room))
        yield from self._right


def _width(chips: Sequence[Chip]) -> int:
    return sum(chip.text.cell_len for chip in chips)
