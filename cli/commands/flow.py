"""`brain flow`. The commands import their code only when they run."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import Json, Limit, Offset, Reason, TextCommand, call_of

if TYPE_CHECKING:
    from cli.views.flow import FlowPrinter

group = typer.Typer(help="Take steps in order, each behind a gate.", no_args_is_help=True)

RunId = Annotated[str, typer.Option("--run", metavar="ID", help="This run, and not your latest.", show_default=False)]
TaskId = Annotated[str | None, typer.Option("--task", metavar="ID", help="The task that it is for.")]


def _open(context: typer.Context) -> "FlowPrinter":
    from cli.views.flow import FlowPrinter

    return FlowPrinter(call_of(context))


@group.command("list")
def list_(context: typer.Context, limit: Limit = 40, offset: Offset = 0, _json: Json = False) -> None:
    """The runs under way, and the flows."""
    _open(context).listing(limit, offset)


@group.command(cls=TextCommand)
def start(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="FLOW", help="Such as develop or code-review.")],
    goal: Annotated[list[str] | None, typer.Argument(metavar="GOAL", help="What it is for.")] = None,
    task: TaskId = None,
    base: Annotated[str | None, typer.Option(metavar="REV", help="The change is all since HEAD left this.")] = None,
    _json: Json = False,
) -> None:
    """Start a flow, and print its first step."""
    out = _open(context)
    out.turn(out.guide.start(name, goal=" ".join(goal or ()), task=task, base=base))


@group.command("next")
def next_(
    context: typer.Context,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What you did or found.", show_default=False)] = "",
    verdict: Annotated[Literal["approve", "changes"] | None, typer.Option(help="Of a review.")] = None,
    task: TaskId = None,
    run: RunId = "",
    _json: Json = False,
) -> None:
    """Try the step's gates, and print the step that follows. Exit 1 if a gate fails."""
    from cli.guarding import guard_of

    out, call = _open(context), call_of(context)
    guard = guard_of(call, str(out.project.root))
    turn = out.guide.advance(guard, call.require_person, id=run, note=note, verdict=verdict, task=task)
    out.turn(turn)
    raise typer.Exit(1 if turn.run.failed else 0)


@group.command()
def show(context: typer.Context, run: RunId = "", _json: Json = False) -> None:
    """Print the present step again."""
    from sdd.flows.guide import Turn

    out = _open(context)
    out.turn(Turn(out.guide.current(run)))


@group.command()
def stop(context: typer.Context, reason: Reason = "", run: RunId = "", _json: Json = False) -> None:
    """Give a run up. Its task stays as it is."""
    out = _open(context)
    out.turn(out.guide.stop(run, reason=reason))
