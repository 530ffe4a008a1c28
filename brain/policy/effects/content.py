"""What a write does by its content: it may save the mask over a real value, or add a dependency to a manifest."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from brain.policy.effects.actions import UNKNOWN, Effect, Write

if TYPE_CHECKING:
    from brain.policy.effects.disk import Disk

MOST_BYTES = 4 * 1024 * 1024


def content_effects(write: Write, path: str, disk: "Disk") -> Iterator[Effect]:
    if write.content is None and not write.edits:
        return
    if _writes_mask(write, path):
        yield Effect("mask", disk.names(path)[-1])
    if path.startswith(f"{disk.root}/"):
        yield from (Effect("dependency", name) for name in _new_dependencies(write, path, disk.root))


def _new_dependencies(write: Write, path: str, root: str) -> list[str]:
    from brain.policy.effects.manifests import declared, language_of, names_in

    if not (language := language_of(path)):
        return []
    before = read_text(path).replace("\r\n", "\n")
    text = before if write.content is None else write.content
    for old, new in write.edits:
        text = text.replace(old.replace("\r\n", "\n"), new)
    if (known := names_in(path, before)) is None:  # it is being mended, perhaps after a merge
        return []
    added = (names_in(path, text.removeprefix("\ufeff")) or set()) - known - {UNKNOWN}
    return sorted(added and added - declared(language, os.path.dirname(path), root))


def _writes_mask(write: Write, path: str) -> bool:
    """Whether the marker gets into the file in the place of something else. New text that speaks of it is fine."""
    changes = [(old, new) for old, new in write.edits if "REDACTED" in new]
    if not changes and "REDACTED" not in (write.content or ""):
        return False
    from brain.redaction.text import MARKER

    before = read_text(path)
    if write.content is not None:
        changes = [(before, write.content)]
    for old, new in changes:
        # An edit's old text is masked too if the agent copied it, and a harness may match it loosely.
        kept = _lines(before if MARKER in old and old not in before else old)
        written = _lines(new)
        gone = [line for line in kept - written if MARKER not in line]
        if any(_hides(line.split(MARKER), real) for line in written - kept if MARKER in line for real in gone):
            return True
    return False


def _lines(text: str) -> set[str]:
    return {"".join(line.split()).replace("'", '"') for line in text.splitlines() if line.strip()}


def _hides(pieces: list[str], real: str) -> bool:
    """Whether the line has a value where the first marker is."""
    return real.startswith(pieces[0]) and real[len(pieces[0]) :] not in ("", pieces[1])


def read_text(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        data = file.read(MOST_BYTES)
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
