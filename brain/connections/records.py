"""What the files themselves cannot tell `disconnect`: what was there but empty, and which skills Brain wrote."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from brain.ledger import Fold, Ledger, Receipt, Table

CONNECTED = "harness.connect"
DISCONNECTED = "harness.disconnect"
WHOLE_FILE = "."


class Memory(NamedTuple):
    """By `key_of` a file's path."""

    found_empty: Mapping[str, Sequence[str]]  # the lists and objects, and WHOLE_FILE, that were the user's
    written: Mapping[str, str]  # `key_of` the text


def _apply(table: Table, receipt: Receipt) -> None:
    for part in Memory._fields:
        for file, value in receipt.data[part].items():
            table.put((part, file), value)


_MEMORY = Fold("connections", _apply, ("harness.",), chains=("private",))


def recall(ledger: Ledger) -> Memory:
    with ledger.state(_MEMORY) as table:
        return Memory(*({file: value for (_, file), value in table.items(part)} for part in Memory._fields))
