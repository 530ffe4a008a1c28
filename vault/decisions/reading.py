"""Recognises a decision record and reads what it says about itself."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from vault.decisions import names
from vault.decisions.dates import UnclearDate, first_date
from vault.decisions.fields import Line, Passage, front_matter_fields, label_words, passage_fields, passages
from vault.decisions.names import Number
from vault.decisions.records import DecisionRecord, Reference, Relation, Status
from vault.decisions.references import listed_references, phrase_references
from vault.decisions.status import bare_status, is_placeholder, status_of_lines
from vault.links import Link, file_stem, shown_text
from vault.note import Note

_TYPES = re.compile(r"m?adr|(?:architectur(?:e|al) )?decision(?: record)?")
_DECISION_HEADING = re.compile(r"(?:the |proposed )?decisions?(?: outcome)?")
_Y_STATEMENT = re.compile(r"in the context of\b.{1,600}?\bwe decided\b", re.IGNORECASE | re.DOTALL)
_TITLE_MARK = re.compile(r"[\[(]([^\[\]()]+)[\])]|^([A-Z]+):")
_NOBODY = re.compile(r"n/?a|none|tb[dc]|todo|\W*|(?:list|insert) .*|[{<].*|name", re.IGNORECASE)

Fields = Mapping[str, Sequence[Sequence[Line]]]  # by name: each occurrence, in order


def read_decision(note: Note, decision_folders: Sequence[str] = ()) -> DecisionRecord | None:
    """The record that the note is, or None for an ordinary note."""
    collection = names.find_collection(note.path, decision_folders)
    name = names.record_name(note.path)
    number, title_number = names.leading_number(name), names.leading_number(note.title)
    headings = {label_words(heading.text) for heading in note.body.headings}
    decides = any(map(_DECISION_HEADING.fullmatch, headings))
    is_typed = bool(_TYPES.fullmatch(label_words(note.type)))

    if collection is not None:
        is_certain = bool(number or names.is_dated(name) or decides or _Y_STATEMENT.search(note.body.prose))
        is_possible = True
    else:
        is_certain = bool(number and number.is_adr)
        is_possible = any(found and found.series.upper() in names.SERIES for found in (number, title_number))
        is_possible |= decides and bool(number or any(words.startswith("context") for words in headings))
    is_certain = is_typed or (is_certain and name == file_stem(note.path))  # a README must show a status
    if not (is_certain or is_possible) or names.is_boilerplate(note.path):
        return None

    sections = list(passages(note))
    fields = _gather(note, sections)
    status = _status(note, fields, sections)
    if not (is_certain or status):
        return None

    if collection is None:
        collection = posixpath.dirname(note.path)
    aliases, id_warnings = _ids(note, collection, number, title_number)
    date, date_warnings = _date(name, fields)
    return DecisionRecord(
        path=note.path,
        id=aliases[0],
        title=next((lines[0].text for lines in fields["title"][:1] if not _has_title(note)), note.title),
        collection=collection,
        status=status,
        date=date,
        deciders=_people(fields["deciders"]) or _people(fields["authors"]),
        references=tuple(dict.fromkeys(_references(note, fields, sections))),
        aliases=aliases,
        warnings=id_warnings + date_warnings,
    )


def _has_title(note: Note) -> bool:
    """False where a header's `Title:` comes before any heading, as in a PEP."""
    top = note.lines[: min((heading.line - 1 for heading in note.body.headings), default=20)]
    return note.title != file_stem(note.path) and not any(line.startswith("Title:") for line in top)


def _gather(note: Note, sections: Sequence[Passage]) -> Fields:
    fields: defaultdict[str, list[Sequence[Line]]] = defaultdict(list)
    in_body = (field for section in sections if section.is_metadata for field in passage_fields(section))
    for name, lines in (*front_matter_fields(note), *in_body):
        if lines:
            fields[name].append(lines)
    return fields


