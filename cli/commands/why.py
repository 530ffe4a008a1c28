"""`why`."""

from typing import Annotated

import typer

from cli.options import AsOf, Json, call_of


def why(
    context: typer.Context,
    target: Annotated[str, typer.Argument(metavar="PATH[:LINE]|SYMBOL", help="A file, a line, a range or a symbol.")],
    budget: Annotated[
        int | None, typer.Option(metavar="TOKENS", help="The most that is printed.", show_default="1000")
    ] = None,
    as_of: AsOf = None,
    _json: Json = False,
) -> None:
    """Why code is as it is: the decisions, specs and facts in force, and the commits that wrote it."""
    call = call_of(context)
    call.write(call.project().why(target, budget=budget, as_of=as_of, form=call.form).text)
