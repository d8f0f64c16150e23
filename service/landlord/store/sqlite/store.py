"""The store protocol over SQLite."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from landlord.store.protocol import (
    Committed,
    Conflict,
    Document,
    Entry,
    Key,
    Listener,
    Memory,
    Ranking,
    Repeated,
    Write,
    check_rankings,
    check_write,
    new_commit_id,
)
from landlord.store.sqlite.batches import Batches
from landlord.store.sqlite.file import connect

P = ParamSpec("P")
T = TypeVar("T")

_NUMBER = "(SELECT number FROM documents WHERE kind = ? AND id = ?)"
_INSERT = (
    "INSERT INTO documents (kind, id, version, commit_id, body, due) VALUES (?, ?, ?, ?, ?, ?)"
)


class SqliteStore:
    partly_down = False

    def __init__(self, directory: Path | None, *, synced: bool) -> None:
        self._database = connect(directory, synced=synced)
        self._batches = Batches(self._database, on_disk=directory is not None)
        self.on_reconnect: list[Callable[[], None]] = []

    def keys_on_other_masters(self, key: Key) -> list[Key]:
        return []

    async def load(self, key: Key) -> Document | None:
        rows = await self._select(
            "SELECT version, commit_id, body FROM documents WHERE kind = ? AND id = ?", *key
        )
        return Document(*rows[0]) if rows else None

    async def commit(self, write: Write) -> Committed | Conflict | Repeated:
        check_write(write)
        return await self._transact(self._apply, write)

    async def read_log(self, key: Key, start: int, limit: int) -> list[Entry]:
        rows = await self._select(
            f"SELECT version, commit_id, body FROM entries WHERE document = {_NUMBER}"
            " AND version >= ? ORDER BY version LIMIT ?",
            *key,
            start,
            max(limit, 0),
        )
        return [Entry(*row) for row in rows]

    async def amend_log(self, key: Key, entry: Entry) -> None:
        await self._select(
            f"UPDATE entries SET body = ? WHERE document = {_NUMBER}"
            " AND version = ? AND commit_id = ?",
            entry.body,
            *key,
            entry.version,
            entry.commit_id,
        )

    async def find_request(self, key: Key, idempotency_key: bytes) -> int | None:
        return await self._transact(self._request_version, key, idempotency_key)

    async def lease_due(self, now: int, until: int, limit: int) -> list[Key]:
        return await self._transact(self._lease, now, until, max(limit, 0))

    async def rank(self, rankings: Sequence[Ranking]) -> None:
        check_rankings(rankings)
        await self._transact(self._rank, rankings)

    async def ranked(
        self, key: Key, limit: int, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        below = "AND (score, member) < (?, ?)" if after else ""
        return await self._select(
            f"SELECT member, score FROM rankings WHERE kind = ? AND id = ? {below}"
            " ORDER BY score DESC, member DESC LIMIT ?",
            *key,
            *reversed(after or ()),
            max(limit, 0),
        )

    async def rank_of(self, key: Key, member: str) -> int | None:
        rows = await self._select(
            "SELECT (SELECT count(*) FROM rankings WHERE kind = own.kind AND id = own.id"
            "  AND (score, member) > (own.score, own.member))"
            " FROM rankings AS own WHERE kind = ? AND id = ? AND member = ?",
            *key,
            member,
        )
        return int(rows[0][0]) if rows else None

    async def count(self, key: Key) -> int:
        rows = await self._select("SELECT count(*) FROM rankings WHERE kind = ? AND id = ?", *key)
        return int(rows[0][0])

    async def listen(self, key: Key, listener: Listener) -> None:
        """Does nothing, since no other process can commit."""

    def unlisten(self, key: Key) -> None:
        pass

    async def memory(self) -> list[Memory]:
        return []

    async def close(self) -> None:
        await self._batches.close()

    async def _transact(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._batches.run(partial(work, *args, **kwargs))

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._transact(lambda: self._database.execute(query, values).fetchall())

    def _apply(self, write: Write) -> Committed | Conflict | Repeated:
        execute = self._database.execute
        if write.idempotency_key and (
            version := self._request_version(write.key, write.idempotency_key)
        ):
            return Repeated(version)
        row = execute(
            "SELECT version, commit_id, body FROM documents WHERE kind = ? AND id = ?", write.key
        ).fetchone()
        current = Document(*row) if row else None
        if (current and current.commit_id) != (write.base and write.base.commit_id):
            return Conflict(current)

        if write.body is None:
            document = None
            execute("DELETE FROM documents WHERE kind = ? AND id = ?", write.key)
        else:
            document = Document(current.version + 1 if current else 1, new_commit_id(), write.body)
            self._write(write, document)
        for key, body, due in write.creations:
            execute(f"{_INSERT} ON CONFLICT DO NOTHING", (*key, 1, new_commit_id(), body, due))
        self._rank(write.rankings)
        return Committed(document)

    def _write(self, write: Write, document: Document) -> None:
        execute, key = self._database.execute, write.key
        execute(
            f"{_INSERT} ON CONFLICT (kind, id) DO UPDATE SET version = excluded.version,"
            " commit_id = excluded.commit_id, body = excluded.body, due = excluded.due",
            (*key, *document, write.due),
        )
        if write.entry is not None:
            execute(
                f"INSERT INTO entries VALUES ({_NUMBER}, ?, ?, ?)",
                (*key, document.version, document.commit_id, write.entry),
            )
        if write.idempotency_key:
            execute(
                f"INSERT INTO receipts VALUES ({_NUMBER}, ?, ?)",
                (*key, write.idempotency_key, document.version),
            )
        if write.keep_from > 1:
            for table in ("entries", "receipts"):
                execute(
                    f"DELETE FROM {table} WHERE document = {_NUMBER} AND version < ?",
                    (*key, write.keep_from),
                )

    def _request_version(self, key: Key, idempotency_key: bytes) -> int | None:
        row = self._database.execute(
            f"SELECT version FROM receipts WHERE document = {_NUMBER} AND receipt = ?",
            (*key, idempotency_key),
        ).fetchone()
        return int(row[0]) if row else None

    def _lease(self, now: int, until: int, limit: int) -> list[Key]:
        rows = self._database.execute(
            "SELECT kind, id FROM documents WHERE due <= ? ORDER BY due LIMIT ?", (now, limit)
        ).fetchall()
        for row in rows:
            self._database.execute(
                "UPDATE documents SET due = ? WHERE kind = ? AND id = ?", (until, *row)
            )
        return [Key(*row) for row in rows]

    def _rank(self, rankings: Sequence[Ranking]) -> None:
        for key, member, score in rankings:
            if score is None:
                self._database.execute(
                    "DELETE FROM rankings WHERE kind = ? AND id = ? AND member = ?", (*key, member)
                )
            else:
                self._database.execute(
                    "INSERT OR REPLACE INTO rankings VALUES (?, ?, ?, ?)",
                    (*key, member, float(score)),
                )
