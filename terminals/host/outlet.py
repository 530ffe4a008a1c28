"""Writes to a descriptor without ever waiting for it."""

import asyncio
import os
from collections.abc import Callable


class Outlet:
    """What the descriptor does not take at once is kept in `unsent`, which the owner must bound."""

    def __init__(self, descriptor: int, on_drained: Callable[[], None] = lambda: None) -> None:
        self._descriptor, self._on_drained = descriptor, on_drained
        self._loop = asyncio.get_running_loop()
        self.unsent = bytearray()

    def write(self, data: bytes) -> None:
        if self.unsent:
            self.unsent += data
        elif (taken := self._attempt(data)) < len(data):
            self.unsent += data[taken:]
            self._loop.add_writer(self._descriptor, self._resume)

    def discard(self) -> None:
        self.unsent.clear()
        self._loop.remove_writer(self._descriptor)

    def _resume(self) -> None:
        del self.unsent[: self._attempt(self.unsent)]
        if not self.unsent:
            self._loop.remove_writer(self._descriptor)
            self._on_drained()

    def _attempt(self, data: bytes | bytearray) -> int:
        try:
            return os.write(self._descriptor, data)
        except BlockingIOError:
            return 0
        except OSError:  # the other end is gone, which its reader will notice
            return len(data)
