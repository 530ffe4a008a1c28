"""Whether deleting a path loses something that git cannot bring back."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from brain.policy.rules import matches_path

MOST_PATHS = 200  # on git's command line; for more, it is asked about the whole worktree

# Nobody writes these by hand.
MADE_BY_TOOLS = frozenset(
    "node_modules __pycache__ .venv venv .tox .nox .pytest_cache .mypy_cache .ruff_cache .hypothesis .gradle .next "
    ".nuxt .svelte-kit .turbo .parcel-cache .nyc_output htmlcov .eggs .DS_Store .coverage "
    ".eslintcache CMakeFiles".split()
)
_CACHES = (*sorted(MADE_BY_TOOLS), "*.pyc", "*.pyo", "*.egg-info", "*.tsbuildinfo", "**/.brain/cache", ".git/*.lock")
# So are these, if git ignores them. Another ignored file, such as a database, may be the only one.
_BUILT = tuple(
    "build* _build dist out output target bin obj lib coverage* .coverage* *cache* tmp temp log logs site _site public "
    "vendor deps env Pods gen generated docs/api *.o *.a *.so *.dylib *.dll *.exe *.class *.jar *.whl *.tgz *.log "
    "*.out *.tmp *.map *.lock *-lock.* *.test *.pid .terraform .dart_tool .angular .astro .docusaurus "
    "test-results".split()
)


def lost_with(paths: Sequence[str], top: str | None, env: Mapping[str, str]) -> list[str]:
    """`paths` exist, are real, and lie in the worktree `top`, or in none."""
    names = {os.path.relpath(path, top) if top else os.path.basename(path): path for path in paths}
    if top is None:
        return [path for path in paths if not matches_path(_CACHES, os.path.basename(path)) and not _is_empty(path)]
    names = {name: path for name, path in names.items() if not matches_path(_CACHES, name) and not _is_empty(path)}
    at_risk = {".", *(name for name in names if name.partition("/")[0] == ".git")}
    for name in _unsaved([name for name in names if name not in at_risk], top, env):
        at_risk.update(map(str, (Path(name), *Path(name).parents)))
        at_risk.update(each for each in names if name.endswith("/") and each.startswith(name))
    return [path for name, path in names.items() if name in at_risk]


def _unsaved(names: Sequence[str], top: str, env: Mapping[str, str]) -> Sequence[str]:
    """What is changed, untracked or ignored. Where git cannot say, all is."""
    from brain.git import GitError, fields, open_git

    if not names or not (git := open_git(Path(top), env)):
        return names
    options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"]
    try:
        asked = names if len(names) <= MOST_PATHS else []
        entries = fields(git.run("--literal-pathspecs", "status", *options, "--", *asked))
    except GitError:
        return names
    disposable = {"!": (*_CACHES, *_BUILT), "?": _CACHES}
    changed = [(entry[1], entry[3:]) for entry in entries if entry[1] not in " D"]
    return [name for state, name in changed if not matches_path(disposable.get(state, ()), name)]


def _is_empty(path: str) -> bool:
    if os.path.isdir(path):
        return os.access(path, os.R_OK) and not os.listdir(path)
    return os.path.isfile(path) and not os.path.getsize(path)
