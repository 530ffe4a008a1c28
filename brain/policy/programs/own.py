"""`brain` itself. The effects that it causes it puts to the guard when it runs, so they are not counted here."""

from brain.policy.programs.options import after, split
from brain.policy.programs.wrappers import typed
from brain.policy.shell.run import Run

PERSON_ONLY = (
    "grant add",
    "grant revoke",
    "council decide",
    "decision accept",
    "decision reject",
    "trust",
    "connect",
    "disconnect",
    "restore",
    "audit prune",
    "integration add",
    "integration remove",
)


def _brain(run: Run) -> None:
    options = split(run.args, "-C", stops=True)
    words, run = options.operands, run.within(options.value("-C"))
    if (rest := after(words, "term send")) is not None:
        typed(run, split(rest).operands[1:])
    elif (rest := after(words, "term open")) is not None:
        opening = split(rest, "--name --cwd --task --worktree", stops=True)
        inside, command = run.within(opening.value("--cwd")), opening.operands
        command = rest[rest.index("--") + 1 :] if "--" in rest else command
        inside.start(["sh", "-c", *command] if len(command) == 1 else command)
    elif words[-1:] not in (["--help"], ["-h"]):
        run.does("person", *(f"brain {phrase}" for phrase in PERSON_ONLY if after(words, phrase) is not None))


PROGRAMS = {"brain": _brain}
