"""Whether a terminal works or waits: from what a harness's hooks report, and from what the host sees."""

from typing import NamedTuple

from terminals.records import State

PROMPT_SECONDS = 0.25  # of quiet, after which a program that asks for a line is waiting
BUSY_SECONDS = 2.0  # of quiet, after which output no longer shows that a program works
STALE_SECONDS = 60.0  # of quiet, after which a report of work is doubted: an interrupt may fire no hook


class Signs(NamedTuple):
    quiet: float = 0  # seconds without input or output
    is_at_shell_prompt: bool = False
    is_reading: bool = False  # blocked in a read of the terminal, or in a line editor at its prompt
    reads_lines: bool = False
    is_running: bool = False
    last_input: float = 0  # seconds since 1970
    last_enter: float = 0


def state_from(signs: Signs, reported: str | None = None, reported_at: float = 0) -> State:
    """Of a program that has not exited. Silence alone never counts as waiting."""
    seen = _seen(signs)
    if reported in (None, "ended") or signs.is_at_shell_prompt:
        return seen
    if reported == "working":
        return "working" if signs.quiet < STALE_SECONDS else seen
    is_answered = (signs.last_input if reported == "blocked" else signs.last_enter) > reported_at
    return "working" if is_answered and seen == "working" else "waiting"


def _seen(signs: Signs) -> State:
    if signs.quiet < PROMPT_SECONDS:
        return "working"
    if signs.is_at_shell_prompt or (signs.is_reading and signs.reads_lines):
        return "waiting"
    if signs.quiet < BUSY_SECONDS or signs.is_running:
        return "working"
    return "waiting" if signs.is_reading else "unknown"
