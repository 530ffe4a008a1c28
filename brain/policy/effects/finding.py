"""The effects of each kind of action."""

from collections.abc import Iterator
from urllib.parse import unquote

from brain.policy.effects.actions import Action, Command, Delete, Effect, Fetch, McpCall, Read, Write
from brain.policy.effects.disk import Disk
from brain.policy.effects.hosts import reaching
from brain.policy.effects.mask import writes_mask


def effects_of(action: Action, disk: Disk, folder: str) -> Iterator[Effect]:
    match action:
        case Effect():
            yield action
        case Command(text):
            yield Effect("run", text)
        case Read(path):
            yield from disk.reading(disk.locate(path, folder))
        case Write(path):
            place = disk.locate(path, folder)
            yield from disk.writing(place)
            if writes_mask(action, place):
                yield Effect("mask", disk.names(place)[-1])
        case Delete(path):
            yield from disk.removing(disk.locate(path, folder))
        case Fetch(url) if url.lower().startswith("file:"):
            yield from disk.reading("/" + unquote(url[5:]).removeprefix("//localhost").lstrip("/"))
        case Fetch(url):
            yield from reaching(url)
        case McpCall(server, tool) if server != "brain":
            yield Effect("mcp", f"{server}/{tool}")
