"""A run of a flow, folded from the private chain: it belongs to one worktree of one clone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from brain.ledger import Fold, Ledger, Receipt, Table
from sdd.flows.steps import Step

START, MOVE, END = "flow.start", "flow.move", "flow.end"


class Run(NamedTuple):
    id: str
    flow: str
    goal: str
    steps: Sequence[Step]
    worktree: str  # from the ledger's folder, so that the clone may move
    base: str | None  # what the change is compared with; None outside git
    first_tree: str
    actor: str
    # What follows changes with each move.
    session: str | None
    updated: str
    tree: str  # the digest of the files at the last move
    task: str | None = None
    position: int = 0
    round: int = 1
    moves: int = 0
    failed: str | None = None  # the gate that failed at the last move
    reason: str = ""
    note: str = ""  # the last that was given

    @property
    def step(self) -> Step:
        return self.steps[self.position]

    def to_json(self) -> dict[str, Any]:
        names = ("id", "flow", "goal", "task", "base", "actor", "session", "updated", "round", "failed", "reason")
        steps = {"step": self.step.name, "steps": [step.name for step in self.steps]}
        return {name: getattr(self, name) for name in names} | steps


def _apply(table: Table, receipt: Receipt) -> None:
    data, session = receipt.data, receipt.lineage.get("session")
    if receipt.action == START:
        fields = {name: data[name] for name in ("flow", "goal", "steps", "worktree", "base", "tree", "task")}
        who: dict[str, Any] = {"actor": receipt.actor, "session": session}
        table.put(data["run"], Run(data["run"], first_tree=data["tree"], updated=receipt.time, **fields, **who))
    elif receipt.action == END:
        table.delete(data["run"])
    elif run := run_in(table, data["run"]):
        fields = {name: data[name] for name in ("tree", "task", "position", "failed", "reason")}
        run = run._replace(round=run.round + (data["position"] < run.position), moves=run.moves + 1, **fields)
        heir = session if session and receipt.actor == run.actor else run.session
        table.put(run.id, run._replace(updated=receipt.time, session=heir, note=data["note"] or run.note))


RUNS = Fold("flows", _apply, ("flow.",), ("private",))


def run_in(table: Table, id: str) -> Run | None:
    row = table.get(id)
    return row and _run(row)


def runs_under_way(ledger: Ledger) -> list[Run]:
    """Of every worktree, the one that moved last first."""
    with ledger.state(RUNS) as table:
        return sorted((_run(row) for _, row in table.items()), key=lambda run: run.updated, reverse=True)


def _run(row: Sequence[Any]) -> Run:
    run = Run._make(row)
    return run._replace(steps=list(map(Step._make, run.steps)))
