"""`brain sdd`. The commands import their code only when they run."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import Json, Limit, Offset, TextCommand, call_of

if TYPE_CHECKING:
    from cli.views.spec import SpecPrinter

group = typer.Typer(help="Write specs, and move them through their phases.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="BUNDLE", help="A spec's id, slug, title or path.")]


def _open(context: typer.Context) -> "SpecPrinter":
    from cli.views.spec import SpecPrinter

    return SpecPrinter(call_of(context))


@group.command(cls=TextCommand)
def create(
    context: typer.Context,
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="Names its note or folder.")],
    title: Annotated[list[str], typer.Argument(metavar="TITLE", help="What it is for, in a few words.")],
    level: Annotated[Literal["lite", "full"], typer.Option(help="One note, or a primary note and seven phases.")],
    id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Its id, if not the slug.")] = None,
    _json: Json = False,
) -> None:
    """Write a spec from the templates, with related decisions, specs and code linked."""
    out = _open(context)
    out.created(out.specs.create(level, slug, " ".join(title), id=id))


@group.command()
def inspect(context: typer.Context, name: Name, limit: Limit = 30, _json: Json = False) -> None:
    """A spec's faults, and what its next gate needs. It writes nothing, and exits 1 on a fault."""
    out = _open(context)
    progress = out.specs.inspect(name)
    out.inspection(progress, limit)
    raise typer.Exit(bool(progress.faults))


@group.command()
def advance(context: typer.Context, name: Name, _json: Json = False) -> None:
    """Move a spec into its next phase, or close it after the last, if the gate holds."""
    out = _open(context)
    out.advanced(*out.specs.advance(name))


@group.command("list")
def list_(
    context: typer.Context,
    status: Annotated[
        list[str] | None, typer.Option("--status", metavar="S", help="Only this status, open or none. Repeatable.")
    ] = None,
    limit: Limit = 30,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """The specs, the open ones first, with those of spec-kit and OpenSpec."""
    out = _open(context)
    out.listing(out.specs.listed(status or ()), limit, offset)
