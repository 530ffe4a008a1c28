"""The effects of each kind of action."""

from collections.abc import Iterator
from urllib.parse import unquote

from brain.policy.effects.actions import Action, Command, Delete, Effect, Fetch, McpCall, Read, Write
from brain.policy.effects.content import content_effects
from brain.policy.effects.disk import Disk
from brain.policy.effects.hosts import reaching


def effects_of(action: Action, disk: Disk, folder: str) -> Iterator[Effect]:
    match action:
        case Effect():
            yield action
        case Command(text):
            from brain.policy.shell.walking import command_effects

            yield from command_effects(text, disk, folder)
        case Read(path, only):
            yield from disk.reading(place := disk.locate(path, folder))
            yield from disk.reading_below(place, only, ignores=True)
        case Write(path):
            place = disk.locate(path, folder)
            yield from disk.writing(place)
            yield from (Effect("read", name) for name in disk.names(place) if action.edits)  # it shows the lines around
            yield from content_effects(action, place, disk)
        case Delete(path):
            yield from disk.removing([disk.locate(path, folder)])
        case Fetch(url) if url.lower().startswith("file:"):
            yield from disk.reading("/" + unquote(url[5:]).removeprefix("//localhost").lstrip("/"))
        case Fetch(url):
            yield from reaching(url)
        case McpCall(server, tool) if server != "brain":
            yield Effect("mcp", f"{server}/{tool}")
