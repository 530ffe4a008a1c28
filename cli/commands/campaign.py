"""`brain campaign`. The commands import their code only when they run."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Json, Limit, Offset, TextCommand, call_of

if TYPE_CHECKING:
    from cli.views.campaign import CampaignPrinter

group = typer.Typer(help="Keep work that takes many sessions in one note.", no_args_is_help=True)

Phases = Annotated[list[str] | None, typer.Option("--phase", metavar="TITLE", help="Add a phase. Repeatable.")]


def _open(context: typer.Context) -> "CampaignPrinter":
    from cli.views.campaign import CampaignPrinter

    return CampaignPrinter(call_of(context))


@group.command(cls=TextCommand)
def create(
    context: typer.Context,
    title: Annotated[list[str], typer.Argument(metavar="TITLE", help="The effort, in a few words.")],
    direction: Annotated[str, typer.Option(metavar="TEXT", help="The goal, and its limits.")] = "",
    phases: Phases = None,
    about: Annotated[
        list[str] | None, typer.Option(metavar="PATH|SYMBOL", help="The code that it changes. Repeatable.")
    ] = None,
    _json: Json = False,
) -> None:
    """Write a campaign's note."""
    out = _open(context)
    out.saved(out.campaigns.create(" ".join(title), direction=direction, phases=phases or (), about=about or ()))


@group.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="ID", help="Without it, they are listed.", show_default=False)] = "",
    limit: Limit = 20,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """One campaign and how it goes on, or the list of campaigns."""
    out = _open(context)
    return out.campaign(out.campaigns.show(name)) if name else out.listing(out.campaigns.listed(), limit, offset)


@group.command()
def update(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="ID", help="Its id, path or title.")],
    next_: Annotated[str, typer.Option("--next", metavar="TEXT", help="The one step to take next.")] = "",
    background: Annotated[str, typer.Option("--context", metavar="TEXT", help="What the next session must know.")] = "",
    task: Annotated[str, typer.Option(metavar="ID", help="The task of the next step.")] = "",
    status: Annotated[str, typer.Option("--status", metavar="S", help="active, paused, blocked or done.")] = "",
    phases: Phases = None,
    done: Annotated[
        list[str] | None, typer.Option(metavar="PHASE", help="Tick off a phase, by number or title. Repeatable.")
    ] = None,
    feature: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="What now works. Repeatable.")] = None,
    decision: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What was chosen, and why. Repeatable.")
    ] = None,
    _json: Json = False,
) -> None:
    """Record progress and the next step. What a person wrote in the note stays."""
    from sdd.campaigns import Update

    out = _open(context)
    change = Update(next_, background, task, status, phases or (), done or (), feature or (), decision or ())
    out.saved(out.campaigns.update(name, change))
