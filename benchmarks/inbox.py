"""CPU time of `inbox` and `resume` beside `search`, as a server runs them: python -m benchmarks.inbox [REPOSITORY]"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import clean_env
from brain.api import Project
from sdd.campaigns import Campaigns
from sdd.council import Chamber
from sdd.inbox import inbox_items
from sdd.resume import context_of, next_action

ROUNDS = 15
QUESTION = "load the settings"


def warm_milliseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    work()
    return median(once() for _ in range(ROUNDS))


def main(repository: str = ".") -> None:
    with TemporaryDirectory() as scratch:
        root, env = Path(scratch, "project"), clean_env(Path(scratch, "home"), BRAIN_MODEL="none")
        subprocess.run(["git", "clone", "--quiet", repository, root], check=True)
        with Project(root, env=env | {"BRAIN_BACKGROUND": "off"}) as project:
            for number in range(5):
                Chamber(project).open(f"Question {number}?")
                Campaigns(project).create(f"Effort {number}", phases=["First", "Second"])
            project.tasks.claim(project.tasks.create(QUESTION).id)
            works = {
                "search": lambda: project.search(QUESTION),
                "context": lambda: project.context(QUESTION),
                "inbox": lambda: inbox_items(project),
                "resume": lambda: context_of(project, next_action(project), 1500, "text"),
            }
            for name, work in works.items():
                print(f"{name:<8}{warm_milliseconds(work):7.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
