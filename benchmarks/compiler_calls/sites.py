"""Runs a language's judge on a repository, once, and reads its verdicts.

A judge runs in a scratch checkout and prints one `Site` a line, as JSON.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import checkout

JUDGES = Path(__file__).parent / "judges"
NAMED_KINDS = ("function", "method", "constructor", "interface method")


class Repository(NamedTuple):
    language: str
    github: str
    commit: str
    held_out: bool = False


class Target(NamedTuple):
    path: str
    line: int
    name: str


class Site(NamedTuple):
    path: str
    line: int  # of the name that is called
    name: str
    kind: str  # one of `NAMED_KINDS`, "value", "generated" (by a macro), "outside" or "unjudged"
    targets: tuple[Target, ...] = ()  # each is a right answer


def judged_sites(repository: Repository, clones: Path, tools: Path) -> list[Site]:
    cache = tools / "verdicts" / f"{repository.github.replace('/', '-')}-{repository.commit[:12]}.jsonl"
    if not cache.exists():
        cache.parent.mkdir(exist_ok=True)
        cache.write_bytes(_run_judge(repository, clones, tools))
    rows = map(json.loads, cache.read_bytes().splitlines())
    return sorted(Site(**row | {"targets": tuple(Target(*each) for each in row.get("targets", ()))}) for row in rows)


def _run_judge(repository: Repository, clones: Path, tools: Path) -> bytes:
    commands: dict[str, list[str | Path]] = {
        "typescript": ["node", "--max-old-space-size=6000", JUDGES / "typescript.cjs", tools],
        "go": [tools / "env" / "bin" / "go", "run", JUDGES / "judge.go"],
        "java": ["java", JUDGES / "Judge.java", tools / "jars"],
        "rust": [sys.executable, JUDGES / "rust.py", tools / "rust" / "usr"],
    }
    env = os.environ | {
        "CARGO_NET_OFFLINE": "true",
        "CGO_ENABLED": "0",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
    }
    with checkout(clones, repository.github, repository.commit) as folder:
        return subprocess.check_output(commands[repository.language], cwd=folder, env=env)
