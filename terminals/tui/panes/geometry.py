"""Where a tab's panes lie. A pane's first row is its title, which also parts it from the pane above."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Offset, Region

from terminals.layout import Pane, Split


class Box(NamedTuple):
    name: str
    region: Region

    @property
    def body(self) -> Region:
        return self.region.shrink((1, 0, 0, 0))


class Divider(NamedTuple):
    split: Split
    path: tuple[int, ...]  # as `Layout.resize` takes it
    region: Region
    whole: Region  # of both sides

    def share_at(self, point: Offset) -> float:
        x, y = point - self.whole.offset
        return x / max(self.whole.width - 1, 1) if self.split.direction == "right" else y / max(self.whole.height, 1)


def parts_of(pane: Pane, whole: Region, path: tuple[int, ...] = ()) -> Iterator[Box | Divider]:
    """Those that share a row come from left to right."""
    if isinstance(pane, str):
        yield Box(pane, whole)
        return
    x, y, width, height = whole
    if pane.direction == "right":
        room = max(width - 1, 0)
        cut = round(room * pane.share)
        first, second = Region(x, y, cut, height), Region(x + cut + 1, y, room - cut, height)
        between = Region(x + cut, y, width - room, height)
    else:
        cut = round(height * pane.share)
        first, second = Region(x, y, width, cut), Region(x, y + cut, width, height - cut)
        between = Region(x, y + cut, width, 1)
    yield from parts_of(pane.first, first, (*path, 0))
    yield Divider(pane, path, between, whole)
    yield from parts_of(pane.second, second, (*path, 1))
