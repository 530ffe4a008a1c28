"""What the window asks of each of its views."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from terminals.desktop.window import Window


class View(QWidget):
    def __init__(self, shell: "Window", title: str, icon: str) -> None:
        super().__init__(shell)
        self.shell, self.title, self.icon = shell, title, icon

    @property
    def needs(self) -> int:
        """How many things in it wait for the person."""
        return 0

    @property
    def is_shown(self) -> bool:
        return self.shell.view is self

    def enter(self) -> None:
        """It has come into sight."""

    def leave(self) -> None:
        """It has gone out of sight."""

    def look_again(self) -> None:
        """Called every few seconds while it is in sight, for what changes with no word from the monitor."""

    def take_keys(self) -> None:
        self.setFocus()
