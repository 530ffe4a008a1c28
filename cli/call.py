"""One call of the command: its arguments, folder, environment and streams. Commands know no other."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from brain.api import Format, IndexKeeper, Project
from brain.context.formats import compact_json, harmless
from cli.progress import StderrListener

if TYPE_CHECKING:
    from rich.console import Console


@dataclass
class Call:
    arguments: Sequence[str]
    folder: str
    env: Mapping[str, str]
    stdin: int  # file descriptors
    stdout: int
    stderr: int
    keeper: IndexKeeper | None = None
    wants_json: bool = False
    cleanup: ExitStack = field(default_factory=ExitStack)

    def __post_init__(self) -> None:
        self.listener = StderrListener(self)
        self.cleanup.callback(self.listener.end_progress)

    def project(self) -> Project:
        project = Project(Path(self.folder), env=self.env, listener=self.listener, keeper=self.keeper)
        return self.cleanup.enter_context(project)

    def is_terminal(self, stream: int) -> bool:
        return os.isatty(stream) and self.env.get("TERM") != "dumb"

    @property
    def for_person(self) -> bool:
        return not self.wants_json and self.is_terminal(self.stdout)

    @property
    def form(self) -> Format:
        """The format of output that has a budget."""
        if self.wants_json:
            return "json"
        return "terminal" if self.for_person and not self.env.get("NO_COLOR") else "text"

    def read_query(self, words: Sequence[str]) -> str:
        if list(words) != ["-"]:
            return " ".join(words)
        with open(self.stdin, encoding="utf-8-sig", errors="replace", closefd=False) as stdin:
            return stdin.read()

    def confirm(self, question: str) -> bool:
        """Ask at the terminal. With none, the answer is no."""
        if not os.isatty(self.stdin):
            return False
        self.write(f"{harmless(question)} [y/N] ", self.stderr)
        return os.read(self.stdin, 100).strip().lower() in (b"y", b"yes")

    def write(self, text: str, stream: int | None = None) -> None:
        self.listener.end_progress()
        descriptor = self.stdout if stream is None else stream
        # A reader that has left, as `head` does, has all that it wanted.
        with suppress(BrokenPipeError), open(descriptor, "wb", closefd=False) as output:
            output.write(text.encode(errors="replace"))

    def print(self, *lines: str) -> None:
        self.write("".join(f"{line}\n" for line in lines))

    def print_json(self, value: Any) -> None:
        self.print(compact_json(value))

    def console(self, stream: int) -> "Console":
        """For a terminal. Rich would ask the process for the size and the environment, so it is told."""
        from rich.console import Console

        columns = rows = 0
        with suppress(OSError):
            columns, rows = os.get_terminal_size(stream)
        file = os.fdopen(stream, "w", encoding="utf-8", errors="replace", closefd=False)
        return Console(
            file=self.cleanup.enter_context(file),
            width=columns or 80,
            height=rows or 24,
            force_terminal=self.is_terminal(stream),
            markup=False,
            emoji=False,
            highlight=False,
            _environ=self.env,
        )
