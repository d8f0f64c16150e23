"""Exports all the contents of the embedded store, and imports them."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from landlord.store.contents import DocumentItem, IdempotencyItem, Item, LogItem
from landlord.store.protocol import Document, Entry, Key, Ranking, StoreError
from landlord.store.sqlite.file import FILE_NAME, check, connect, translating_errors


def read_all(directory: Path) -> Iterator[Item]:
    """Yields every item from one consistent snapshot. An engine may go on serving meanwhile."""
    path = directory / FILE_NAME
    if not path.is_file():
        raise StoreError(f"there is no store in {directory}")
    with translating_errors(directory, path), closing(sqlite3.connect(path, timeout=2)) as database:
        execute = database.execute
        execute("BEGIN")
        if not check(database, path):
            return
        for number, kind, name, *document, due in execute("SELECT * FROM documents"):
            yield DocumentItem(key := Key(kind, name), Document(*document), due)
            for _, *request in execute("SELECT * FROM receipts WHERE document = ?", (number,)):
                yield IdempotencyItem(key, *request)
            query = "SELECT * FROM entries WHERE document = ? ORDER BY version"
            for _, *entry in execute(query, (number,)):
                yield LogItem(key, Entry(*entry))
        for kind, name, member, score in execute("SELECT * FROM rankings"):
            yield Ranking(Key(kind, name), member, score)


def fill(directory: Path, items: Iterable[Item], ignored_kind: str) -> bool:
    """Adds the items in one transaction. Returns False if the store is not empty."""
    with (
        closing(connect(directory, synced=True)) as database,
        translating_errors(directory, directory / FILE_NAME),
        database,
    ):
        execute, number = database.execute, None
        others = "SELECT 1 FROM documents WHERE kind != ? UNION ALL SELECT 1 FROM rankings"
        if execute(others, (ignored_kind,)).fetchone():
            return False
        for item in items:
            match item:
                case DocumentItem(key, document, due):
                    number = execute(
                        "REPLACE INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                        (*key, *document, due),
                    ).lastrowid
                case LogItem(_, entry):
                    execute("INSERT INTO entries VALUES (?, ?, ?, ?)", (number, *entry))
                case IdempotencyItem(_, digest, version):
                    execute("INSERT INTO receipts VALUES (?, ?, ?)", (number, digest, version))
                case Ranking(key, member, score):
                    execute("REPLACE INTO rankings VALUES (?, ?, ?, ?)", (*key, member, score))
        return True
