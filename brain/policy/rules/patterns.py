"""How a pattern in a rule or a grant meets a path, a command or a name."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from unicodedata import normalize

PATH_OPERATIONS = frozenset({"read", "write", "read-secret", "write-secret", "outside"})

_GLOB_PIECE = re.compile(r"\[!?[^\]/]+\]|.", re.DOTALL)
_DEEP_STARS = re.compile(r"((?<![^/])(?:\*\*+/)+|\*\*+)")


def matches(operation: str, patterns: tuple[str, ...], resource: str) -> bool:
    if operation in PATH_OPERATIONS:
        return matches_path(patterns, resource)
    if operation == "run":
        return any(_matches_command(pattern, resource) for pattern in patterns)
    return any(resource == pattern or fnmatchcase(resource.lower(), pattern.lower()) for pattern in patterns)


def matches_path(patterns: tuple[str, ...], path: str) -> bool:
    """As in `.gitignore`, but in any letter case, as some file systems are. The last pattern that fits decides."""
    if not patterns:
        return False
    path = normalize("NFC", path)
    return next((is_kept for regex, is_kept in _compiled(patterns) if regex.match(path)), False)


def _matches_command(pattern: str, command: str) -> bool:
    """The program, then the pattern's other words in their order, with any others between them."""
    (program, *wanted), words = pattern.split(), iter(command.split())
    return fnmatchcase(next(words, ""), program) and all(
        any(fnmatchcase(word, each) for word in words) for each in wanted
    )


@lru_cache(maxsize=256)
def _compiled(patterns: tuple[str, ...]) -> list[tuple[re.Pattern[str], bool]]:
    return [(_regex(pattern.removeprefix("!")), not pattern.startswith("!")) for pattern in reversed(patterns)]


def _regex(pattern: str) -> re.Pattern[str]:
    pattern = re.sub(r"^\./", "/", normalize("NFC", pattern.strip()).replace("\\", "/")).rstrip("/")
    start = "/?" if "/" in pattern else "(?:.*/)?"
    pattern = pattern.removesuffix("/**")
    first, *rest = _DEEP_STARS.split(pattern.lstrip("/"))
    gaps = ("(?:.*?/)??" if stars.endswith("/") else ".*?" for stars in rest[::2])
    body = _in_turn(_shallow(first), [gap + _shallow(part) for gap, part in zip(gaps, rest[1::2], strict=True)])
    return re.compile(rf"{start}{body or '[^/]+'}(?:/|\Z)", re.IGNORECASE | re.DOTALL)


def _shallow(glob: str) -> str:
    parts = [""]
    for piece in _GLOB_PIECE.findall(glob):
        if piece == "*":
            parts.append("[^/]*?")
        else:
            parts[-1] += _translated(piece)
    return _in_turn(parts[0], parts[1:])


def _in_turn(first: str, starred: list[str]) -> str:
    """All but the last keep the first place where they fit. To try every place would hang on `*a*a*a*a*a*b`."""
    return "".join([first, *(f"(?>{part})" for part in starred[:-1]), *starred[-1:]])


def _translated(piece: str) -> str:
    if len(piece) > 1:
        members = re.sub(r"[\[^&~|]", r"\\\g<0>", piece[1:-1])
        return f"[^{members[1:]}]" if members.startswith("!") and members[1:] else f"[{members}]"
    return "[^/]" if piece == "?" else re.escape(piece)
