"""What a look at the files has found."""

import os
from collections.abc import Iterable
from itertools import filterfalse
from typing import NamedTuple


class Survey(NamedTuple):
    stamps: dict[str, int]  # 0: changed too recently to tell by its stamp, so read it
    refused: dict[str, str]  # the reason for each
    scope: frozenset[str] | None  # None: the whole listing. A path in scope but in neither dict is gone.


def make_survey(stamps: dict[str, int], refused: dict[str, str], scope: Iterable[str] | None = None) -> Survey:
    """Refuse the names that are not UTF-8, since they can be neither stored nor printed. Takes over `stamps`."""
    for path in list(filterfalse(str.isascii, stamps)):
        if printable(path) != path:
            del stamps[path]
            refused = refused | {path: "its name is not UTF-8; rename it"}
    return Survey(
        stamps,
        {printable(path): printable(reason) for path, reason in refused.items()},
        None if scope is None else frozenset(map(printable, scope)),
    )


def printable(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
