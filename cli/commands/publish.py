"""`publish`."""

from typing import Annotated

import typer

from cli.options import Json, call_of
from cli.team import shared_brain


def publish(
    context: typer.Context,
    remove: Annotated[bool, typer.Option("--remove", help="Withdraw the project instead.")] = False,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its name there.", show_default="the repository's")
    ] = None,
    _json: Json = False,
) -> None:
    """Put the last commit into the team's shared brain, at BRAIN_TEAM_URL."""
    call = call_of(context)
    shared = shared_brain(call)
    if remove:
        name = shared.remove(project)
        return (
            call.print_json({"project": name, "removed": True}) if call.wants_json else call.print(f"Withdrew {name}.")
        )
    done = shared.publish(project)
    if call.wants_json:
        return call.print_json(done._asdict())
    return call.print(
        f"Published {done.project} at {done.commit[:12]}: {done.files:,} files, {done.chunks:,} chunks; "
        f"{done.sent:,} files sent, {done.deleted:,} deleted."
    )
