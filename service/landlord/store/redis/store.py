"""The `Store` protocol over Redis. Most methods run one of the scripts in `lua/`."""

import asyncio
import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from landlord.store.protocol import (
    COMMIT_ID_BYTES,
    Committed,
    Conflict,
    Document,
    Durability,
    Entry,
    Key,
    Memory,
    Ranking,
    Repeated,
    StoreError,
    Write,
    check_rankings,
    check_write,
    new_commit_id,
)
from landlord.store.redis import durability, layout
from landlord.store.redis.inspection import parse_info
from landlord.store.redis.layout import DUE_KEYS, locate
from landlord.store.redis.notices import Notices
from landlord.store.redis.router import Router
from landlord.store.redis.url import parse_url

log = logging.getLogger("landlord.store")

_CHECK_SECONDS = 2.0
_REPLICA_WAIT_SECONDS = 10
_COMMITTED, _UNKNOWN = 0, -1


class RedisStore:
    """A store in which no call, even a read, reports anything that is not yet durable."""

    def __init__(self, router: Router) -> None:
        self.router, self.on_reconnect, self.partly_down = router, router.on_reconnect, False
        self._notices = Notices(router, self._is_current)
        self.listen, self.unlisten = self._notices.listen, self._notices.unlisten
        self._tasks: list[asyncio.Task[None]] = []

    @classmethod
    async def open(cls, url: str, asked: Durability) -> Self:
        """Connects to Redis. Raises `StoreError`, with advice, if it cannot be used."""
        store = cls(Router(parse_url(url)))
        try:
            await store._start(asked)
        except BaseException:
            await store.close()
            raise
        return store

    def keys_on_other_masters(self, key: Key) -> list[Key]:
        shards = self.router.shard_by_master()
        del shards[self.router.masters[layout.shard_of(key)]]
        return [layout.key_in(shard, key.kind) for shard in shards.values()]

    async def load(self, key: Key) -> Document | None:
        stored = await self._read(key, "document", "GET")
        return None if stored is None else layout.decode(stored)

    async def commit(self, write: Write) -> Committed | Conflict | Repeated:
        check_write(write)
        key, base, body, due, entry, idempotency_key, keep_from, notify, creations, rankings = write
        at, version = locate(key), base.version + 1 if base else 1
        document = None if body is None else Document(version, new_commit_id(), body)
        keys = [at.document, at.log, at.idempotency_keys, DUE_KEYS[at.shard]]
        arguments = [
            layout.header(base) if base else b"",
            layout.encode(document) if document else b"",
            version,
            at.label,
            _score(due),
            document.commit_id + entry if document and entry is not None else b"",
            idempotency_key,
            min(keep_from, version + 1),
            self._notices.channel(key) if notify else b"",
            self._notices.origin,
            len(creations),
        ]
        for creation in creations:
            keys.append((new := locate(creation.key)).document)
            stored = layout.encode(Document(1, new_commit_id(), creation.body))
            arguments += stored, new.label, _score(creation.due)
        for ranking in rankings:
            keys.append(locate(ranking.key).ranked)
            arguments += ranking.member.encode(), _score(ranking.score)
        scripts = self.router.scripts
        script = scripts.commit if document or creations else scripts.delete
        command = *script, len(keys), *keys, *arguments
        try:
            reply = await self.router.call(at.shard, (*command, b""), resend_as=(*command, b"1"))
            if reply == _UNKNOWN:
                raise StoreError(
                    "the connection to Redis broke, and the commit may or may not have landed"
                )
        except BaseException:
            self._notices.mark_stale(self._notices.channel(key))
            raise
        if isinstance(reply, bytes):
            return Conflict(layout.decode(reply) if reply else None)
        return Committed(document) if reply == _COMMITTED else Repeated(reply)

    async def read_log(self, key: Key, start: int, limit: int) -> list[Entry]:
        if limit <= 0:
            return []
        at = locate(key)
        command = *self.router.scripts.read_log, 2, at.document, at.log, start, limit
        first, entries = await self.router.call(at.shard, command)
        return [
            Entry(version, entry[:COMMIT_ID_BYTES], entry[COMMIT_ID_BYTES:])
            for version, entry in enumerate(entries, first)
        ]

    async def amend_log(self, key: Key, entry: Entry) -> None:
        at, logged = locate(key), entry.commit_id + entry.body
        command = *self.router.scripts.amend_log, 2, at.document, at.log, entry.version, logged
        await self.router.call(at.shard, command)

    async def find_request(self, key: Key, idempotency_key: bytes) -> int | None:
        if not idempotency_key:
            return None
        version = await self._read(key, "idempotency_keys", "HGET", idempotency_key)
        return None if version is None else int(version)

    async def lease_due(self, now: int, until: int, limit: int) -> list[Key]:
        # Every replica polls, so counting first keeps it cheap to find that nothing is due.
        counts = await self.router.call_each(
            {shard: (b"ZCOUNT", name, b"-inf", now) for shard, name in enumerate(DUE_KEYS)}
        )
        leases = {
            shard: (*self.router.scripts.lease, 1, DUE_KEYS[shard], now, until, quota)
            for shard, quota in _divide(max(limit, 0), counts).items()
        }
        leased = await self.router.call_each(leases)
        self.partly_down = len(counts) < layout.SHARDS or len(leased) < len(leases)
        return [Key(*label.decode().split(":", 1)) for some in leased.values() for label in some]

    async def rank(self, rankings: Sequence[Ranking]) -> None:
        check_rankings(rankings)
        by_set = defaultdict(list)
        for ranking in rankings:
            by_set[ranking.key].append(ranking)
        await asyncio.gather(*(self._rank(key, changes) for key, changes in by_set.items()))

    async def ranked(
        self, key: Key, limit: int, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        at, cursor = locate(key), (after[0].encode(), _score(after[1])) if after else ()
        command = *self.router.scripts.ranked, 1, at.ranked, limit, *cursor
        page = await self.router.call(at.shard, command)
        return [(page[i].decode(), float(page[i + 1])) for i in range(0, len(page), 2)]

    async def rank_of(self, key: Key, member: str) -> int | None:
        rank = await self._read(key, "ranked", "ZREVRANK", member.encode())
        return None if rank is None else int(rank)

    async def count(self, key: Key) -> int:
        return int(await self._read(key, "ranked", "ZCARD"))

    async def memory(self) -> list[Memory]:
        shards = self.router.shard_by_master().values()
        replies = await asyncio.gather(*(self.router.send(s, ("INFO", "memory")) for s in shards))
        return [
            Memory(
                int(info["used_memory"]),
                int(info.get("maxmemory", 0)) or int(info.get("total_system_memory", 0)),
            )
            for info in map(parse_info, replies)
            if "used_memory" in info
        ]

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.router.close()

    async def _start(self, asked: Durability) -> None:
        masters = await self.router.start()
        self.router.set_guarantee(durability.choose(asked, masters))
        await self._follow_other_engines(asked)
        # This shows now, not at the first move, that scripts and notices run and waits succeed.
        for shard in self.router.shard_by_master().values():
            await self.count(key := layout.key_in(shard, "rehearsal"))
            await self._notices.check_permissions(key)
        await self._tell_other_engines()
        durability.log_guarantee(self.router.guarantee, masters)
        loops = self.router.follow_masters(), self._notices.keep_subscribed(), self._monitor(asked)
        self._tasks = [asyncio.create_task(loop) for loop in loops]

    async def _monitor(self, asked: Durability) -> None:
        """Keeps checking the masters, because `CONFIG SET` can weaken one at any time."""
        while self.router.guarantee.aof or self.router.guarantee.replica:
            await asyncio.sleep(_CHECK_SECONDS)
            await asyncio.gather(*map(self.router.recheck, set(self.router.masters)))
            with suppress(StoreError):
                await self._follow_other_engines(asked)
            await self._tell_other_engines()

    async def _follow_other_engines(self, asked: Durability) -> None:
        """Under `auto`, starts to wait for replicas if another engine does.

        Otherwise the guarantee would depend on whether a replica was up when each engine started.
        """
        may_follow = asked == "auto" and not self.router.guarantee.replica
        if may_follow and await self.router.call(0, ("EXISTS", layout.REPLICA_WAIT_KEY)):
            self.router.set_guarantee(replace(self.router.guarantee, replica=True))
            log.info("durability %s: another engine waits for a replica", self.router.guarantee)

    async def _tell_other_engines(self) -> None:
        if self.router.guarantee.replica:
            # A failure is ignored: a full Redis refuses this, and the engine must still start.
            renewal = "SET", layout.REPLICA_WAIT_KEY, "", "EX", _REPLICA_WAIT_SECONDS
            await self.router.send(0, renewal)

    async def _read(self, key: Key, part: str, *command: Any) -> Any:
        """Runs a reading command on one part of the key's `Location`."""
        at = locate(key)
        script = self.router.scripts.read
        return await self.router.call(at.shard, (*script, 1, getattr(at, part), *command))

    async def _is_current(self, key: Key, document: Document) -> bool:
        header = await self._read(key, "document", "GETRANGE", 0, layout.HEADER.size - 1)
        return bool(header == layout.header(document))

    async def _rank(self, key: Key, rankings: list[Ranking]) -> None:
        at, adds = locate(key), any(ranking.score is not None for ranking in rankings)
        script = self.router.scripts.rank if adds else self.router.scripts.unrank
        pairs = (part for _, member, score in rankings for part in (member.encode(), _score(score)))
        await self.router.call(at.shard, (*script, 1, at.ranked, *pairs))


def _score(score: float | None) -> float | bytes:
    """Returns a score or a due time as the scripts take it, where empty means none."""
    return b"" if score is None else float(score)


def _divide(limit: int, counts: dict[int, int]) -> dict[int, int]:
    """Divides the limit evenly among shards, giving none more than it has due."""
    due = [shard for shard, count in counts.items() if count]
    chosen = sorted(random.sample(due, min(limit, len(due))), key=counts.__getitem__)
    quotas = {}
    for served, shard in enumerate(chosen):
        quotas[shard] = min(counts[shard], limit // (len(chosen) - served))
        limit -= quotas[shard]
    return quotas
