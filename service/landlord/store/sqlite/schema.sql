CREATE TABLE documents (
    number    INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    id        TEXT NOT NULL,
    version   INTEGER NOT NULL,
    commit_id BLOB NOT NULL,
    body      BLOB NOT NULL,
    due       INTEGER,
    UNIQUE (kind, id)
);
CREATE INDEX documents_by_due ON documents (due) WHERE due IS NOT NULL;

CREATE TABLE entries (
    document  INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    version   INTEGER NOT NULL,
    commit_id BLOB NOT NULL,
    body      BLOB NOT NULL,
    PRIMARY KEY (document, version)
) WITHOUT ROWID;

-- Each row is an idempotency key, with the version that its request made.
CREATE TABLE receipts (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    receipt  BLOB NOT NULL,
    version  INTEGER NOT NULL,
    PRIMARY KEY (document, receipt)
) WITHOUT ROWID;

CREATE TABLE rankings (
    kind   TEXT NOT NULL,
    id     TEXT NOT NULL,
    member TEXT NOT NULL,
    score  REAL NOT NULL,
    PRIMARY KEY (kind, id, member)
) WITHOUT ROWID;
CREATE INDEX rankings_by_score ON rankings (kind, id, score, member);
