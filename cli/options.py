"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from cli.call import Call


def _note_json(context: typer.Context, wanted: bool) -> bool:
    context.obj.wants_json = wanted
    return wanted


Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object.", callback=_note_json, is_eager=True)
]
QueryWords = Annotated[
    list[str], typer.Argument(metavar="QUERY", help="Any text, or - to read it from stdin.")
]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="Only code, note, spec or decision. Repeatable."),
]
Paths = Annotated[
    list[str] | None, typer.Option("--path", metavar="PREFIX", help="Only under this path. Repeatable.")
]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="At most this many rows; 0 for all.")]
Offset = Annotated[int, typer.Option(min=0, metavar="N", help="Skip this many rows.", show_default=False)]


def call_of(context: typer.Context) -> Call:
    call: Call = context.obj
    return call
