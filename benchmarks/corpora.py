"""Finds the labels and checks out the repositories that the benchmarks run on."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labels")
    parser.add_argument("--clones", type=Path, required=True, help="git clones, each named as on GitHub")
    return parser


def read_labels(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def git(folder: Path, *words: str) -> str:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True, errors="replace")


@contextmanager
def checkout(clones: Path, github: str, commit: str = "HEAD") -> Iterator[Path]:
    """A scratch checkout of `owner/name`, which leaves the clone as it was."""
    name = github.rpartition("/")[2]
    with tempfile.TemporaryDirectory() as scratch:
        git(Path(scratch), "clone", "--quiet", "--shared", "--no-checkout", str(clones.resolve() / name))
        folder = Path(scratch) / name
        switch_to(folder, commit)
        yield folder


def switch_to(folder: Path, commit: str) -> None:
    """A clone may lack its largest files, which are past the size limit anyway. Git complains, but switches."""
    wanted = git(folder, "rev-parse", f"{commit}^{{commit}}")
    done = subprocess.run(
        ["git", "checkout", "--force", "--detach", commit], cwd=folder, capture_output=True, text=True
    )
    if git(folder, "rev-parse", "HEAD") != wanted:
        raise SystemExit(done.stderr)
