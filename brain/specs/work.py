"""Joins specs to their tasks, which have the last word on status."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from brain.specs.finding import Spec, name_key
from brain.specs.reading import statements_of
from brain.store.query import Query
from brain.tasks import Task
from brain.tasks.reading import TaskReader
from vault.specs.lifecycle import ACTIVE, DONE, DRAFT, FINISHED, IN_PROGRESS, PHASES, status_by_tasks
from vault.specs.requirements import requirement_key

_UNDER_WAY = frozenset({DRAFT, ACTIVE, IN_PROGRESS, "proposed"})


class Work(NamedTuple):
    spec: Spec
    tasks: Sequence[Task]

    @property
    def status(self) -> str | None:
        return status_by_tasks(self.spec.status, {task.status for task in self.tasks})

    @property
    def is_open(self) -> bool:
        if self.spec.format in PHASES:
            return self.status not in FINISHED
        if checklist := next((note for note in self.spec.notes if note.kind == "task"), None):
            # spec-kit writes `Draft` once, and never comes back to it.
            return checklist.status != DONE and self.status not in FINISHED
        return self.status in _UNDER_WAY


def own_task_ids(spec: Spec) -> list[str]:
    """A task with the spec's own id, or one that its properties name, stands for the whole spec."""
    return [spec.id, *spec.task_ids]


def requirements_of(task: Task, spec: Spec) -> set[str]:
    """The keys of those that it is linked to, as `SPEC#R1`."""
    parts, names = (target.rpartition("#") for target in task.linked("requirement")), _names(spec)
    return {requirement_key(id) for name, _, id in parts if name_key(name) in names}


def _names(spec: Spec) -> list[str]:
    return [name_key(name) for name in (spec.id, *(note.path for note in spec.notes))]


def with_tasks(query: Query, specs: Sequence[Spec], reader: TaskReader) -> list[Work]:
    """A task is a spec's if either names the other."""
    if not specs:
        return []
    linking: defaultdict[str, list[str]] = defaultdict(list)
    with reader.shelf() as shelf:
        for kind in ("spec", "requirement"):
            for (*_, target, task), _ in shelf.table.items("link", kind):
                linking[name_key(target if kind == "spec" else target.rpartition("#")[0])].append(task)
        found = []
        for spec in specs:
            words = [word for each in statements_of(query, spec) for word in each.task_words]
            ids = [*own_task_ids(spec), *words, *(id for name in _names(spec) for id in linking.get(name, ()))]
            tasks = {task.id: task for task in shelf.tasks(dict.fromkeys(ids))}.values()
            found.append(Work(spec, sorted(tasks, key=lambda task: (task.created, task.id))))
    return found
