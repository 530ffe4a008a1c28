"""Qt's keys and buttons, by the names that the host knows."""

import sys
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputEvent, QKeyEvent

from terminals.events import Key, Text

_Modifier = Qt.KeyboardModifier
_CONTROL, _COMMAND = _Modifier.ControlModifier, _Modifier.MetaModifier
if sys.platform == "darwin":  # where Qt calls Command Control
    _CONTROL, _COMMAND = _COMMAND, _CONTROL
_MODIFIERS = {"ctrl": _CONTROL, "alt": _Modifier.AltModifier, "shift": _Modifier.ShiftModifier}
_SAME = "Enter Tab Escape Backspace Delete Insert Home End Up Down Left Right PageUp PageDown".split()
_NAMES = {Qt.Key[f"Key_{name}"].value: name.lower() for name in (*_SAME, *(f"F{n}" for n in range(1, 25)))}
_NAMES |= {Qt.Key.Key_Return.value: "enter", Qt.Key.Key_Backtab.value: "tab"}
_FIRST_SPECIAL_KEY = Qt.Key.Key_Escape.value  # those below it are characters

BUTTONS: dict[Qt.MouseButton, Any] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.RightButton: "right",
    Qt.MouseButton.MiddleButton: "middle",
}


def modifiers_of(event: QInputEvent) -> tuple[str, ...]:
    return tuple(name for name, modifier in _MODIFIERS.items() if event.modifiers() & modifier)


def typing_of(event: QKeyEvent) -> Key | Text | None:
    key, text, held = event.key(), event.text(), modifiers_of(event)
    if event.modifiers() & _COMMAND:
        return None
    if key in _NAMES:
        return Key("+".join((*held, _NAMES[key])))
    if not 0 < key < _FIRST_SPECIAL_KEY:
        return Text(text) if text else None
    name = chr(key).lower()
    if "ctrl" in held and not name.isascii() and text and text < " ":  # Ctrl-C on a Cyrillic or Greek layout
        name = chr(ord(text[0]) + 0x60)
    return Key("+".join((*held, name if len(name) == 1 else chr(key))), text if text.isprintable() else "")
