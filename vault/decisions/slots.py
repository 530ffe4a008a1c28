"""Finds the very characters in which a record keeps a field's value, to change it or to write one like it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from vault.decisions.fields import Line, Passage, field_name, passage_fields, passages
from vault.drafts import Draft
from vault.note import Note

Style = Literal["property", "row", "column", "line", "section"]

_LABEL_ALONE = re.compile(r"\s*(?:[-*+]\s+)?[*_]*([\w -]{2,40}?)[*_]*:[*_]*")
_ROW_LABEL = re.compile(r"\s*\|?([^|]+)\| ?")


class Slot(NamedTuple):
    name: str  # of the field
    style: Style
    line: int
    before: str  # what the line holds before the value; for a property, its key
    value: str
    after: str

    def filled(self, draft: Draft, value: str) -> Draft:
        if self.style == "property":
            return draft.with_property(self.before, value)
        return draft.with_line(self.line, self.written(value))

    def written(self, value: str) -> str:
        """The line with another value. A table's padding gives way, so that its columns stay in line."""
        after = self.after
        if after.lstrip(" ").startswith("|"):
            padding = len(after) - len(after.lstrip(" "))
            after = " " * (max(padding + len(self.value) - len(value), 1) if padding > 1 else padding) + after[padding:]
        return f"{self.before}{value}{after}"


def find_slots(note: Note) -> list[Slot]:
    """Those in the front matter and the metadata, in order. A field of several lines has one for each."""
    slots = [
        Slot(name, "property", values[0].line if values else 0, key, values[0].text if values else "", "")
        for key, values in note.front_matter.properties.items()
        if (name := field_name(key))
    ]
    for passage in passages(note):
        if passage.is_metadata:
            slots += sorted({*_filled(note, passage), *_empty(note, passage)}, key=lambda slot: slot.line)
    return slots


def _filled(note: Note, passage: Passage) -> Iterator[Slot]:
    for name, lines in passage_fields(passage):
        for number, value in lines:
            written = note.lines[number - 1]
            if not value or (start := _start_of(Line(number, value), note)) < 0:
                continue
            before, after = written[:start], written[start + len(value) :]
            yield Slot(name, _style(name, before, after, passage), number, before, value, after)


def _start_of(value: Line, note: Note) -> int:
    """In the prose, a comment that repeats the value is blank."""
    prose = note.body.prose.split("\n", value.number)[value.number - 1]
    start = prose.rfind(value.text)
    written = note.lines[value.number - 1]
    return start if start >= 0 and written.startswith(value.text, start) else written.find(value.text)


def _style(name: str, before: str, after: str, passage: Passage) -> Style:
    label = _ROW_LABEL.match(before)
    if label and field_name(label[1]) == name:
        return "row"
    if "|" in before or after.lstrip().startswith("|"):
        return "column"
    return "section" if field_name(passage.heading.text) == name and not re.search(r"\w", before) else "line"


def _empty(note: Note, passage: Passage) -> Iterator[Slot]:
    """`Status:` or `| Status | |`, with nothing to read."""
    filled = {name for name, lines in passage_fields(passage) if any(line.text for line in lines)}
    for number, prose in passage.lines:
        written = note.lines[number - 1]
        row, alone = _ROW_LABEL.match(prose), _LABEL_ALONE.fullmatch(prose.rstrip())
        label = row if row and not prose[row.end() :].strip(" |") else alone
        if label and (name := field_name(label[1])) and name not in filled:
            before, after = written[: label.end()].rstrip() + " ", written[label.end() :]
            yield Slot(name, "row" if label is row else "line", number, before, "", after and f" {after.lstrip()}")
