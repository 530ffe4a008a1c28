"""What a person does to a terminal. The host turns each into the bytes that the program has asked for."""

from typing import Any, Literal, NamedTuple


class Text(NamedTuple):
    """Typed as it is, control characters too."""

    text: str


class Paste(NamedTuple):
    text: str


class Key(NamedTuple):
    """`name` is such as `a`, `enter`, `pageup`, `f5` or `ctrl+shift+up`. `text` is what the key types, if anything."""

    name: str
    text: str = ""


class Mouse(NamedTuple):
    """At a cell. Unless the program tracks the mouse (which Shift overrides), it selects and scrolls."""

    action: Literal["press", "release", "move", "wheel-up", "wheel-down"]
    x: int
    y: int
    button: Literal["left", "right", "middle", ""] = ""  # for a move, the one that is held
    modifiers: tuple[str, ...] = ()  # of shift, ctrl and alt
    clicks: int = 1  # 2 selects a word, 3 a line


class Focus(NamedTuple):
    gained: bool


Typing = Text | Paste | Key
Event = Typing | Mouse | Focus

ENTER = Key("enter")

_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Text, Paste, Key, Mouse, Focus)}


def plain_event(event: Event) -> tuple[Any, ...]:
    return type(event).__name__, *event


def event_from(plain: tuple[Any, ...]) -> Any:
    return _KINDS[plain[0]](*plain[1:])
