"""What a person can do at a moment. The keys, the footer and the menu are all made from one list of these."""

from collections.abc import Callable, Sequence
from string import ascii_letters
from typing import NamedTuple

from textual import events

MENU_KEY = "ctrl+backslash"  # the one key that programs do not get, as in `term attach`

_SHOWN = {MENU_KEY: "^\\", "escape": "Esc", "enter": "Enter", "pageup": "PgUp", "pagedown": "PgDn", "tab": "Tab"}
_FREE_LETTERS = ascii_letters.replace("q", "")


class Choice(NamedTuple):
    key: str  # a character, or Textual's name of a key
    label: str
    run: Callable[[], object]

    @property
    def shown_key(self) -> str:
        return _SHOWN.get(self.key, self.key)


def chosen_by(event: events.Key, choices: Sequence[Choice]) -> Choice | None:
    return next((choice for choice in choices if choice.key in (event.key, event.character)), None)


def keys_for(labels: Sequence[str]) -> list[str]:
    """Each label's initial. Those that share one get a, b, c in turn."""
    initials = [label[:1].lower() for label in labels]
    own = [each if each and each in _FREE_LETTERS and initials.count(each) == 1 else "" for each in initials]
    spare = (letter for letter in _FREE_LETTERS if letter not in own)
    return [key or next(spare, "") for key in own]
