"""`redact`."""

from pathlib import Path

import typer

from brain.errors import BrainError
from brain.redaction.project import redactor_for
from brain.redaction.redactor import Redactor
from brain.settings.root import find_root
from cli.options import Json, call_of


def redact(context: typer.Context, _json: Json = False) -> None:
    """Copy stdin to stdout, line by line, with each secret replaced by [REDACTED]."""
    call = call_of(context)
    try:
        root = find_root(Path(call.folder), call.env)
    except BrainError:  # a filter is of use in a home folder too
        root = None
    stream = (redactor_for(root, call.env) if root else Redactor()).stream()
    if call.wants_json:
        masked = b"".join(map(stream.feed, iter(call.streams.read, b""))) + stream.finish()
        return call.print_json({"text": masked.decode(errors="replace")})
    for chunk in iter(call.streams.read, b""):
        call.streams.write(call.stdout, stream.feed(chunk))
    return call.streams.write(call.stdout, stream.finish())
