"""The store protocol over Redis."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from landlord.store.protocol import (
    COMMIT_ID_BYTES,
    Change,
    Committed,
    Conflict,
    Document,
    Durability,
    Entry,
    Key,
    Listener,
    Ranking,
    Repeated,
    check_change,
    check_rankings,
)
from landlord.store.redis import commit, layout, leases
from landlord.store.redis.connection import Argument, Connection, DurableConnection
from landlord.store.redis.inspection import inspect
from landlord.store.redis.notices import Notices
from landlord.store.redis.pool import Pool
from landlord.store.redis.router import Router
from landlord.store.redis.scripts import Scripts
from landlord.store.redis.topology import Topology
from landlord.store.redis.url import RedisUrl, parse_url

_DOCUMENT, _RECEIPTS = 0, 2


class RedisStore:
    """With durability, no call reports anything, even a read, until that is durable."""

    def __init__(self, url: RedisUrl, durability: Durability) -> None:
        self.partly_down = False
        durable = durability != "none"
        self._topology = Topology(url)
        self._scripts = Scripts(durable=durable)
        # Leases and notices can be lost without harm, so they never wait.
        self._prompt = self._redis = Router(self._topology, Pool(url, Connection))
        if durable:
            waiting = partial(DurableConnection, durability=durability)
            self._redis = Router(self._topology, Pool[Connection](url, waiting))
        self._notices = Notices(url, self._prompt, self._is_current if durable else None)

    @classmethod
    async def open(cls, text: str, durability: Durability) -> Self:
        url = parse_url(text)
        store = cls(url, durability)
        try:
            await store._topology.start()
            masters = {node: shard for shard, node in enumerate(store._topology.masters)}
            for node, shard in masters.items():
                await inspect(await store._prompt.pool.connect(node), url.mode, durability)
                # Shows now, not at the first move, that scripts may run and waits succeed.
                await store._read(shard, layout.DUE_KEYS[shard], "EXISTS")
        except BaseException:
            await store.close()
            raise
        return store

    async def load(self, key: Key) -> Document | None:
        stored = await self._read_document(key, _DOCUMENT, "GET")
        return None if stored is None else layout.decode(stored)

    async def commit(self, change: Change) -> Committed | Conflict | Repeated:
        check_change(change)
        shard = layout.shard_of(change.key)
        command, document = commit.prepare(change, shard, self._scripts, self._notices)
        try:
            return commit.outcome(await self._redis.call(shard, command), document)
        except BaseException:
            self._notices.doubt(shard, change.key)
            raise

    async def read_log(self, key: Key, start: int, limit: int) -> list[Entry]:
        if limit <= 0:
            return []
        shard = layout.shard_of(key)
        document, log, _ = layout.document_keys(shard, key)
        command = self._scripts.read_log(2, document, log, start, limit)
        first, entries = await self._redis.call(shard, command)
        return [
            Entry(version, entry[:COMMIT_ID_BYTES], entry[COMMIT_ID_BYTES:])
            for version, entry in enumerate(entries, first)
        ]

    async def find_receipt(self, key: Key, receipt: bytes) -> int | None:
        version = await self._read_document(key, _RECEIPTS, "HGET", receipt) if receipt else None
        return None if version is None else int(version)

    async def lease_due(self, now: int, until: int, limit: int) -> list[Key]:
        lease = self._scripts.lease
        keys, complete = await leases.lease_due(self._prompt, lease, now, until, max(limit, 0))
        self.partly_down = not complete
        return keys

    async def rank(self, rankings: Sequence[Ranking]) -> None:
        check_rankings(rankings)
        by_set = defaultdict(list)
        for ranking in rankings:
            by_set[ranking.key].append(ranking)
        await asyncio.gather(*(self._rank(key, changes) for key, changes in by_set.items()))

    async def ranked(
        self, key: Key, limit: int, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        shard = layout.shard_of(key)
        place = commit.member_and_score(Ranking(key, *after)) if after else ()
        command = self._scripts.ranked(1, layout.ranked_key(shard, key), limit, *place)
        page = await self._redis.call(shard, command)
        return [(page[at].decode(), float(page[at + 1])) for at in range(0, len(page), 2)]

    async def place(self, key: Key, member: str) -> int | None:
        shard = layout.shard_of(key)
        place = await self._read(shard, layout.ranked_key(shard, key), "ZREVRANK", member)
        return None if place is None else int(place)

    async def count(self, key: Key) -> int:
        shard = layout.shard_of(key)
        return int(await self._read(shard, layout.ranked_key(shard, key), "ZCARD"))

    async def listen(self, key: Key, listener: Listener) -> None:
        await self._notices.listen(key, listener)

    def unlisten(self, key: Key) -> None:
        self._notices.unlisten(key)

    async def close(self) -> None:
        await self._notices.close()
        await self._topology.close()
        await self._redis.pool.close()
        await self._prompt.pool.close()

    async def _read(self, shard: int, name: str, *command: Argument) -> Any:
        return await self._redis.call(shard, self._scripts.read(1, name, *command))

    async def _read_document(self, key: Key, part: int, *command: Argument) -> Any:
        shard = layout.shard_of(key)
        return await self._read(shard, layout.document_keys(shard, key)[part], *command)

    async def _is_current(self, key: Key, document: Document) -> bool:
        header = await self._read_document(key, _DOCUMENT, "GETRANGE", 0, layout.HEADER_BYTES - 1)
        return bool(header == layout.header(document))

    async def _rank(self, key: Key, rankings: list[Ranking]) -> None:
        shard = layout.shard_of(key)
        adds = any(ranking.score is not None for ranking in rankings)
        script = self._scripts.rank if adds else self._scripts.unrank
        pairs = (part for ranking in rankings for part in commit.member_and_score(ranking))
        await self._redis.call(shard, script(1, layout.ranked_key(shard, key), *pairs))
