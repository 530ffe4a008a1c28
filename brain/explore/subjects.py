"""Turns a SYMBOL or PATH argument into nodes of the graph."""

from collections.abc import Sequence
from typing import NamedTuple

from brain.lookup import NotFound, Place, find_file, find_symbol
from brain.store.edges import EdgeReader, Node, file_node
from brain.store.query import Query


class Mention(NamedTuple):
    """Code that still names something deleted. No edge says so, since the target is gone."""

    node: int
    line: int
    deleted: Node


class Subject(NamedTuple):
    name: str
    own: list[int]  # what was named: a symbol's overloads, or files
    members: list[int]  # what those contain
    changes: Sequence[tuple[Node, str]] = ()  # of a diff: what was added, changed or deleted
    mentions: Sequence[Mention] = ()

    @property
    def nodes(self) -> list[int]:
        return self.own + self.members


def find_subject(query: Query, place: Place, name: str) -> Subject:
    """A file comes first, then a symbol, then a folder. `cart/` is always the folder."""
    if source := find_file(query, place, name):
        return _files(query, source.path, [source.id])
    if not name.endswith("/") and (definitions := find_symbol(query, place, name)):
        first = definitions[0]
        members = EdgeReader(query.db).members(first.id, first.symbol.name)
        return Subject(f"{first.source.path}::{first.symbol.name}", [each.id for each in definitions], members)
    prefix = place.prefix(name)
    if name and prefix[-1:] in ("", "/") and (files := EdgeReader(query.db).code_files(prefix)):
        return _files(query, prefix or "./", [file.id for file in files])
    raise NotFound(query, name)


def _files(query: Query, name: str, sources: list[int]) -> Subject:
    return Subject(name, list(map(file_node, sources)), EdgeReader(query.db).symbols_in(sources))
