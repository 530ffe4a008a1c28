"""The one kind of list. Its rows change under a person's eyes, and the choice stays on its thing."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from terminals.desktop.icons import draw_icon
from terminals.desktop.theme import colour, font
from terminals.desktop.widgets import draw_line, draw_title

Shape = Literal["line", "pair", "tile"]  # one line; a title over a note; that in a frame, with two lines of title

_HEIGHTS = {"line": 32, "pair": 54, "tile": 86}
_Index = QModelIndex | QPersistentModelIndex


class Card(NamedTuple):
    key: str
    title: str
    thing: Any = None
    icon: str = ""
    tone: str = "muted"  # of the icon
    note: str = ""
    aside: str = ""  # at the right
    aside_tone: str = "muted"
    is_heading: bool = False


class Cards(QListWidget):
    """`on_choice` hears each move of the choice that a person makes."""

    def __init__(self, shape: Shape, on_choice: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.cards: Sequence[Card] = ()
        self.setItemDelegate(_Painter(self, shape))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.currentRowChanged.connect(lambda _: on_choice())

    @property
    def chosen(self) -> Any:
        return self.cards[self.currentRow()].thing if self.currentRow() >= 0 else None

    def fill(self, cards: Sequence[Card], *, or_first: bool = False) -> None:
        row, scrolled = self.currentRow(), self.verticalScrollBar().value()
        old, self.cards = [card.key for card in self.cards], cards
        if [card[:2] for card in cards] != [(key, self.item(n).text()) for n, key in enumerate(old)]:
            self.blockSignals(True)
            self.clear()
            self.addItems([card.title for card in cards])  # for screen readers
            self.blockSignals(False)
            self.choose(old[row] if row >= 0 else None, or_first=or_first)
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def choose(self, key: str | None, *, or_first: bool = False) -> None:
        keys = [card.key for card in self.cards]
        self.blockSignals(True)
        self.setCurrentRow(keys.index(key) if key in keys else 0 if or_first and keys else -1)
        self.blockSignals(False)

    def step(self, rows: int) -> None:
        if self.cards:
            self.setCurrentRow((self.currentRow() + rows) % len(self.cards))


class _Painter(QStyledItemDelegate):
    def __init__(self, cards: Cards, shape: Shape) -> None:
        super().__init__(cards)
        self._list, self._shape = cards, shape

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(1, _HEIGHTS[self._shape])

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        card, is_tile = self._list.cards[index.row()], self._shape == "tile"
        is_chosen = index.row() == self._list.currentRow()
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver) and not card.is_heading
        box = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -7.5 if is_tile else -1.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_tile or is_chosen or is_hovered:
            painter.setPen(colour("blue" if is_chosen else "rule", 255 * is_tile))
            painter.setBrush(colour("card") if is_tile else colour("raised", 255 if is_chosen else 110))
            painter.drawRoundedRect(box, 7, 7)
        box.adjust(10, 0, -10, 0)
        (self._tile if is_tile else self._row)(painter, card, box)
        painter.restore()

    def _row(self, painter: QPainter, card: Card, box: QRectF) -> None:
        line = box if self._shape == "line" else QRectF(box.x(), box.y() + 7, box.width(), 20)
        if card.icon:
            draw_icon(painter, card.icon, card.tone, QRectF(line.x(), line.center().y() - 8, 16, 16))
            line.adjust(25, 0, 0, 0)
        face = font(12, bold=card.aside_tone != "muted")
        taken = draw_line(painter, card.aside, line, card.aside_tone, face, at_right=True)
        tone, face = ("muted", font(12, bold=True)) if card.is_heading else ("text", font())
        draw_line(painter, card.title, line.adjusted(0, 0, -taken - 8 * bool(taken), 0), tone, face)
        draw_line(painter, card.note, line.translated(0, 19), "muted", font(12))

    def _tile(self, painter: QPainter, card: Card, box: QRectF) -> None:
        line = QRectF(box.x(), box.y() + 8, box.width(), 18)
        draw_title(painter, card.title, line)
        line.translate(0, 44)
        taken = draw_line(painter, card.aside, line, card.aside_tone, font(11, bold=True), at_right=True)
        draw_line(painter, card.note, line.adjusted(0, 0, -taken - 6, 0), card.tone, font(11))