def _status(note: Note, fields: Fields, sections: Sequence[Passage]) -> Status | None:
    marks = (bare_status(mark[1] or mark[2]) for mark in _TITLE_MARK.finditer(note.title))
    in_title = next(filter(None, marks), None)
    stated = (status_of_lines([line.text for line in lines]) for lines in fields["status"])
    if in_title in ("superseded", "deprecated", "rejected"):  # added later than the field, so it wins
        return in_title
    if fields["status"] or in_title:
        return next(filter(None, stated), in_title)
    # Outside the metadata, only a lone `Status: accepted` is about the record itself.
    elsewhere = [field for section in sections for field in passage_fields(section) if field.name == "status"]
    if len(elsewhere) != 1 or not elsewhere[0].lines:
        return None
    number, text = elsewhere[0].lines[0]
    return None if "|" in note.lines[number - 1] else bare_status(text)


def _ids(
    note: Note, collection: str, number: Number | None, title_number: Number | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Every spelling of the record's id, the main one first, and warnings."""
    name, given = names.record_name(note.path), note.front_matter.first("id")
    if title_number and not (title_number.series or re.match(r"\d+[.:]\s", note.title)):
        title_number = None  # "12 factor apps"
    warnings = []
    if number and title_number and _is_miscounted(number, title_number):
        warnings.append(f"the title says {title_number} and the file name {number}; the file name counts")
    number = number or names.leading_number(given) or (None if given else title_number)
    ids = []
    if number:
        series = number.series or names.default_series(collection)
        ids += [
            f"{series}-{digits}" for digits in (number.digits, int(number.digits), f"{int(number.digits):04}")
        ]
    return tuple(dict.fromkeys(filter(None, (*ids, given, name)))), tuple(warnings)


def _is_miscounted(number: Number, title_number: Number) -> bool:
    is_same_series = not title_number.series or title_number.series.upper() in (number.series.upper(), "ADR")
    return is_same_series and int(number.digits) != int(title_number.digits)


def _date(name: str, fields: Fields) -> tuple[str | None, tuple[str, ...]]:
    warnings: list[str] = []
    in_name = [[Line(0, name)]] if names.is_dated(name) else []
    beside_status = [lines[:1] for lines in fields["status"] if "super" not in lines[0].text.casefold()]
    for source in (fields["date"], fields["created"], in_name, fields["changelog"], beside_status):
        if warnings and source is not in_name:
            continue  # a date with another meaning is no answer to an ambiguous one
        dates = []
        for number, text in (line for lines in source for line in lines):
            try:
                dates.append(first_date(re.sub(r"\]\([^()]*\)", "", text)))
            except UnclearDate as error:
                warnings.append(f"line {number}: {error}" if number else str(error))
            if source is not fields["changelog"] and (warnings or any(dates)):
                break
        if any(dates) and not (warnings and source is fields["changelog"]):
            return min(filter(None, dates)), tuple(warnings)
    return None, tuple(warnings[:1])


def _people(occurrences: Sequence[Sequence[Line]]) -> tuple[str, ...]:
    people = []
    for _, text in occurrences[0] if occurrences else ():
        text = re.sub(r"<br ?/?>", ",", shown_text(text))
        text = re.sub(r"\([^()]*\)|<[^<>]*@[^<>]*>|\{[^{}]*\}|\[list [^\[\]]*\]|[\[\]*`\"\\]", "", text)
        people += [" ".join(person.split()) for person in re.split(r"[,;&]|\band\b|\s(?=@.*@)", text)]
    return tuple(dict.fromkeys(person for person in people if not _NOBODY.fullmatch(person)))


def _references(note: Note, fields: Fields, sections: Sequence[Passage]) -> Iterator[Reference]:
    links: defaultdict[int, list[Link]] = defaultdict(list)
    for link in note.links:
        links[link.line].append(link)
    for relation in get_args(Relation):
        for number, text in (line for lines in fields[relation] for line in lines):
            yield from listed_references(relation, text, links[number], is_metadata=True)
    statements = [(line, True) for lines in fields["status"] for line in lines]
    statements += [(line, section.is_metadata) for section in sections for line in _sentences(section)]
    for (number, text), is_metadata in statements:
        if references := list(phrase_references(text, links[number], is_metadata)):
            yield from () if is_placeholder(text) else references


def _sentences(section: Passage) -> Iterator[Line]:
    """The section's heading and lines. A line that was wrapped right after its verb gets the next one too."""
    yield section.heading
    lines = section.lines
    for position, (number, text) in enumerate(lines):
        if position + 1 < len(lines) and text.rstrip().endswith((" by", "edes", "eded", " and", ",")):
            yield Line(number, f"{text} {lines[position + 1].text}")
        elif text:
            yield Line(number, text)
