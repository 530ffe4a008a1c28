"""One terminal's picture, and the keys and the mouse that go to it."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QClipboard,
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from terminals.client import Viewer
from terminals.desktop.panes.keys import BUTTONS, modifiers_of, typing_of
from terminals.desktop.panes.painting import Grid
from terminals.events import Event, Focus, Mouse, Paste, Text
from terminals.frames import Frame, Span, Style

WHEEL_NOTCH = 120
_SELECTION = QClipboard.Mode.Selection


class Screen(QWidget):
    """What is typed goes to `type`, which knows whether it is meant for a terminal that is still being opened."""

    framed, pressed, menu_wanted = Signal(), Signal(), Signal(QPoint)

    def __init__(self, grid: Grid, type: Callable[[Event], object]) -> None:
        super().__init__()
        self.grid, self.frame, self._type = grid, Frame(), type
        self.viewer: Viewer | None = None
        self.cells = 0, 0
        self._composing, self._wheel = "", 0
        self._last_click = 0.0, (0, 0), 0  # when, on which cell, and the how-manieth in a row
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setMouseTracking(True)

    def send(self, event: Event) -> None:
        if self.viewer:
            self.viewer.send(event)

    def take_frame(self) -> None:
        if not self.viewer:
            return
        old, self.frame = self.frame, self.viewer.take()
        if len(old.rows) != len(self.frame.rows):
            self.update()
        elif rows := [*self.frame.changed, *(cursor.y for cursor in (old.cursor, self.frame.cursor) if cursor)]:
            self.update(0, min(rows) * self.grid.height, self.width(), (max(rows) - min(rows) + 1) * self.grid.height)
        if self.frame.selected not in ("", old.selected) and QApplication.clipboard().supportsSelection():
            QApplication.clipboard().setText(self.frame.selected, _SELECTION)
        self.framed.emit()

    def fit(self) -> None:
        cells = max(self.width() // self.grid.width, 2), max(self.height() // self.grid.height, 1)
        if self.viewer and self.isVisible() and cells != self.cells:
            self.cells = cells
            self.viewer.resize(*cells)

    def scroll_pages(self, pages: int) -> None:
        if self.viewer:
            self.viewer.scroll_by(pages * max(self.cells[1] - 1, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, frame, area = self.grid, self.frame, event.rect()
        with QPainter(self) as painter:
            painter.fillRect(area, grid.ground)
            for y in range(area.top() // grid.height, min(area.bottom() // grid.height + 1, len(frame.rows))):
                grid.paint_row(painter, frame.rows[y], y)
            if (cursor := frame.cursor) and frame.exit_code is None and cursor.y < len(frame.rows):
                grid.paint_cursor(painter, cursor, frame.rows[cursor.y], has_focus=self.hasFocus())
                if self._composing:
                    painter.translate(cursor.x * grid.width, 0)
                    grid.paint_row(
                        painter, (Span(self._composing, 2 * len(self._composing), Style(inverse=True)),), cursor.y
                    )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def showEvent(self, event: QEvent) -> None:
        self.fit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.send(Focus(event.gotFocus()))
        self.update()

    focusOutEvent = focusInEvent

    def focusNextPrevChild(self, forward: bool) -> bool:
        return False  # Tab is the program's

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if typing := typing_of(event):
            self._type(typing)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = event.preeditString()
        self.update()
        if event.commitString():
            self._type(Text(event.commitString()))

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        if query == Qt.InputMethodQuery.ImCursorRectangle and self.frame.cursor:
            return self.grid.cell(self.frame.cursor.x, self.frame.cursor.y)
        return super().inputMethodQuery(query)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit()
        button, (when, cell, clicks) = BUTTONS.get(event.button()), self._last_click
        if button == "left" or self._is_for_program(event):
            is_repeat = monotonic() - when < QApplication.doubleClickInterval() / 1000 and cell == self._cell(event)
            self._last_click = monotonic(), self._cell(event), (clicks := clicks % 3 + 1 if is_repeat else 1)
            self._point("press", event, button or "", clicks)
        elif button == "right":
            self.menu_wanted.emit(event.globalPosition().toPoint())
        elif button == "middle":
            self._type(Paste(QApplication.clipboard().text(_SELECTION)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        held = next((name for button, name in BUTTONS.items() if event.buttons() & button), "")
        if held or self.frame.tracks_mouse:
            self._point("move", event, held)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._point("release", event, BUTTONS.get(event.button(), ""))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()  # a touchpad sends parts of a notch
        notches = int(self._wheel / WHEEL_NOTCH)
        self._wheel -= notches * WHEEL_NOTCH
        for _ in range(abs(notches)):
            self._point("wheel-up" if notches > 0 else "wheel-down", event, "")

    def _is_for_program(self, event: QMouseEvent) -> bool:
        return self.frame.tracks_mouse and "shift" not in modifiers_of(event)

    def _cell(self, event: QSinglePointEvent) -> tuple[int, int]:
        return int(event.position().x() // self.grid.width), int(event.position().y() // self.grid.height)

    def _point(self, action: Any, event: QSinglePointEvent, button: Any, clicks: int = 1) -> None:
        self.send(Mouse(action, *self._cell(event), button, modifiers_of(event), clicks))
