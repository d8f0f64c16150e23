"""Chooses the store."""

from contextlib import AsyncExitStack
from pathlib import Path

from landlord.store.contents import UNFINISHED_RESTORE
from landlord.store.protocol import Durability, Store, StoreError


async def open_store(
    *, redis: str | None = None, data: Path | None = None, durability: Durability = "auto"
) -> Store:
    """Opens the Redis at the URL, or else the embedded store in `data`, or else one in memory.

    Raises `StoreError`, with advice, if the store cannot be used.
    """
    if redis is not None:
        from landlord.store.redis import RedisStore

        async with AsyncExitStack() as on_failure:
            store = await RedisStore.open(redis, durability)
            on_failure.push_async_callback(store.close)
            if await store.load(UNFINISHED_RESTORE):
                raise StoreError(
                    "Redis holds a restore that has not finished: wait for `landlord restore`, "
                    "or run it again"
                )
            on_failure.pop_all()
        return store

    from landlord.store.sqlite import SqliteStore

    return SqliteStore(data, synced=durability != "none")
