"""The redactor: the rules, and the literals that one project adds to them."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, quote_plus

from brain.redaction.files import Syntax, syntax_of
from brain.redaction.structured import redact_json
from brain.redaction.text import Literals, redact

if TYPE_CHECKING:
    from brain.redaction.stream import Stream


class Redactor(NamedTuple):
    literals: Literals = frozenset()

    def __repr__(self) -> str:
        return f"Redactor({len(self.literals)} literals)"

    def knowing(self, values: Iterable[str]) -> "Redactor":
        """One that masks these values too: line by line, and as JSON and URLs write them."""
        lines = {line for value in values for line in map(str.strip, value.splitlines()) if line}
        return Redactor(self.literals.union(*map(_spellings, lines)))

    def text(self, text: str, syntax: Syntax = "unknown") -> str:
        return redact(text, syntax, self.literals)

    def file(self, path: str, text: str) -> str:
        return redact(text, syntax_of(path), self.literals)

    def json(self, value: Any) -> Any:
        """A copy made of dictionaries and lists."""
        return redact_json(value, self.literals)

    def stream(self, syntax: Syntax = "unknown") -> "Stream":
        from brain.redaction.stream import Stream

        return Stream(syntax, self.literals)


def _spellings(value: str) -> set[str]:
    data = value.encode(errors="replace")
    return {
        value,
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        quote(data, ""),
        quote_plus(data),
    }
