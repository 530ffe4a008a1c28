"""Replaces secrets in text with a marker, and leaves every line where it was.

One scan finds the few places where a secret could start, and a rule looks at each. No rule reads far past a place
without masking what it read, so the time is linear.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from brain.redaction.assignments import Span
from brain.redaction.files import Syntax
from brain.redaction.formats import TRIGGERS

__all__ = ["MARKER", "Literals", "Span", "Syntax", "find_secrets", "mask", "redact"]

Literals = frozenset[str]  # each on one line

MARKER = "[REDACTED]"
COLOUR = re.compile(r"\x1b\[[0-9;:]{0,64}[mK]")

_RULES = list(TRIGGERS.values())
_SCANNER = BytesAhoCorasick([trigger.encode() for trigger in TRIGGERS], matchkind=MatchKind.LeftmostFirst)


def redact(text: str, syntax: Syntax = "unknown", literals: Literals = frozenset()) -> str:
    """`syntax` settles what `password = swordfish` means: a variable in code, and a literal in config."""
    return mask(text, find_secrets(text, syntax, literals))


def mask(text: str, spans: Iterable[Span]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], MARKER, *COLOUR.findall(text, start, end)]
        done = end
    return "".join([*pieces, text[done:]])


def find_secrets(text: str, syntax: Syntax = "unknown", literals: Literals = frozenset()) -> list[Span]:
    """In order and apart. None holds a line break."""
    if "\x1b[" in text and (codes := list(COLOUR.finditer(text))):
        return _find_in_colour(text, codes, syntax, literals)
    return _find_in_plain(text, syntax, literals)


def _find_in_plain(text: str, syntax: Syntax, literals: Literals) -> list[Span]:
    spans, done = [], 0
    folded = _fold(text)
    for trigger, position, _ in _SCANNER.find_matches_as_indexes(folded):
        if position >= done:
            for start, done in _RULES[trigger](text, position, syntax):
                spans.append((start, done))
    if literals and (known := list(_find_literals(text, folded, literals))):
        return _merged(spans + known)
    return spans


def _find_in_colour(text: str, codes: list[re.Match[str]], syntax: Syntax, literals: Literals) -> list[Span]:
    """A terminal's codes may stand between a name and its value, or, from `grep --color`, inside the value."""
    skipped = [0, *accumulate(len(code[0]) for code in codes)]
    places = [code.start() - before for code, before in zip(codes, skipped, strict=False)]
    return [
        (start + skipped[bisect_right(places, start)], end + skipped[bisect_left(places, end)])
        for start, end in _find_in_plain(COLOUR.sub("", text), syntax, literals)
    ]


def _fold(text: str) -> bytes:
    return text.encode("ascii", "replace").lower()  # one byte for each character, so that positions agree


def _find_literals(text: str, folded: bytes, literals: Literals) -> Iterator[Span]:
    for _, start, end in _scanner_of(literals).find_matches_as_indexes(folded, overlapping=True):
        if (found := text[start:end]) in literals and not _is_part_of_word(text, start, end, found):
            yield start, end


def _is_part_of_word(text: str, start: int, end: int, found: str) -> bool:
    """A short word or number turns up inside longer ones by chance."""
    if len(found) >= 16 or not (found.isalpha() or found.isdigit()):
        return False
    before = "" if text.endswith(("\\n", "\\t"), 0, start) else text[start - 1 : start]
    return any(map(str.isalnum, before + text[end : end + 1])) or text[start - 1 : end + 1] == MARKER


@lru_cache(maxsize=16)
def _scanner_of(literals: Literals) -> BytesAhoCorasick:
    return BytesAhoCorasick(list(map(_fold, literals)))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
