"""The acts on decision records, as the ledger keeps them."""

from datetime import datetime
from typing import NamedTuple

from brain.ledger import Fold, Ledger, Receipt, Table
from vault.decisions import Status


class Act(NamedTuple):
    """What a receipt says was done to one record."""

    path: str
    time: datetime
    action: str  # new, accept, reject or supersede; or decide, for the outcome of a council
    actor: str
    was: Status | None
    status: Status | None
    successor: str | None = None
    reason: str | None = None


def _apply(table: Table, receipt: Receipt) -> None:
    action, reason = receipt.action.partition(".")[2], receipt.data.get("reason")
    for record in receipt.data.get("records", ()):
        act = [receipt.time, action, receipt.actor, record["was"], record["status"], record.get("successor"), reason]
        table.put(record["path"], [*table.get(record["path"], []), act])


DECISION_ACTS = Fold("decisions", _apply, ("decision.", "council.decide"))


def recorded_acts(ledger: Ledger) -> list[Act]:
    """Those on one record are in order, the oldest first."""
    with ledger.state(DECISION_ACTS) as table:
        return [
            Act(path, datetime.fromisoformat(time), *rest) for (path,), acts in table.items() for time, *rest in acts
        ]
