"""Reads the YAML block at the top of a note. Every value stays text: `0042` is not 34."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import frontmatter
import yaml

MAX_DEPTH = 32
MAX_CHARACTERS = 200_000

_OPENING = re.compile(r"\n*+-{3,}[ \t]*\n")
_CLOSING = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*$", re.MULTILINE)
_KEY_LINE = re.compile(r"^[\w-][\w -]{0,40}:(?:\s|$)", re.MULTILINE)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Value(NamedTuple):
    text: str
    line: int


class FrontMatter(NamedTuple):
    properties: Mapping[str, Sequence[Value]]  # by case-folded key: all the scalars under it, in order
    last_line: int = 0  # of the closing `---`; 0 without front matter
    warning: str = ""

    def texts(self, *keys: str) -> list[str]:
        return [value.text for key in keys for value in self.properties.get(key, ())]

    def first(self, *keys: str) -> str:
        return next(iter(self.texts(*keys)), "")


class _Unreadable(Exception):
    """Carries the line and the cause."""


class _TextHandler(frontmatter.YAMLHandler):  # type: ignore[misc]
    """Folds libyaml's events, and builds no tree: nothing recurses, and an alias cannot multiply a list."""

    def split(self, text: str) -> tuple[str, str]:
        return text, ""  # given only the block, from its opening `---`

    def load(self, fm: str) -> dict[str, list[Value]]:
        properties: dict[str, list[Value]] = {}
        values: list[Value] = []
        anchors: dict[str, str] = {}
        awaits_key: list[bool | None] = []  # for each open collection; None for a list
        parser = yaml.CBaseLoader(fm)
        for event in iter(parser.get_event, None):
            if isinstance(event, yaml.CollectionEndEvent):
                awaits_key.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            line = event.start_mark.line + 1 if event.start_mark else 1
            is_key = awaits_key[-1] if awaits_key else None
            if is_key is not None:
                awaits_key[-1] = not is_key
            if isinstance(event, yaml.CollectionStartEvent):
                awaits_key.append(True if isinstance(event, yaml.MappingStartEvent) else None)
                if len(awaits_key) > MAX_DEPTH:
                    raise _Unreadable(line, f"it nests deeper than {MAX_DEPTH} levels")
                continue
            if not isinstance(event, yaml.ScalarEvent):
                text = anchors.pop(event.anchor or "", "") if not is_key else ""
            else:
                text = "" if not event.style and event.value in _NULLS else event.value.strip()
                if event.anchor:
                    anchors[event.anchor] = text
            if is_key and len(awaits_key) == 1:
                values = properties.setdefault(text.casefold(), [])
            elif text and not is_key:
                values.append(Value(text, line))
        return properties


_HANDLER = _TextHandler()


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter({})
    blank_lines = opening[0].count("\n") - 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        meant = _KEY_LINE.match(text, opening.end())
        return FrontMatter({}, 0, _warning(blank_lines + 1, "it has no closing ---") if meant else "")
    block = text[opening.end() : closing.start()]
    last_line = text.count("\n", 0, closing.start()) + 1
    try:
        properties = _load(block)
    except _Unreadable as error:
        line, cause = error.args
        if _KEY_LINE.search(block):
            return FrontMatter({}, last_line, _warning(min(line + blank_lines, last_line), cause))
        properties = {}
    if not properties and any(line.strip()[:1] not in ("", "#", "{") for line in block.split("\n")):
        return FrontMatter({})  # prose between two horizontal rules
    if blank_lines:
        properties = {
            key: [Value(value.text, value.line + blank_lines) for value in values]
            for key, values in properties.items()
        }
    return FrontMatter(properties, last_line)


def _load(block: str) -> dict[str, list[Value]]:
    if len(block) > MAX_CHARACTERS:
        raise _Unreadable(1, f"it is longer than {MAX_CHARACTERS:,} characters")
    try:
        properties: dict[str, list[Value]] = frontmatter.parse(f"---\n{block}", handler=_HANDLER)[0]
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise _Unreadable(mark.line + 1 if mark else 1, error.problem) from error
    except yaml.YAMLError as error:
        raise _Unreadable(1, "it holds a control character") from error
    return properties


def _warning(line: int, cause: str) -> str:
    return f"line {line}: the front matter is not valid, so its properties are ignored: {cause}"
