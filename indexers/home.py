"""Where a project's index lives, and whether the file found there can be used."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import apsw

from brain.git import fields, open_git
from brain.listener import Listener
from brain.policy.screen import Screen
from brain.settings.root import user_cache_folder
from brain.store import Store
from brain.store.connection import DAMAGE, delete_index
from brain.store.vectors import VectorIndex

CACHE_FOLDER = ".brain/cache"
INDEX_NAME = "brain.db"
MAX_FOLDER_BYTES = 480  # SQLite opens no path longer than 512

# The code that decides what an index holds.
_MAKERS = (
    "brain/councils",
    "brain/drift",
    "brain/governance",
    "brain/graph",
    "brain/history",
    "brain/jsonc.py",
    "brain/policy/rules/patterns.py",
    "brain/policy/screen.py",
    "brain/redaction",
    "brain/roles.py",
    "brain/stamps.py",
    "brain/store",
    "brain/tasks/folding.py",
    "brain/tasks/sheet.py",
    "brain/terms.py",
    "brain/vectors/cards.py",
    "brain/vectors/tiers.py",
    "indexers",
    "vault",
)


@cache
def code_version() -> int:
    """A checksum of that code, so that no change to it can leave an old index in use."""
    installed, checksum = Path(__file__).parent.parent, 0
    for maker in _MAKERS:
        for file in _code_files(f"{installed}/{maker}"):
            with open(file, "rb", buffering=0) as code:
                checksum = zlib.crc32(code.readall(), checksum)
    return checksum


def _code_files(place: str) -> Iterator[str]:
    if place.endswith((".py", ".scm", ".sql")):
        yield place
    elif not place.endswith("__pycache__") and os.path.isdir(place):
        for name in sorted(os.listdir(place)):
            yield from _code_files(f"{place}/{name}")


def cache_folder(root: Path, env: Mapping[str, str]) -> Path:
    """In the project, unless that is read-only or too deep, or a link there could lead our writes elsewhere."""
    folder = root / CACHE_FOLDER
    with suppress(OSError):
        if os.path.realpath(folder) == str(folder) and len(os.fsencode(folder)) <= MAX_FOLDER_BYTES:
            folder.mkdir(parents=True, exist_ok=True)
            entries = {entry.name: entry.is_file(follow_symlinks=False) for entry in os.scandir(folder)}
            if all(entries.values()) and os.access(folder, os.W_OK):
                # A full disk leaves it empty.
                if ".gitignore" not in entries or not (folder / ".gitignore").stat().st_size:
                    (folder / ".gitignore").write_text("*\n")
                return folder
    folder = user_cache_folder(env) / "brain" / sha256(os.fsencode(root)).hexdigest()[:32]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def open_index(path: Path, root: Path, env: Mapping[str, str], screen: Screen, listener: Listener) -> Store:
    """The index at `path`, or a new one if that cannot be used. The caller holds the write lock.

    Deleted words stay in an SQLite file, so an index that was made behind another screen is replaced, not edited.
    """
    salvage = None
    if path.exists():
        try:
            store = Store.open(path)
            if is_current(store, screen) and _was_made_here(store):
                return store
            with closing(store):
                if _was_made_here(store):
                    is_old = store.recall("version") != code_version()
                    cause = "the index is of another version" if is_old else "what the index may hold has changed"
                    listener.notice(f"{cause}; rebuilding it")
                    is_same_screen = store.recall("screen") == screen.fingerprint
                    salvage = VectorIndex(store).export(None if is_same_screen else screen.passes)
        except (*DAMAGE, apsw.SQLError):
            listener.notice("the index is damaged; rebuilding it")
    delete_index(path)
    _copy_from_sibling(path, root, env, screen)
    store = Store.open(path)
    with store.writing():
        store.remember("inode", str(store.inode))
        store.remember("version", code_version())
        store.remember("screen", screen.fingerprint)
        if salvage:
            VectorIndex(store).restore(salvage)
    return store


def _was_made_here(store: Store) -> bool:
    """An index that came with a clone could say anything about the code."""
    return bool(store.recall("inode") == str(store.inode))


def is_current(store: Store, screen: Screen) -> bool:
    return bool(store.recall("version") == code_version() and store.recall("screen") == screen.fingerprint)


def _copy_from_sibling(path: Path, root: Path, env: Mapping[str, str], screen: Screen) -> None:
    """Start a new worktree from the index of another, so that only what differs is read."""
    has_siblings = (root / ".git").is_file() or (root / ".git/worktrees").is_dir()
    git = open_git(root, env) if has_siblings else None
    listed = fields(git.run("worktree", "list", "--porcelain", "-z")) if git else []
    for line in listed:
        sibling = Path(line.removeprefix("worktree "), CACHE_FOLDER, INDEX_NAME)
        if line.startswith("worktree ") and sibling.is_file() and sibling.resolve() == sibling:
            try:
                with closing(Store.open(sibling)) as store:
                    if is_current(store, screen) and _was_made_here(store):
                        return store.copy_to(path)
            except apsw.Error:
                delete_index(path)
    return None
