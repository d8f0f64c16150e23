"""What is in Redis: it must stay readable, small, and gone when it is deleted."""

import asyncio
import os
from collections import Counter

import pytest

from landlord.store import Document, Entry, Key, Ranking, StoreError
from landlord.store.redis import layout
from tests.store.writes import put


async def test_data_in_the_first_format_is_read(server, opened):
    prefix = "lw:{113}:"
    server.client.set(f"{prefix}doc:table:abc.1", b"\1" + (7).to_bytes(8) + b"commitidbody")
    server.client.rpush(f"{prefix}log:table:abc.1", b"earlier!six", b"commitidseven")
    server.client.hset(f"{prefix}receipts:table:abc.1", b"request", 7)
    server.client.zadd(f"{prefix}due", {"table:abc.1": 5})
    server.client.zadd(f"{prefix}ranked:table:abc.1", {"ann": 2})
    store, key = await opened(server.url), Key("table", "abc.1")
    assert await store.load(key) == Document(7, b"commitid", b"body")
    assert await store.read_log(key, 0, 1) == [Entry(6, b"earlier!", b"six")]
    assert await store.find_request(key, b"request") == 7
    assert await store.lease_due(5, 6, 1) == [key]
    assert await store.ranked(key, 1) == [("ann", 2)]

    server.client.setrange(f"{prefix}doc:table:abc.1", 0, b"\2")
    with pytest.raises(StoreError, match="upgrade"):
        await store.load(key)
    with pytest.raises(StoreError, match="upgrade"):
        await put(store, key)


def test_the_shards_spread_evenly_over_a_cluster(servers):
    node = servers("cluster").servers[0]
    slots = [node.run("CLUSTER", "KEYSLOT", key) for key in layout.DUE_KEYS]
    assert slots == layout.SLOTS
    assert Counter(slot * 8 // 16384 for slot in slots) == dict.fromkeys(range(8), 8)


async def test_a_table_is_small_never_expires_and_leaves_nothing_behind(open_kind, servers, key):
    store, redis = await open_kind("durable"), servers("durable").client
    document = None
    for _ in range(80):
        body, entry, idempotency_key = map(os.urandom, (900, 40, 8))
        document = await put(
            store, key, document, body, entry=entry, idempotency_key=idempotency_key, due=1
        )
    await store.rank([Ranking(key, "ann", 1)])
    await store.load(Key("table", "absent"))
    assert sum(redis.memory_usage(name, samples=0) for name in redis.scan_iter()) < 8500
    assert {redis.ttl(name) for name in redis.scan_iter()} == {-1}

    await put(store, key, document, None, rankings=(Ranking(key, "ann", None),))
    assert redis.keys() == []


async def test_a_commit_is_one_command_and_concurrent_ones_share_a_write(server, opened, key):
    store = await opened(server.url, durability="none")
    await put(store, key)
    server.run("CONFIG", "RESETSTAT")
    await asyncio.gather(*(put(store, Key("table", str(n)), notify=True) for n in range(20)))
    info = server.client.info("all")
    assert info["cmdstat_evalsha"]["calls"] == 20
    assert info["total_reads_processed"] <= 3
