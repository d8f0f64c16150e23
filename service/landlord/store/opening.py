"""Chooses the store."""

from pathlib import Path

from landlord.store.protocol import Durability, Store


async def open_store(
    *, redis: str | None = None, data: Path | None = None, durability: Durability = "none"
) -> Store:
    """Open the Redis at the URL, or else the embedded store in `data`, or else one in memory.

    Raises `StoreError`, with advice, if it cannot be used.
    """
    if redis is not None:
        from landlord.store.redis import RedisStore

        return await RedisStore.open(redis, durability)

    from landlord.store.sqlite import SqliteStore

    return SqliteStore(data)
