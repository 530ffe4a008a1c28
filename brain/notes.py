"""The links between notes, resolved against the files that there are now."""

from typing import NamedTuple

from brain.store.query import Query, Source
from vault.links import LinkResolver, link_key


class NoteLink(NamedTuple):
    source: str
    line: int
    written: str
    target: str | None  # None where no such file exists, which is legal
    anchor: str
    embed: bool


class Links:
    def __init__(self, query: Query, vault: str) -> None:
        self._query = query
        self.resolver = LinkResolver(query.paths(), vault)

    def outgoing(self, note: Source) -> list[NoteLink]:
        return [
            NoteLink(note.path, line, target, self.resolver.resolve(note.path, target), anchor, embed)
            for line, target, anchor, embed in self._query.links_from(note.id)
        ]

    def incoming(self, file: Source) -> list[NoteLink]:
        return [
            NoteLink(path, line, target, file.path, anchor, embed)
            for path, (line, target, anchor, embed) in self._query.links_with_key(link_key(file.path))
            if path != file.path and self.resolver.resolve(path, target) == file.path
        ]
