"""Starts a server, and ends one with all that it started. A first answer waits for this, so its imports are few."""

import _socket
import fcntl
import os
import sys
import time

from cli.server.address import Address
from cli.server.wire import SILENCE_SECONDS

LISTENER = 3  # the descriptor on which a new server finds its socket
_SIGKILL = 9
_PAUSE_SECONDS = 0.002
# What Python and its libraries need to load. The rest of the first caller's environment must not outlive its call.
_INHERITED = ("PYTHON", "LD_", "LC_", "LANG", "HOME", "PATH", "CUDA_")


def start_server(address: Address) -> None:
    """On return a server listens, though it may still be loading. Of callers that race, one starts it."""
    os.makedirs(address.folder, mode=0o700, exist_ok=True)
    if not address.is_private():
        raise PermissionError(f"others can open {address.folder}")
    folder = os.open(address.folder, os.O_RDONLY)
    try:
        _lock(folder)
        if not _is_listening(address):
            _spawn(address)
    finally:
        os.close(folder)


def _lock(folder: int) -> None:
    deadline = time.monotonic() + SILENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(_PAUSE_SECONDS)
    raise BlockingIOError("another command is stuck starting a server")


def _is_listening(address: Address) -> bool:
    probe = _socket.socket(_socket.AF_UNIX)
    probe.setblocking(False)
    try:
        probe.connect(address.socket)
    except ConnectionRefusedError:
        os.unlink(address.socket)  # left by a server that was killed
        return False
    except FileNotFoundError:
        return False
    finally:
        probe.close()
    return True


def _spawn(address: Address) -> None:
    listening, not_yet = os.pipe()
    if os.fork() == 0:
        try:
            _become_server(address)
        finally:
            os._exit(1)
    os.close(not_yet)
    os.read(listening, 1)  # ends when the child closes its descriptors
    os.close(listening)


def _become_server(address: Address) -> None:
    os.setsid()
    # The process that listens is the one that the system names to clients as their peer.
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(address.socket)
    listener.listen(_socket.SOMAXCONN)
    os.set_inheritable(os.dup2(listener.fileno(), LISTENER), True)
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(LISTENER):
        os.dup2(nothing, stream)
    os.closerange(LISTENER + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    env = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    if env.get("PYTHONPATH"):
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, env["PYTHONPATH"].split(os.pathsep)))
    os.chdir("/")
    os.execve(sys.executable, [sys.executable, "-P", "-m", "cli.server", address.project, address.socket], env)


def session_members(server: int) -> list[int]:
    """A server and its descendants, but for the process that asks."""
    running = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [process for process in running if process != os.getpid() and _session_of(process) == server]


def _session_of(process: int) -> int | None:
    try:
        with open(f"/proc/{process}/stat", "rb") as file:
            state, _parent, _group, session, *_ = file.read().rpartition(b")")[2].split()
    except OSError:
        return None
    # Session 0 stands for any that lies outside our sandbox.
    return None if state == b"Z" else int(session) or None


def end_session(server: int) -> None:
    """Kill them, and wait until they are gone. The index is built to survive that."""
    deadline = time.monotonic() + SILENCE_SECONDS
    while (members := session_members(server)) and time.monotonic() < deadline:
        # The server first, or it would report the death of its workers to a caller.
        for process in sorted(members, key=lambda process: process != server):
            try:
                os.kill(process, _SIGKILL)
            except ProcessLookupError:
                continue
        time.sleep(_PAUSE_SECONDS)
