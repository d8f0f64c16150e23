"""Reads all that Redis holds for a backup, and fills it from one. No engine may be running."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from itertools import islice
from typing import Any

from landlord.store.contents import UNFINISHED_RESTORE, DocumentItem, IdempotencyItem, Item, LogItem
from landlord.store.protocol import Committed, Document, Key, Ranking, StoreError, Write
from landlord.store.redis import layout
from landlord.store.redis.scripts import Command
from landlord.store.redis.store import RedisStore

_PAGE = 200


class Contents:
    """One backup or restore of a Redis store."""

    def __init__(self, store: RedisStore) -> None:
        self._store, self._call = store, store.router.call
        self._masters, self._reconnected = store.router.masters, asyncio.Event()
        store.on_reconnect.append(self._reconnected.set)

    async def read_all(self) -> AsyncIterator[Item]:
        async for page in self._scan():
            documents = [key for _, part, key in page.values() if key and part == "doc"]
            for item, idempotency_keys, log_length in await asyncio.gather(
                *map(self._read, documents)
            ):
                yield item
                for idempotency_key in idempotency_keys:
                    yield idempotency_key
                last = item.document.version
                for start in range(last - log_length + 1, last + 1, _PAGE):
                    for entry in await self._store.read_log(item.key, start, _PAGE):
                        yield LogItem(item.key, entry)
            for key in (key for _, part, key in page.values() if key and part == "ranked"):
                members = await self._store.ranked(key, _PAGE)
                while members:
                    for member, score in members:
                        yield Ranking(key, member, score)
                    is_full = len(members) == _PAGE
                    members = await self._store.ranked(key, _PAGE, members[-1]) if is_full else []
        self._require_no_reconnection()

    async def fill(self, items: Iterable[Item], ignored_kind: str) -> bool:
        """Writes the items. Returns False, with nothing changed, if Redis is not empty.

        Documents of `ignored_kind` do not count, and neither does what a killed restore left.
        """
        if not (earlier := await self._store.load(UNFINISHED_RESTORE)):
            async for page in self._scan():
                if any(key and key.kind != ignored_kind for _, _, key in page.values()):
                    return False
        marker = await self._set_marker(earlier, b"")
        try:
            await self._wipe()
            writes = ((layout.shard_of(item.key), c) for item in items for c in _commands(item))
            while batch := list(islice(writes, _PAGE)):
                calls = (self._call(*write) for write in batch)
                for reply in await asyncio.gather(*calls, return_exceptions=True):
                    if isinstance(reply, BaseException):
                        raise reply
                self._require_no_reconnection()
                marker = await self._set_marker(marker, b"")
        except BaseException:
            if await self._store.load(UNFINISHED_RESTORE) == marker:
                await self._wipe()
                await self._set_marker(marker, None)
            raise
        await self._set_marker(marker, None)
        return True

    async def _set_marker(self, base: Document | None, body: bytes | None) -> Document | None:
        """Renews or deletes the document that marks this restore as unfinished."""
        result = await self._store.commit(Write(UNFINISHED_RESTORE, base, body))
        if not isinstance(result, Committed):
            raise StoreError("another restore into this Redis has begun")
        return result.document

    async def _wipe(self) -> None:
        """Deletes every key of the store but the marker."""
        async for page in self._scan():
            page.pop(layout.locate(UNFINISHED_RESTORE).document, None)
            await asyncio.gather(*(self._call(page[name][0], ("UNLINK", name)) for name in page))

    async def _read(self, key: Key) -> tuple[DocumentItem, list[IdempotencyItem], int]:
        """Returns the document, its idempotency keys and the length of its log."""
        at = layout.locate(key)
        stored, due, fields, log_length = await asyncio.gather(
            self._call(at.shard, ("GET", at.document)),
            self._call(at.shard, ("ZSCORE", layout.DUE_KEYS[at.shard], at.label)),
            self._call(at.shard, ("HGETALL", at.idempotency_keys)),
            self._call(at.shard, ("LLEN", at.log)),
        )
        if stored is None:
            raise StoreError("Redis is changing: stop every engine that uses it")
        # The field without a name is not a request, but commit.lua's note of what it has trimmed.
        pairs = zip(fields[::2], fields[1::2], strict=True)
        idempotency_keys = [
            IdempotencyItem(key, digest, int(version)) for digest, version in pairs if digest
        ]
        due_time = None if due is None else int(float(due))
        return DocumentItem(key, layout.decode(stored), due_time), idempotency_keys, log_length

    async def _scan(self) -> AsyncIterator[dict[bytes, tuple[int, str, Key | None]]]:
        """Yields pages of the store's Redis keys, each with its parsed name."""
        for shard in self._store.router.shard_by_master().values():
            cursor: Any = 0
            while cursor != b"0":
                command = "SCAN", cursor, "MATCH", "lw:{*}:*", "COUNT", _PAGE
                cursor, names = await self._call(shard, command)
                yield {name: layout.parse_name(name) for name in names}

    def _require_no_reconnection(self) -> None:
        """Raises after a reconnection, since a scan can then miss keys and a write run twice."""
        if self._reconnected.is_set() or self._store.router.masters != self._masters:
            raise StoreError("the connection to Redis broke meanwhile: try again")


def _commands(item: Item) -> Iterator[Command]:
    at = layout.locate(item.key)
    match item:
        case DocumentItem(_, document, due):
            yield "DEL", at.log
            yield "SET", at.document, layout.encode(document)
            if due is not None:
                yield "ZADD", layout.DUE_KEYS[at.shard], due, at.label
        case LogItem(_, entry):
            yield "RPUSH", at.log, entry.commit_id + entry.body
        case IdempotencyItem(_, digest, version):
            yield "HSET", at.idempotency_keys, digest, version
        case Ranking(_, member, score):
            yield "ZADD", at.ranked, score, member
