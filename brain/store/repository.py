"""The write port. Every function runs inside `Store.writing()`."""

from collections.abc import Collection
from typing import NamedTuple

import apsw

from brain.store import graph
from brain.store.ids import first_id, id_range
from brain.store.query import as_json, source_text
from brain.store.rows import Rows, TextRow, text_rows

_NOT_INDEXED = (None,) * 9


class Revision(NamedTuple):
    """A file as it was last read. It has rows, or a reason why not, or neither if only its stamp is new."""

    path: str
    stamp: int
    digest: str
    rows: Rows | None = None
    skipped: str | None = None


def known_sources(db: apsw.Connection, paths: Collection[str] | None) -> dict[str, tuple[int, str, str | None]]:
    """The stamp, digest and reason for skipping of the given paths, or of all."""
    select = "SELECT path, stamp, digest, skipped FROM source"
    if paths is None:
        rows = db.execute(select)
    else:
        rows = db.execute(f"{select} WHERE path IN (SELECT value FROM json_each(?))", (as_json(paths),))
    return {row[0]: row[1:] for row in rows}


def put_source(db: apsw.Connection, revision: Revision) -> None:
    path, stamp, digest, rows, skipped = revision
    if rows is None and skipped is None:
        db.execute("UPDATE source SET stamp = ? WHERE path = ?", (stamp, path))
        return
    known, name = _clear(db, path), path.rpartition("/")[2]
    db.execute(
        "INSERT OR REPLACE INTO source (id, path, name, stamp, digest, skipped,"
        " kind, language, role, title, lines, chunks, tier, warnings, labels)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (known, path, name, stamp, digest, skipped, *(rows.description if rows else _NOT_INDEXED)),
    )
    source = db.last_insert_rowid()
    if rows:
        _insert(db, source, rows)
    graph.put_facts(db, source, path, rows.facts if rows else b"")


def drop_source(db: apsw.Connection, path: str) -> None:
    source = _clear(db, path)
    if source is not None:
        graph.drop_facts(db, source, path)
        db.execute("DELETE FROM source WHERE id = ?", (source,))


def forget_notes(db: apsw.Connection) -> None:
    """Have every note read again, though its file is unchanged."""
    db.execute("UPDATE source SET stamp = 0, digest = '' WHERE kind != 'code' OR role = 'doc'")


def _insert(db: apsw.Connection, source: int, rows: Rows) -> None:
    first = first_id(source)
    db.execute("INSERT INTO content VALUES (?, ?)", (source, rows.content))
    db.executemany(
        "INSERT INTO symbol VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(row_id, *row) for row_id, row in enumerate(rows.symbols, first)],
    )
    db.executemany(
        "INSERT INTO chunk VALUES (?1, ?2, ?3, ?4, (?1 >> 16 << 16) + ?5)",
        [(row_id, *row) for row_id, row in enumerate(rows.chunks, first)],
    )
    _write_text(db, None, source, rows.chunk_texts, rows.source_text)
    if rows.labels:
        db.executemany("INSERT INTO label VALUES (?, ?)", [(source, name) for name in rows.labels])
        db.executemany(
            "INSERT INTO link VALUES (?, ?, ?, ?, ?, ?)",
            [(row_id, *row) for row_id, row in enumerate(rows.links, first)],
        )
    if rows.decision:
        db.execute("INSERT INTO decision VALUES (?, ?)", (source, rows.decision))
    if rows.remembered:
        db.execute("INSERT INTO remembered VALUES (?, ?)", (source, rows.remembered))


def _write_text(db: apsw.Connection, command: str | None, source: int, chunks: list[TextRow], whole: TextRow) -> None:
    db.executemany(
        "INSERT INTO chunk_text (chunk_text, rowid, name, path, body) VALUES (?, ?, ?, ?, ?)",
        [(command, row_id, *row) for row_id, row in enumerate(chunks, first_id(source))],
    )
    db.execute(
        "INSERT INTO source_text (source_text, rowid, name, path, body) VALUES (?, ?, ?, ?, ?)",
        (command, source, *whole),
    )


def _clear(db: apsw.Connection, path: str) -> int | None:
    """Delete all that was made from the file, and give its id if it has one."""
    found = db.execute("SELECT id, skipped, tier, labels FROM source WHERE path = ?", (path,)).get
    if found is None:
        return None
    source, skipped, tier, labels = found
    if skipped is None:
        span = id_range(source)
        chunks = list(
            db.execute(
                "SELECT c.start_line, c.end_line, coalesce(s.name, c.title) FROM chunk c"
                " LEFT JOIN symbol s ON s.id = c.symbol WHERE c.id BETWEEN ? AND ? ORDER BY c.id",
                span,
            )
        )
        _write_text(db, "delete", source, *text_rows(path, source_text(db, source), labels, chunks))
        for table in ("symbol", "chunk", "link"):
            db.execute(f"DELETE FROM {table} WHERE id BETWEEN ? AND ?", span)
        for table in ("content", "label", "decision", "remembered"):
            db.execute(f"DELETE FROM {table} WHERE source = ?", (source,))
        db.execute("DELETE FROM sketch WHERE tier = ? AND chunk BETWEEN ? AND ?", (tier, *span))
    return int(source)
