"""Brings chains from elsewhere into the ledger, and finds what the other side lacks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, cast

from brain.errors import BrainError
from brain.ledger import Chain, Ledger
from brain.ledger.chains import ChainFiles
from brain.ledger.disk import opened, sync, sync_folder, write_all
from brain.ledger.home import clone_id
from brain.sync.copies import Held, Settlement, settle

MOST_BYTES = 1024**3  # of all chains together, which are held in memory
SHARED_NAME = "shared-[0-9a-f]{16}"


class Problem(NamedTuple):
    chain: str
    message: str


class Merge(NamedTuple):
    received: int
    to_send: int
    outgoing: dict[str, bytes]  # the whole of each chain of which the other side has less
    problems: list[Problem]


def merge(
    ledger: Ledger, offered: Mapping[str, bytes], kinds: Sequence[Chain] = ("shared",), *, dry_run: bool = False
) -> Merge:
    """`offered` has chains of these kinds by name. All is checked before anything is written."""
    with writing_to(ledger.home.folder), _still(ledger, will_write=bool(offered) and not dry_run):
        own, present = clone_id(ledger.home), {files.name: files for files in ledger.chains() if files.chain in kinds}
        chains = {name: present.get(name) or _new_files(ledger, name) for name in sorted({*present, *offered})}
        settled = {
            name: settle(Held(name, _read(files), files.head(), files.clone == own), offered.get(name, b""), ledger.key)
            for name, files in chains.items()
        }
        for name, settlement in settled.items():
            if settlement.taken and not dry_run:
                _store(chains[name], settlement)
    return Merge(
        received=sum(each.taken for each in settled.values()),
        to_send=sum(each.given for each in settled.values()),
        outgoing={name: each.theirs for name, each in settled.items() if each.theirs is not None},
        problems=[Problem(name, each.problem) for name, each in settled.items() if each.problem],
    )


def snapshot(ledger: Ledger) -> dict[str, bytes]:
    """The shared and private chains by name, as they all were at one moment."""
    with _still(ledger, will_write=False):
        return {files.name: _read(files) for files in ledger.chains() if files.chain != "log"}


def check_size(size: int, source: str) -> None:
    if size > MOST_BYTES:
        raise BrainError("too-large", f"the ledger in {source} is over 1 GiB, and was not read; see who wrote to it")


@contextmanager
def writing_to(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot use {error.filename or place} ({error.strerror})"
        raise BrainError("cannot-write", f"{cause}; check the folder, its permissions and the free space") from error


def replace_file(path: str, data: bytes) -> None:
    """Whole or not at all, and on the disk. The caller holds the folder's lock."""
    with opened(f"{path}.new", os.O_WRONLY | os.O_CREAT | os.O_TRUNC) as draft:
        write_all(draft, data)
        sync(draft)
    os.rename(f"{path}.new", path)
    sync_folder(os.path.dirname(path))


@contextmanager
def _still(ledger: Ledger, *, will_write: bool) -> Iterator[None]:
    """Nobody records inside. A ledger is not made just to be read."""
    with ledger.transaction() if will_write or ledger.chains() else nullcontext():
        yield


def _new_files(ledger: Ledger, name: str) -> ChainFiles:
    chain, clone = name.split("-")
    return ChainFiles(ledger.home.folder, cast(Chain, chain), clone, [])


def _read(files: ChainFiles) -> bytes:
    segments = []
    for path in files.segments:
        with opened(path, os.O_RDONLY) as descriptor, open(descriptor, "rb", closefd=False) as file:
            segments.append(file.read())
    return b"\n".join(segments)


def _store(files: ChainFiles, settled: Settlement) -> None:
    first = files.segment_from(1)
    if settled.set_aside:
        with opened(f"{first}.torn", os.O_WRONLY | os.O_CREAT | os.O_APPEND) as aside:
            write_all(aside, settled.set_aside)
    replace_file(first, settled.ours)
    for later in set(files.segments) - {first}:  # begun after the first was deleted
        os.unlink(later)
    replace_file(files.head_path, "{} {} {}\n".format(*settled.end).encode())
