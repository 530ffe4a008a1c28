"""Git's ignore patterns, for `.brainignore` and for folders in which git cannot be asked."""

import re
from contextlib import suppress


class Patterns:
    """The lines of one ignore file. Paths are relative to its folder, and a folder's path ends with `/`."""

    def __init__(self, text: str) -> None:
        self._rules = [rule for line in reversed(text.split("\n")) if (rule := _compile(line))]
        self._hidden_folders = {"": False}

    def __bool__(self) -> bool:
        return bool(self._rules)

    def verdict(self, path: str) -> bool | None:
        """Whether the last line that names this very path ignores it, or None if no line does."""
        for expression, ignores in self._rules:
            if expression.search(path):
                return ignores
        return None

    def hides(self, path: str) -> bool:
        """Whether the path or a folder above it is ignored."""
        folder = path[: path.rfind("/", 0, -1) + 1]
        if folder not in self._hidden_folders:
            self._hidden_folders[folder] = any(map(self.verdict, folders_above(path)))
        return self._hidden_folders[folder] or bool(self.verdict(path))


def folders_above(path: str) -> list[str]:
    """`a/` and `a/b/` for `a/b/c` or `a/b/c/`."""
    folders = []
    end = 0
    while end := path.find("/", end, -1) + 1:
        folders.append(path[:end])
    return folders


def _compile(line: str) -> tuple[re.Pattern[str], bool] | None:
    if not line:
        return None
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    with suppress(ValueError, re.error):  # git too passes over a line that makes no sense
        expression, ignores = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"/\*\*/$", "/**/*/", line))
        if expression is not None and ignores is not None:
            return re.compile(_narrowed(expression)), ignores
    return None


def _narrowed(expression: str) -> str:
    """pathspec lets a pattern match all below a folder too, so `!build/` would bring back `build/x.o`."""
    expression = expression.replace("(?:(?P<ps_d>/)|$)", "/?$").replace("(?P<ps_d>/)", "/$")
    # Between two stars the first match is as good as any, and trying them all takes exponential time.
    expression = re.sub(r"\[\^/\]\*((?:[^/]|\[\^/\])*?)(?=\[\^/\]\*)", r"(?>[^/]*?\1)", expression)
    return expression + "." if expression.endswith("/") else expression
