"""Notices an agent that saves the masked text which it was shown over the real one."""

import os

from brain.policy.effects.actions import Write

MOST_BYTES = 4 * 1024 * 1024


def writes_mask(write: Write, path: str) -> bool:
    """Whether the marker gets into the file in the place of something else. New text that speaks of it is fine."""
    changes = [(old, new) for old, new in write.edits if "REDACTED" in new]
    if not changes and "REDACTED" not in (write.content or ""):
        return False
    from brain.redaction.text import MARKER

    before = _text(path)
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


def _text(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        data = file.read(MOST_BYTES)
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
