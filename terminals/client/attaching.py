"""Lends the calling process's own terminal to the host, until the person detaches or the program ends."""

import os
import select
import signal
import socket
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Literal

from brain import sockets
from brain.errors import BrainError, UsageError
from terminals.client.connection import answer_in, host_errors
from terminals.client.terminals import Terminals
from terminals.events import Text
from terminals.records import DETACH_KEY, LostTerminal

Outcome = Literal["detached", "taken", "exited"]  # taken by another `attach`

_SIGNALS = (signal.SIGWINCH, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


def attach(terminals: Terminals, name: str, keyboard: int, display: int) -> tuple[Outcome, int | None]:
    """How it ended, and the program's exit code. An agent's keys go the way of `term send`."""
    if (terminal := terminals.get(name)).pid is None:
        raise LostTerminal(name)
    if terminal.id == terminals.env.get("BRAIN_TERMINAL"):
        raise UsageError(f"this is {name} itself; attach from another terminal")
    with ExitStack() as cleanup, host_errors():
        signals = cleanup.enter_context(_signals())
        cleanup.enter_context(_raw(keyboard, display))
        connection = terminals.host.connect("attach", name, *_size(display), descriptors=[display, keyboard])
        watched = [cleanup.enter_context(connection), signals, *([keyboard] if terminals.host.agent else [])]
        while connection not in (ready := select.select(watched, [], [])[0]):
            with suppress(BrokenPipeError):
                if signals in ready:
                    is_resized = set(signals.recv(64)) == {signal.SIGWINCH}
                    connection.sendall(
                        sockets.encode("resize", *_size(display)) if is_resized else sockets.encode("leave")
                    )
                elif not _relay(terminals, name, keyboard, display):
                    watched.remove(keyboard)
                    connection.sendall(sockets.encode("leave"))
        outcome, code = answer_in(sockets.receive(connection))
    return outcome, code


def _relay(terminals: Terminals, name: str, keyboard: int, display: int) -> bool:
    """False once the keyboard has asked to detach."""
    keys = os.read(keyboard, 65536)
    typed, *after_detach = DETACH_KEY.split(keys, maxsplit=1)
    try:
        terminals.press(name, Text(typed.decode(errors="surrogateescape")))
    except BrainError as error:
        if error.code != "exited":
            with suppress(BlockingIOError):
                os.write(display, f"\a\r\nbrain: {error}\r\n".encode(errors="replace"))
    return bool(keys) and not after_detach


def _size(display: int) -> tuple[int, int]:
    columns, rows = os.get_terminal_size(display)
    return columns or 80, rows or 24


@contextmanager
def _raw(keyboard: int, display: int) -> Iterator[None]:
    modes, blocking = termios.tcgetattr(keyboard), {each: os.get_blocking(each) for each in (keyboard, display)}
    try:
        tty.setraw(keyboard, termios.TCSANOW)
        for descriptor in blocking:
            os.set_blocking(descriptor, False)
        yield
    finally:
        for descriptor, blocks in blocking.items():
            os.set_blocking(descriptor, blocks)
        with suppress(termios.error):  # the window is gone
            termios.tcsetattr(keyboard, termios.TCSANOW, modes)


@contextmanager
def _signals() -> Iterator[socket.socket]:
    """A socket on which each signal arrives as a byte."""
    heard, told = socket.socketpair()
    with heard, told, ExitStack() as undo:
        told.setblocking(False)
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(told.fileno()))
        for number in _SIGNALS:
            undo.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield heard
