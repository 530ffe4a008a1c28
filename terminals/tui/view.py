"""What each of the window's five views has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from textual.containers import Vertical
from textual.widget import Widget

from terminals.tui.choice import Choice

if TYPE_CHECKING:
    from terminals.tui.window import Window


class View(Vertical):
    @property
    def window(self) -> "Window":
        return cast("Window", self.app)

    @property
    def takes_text(self) -> bool:
        """Then letters and digits are no choices, except in the menu."""
        return False

    def choices(self) -> Sequence[Choice]:
        raise NotImplementedError

    def enter(self) -> None:
        """It has come into sight. It takes the focus at once, since the next key may be waiting."""
        raise NotImplementedError

    def focus_on(self, widget: Widget) -> None:
        self.screen.set_focus(widget)

    def leave(self) -> None:
        """It goes out of sight."""
