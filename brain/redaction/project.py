"""Finds a project's secret files, and keeps its redactor for as long as they stay as they are."""

import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from brain.ledger.home import find_home
from brain.redaction.files import is_environment_template, is_secret_file
from brain.redaction.redactor import Redactor
from brain.roles import role_of
from brain.stamps import UNSETTLED, stamp_of

DEPTH = 2  # as far as `apps/web/.env`. Each folder costs every read a system call.
MAX_BYTES = 1 << 20
HIDDEN_FOLDERS = frozenset({".aws", ".devcontainer", ".docker", ".kube", ".secrets", ".streamlit"})
BUILT_FOLDERS = frozenset({"__pycache__", "build", "dist", "target"})
OTHER_PROJECTS = frozenset({".git", "pyvenv.cfg"})

Stamps = dict[str, int | None]


class _Known(NamedTuple):
    redactor: Redactor
    stamps: Stamps  # of each folder that was listed and each file that was read


_known: dict[Path, _Known] = {}


def redactor_for(root: Path, env: Mapping[str, str]) -> Redactor:
    """For the worktree at `root`, as its files are now. A linked worktree shares the main checkout's secrets."""
    known, now = _known.get(root), time.time_ns()
    if not known or any(stamp == UNSETTLED or _stamp(place, now) != stamp for place, stamp in known.stamps.items()):
        known = _known[root] = _look(root, now)
    return known.redactor


def _look(root: Path, now: int) -> _Known:
    home, stamps, texts = find_home(root), Stamps(), {}
    tops = {os.path.realpath(root)} | ({home.checkout} if os.path.exists(f"{home.checkout}/.git") else set())
    for place in [place for top in sorted(tops) for place in _secret_files(top, "", stamps, now)]:
        stamps[place] = _stamp(place, now)
        if os.path.realpath(place).startswith(tuple(f"{top}/" for top in tops)):
            texts[place] = _read(place)
    if not texts:
        return _Known(Redactor(), stamps)
    from brain.redaction.values import secret_values

    names = {home.project, *map(os.path.basename, stamps)}
    return _Known(Redactor().knowing(secret_values(texts, names)), stamps)


def _secret_files(top: str, folder: str, stamps: Stamps, now: int) -> Iterator[str]:
    """Ignored or not. The keys that tests bring are no secrets, and are written in their code too."""
    stamps[f"{top}/{folder}".rstrip("/")] = _stamp(f"{top}/{folder}", now)
    with suppress(OSError), os.scandir(f"{top}/{folder}") as listing:
        entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        if folder and not OTHER_PROJECTS.isdisjoint(entries):
            return
        for name, is_folder in entries.items():
            path = folder + name
            if not is_folder:
                yield from [f"{top}/{path}"] * (is_secret_file(path) or is_environment_template(path))
            elif folder.count("/") < DEPTH and _is_searched(path, name):
                yield from _secret_files(top, f"{path}/", stamps, now)


@lru_cache(maxsize=4096)
def _is_searched(path: str, name: str) -> bool:
    if name.startswith("."):
        return name in HIDDEN_FOLDERS
    return name not in BUILT_FOLDERS and role_of(f"{path}/x") not in ("test", "vendor")


def _stamp(place: str, now: int) -> int | None:
    try:
        return stamp_of(os.stat(place), now)
    except OSError:
        return None


def _read(place: str) -> str:
    """Nothing from a pipe, which is how some password managers serve `.env`, nor from a binary key store."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(place)).st_mode) and status.st_size <= MAX_BYTES:
            data = Path(place).read_bytes()
            text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
            return "" if "\0" in text else text.replace("\r\n", "\n")
    return ""
