"""`init`, `index`, `status` and `trust`."""

from typing import Annotated

import typer

from brain.settings import trust as approvals
from cli import views
from cli.options import Json, Limit, call_of


def init(context: typer.Context, _json: Json = False) -> None:
    """Write settings for this project. It is optional, and overwrites nothing."""
    from brain.settings.init import initialise

    call = call_of(context)
    project = call.project()
    views.print_init(call, initialise(project.root, project.read(lambda query: query.paths())))


def index(
    context: typer.Context,
    vectors: Annotated[bool, typer.Option(help="Wait for the vectors too.")] = True,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Discard the index first.")] = False,
    _json: Json = False,
) -> None:
    """Index everything now. Every other command updates the index by itself."""
    call = call_of(context)
    views.print_indexed(call, call.project().index(vectors=vectors, rebuild=rebuild))


def status(context: typer.Context, limit: Limit = 10, _json: Json = False) -> None:
    """What is indexed, and which files were skipped and why."""
    call = call_of(context)
    views.print_status(call, call.project().status(), limit)


def trust(
    context: typer.Context,
    revoke: Annotated[bool, typer.Option("--revoke", help="Withdraw every approval.")] = False,
    _json: Json = False,
) -> None:
    """Approve the settings that run commands, read outside the project or load another model."""
    call = call_of(context)
    root = call.project().root
    if revoke:
        approvals.revoke(root, call.env)
    views.print_approved(call, () if revoke else approvals.approve(root, call.env))
