"""Messages between client and server: a length, then a marshalled tuple whose first item is its kind."""

import _socket
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# From the client.
RUN = "run"  # arguments, folder, environment, the size of each stream's terminal
STATUS = "status"
STOP = "stop"
INPUT = "input"  # a piece of stdin

# From the server.
GREETING = "greeting"  # its umask
HEARTBEAT = "heartbeat"
READ = "read"
NOTICE = "notice"  # bytes for stderr, to show at once
ANSWER = "answer"  # to RUN, the exit code and what to write to which stream; to STATUS, the facts

HEARTBEAT_SECONDS = 0.5
SILENCE_SECONDS = 3.0  # after which the other end counts as stuck


def encode(*message: object) -> bytes:
    data = marshal.dumps(message)  # type: ignore[arg-type]
    return len(data).to_bytes(8) + data


def receive(connection: _socket.socket) -> "tuple[Any, ...]":
    message: tuple[Any, ...] = marshal.loads(_read(connection, int.from_bytes(_read(connection, 8))))
    return message


def _read(connection: _socket.socket, size: int) -> bytearray:
    data = bytearray(size)
    missing = memoryview(data)
    while missing:
        if not (count := connection.recv_into(missing)):
            raise ConnectionResetError("the connection closed")
        missing = missing[count:]
    return data


def peer_process(connection: _socket.socket) -> int:
    """The id of the process at the other end, which must be this user's. It is 0 across a sandbox's border."""
    credentials = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    process, user = (int.from_bytes(credentials[at : at + 4], sys.byteorder) for at in (0, 4))
    if user != os.geteuid():
        raise PermissionError("the socket is another user's")
    return process
