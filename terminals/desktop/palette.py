"""The command palette: type a few letters of anything that can be done."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from terminals.desktop.cards import Card, Cards
from terminals.desktop.dialogs import Dialog

STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


class Command(NamedTuple):
    label: str
    run: Callable[[], object]
    keys: Sequence[str] = ()
    applies: object = True

    @property
    def shown_keys(self) -> str:
        return QKeySequence(self.keys[0]).toString(QKeySequence.SequenceFormat.NativeText) if self.keys else ""


def matching(commands: Sequence[Command], typed: str) -> list[Command]:
    """Those that hold every word; first those in which the words begin words."""
    words = typed.casefold().split()
    found = [each for each in commands if each.applies and all(word in each.label.casefold() for word in words)]
    return sorted(found, key=lambda each: sum(f" {word}" not in f" {each.label.casefold()}" for word in words))


class Palette(Dialog):
    def __init__(self, window: QWidget, commands: Sequence[Command], hint: str) -> None:
        self._commands, self.field, self.list = commands, QLineEdit(placeholderText=hint), Cards("line")
        self.list.setFixedHeight(352)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        super().__init__(window, self.field, self.list)
        self.field.textChanged.connect(self._narrow)
        self.field.returnPressed.connect(self._run)
        self.list.clicked.connect(self._run)
        self._narrow("")
        self.setFocusProxy(self.field)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.list.step(STEPS.get(event.key(), 0))
        super().keyPressEvent(event)

    def _narrow(self, typed: str) -> None:
        found = matching(self._commands, typed)
        self.list.fill([Card(each.label, each.label, each, aside=each.shown_keys) for each in found])
        self.list.choose(None, or_first=True)

    def _run(self) -> None:
        if command := self.list.chosen:
            self.leave()
            command.run()
