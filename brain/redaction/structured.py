"""Redacts a JSON value, in which a name and the secret that it is given are separate strings."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from brain.redaction.secrets import Promise, is_secret, promise_of
from brain.redaction.text import MARKER, Literals, redact

LONGEST_NAME = 100


def redact_json(value: Any, literals: Literals = frozenset(), promise: Promise | None = None) -> Any:
    """A copy made of dictionaries and lists. `promise` is that of the name which holds `value`."""
    if isinstance(value, str):
        return MARKER if promise and is_secret(promise, value) else _redacted(value, literals)
    if isinstance(value, (list, tuple)):
        before = [None, *value]
        return [
            redact_json(item, literals, _of_option(word) or promise) for word, item in zip(before, value, strict=False)
        ]
    if isinstance(value, Mapping):
        return _redact_object(value, literals)
    is_pin = type(value) is int and ((promise is Promise.PASSWORD and value >= 1000) or str(value) in literals)
    return MARKER if is_pin else value


def _redact_object(members: Mapping[Any, Any], literals: Literals) -> dict[str, Any]:
    copy: dict[str, Any] = {}
    for name, value in members.items():
        key = _redacted(str(name), literals)
        if key in copy:  # two names were secrets
            key += f" {len(copy)}"
        copy[key] = redact_json(value, literals, _of_name(key[-LONGEST_NAME:]))
    return copy


def _redacted(text: str, literals: Literals) -> str:
    """The same few names and words are in every receipt."""
    return (_redact_word if len(text) <= LONGEST_NAME else redact)(text, "unknown", literals)


def _of_option(word: Any) -> Promise | None:
    """In a command's words, `--password` names the next one."""
    is_option = isinstance(word, str) and word.startswith("--") and "=" not in word
    return _of_name(word[-LONGEST_NAME:]) if is_option else None


_redact_word = lru_cache(maxsize=512)(redact)
_of_name = lru_cache(maxsize=512)(promise_of)
