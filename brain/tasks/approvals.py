"""A check that was written in another clone runs here only once a person has approved its exact words."""

from collections.abc import Sequence

from brain.ledger import Fold, Receipt, Table
from brain.tasks.board import Board
from brain.tasks.records import Task


def _apply(table: Table, receipt: Receipt) -> None:
    for command in receipt.data["checks"]:
        table.put((receipt.data["uid"], command), receipt.actor)


APPROVALS = Fold("task approvals", _apply, ("task.approve",), ("private",))


def unapproved(board: Board, task: Task) -> list[str]:
    clone = board.me.clone
    with board.ledger.state(APPROVALS) as table:
        return [each.command for each in task.checks if each.clone != clone and not table.get((task.uid, each.command))]


def approve(board: Board, task: Task, commands: Sequence[str]) -> None:
    """`commands` are those that the person was shown."""
    board.require_person("approving a check")
    board.ledger.record("task.approve", {"uid": task.uid, "checks": commands}, chain="private", task=task.id)
