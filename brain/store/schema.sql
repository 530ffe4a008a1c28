-- The id of a symbol or chunk is its source's id shifted left by 16 bits, plus its position in the file.
-- So a row names its file without a join, and a file's rows are one range.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Every listed file, indexed or skipped. An edited file keeps its id.
CREATE TABLE source (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    stamp INTEGER NOT NULL,
    digest TEXT NOT NULL,
    skipped TEXT,
    kind TEXT,
    language TEXT,
    role TEXT,
    title TEXT,
    lines INTEGER,
    chunks INTEGER,
    warnings TEXT
);

-- The redacted text, compressed. Passages are cut from it, so they always match their digest.
CREATE TABLE content (source INTEGER PRIMARY KEY, text BLOB NOT NULL);

CREATE TABLE symbol (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    bare TEXT NOT NULL COLLATE NOCASE,
    kind TEXT NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    line INTEGER NOT NULL,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX symbol_by_name ON symbol (bare);

CREATE TABLE chunk (
    id INTEGER PRIMARY KEY,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    title TEXT NOT NULL,
    symbol INTEGER
);
