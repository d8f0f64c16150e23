"""The store follows its masters."""

import asyncio

import pytest

from harness.redis import MASTER_NAME, RedisCluster, RedisSentinel, RedisServer
from harness.waiting import eventually
from landlord.store import Key, StoreError
from landlord.store.redis import layout
from tests.store.writes import history, listening, logged, once_back, put
from tests.support.relay import RedisRelay


def slot_of(key):
    return layout.SLOTS[layout.shard_of(key)]


async def hears_again(heard, committer, key, base):
    await eventually(lambda: None in heard, "the call to catch up")
    document = await put(committer, key, base, entry=b"heard", notify=True)
    await eventually(lambda: any(each and each.document == document for each in heard))


async def test_the_store_leaves_a_master_that_sentinel_has_deposed(opened, tmp_path, key):
    with RedisSentinel(tmp_path) as redis:
        here, there = [await opened(redis.url, durability="replica") for _ in range(2)]
        heard, old = await listening(here, key), redis.master()
        *_, last = await history(there, key, 2)
        await eventually(
            lambda: all(len(each.client.keys("*:table:*")) == 3 for each in redis.servers)
        )
        redis.sentinels[0].run("SENTINEL", "FAILOVER", MASTER_NAME)
        await eventually(lambda: redis.master() is not old and redis.master().replicas_online())
        await eventually(
            lambda: "landlord" not in {each["name"] for each in old.client.client_list()}
        )
        await hears_again(heard, there, key, last)
        assert await logged(await opened(redis.master().url), key) == [b"1", b"2", b"heard"]


async def test_the_store_follows_a_name_that_has_moved_to_a_new_master(
    server, opened, tmp_path, key
):
    with RedisServer(tmp_path) as successor:
        async with RedisRelay(server) as name:
            here, there = await opened(name.url), await opened(successor.url)
            heard = await listening(here, key)
            name.server = successor
            server.run("REPLICAOF", "127.0.0.1", successor.port)
            await hears_again(heard, there, key, await put(here, key, entry=b"1"))


async def test_a_commit_waits_out_a_slot_migration(servers, open_kind, key):
    here, there = await open_kind("cluster"), await open_kind("cluster", another=True)
    heard = await listening(here, key)
    [first] = await history(there, key, 1)
    for _ in servers("cluster").migration(slot_of(key)):
        # Single keys are found on either side, by ASK.
        assert (await there.load(key), await there.find_request(key, b"1")) == (first, 1)
    second = await put(there, key, first, entry=b"2")

    steps = servers("cluster").migration(slot_of(key))
    next(steps), next(steps)
    commit = asyncio.create_task(put(there, key, second, entry=b"3", due=1))
    await asyncio.sleep(0.05)
    assert not commit.done()
    heard.clear()
    list(steps)
    third = await commit
    assert await here.lease_due(1, 2, 3) == [key]
    await hears_again(heard, there, key, third)
    assert await logged(here, key) == [b"1", b"2", b"3", b"heard"]


async def test_a_dead_master_stops_only_its_own_shards_until_its_replica_takes_over(
    opened, tmp_path
):
    with RedisCluster(tmp_path) as redis:
        keys = [Key("table", str(n)) for n in range(12)]
        doomed = redis.servers[2]
        lost = [key for key in keys if redis.owner(slot_of(key)) is doomed]
        replica = redis.add_replica(doomed)
        here, there = await opened(redis.url), await opened(redis.url)
        heard = await listening(here, lost[0])
        documents = {key: await put(there, key, entry=b"1", due=1) for key in keys}
        await eventually(lambda: replica.client.dbsize() == doomed.client.dbsize())

        doomed.kill()
        assert set(await here.lease_due(1, 9, 99)) == set(keys) - set(lost)
        assert here.partly_down
        with pytest.raises(StoreError, match=doomed.address):
            await here.load(lost[0])
        replica.run("CLUSTER", "FAILOVER", "TAKEOVER")
        assert await once_back(lambda: here.load(lost[0])) == documents[lost[0]]
        await once_back(lambda: there.load(lost[0]))
        assert set(await here.lease_due(1, 9, 99)) == set(lost)
        assert not here.partly_down
        await hears_again(heard, there, lost[0], documents[lost[0]])
