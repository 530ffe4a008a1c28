"""Reads files and hands each to its indexer. This runs in the workers."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from brain.errors import SkipFile
from brain.records import Document
from brain.store.repository import Revision
from brain.store.rows import rows_of
from indexers.code import read_code
from indexers.files.reading import decode_file, read_file
from indexers.plain import read_plain
from vault.decisions import is_rst_record

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")


class Suspect(NamedTuple):
    """A file whose stamp is new. Its content may or may not be."""

    path: str
    stamp: int
    known_digest: str


def extract(root: Path, decision_folders: Sequence[str], files: Sequence[Suspect]) -> list[Revision]:
    return [_revision(root, decision_folders, file) for file in files]


def _revision(root: Path, decision_folders: Sequence[str], file: Suspect) -> Revision:
    try:
        data = read_file(root, file.path)
        digest = sha256(data).hexdigest()
        if digest == file.known_digest:
            return Revision(file.path, file.stamp, digest)
        text, warnings = decode_file(file.path, data)
        document = _document(file.path, text, decision_folders)
        document = document._replace(warnings=[*warnings, *document.warnings])
        return Revision(file.path, file.stamp, digest, rows_of(file.path, text, document))
    except SkipFile as reason:
        return Revision(file.path, file.stamp, "", skipped=str(reason))
    except Exception as error:  # a fault in an indexer costs this file only
        return Revision(file.path, file.stamp, "", skipped=f"could not be parsed: {error!r:.200}")


def _document(path: str, text: str, decision_folders: Sequence[str]) -> Document:
    if path.lower().endswith(MARKDOWN_SUFFIXES) or is_rst_record(path, decision_folders):
        from indexers.notes import read_note

        return read_note(path, text, decision_folders)
    return read_code(path, text) or read_plain(text)
