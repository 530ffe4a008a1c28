"""`remember`, `forget` and `facts`. They import their code only when they run."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import AsOf, Evidence, Json, Limit, Offset, Reason, call_of

if TYPE_CHECKING:
    from cli.views.fact import FactPrinter


def _open(context: typer.Context) -> "FactPrinter":
    from cli.views.fact import FactPrinter

    return FactPrinter(call_of(context))


def remember(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="What was learned, or - to read it from stdin.")],
    about: Annotated[
        list[str] | None, typer.Option(metavar="PATH|SYMBOL", help="The code that it is about. Repeatable.")
    ] = None,
    evidence: Evidence = None,
    supersedes: Annotated[list[str] | None, typer.Option(metavar="ID", help="A fact that it ends. Repeatable.")] = None,
    _json: Json = False,
) -> None:
    """Keep a fact, for every worktree and every later session."""
    out, said = _open(context), call_of(context).read_query(text)
    out.remembered(out.memory.remember(said, about=about or (), evidence=evidence or (), supersedes=supersedes or ()))


def forget(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="ID", help="A fact's id, its first digits, or its path.")],
    reason: Reason = "",
    _json: Json = False,
) -> None:
    """End a fact's validity. Its note and its history stay."""
    out = _open(context)
    out.forgotten(out.memory.forget(name, reason=reason))


def facts(
    context: typer.Context,
    as_of: AsOf = None,
    ended: Annotated[bool, typer.Option("--all", help="Also those that have ended.")] = False,
    limit: Limit = 50,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """The facts that hold, the most recent first."""
    out = _open(context)
    out.listing(out.memory.listed(as_of=as_of, ended=ended), limit, offset)
