"""What would be lost with a worktree, each as a reason to keep it."""

import filecmp
import os
import re
from collections.abc import Iterator
from pathlib import Path

from brain.git import Git, fields
from brain.policy.effects.losses import lost_with
from terminals.worktrees.furnishing import OURS, some
from terminals.worktrees.listing import Worktree
from terminals.worktrees.repository import HEADS, Status, commit_of

_LEFT_DETACHED = re.compile(r"^checkout: moving from ([0-9a-f]{40,64}) to ", re.MULTILINE)


def lost_commits(main: Git, inside: Git | None, worktree: Worktree, keeps_branch: bool) -> Iterator[str]:
    """Those that only its branch holds, or its detached HEAD, now or earlier."""
    branch = None if keeps_branch else worktree.own_branch or worktree.branch
    left = _LEFT_DETACHED.findall(inside.run("log", "-g", "--format=%gs", "HEAD", "--", no=128)) if inside else []
    tips = [commit_of(main, tip) for tip in (worktree.commit, *left, *([HEADS + branch] if branch else []))]
    others = (*([f"--exclude={branch}"] if branch else []), "--branches", "--tags", "--remotes")
    if lost := main.run("rev-list", "--abbrev-commit", *filter(None, tips), "--not", *others, "--").split():
        yield f"commits that no other branch has: {some(lost)}"


def lost_files(inside: Git, worktree: Worktree, status: Status, checkout: Path) -> Iterator[str]:
    ignored = [str(worktree.path / path) for path in status.ignored if not path.startswith(OURS)]
    at_risk = lost_with([path for path in ignored if not os.path.islink(path)], str(worktree.path), inside.env)
    files = (file.relative_to(worktree.path).as_posix() for place in at_risk for file in _files_at(Path(place)))
    kinds = {
        "edits": [*status.edited, *_hidden_edits(inside)],
        "untracked files": status.untracked,
        "ignored files that exist only here": [path for path in files if _is_unique(worktree, path, checkout)],
    }
    return (f"{kind}: {some(paths)}" for kind, paths in kinds.items() if paths)


def _hidden_edits(git: Git) -> Iterator[str]:
    """`git status` does not look at files that are marked assume-unchanged or skip-worktree."""
    for entry in fields(git.run("ls-files", "-z", "-v", "--stage")):
        about, path = entry.split("\t", 1)
        is_marked = entry[0] not in "HM" and (git.folder / path).is_file()
        if is_marked and git.run("hash-object", "--", path).strip() != about.split()[2]:
            yield path


def _files_at(place: Path) -> list[Path]:
    return [Path(folder, name) for folder, _, names in os.walk(place) for name in names] if place.is_dir() else [place]


def _is_unique(worktree: Worktree, path: str, checkout: Path) -> bool:
    """Neither as the set-up left it, nor the same in the main checkout. A copy counts once its original is gone."""
    file, original = worktree.path / path, checkout / path
    if file.is_symlink() or not file.is_file():
        return False
    if file.stat().st_ctime_ns <= worktree.furnished:
        return path.partition("/")[0] in worktree.copied and not original.exists()
    return not (original.is_file() and filecmp.cmp(file, original, shallow=False))
