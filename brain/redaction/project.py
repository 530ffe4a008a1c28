"""Finds a project's secret files, and keeps its redactor for as long as they stay as they are."""

import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from brain.ledger.home import find_home
from brain.policy.rules import Policy, PolicyError, load_policy, matches_path
from brain.redaction.files import is_environment_template, is_secret_file
from brain.redaction.redactor import Redactor
from brain.roles import role_of
from brain.stamps import UNSETTLED, stamp_of

# Each folder costs every read a system call, so a level below `apps/web/` is searched only if it is small.
SURE_DEPTH = 2
MOST_FOLDERS = 200
MAX_BYTES = 1 << 20
HIDDEN_FOLDERS = frozenset({".aws", ".devcontainer", ".docker", ".kube", ".secrets", ".streamlit"})
BUILT_FOLDERS = frozenset({"__pycache__", "build", "dist", "target"})
OTHER_PROJECTS = (".git", "pyvenv.cfg")

_last: dict[Path, "_Search"] = {}
_looked: ContextVar[set["_Search"] | None] = ContextVar("looked", default=None)


def redactor_for(root: Path, env: Mapping[str, str]) -> Redactor:
    """For the worktree at `root`, as its files are now. It serves while the policy is broken too, to log just that."""
    try:
        policy = load_policy(root, env)
    except PolicyError:
        policy = _last[root].policy if root in _last else Policy()
    return redactor_under(root, policy)


def redactor_under(root: Path, policy: Policy) -> Redactor:
    search, looked = _last.get(root), _looked.get()
    if not (search and search.policy == policy and (search in (looked or ()) or search.is_current())):
        search = _last[root] = _Search(root, policy)
    if looked is not None:
        looked.add(search)
    return search.redactor


def redact_error(text: str, root: Path | None, env: Mapping[str, str]) -> str:
    """It cannot fail: the error may be that there is no project, or that its files cannot be read."""
    with suppress(Exception):
        if root:
            return redactor_for(root, env).text(text)
    return Redactor().text(text)


@contextmanager
def looking_once() -> Iterator[None]:
    """For one short call that changes no secret file: each receipt and read in it need not look for them again."""
    token = _looked.set(set())
    try:
        yield
    finally:
        _looked.reset(token)


class _Search:
    """One look for secret files, ignored by git or not. A linked worktree shares those of the main checkout."""

    def __init__(self, root: Path, policy: Policy) -> None:
        self.policy = policy
        self._now = time.time_ns()
        self._stamps: dict[str, int | None] = {}  # of each folder that was listed and each file that was read
        home, texts = find_home(root), {}
        tops = {f"{os.path.realpath(root)}/"}
        if os.path.exists(f"{home.checkout}/.git"):  # and not the folder beside a bare repository
            tops.add(f"{home.checkout}/")
        for place in [top + path for top in tops for path in self._files(top)]:
            self._stamps[place] = _stamp(place, self._now)
            if os.path.realpath(place).startswith(tuple(tops)):
                texts[place] = _read(place)
        self.redactor = Redactor().knowing(policy.redact_literals)
        if texts:
            from brain.redaction.values import secret_values

            names = {home.project, *(os.path.basename(place.rstrip("/")) for place in self._stamps)}
            self.redactor = self.redactor.knowing(secret_values(texts, names))

    def is_current(self) -> bool:
        now = time.time_ns()
        return all(stamp != UNSETTLED and _stamp(place, now) == stamp for place, stamp in self._stamps.items())

    def _files(self, top: str) -> Iterator[str]:
        named, folders, depth, searched = self.policy.redact_files, [""], 0, 0
        while folders:
            entries = [entry for folder in folders for entry in self._list(top, folder).items()]
            for path, is_folder in entries:
                if not is_folder and (
                    is_secret_file(path) or is_environment_template(path) or matches_path(named, path)
                ):
                    yield path
            depth, searched = depth + 1, searched + len(folders)
            below = [path for path, is_folder in entries if is_folder]
            usual = set(filter(_is_usual_place, below))
            if depth > SURE_DEPTH and searched + len(usual) > MOST_FOLDERS:
                usual = set()
            folders = [f"{path}/" for path in below if path in usual or _leads_to(named, path)]

    def _list(self, top: str, folder: str) -> dict[str, bool]:
        """Each entry's path, and whether it is a folder."""
        self._stamps[top + folder] = _stamp(top + folder, self._now)
        entries = {}
        with suppress(OSError), os.scandir(top + folder) as listing:
            entries = {folder + entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        return {} if folder and any(folder + mark in entries for mark in OTHER_PROJECTS) else entries


def _leads_to(patterns: tuple[str, ...], folder: str) -> bool:
    """Whether the folder is named, or is written out at the start of a pattern."""
    return matches_path(patterns, folder) or any(
        pattern.removeprefix("./").lstrip("/").startswith(f"{folder}/") for pattern in patterns
    )


@lru_cache(maxsize=4096)
def _is_usual_place(folder: str) -> bool:
    """The keys that tests bring are no secrets, and are written in their code too."""
    name = folder.rpartition("/")[2]
    if name in BUILT_FOLDERS or (name.startswith(".") and name not in HIDDEN_FOLDERS):
        return False
    return role_of(f"{folder}/x") not in ("test", "vendor")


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
