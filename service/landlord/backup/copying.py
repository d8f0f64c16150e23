"""Copies a store to a backup and back. Both functions return the count of documents by kind."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path

from landlord.backup import file
from landlord.backup.file import BackupError
from landlord.heartbeat import HEARTBEAT_KEY, OUTAGE_MS, RESTORED_HEARTBEAT
from landlord.store import Document, Store, open_store
from landlord.store.contents import DocumentItem, Item
from landlord.store.protocol import new_commit_id
from landlord.store.redis import RedisStore
from landlord.store.redis.contents import Contents
from landlord.store.sqlite import contents as embedded

ENGINE_CHECK_SECONDS = OUTAGE_MS / 1000
"""A running engine renews the heartbeat within this time, so no change means that none runs."""


async def back_up(path: Path, store: str | Path) -> Counter[str]:
    """Writes a backup of `store`, which is a Redis URL or the embedded store's directory."""
    kinds: Counter[str] = Counter()
    async with AsyncExitStack() as stack:
        write = stack.enter_context(file.writing(path))

        def add(item: Item) -> None:
            if item.key.kind != HEARTBEAT_KEY.kind:
                kinds[item.key.kind] += isinstance(item, DocumentItem)
                write(item)

        if isinstance(store, Path):
            for item in embedded.read_all(store):
                add(item)
        else:
            redis = await open_store(redis=store, durability="none")
            stack.push_async_callback(redis.close)
            assert isinstance(redis, RedisStore)
            heartbeat = await redis.load(HEARTBEAT_KEY)
            await _require_no_engine(redis, heartbeat)
            async for item in Contents(redis).read_all():
                add(item)
            await _require_no_engine(redis, heartbeat)
        # The heartbeat is not counted, since an engine writes one into any empty store.
        if not kinds:
            where = store if isinstance(store, Path) else "this Redis database"
            raise BackupError(
                f"there is nothing to back up in {where}: check that it is the one that the "
                f"server uses. {path} is left as it was"
            )
    return kinds


async def restore(path: Path, store: str | Path) -> Counter[str]:
    """Checks the whole backup, and only then copies it into the store, which must be empty."""
    kinds = Counter(item.key.kind for item in file.read(path) if isinstance(item, DocumentItem))
    if isinstance(store, Path):
        was_empty = embedded.fill(store, _marked_as_restored(path), HEARTBEAT_KEY.kind)
    else:
        redis = await RedisStore.open(store, "none")
        try:
            if heartbeat := await redis.load(HEARTBEAT_KEY):
                await _require_no_engine(redis, heartbeat)
            was_empty = await Contents(redis).fill(_marked_as_restored(path), HEARTBEAT_KEY.kind)
        finally:
            await redis.close()
    if not was_empty:
        raise BackupError("the store is not empty: restore into a new one")
    return kinds


def _marked_as_restored(path: Path) -> Iterator[Item]:
    """Yields the backup's items, after a heartbeat that tells engines to renew clocks and seeds."""
    yield DocumentItem(HEARTBEAT_KEY, Document(1, new_commit_id(), RESTORED_HEARTBEAT), None)
    yield from file.read(path)


async def _require_no_engine(store: Store, heartbeat: Document | None) -> None:
    await asyncio.sleep(ENGINE_CHECK_SECONDS)
    if await store.load(HEARTBEAT_KEY) != heartbeat:
        raise BackupError("an engine is running on this Redis: stop every engine first")
