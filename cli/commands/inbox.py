"""`brain inbox` and `brain resume`."""

from typing import Annotated, Literal

import typer

from cli.options import Json, Limit, Offset, call_of


def inbox(
    context: typer.Context,
    act: Annotated[
        Literal["dismiss"] | None, typer.Argument(metavar="[dismiss]", help="Drop a request. Needs a person.")
    ] = None,
    key: Annotated[str, typer.Argument(metavar="[KEY]", help="Of the request.", show_default=False)] = "",
    limit: Limit = 20,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """All that needs a person, each with its commands."""
    from cli.views import print_done
    from cli.views.inbox import print_inbox
    from sdd.inbox import dismiss, inbox_items

    call = call_of(context)
    if not act:
        return print_inbox(call, inbox_items(call.project()), limit, offset)
    dismiss(call.project(), key, call.require_person)
    return print_done(call, {"dismissed": key}, "Dismissed.")


def resume(
    context: typer.Context,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="Print at most this much.")] = 1500,
    _json: Json = False,
) -> None:
    """The one next action, with its context."""
    from cli.views.inbox import print_next

    print_next(call_of(context), budget)
