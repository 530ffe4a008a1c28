"""`brain inbox` and `brain resume`."""

from typing import Annotated

import typer

from cli.options import Json, Limit, Offset, call_of

inbox = typer.Typer()


@inbox.callback(invoke_without_command=True)
def list_(context: typer.Context, limit: Limit = 20, offset: Offset = 0, _json: Json = False) -> None:
    """All that needs a person, each with its commands."""
    if not context.invoked_subcommand:
        from cli.inbox_views import print_inbox
        from sdd.inbox import inbox_items

        call = call_of(context)
        print_inbox(call, inbox_items(call.project()), limit, offset)


@inbox.command()
def dismiss(
    context: typer.Context,
    key: Annotated[str, typer.Argument(metavar="KEY", help="As the item's commands give it.")],
    _json: Json = False,
) -> None:
    """Drop a request without granting it. Needs a person."""
    from cli.views import print_done
    from sdd import inbox

    call = call_of(context)
    inbox.dismiss(call.project(), key, call.require_person)
    print_done(call, {"dismissed": key}, "Dismissed.")


def resume(
    context: typer.Context,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="Print at most this much.")] = 1500,
    _json: Json = False,
) -> None:
    """The one next action, with its context."""
    from cli.inbox_views import print_next

    print_next(call_of(context), budget)
