"""`tui`."""

import typer

from cli.options import Json, call_of


def tui(context: typer.Context, _json: Json = False) -> None:
    """Watch terminals, tasks, decisions and the inbox in one screen. Ctrl-\\ opens the menu."""
    from cli.views.term import own_size

    own_size(call := call_of(context))

    from cli.windows import desk_of, tell_what_runs
    from terminals.tui.window import Window

    desk = desk_of(call, has_keyboard=True)
    (window := Window(desk)).run()
    if window.return_code:
        raise typer.Exit(window.return_code)
    tell_what_runs(call, desk)
