"""The old name of `brain.redaction.text`."""

from brain.redaction.text import MARKER, redact

__all__ = ["MARKER", "redact"]
