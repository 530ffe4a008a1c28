"""`brain integration`. The commands import their code only when they run."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Json, Limit, Offset, call_of

if TYPE_CHECKING:
    from cli.mcp.integrations import IntegrationCommands

group = typer.Typer(help="Call the tools of external MCP servers, under grants.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The integration.")]
Timeout = Annotated[float, typer.Option(min=0.1, metavar="S", help="Give up after this many seconds.")]


def _open(context: typer.Context) -> "IntegrationCommands":
    from cli.mcp.integrations import IntegrationCommands

    return IntegrationCommands(call_of(context))


@group.command()
def add(
    context: typer.Context,
    name: Name,
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="What starts a stdio server.")
    ] = None,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="An HTTP server; - to be asked for it.")] = "",
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A credential for the command, from your environment or asked. Repeatable."),
    ] = None,
    header: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A credential for the URL; it is asked for. Repeatable.")
    ] = None,
    timeout: Timeout = 60,
    _json: Json = False,
) -> None:
    """Connect to a server and keep its credentials; with a name alone, read its tools anew. Needs a person."""
    _open(context).add(name, command or [], url, env or [], header or [], timeout)


@group.command("list")
def list_(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="List its tools.", show_default=False)] = "",
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="Describe it in full.", show_default=False)] = "",
    limit: Limit = 40,
    offset: Offset = 0,
    _json: Json = False,
) -> None:
    """The integrations, the tools of one, or one tool. It starts nothing."""
    commands = _open(context)
    if tool:
        commands.describe(name, tool)
    elif name:
        commands.list_tools(name, limit, offset)
    else:
        commands.list_servers(limit, offset)


@group.command()
def call(
    context: typer.Context,
    name: Name,
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="One of its tools.")],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Or one JSON object, or - to read that.")
    ] = None,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The most that is printed.")] = 2000,
    timeout: Timeout = 60,
    _json: Json = False,
) -> None:
    """Call a tool. Needs a grant."""
    if _open(context).call_tool(name, tool, words or [], budget, timeout).failed:
        raise typer.Exit(1)


@group.command()
def remove(context: typer.Context, name: Name, _json: Json = False) -> None:
    """Delete an integration and its credentials. Needs a person."""
    _open(context).remove(name)
