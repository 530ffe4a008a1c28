"""How a pattern in a rule or a grant meets a path, a command or a name."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from unicodedata import normalize

PATH_OPERATIONS = frozenset({"read", "write", "read-secret", "write-secret", "outside"})

_GLOB_PIECE = re.compile(r"(?:\*\*/)+|\*\*+|\*|\?|\[!?[^\]/]+\]|.", re.DOTALL)
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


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
    body = "".join(map(_translated, _GLOB_PIECE.findall(pattern.lstrip("/")))) or "[^/]+"
    return re.compile(rf"{start}{body}(?:/|\Z)", re.IGNORECASE | re.DOTALL)


def _translated(piece: str) -> str:
    if piece.startswith("**"):
        return "(?:.*/)?" if piece.endswith("/") else ".*"
    if len(piece) > 1:
        members = re.sub(r"[\[^&~|]", r"\\\g<0>", piece[1:-1])
        return f"[^{members[1:]}]" if members.startswith("!") and members[1:] else f"[{members}]"
    return _WILDCARDS.get(piece) or re.escape(piece)
