"""Moments in time, as `--as-of` takes them. Days, and times without a zone, are UTC, as in the ledger."""

import re
from datetime import UTC, date, datetime, time

from brain.errors import UsageError
from vault.times import in_utc

_DAY = re.compile(r"(?:19[7-9]|2\d\d)\d-\d\d-\d\d")
_TIME = re.compile(rf"{_DAY.pattern}[T ]\d\d:\d\d.*")


def parse_as_of(text: str) -> datetime:
    """A date stands for the end of that day, so what happened on it counts."""
    text = text.strip()
    try:
        if _DAY.fullmatch(text):
            return datetime.combine(date.fromisoformat(text), time.max, UTC)
        if _TIME.fullmatch(text):
            return in_utc(datetime.fromisoformat(text))
    except ValueError as error:
        raise UsageError(f"--as-of {text!r:.60} does not exist ({error}); write it as YYYY-MM-DD") from error
    raise UsageError(f"--as-of takes a date as YYYY-MM-DD or a time as YYYY-MM-DDTHH:MM:SSZ, not {text!r:.60}")


def now() -> datetime:
    return datetime.now(UTC)


def start_of(day: str) -> datetime:
    return in_utc(datetime.fromisoformat(day))


def day_of(moment: datetime) -> str:
    return in_utc(moment).date().isoformat()
