"""Gives what an argument names: a line range, a file, a symbol, a note or one of its sections."""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import accumulate, takewhile

from brain.budget import bytes_for, size_of
from brain.context.formats import Pack, Remainder, TextFormat
from brain.context.page import Page
from brain.errors import BrainError
from brain.git import open_git
from brain.history.commits import COMMIT_ID, find_commit
from brain.lookup import Ambiguous, NotFound, Place, find_file, find_symbol
from brain.notes import Links
from brain.passages import Passage, cut_passage
from brain.store.mentions import MentionReader
from brain.store.query import Query, Source
from vault.links import link_key

DEFAULT_TOKENS = 4000
HEADING_LIKENESS = 0.7  # a heading is often remembered in part
_LINES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", re.S)


def find_passages(query: Query, place: Place, vault: str, target: str) -> list[Passage]:
    if source := find_file(query, place, target):
        return [_whole(query, source)]
    if (lines := _LINES.fullmatch(target)) and (source := find_file(query, place, lines[1])):
        return [_range(query, source, int(lines[2]), int(lines[3]) if lines[3] else None)]
    if definitions := find_symbol(query, place, target):
        return [
            cut_passage(query, source, symbol.start_line, symbol.end_line, symbol=symbol.name)
            for _, source, symbol in definitions
        ]
    name, _, anchor = target.removeprefix("!").removeprefix("[[").removesuffix("]]").partition("|")[0].partition("#")
    note = find_note(query, place, vault, name)
    return [_section(query, note, anchor) if anchor else _whole(query, note)]


def find_commits(query: Query, place: Place, env: Mapping[str, str], target: str) -> list[Passage]:
    """A file or symbol that is spelt like a hash comes first."""
    if not COMMIT_ID.fullmatch(target) or find_file(query, place, target) or query.definitions_named(target):
        return []
    return list(filter(None, [find_commit(open_git(place.root, env), target)]))


def find_note(query: Query, place: Place, vault: str, name: str) -> Source:
    """By its path, its file name, title, alias or id, or as a link to it would be written."""
    if source := find_file(query, place, name):
        return source
    labelled = query.sources_labelled(name)
    # As in a link, a file's name goes before another note's title or alias.
    labelled = [source for source in labelled if link_key(source.path) == link_key(name)] or labelled
    if len(labelled) > 1:
        raise Ambiguous(name, [source.path for source in labelled])
    if labelled:
        return labelled[0]
    linked = Links(query, vault).resolver.resolve(f"{vault}/_", name) if name else None
    if linked and (source := query.source(linked)):
        return source
    raise NotFound(query, name)


def _whole(query: Query, source: Source) -> Passage:
    return cut_passage(query, source, 1, source.lines)


def _range(query: Query, source: Source, first: int, last: int | None) -> Passage:
    """A single line brings the definition around it, or else its neighbours."""
    if not 1 <= first <= source.lines or (last is not None and last < first):
        raise BrainError("no-such-lines", f"{source.path} has lines 1-{source.lines}; give a range within them")
    symbols = (definition.symbol for definition in query.definitions_in(source.id))
    around = [symbol for symbol in symbols if symbol.start_line <= first and (last or first) <= symbol.end_line]
    inner = max(around, key=lambda symbol: symbol.start_line, default=None)
    if last is None:
        first, last = (inner.start_line, inner.end_line) if inner else (max(first - 10, 1), first + 10)
    return cut_passage(query, source, first, min(last, source.lines), symbol=inner.name if inner else None)


def _section(query: Query, note: Source, anchor: str) -> Passage:
    from vault.anchors import find_anchor

    span = find_anchor("\n".join(query.lines(note.id)), anchor)
    if span is None:
        from brain.near_names import alike

        headings = (title.rpartition(" > ")[2] for _, _, title in MentionReader(query.db).sections(note.id))
        near = " or ".join(map(repr, alike(anchor, headings, HEADING_LIKENESS)))
        advice = f"did you mean {near}" if near else "show the whole note"
        raise BrainError("not-found", f"{note.path} has no heading or block {anchor!r:.200}; {advice}")
    return cut_passage(query, note, *span, title=anchor.replace("#", " > "))


def fit(passages: Sequence[Passage], tokens: int, form: TextFormat) -> Pack:
    """As much of the passages as the budget holds, in order, and the command that gives the rest."""
    size = bytes_for(tokens)
    if size_of((pack := form.pack(list(passages), Remainder())).text) <= size:
        return pack
    page = Page(form, size - size_of(form.whole([], _rest(passages, size))) - 20, None)
    for position, passage in enumerate(passages):
        if not page.add([passage], page.room):
            remaining = [*_add_opening(page, passage), *passages[position + 1 :]]
            break
    else:
        remaining = []
    if remaining and not page.items:
        raise BrainError("over-budget", "not one line fits the budget; raise --budget")
    return form.pack(page.items, _rest(remaining, size))


def _add_opening(page: Page, passage: Passage) -> list[Passage]:
    """Add the first lines of the passage, and give back what is left of it."""
    lines = passage.text.split("\n")
    count = len(list(takewhile(lambda size: size <= page.room, accumulate(size_of(line) + 1 for line in lines))))
    while count and not page.add([_part(passage, lines, 0, count)], page.room):
        count = count * 19 // 20
    if not count and not page.items and page.add_clipped(_part(passage, lines, 0, 1), page.room):
        count = 1
    return [_part(passage, lines, count, len(lines))] if count < len(lines) else []


def _part(passage: Passage, lines: list[str], start: int, stop: int) -> Passage:
    first = passage.start_line
    return passage._replace(start_line=first + start, end_line=first + stop - 1, text="\n".join(lines[start:stop]))


def _rest(passages: Sequence[Passage], size: int) -> Remainder:
    ids = [shlex.quote(passage.id) for passage in passages]
    fitting = sum(total <= size // 4 for total in accumulate(size_of(each) + 1 for each in ids))
    return Remainder(len(ids), f"brain show {' '.join(ids[:fitting]) or '... --budget MORE'}" if ids else None)
