"""`tui`."""

import typer

from cli.options import Json, call_of


def tui(context: typer.Context, _json: Json = False) -> None:
    """Watch terminals, tasks, decisions and the inbox in one screen. Ctrl-\\ opens the menu."""
    from cli.term_views import own_size
    from cli.views import counted, print_done

    own_size(call := call_of(context))

    from cli.windows import desk_of
    from terminals.tui.window import Window

    desk = desk_of(call, has_keyboard=True)
    (window := Window(desk)).run()
    if window.return_code:
        raise typer.Exit(window.return_code)
    running = [each.name for each in desk.terminals.list() if each.pid and each.exit_code is None]
    if running or call.wants_json:
        print_done(call, {"running": running}, f"{counted(len(running), 'terminal')} left running.")
