"""What a server does for its callers. Importing this loads the whole product."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial

from cli.app import run
from cli.call import Call
from cli.server import memory
from cli.server.caller import Caller
from cli.server.keeper import Keeper


class Service:
    def __init__(self) -> None:
        self._keeper = Keeper()

    def answer(self, caller: Caller, arguments: Sequence[str], folder: str, env: Mapping[str, str]) -> None:
        with ExitStack() as afterwards:
            caller.finish(run(Call(arguments, folder, env, caller, partial(self._keeper.lend, afterwards))))

    def facts(self) -> dict[str, object]:
        return {"pid": os.getpid(), "memory_bytes": memory.resident_bytes(), "worktrees": self._keeper.worktrees()}

    def tidy(self, just_fell_quiet: bool) -> None:
        """For when no call is running."""
        self._keeper.prune()
        if just_fell_quiet:
            memory.shrink()
