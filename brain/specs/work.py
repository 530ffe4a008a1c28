"""Joins specs to their tasks, which have the last word on status."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from brain.specs.finding import Spec, name_key
from brain.specs.reading import statements_of
from brain.store.query import Query
from brain.tasks import Task
from brain.tasks.reading import TaskReader
from vault.specs.lifecycle import ACTIVE, CLOSED, DONE, DRAFT, IN_PROGRESS, PHASES, RETIRED

_FINISHED = frozenset({CLOSED, DONE, "complete", "completed", "implemented", "archived", "current", *RETIRED})
_UNDER_WAY = frozenset({DRAFT, ACTIVE, IN_PROGRESS, "proposed"})


class Work(NamedTuple):
    spec: Spec
    tasks: Sequence[Task]

    @property
    def status(self) -> str | None:
        stated, states = self.spec.status, {task.status for task in self.tasks}
        if stated in RETIRED or not states:
            return stated
        if stated in _FINISHED:
            return stated if states == {"completed"} else ACTIVE
        return stated if states == {"open"} else ACTIVE

    @property
    def is_open(self) -> bool:
        if self.spec.format in PHASES:
            return self.status not in _FINISHED
        if checklist := next((note for note in self.spec.notes if note.kind == "task"), None):
            # spec-kit writes `Draft` once, and never comes back to it.
            return checklist.status != DONE and self.status not in _FINISHED
        return self.status in _UNDER_WAY


def own_task_ids(spec: Spec) -> list[str]:
    """A task with the spec's own id, or one that its properties name, stands for the whole spec."""
    return [spec.id, *spec.task_ids]


def with_tasks(query: Query, specs: Sequence[Spec], reader: TaskReader) -> list[Work]:
    """A task is a spec's if either names the other."""
    if not specs:
        return []
    linking: defaultdict[str, list[str]] = defaultdict(list)
    with reader.shelf() as shelf:
        for (*_, target, task), _ in shelf.table.items("link", "spec"):
            linking[name_key(target)].append(task)
        found = []
        for spec in specs:
            words = [word for each in statements_of(query, spec) for word in each.task_words]
            names = map(name_key, [spec.id, *(note.path for note in spec.notes)])
            ids = [*own_task_ids(spec), *words, *(id for name in names for id in linking.get(name, ()))]
            tasks = {task.id: task for task in shelf.tasks(dict.fromkeys(ids))}.values()
            found.append(Work(spec, sorted(tasks, key=lambda task: (task.created, task.id))))
    return found
