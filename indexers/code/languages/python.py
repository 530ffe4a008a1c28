"""Python."""

import re

from tree_sitter import Node

from indexers.code.language import Language
from indexers.code.languages.python_facts import DIALECT

_TOKEN = re.compile(
    rb"""(?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<definition>^[ \t]*+(?:async\ +)?(?:def|class)\ |\Z) | \#.*+
    | (?P<long>"{3}|'{3}) (?:\\(?s:.)|(?!(?P=long))(?s:.))*+ (?P=long)?
    | (?P<short>["']) (?:\\(?s:.)|(?!(?P=short)).)*+ (?P=short)?""",
    re.MULTILINE | re.VERBOSE,
)


def _close_brackets(source: bytes) -> bytes:
    """An unclosed bracket swallows the definitions after it, so blank from it up to the next one."""
    repaired, opened = bytearray(source), []
    for token in _TOKEN.finditer(source):
        if token["open"]:
            opened.append(token.start())
        elif token["close"]:
            del opened[-1:]
        elif token["definition"] is not None and opened:
            start, end = opened[0], token.start()
            line = source[source.rfind(b"\n", 0, start) + 1 : start].split()
            patch = b"():0" if {b"def", b"class"} & set(line[:2]) else b"()"
            blank = re.sub(rb".", b" ", source[start:end])
            repaired[start:end] = patch + blank[len(patch) :] if len(blank) > len(patch) else blank
            opened.clear()
    return bytes(repaired)


def _doc_string(body: Node) -> Node | None:
    first = body.named_child(0) if body.named_child_count else None
    return first if first and first.type == "string" else None


LANGUAGE = Language(
    "python", grammar="python", queries=("python",), doc_string=_doc_string, repair=_close_brackets, dialect=DIALECT
)
