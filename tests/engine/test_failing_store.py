import asyncio

from landlord.store import Key, StoreError
from tests.support.stores import on_redis


@on_redis
async def test_an_engine_starts_on_a_full_redis_so_that_retention_can_free_it(
    start_engine, shared_redis
):
    ann = await (await start_engine()).sign_in("Ann")
    shared_redis.run("CONFIG", "SET", "maxmemory", "1")
    try:
        engine = await start_engine()
        assert (await ann.on(engine).GetPlayer()).player.name == "Ann"
    finally:
        shared_redis.run("CONFIG", "SET", "maxmemory", "0")


async def test_subscribers_who_wait_together_share_a_failure(engine, monkeypatch):
    reads = []

    async def fail(key):
        reads.append(key)
        await asyncio.sleep(0)
        raise StoreError("down")

    subscription = engine.runtime.subscriptions.add(Key("test", "one"), lambda *_: None)
    monkeypatch.setattr(engine.store, "load", fail)
    waiting = (subscription.refresh() for _ in range(30))
    errors = await asyncio.gather(*waiting, return_exceptions=True)
    assert ({str(error) for error in errors}, len(reads)) == ({"down"}, 2)
