"""Hides from a parser what would mislead it. Hidden bytes become spaces, so no offset or line moves."""

import re

_CONDITIONAL = re.compile(rb"^[ \t]*+#[ \t]*+(if|el|endif)(?:.*\\\r?\n)*+(?:(?!/\*).)*+", re.MULTILINE)
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(code: bytes) -> bytes:
    return code.translate(_SPACES)


def blank_conditionals(source: bytes) -> bytes:
    """Hide the `#if` lines, which may fall in the middle of a statement, and keep the code of every branch.

    When each branch opens the same block, only the first is kept: two would leave a brace unclosed.
    """
    masked = bytearray(source)
    hidden: list[tuple[int, int]] = []
    branches: list[tuple[int, int] | None] = []  # for each open `#if`: where its `#else` began, and how deep
    position = depth = 0
    for directive in _CONDITIONAL.finditer(source):
        start, end = directive.span()
        depth += source.count(b"{", position, start) - source.count(b"}", position, start)
        position = end
        if directive[1] != b"if" and branches and (branch := branches.pop()) and branch[1] != depth:
            start, depth = branch
            while hidden and hidden[-1][0] >= start:
                hidden.pop()
        hidden.append((start, end))
        if directive[1] != b"endif":
            branches.append((end, depth) if directive[1] == b"el" else None)
    for start, end in hidden:
        masked[start:end] = blank(source[start:end])
    return bytes(masked)
