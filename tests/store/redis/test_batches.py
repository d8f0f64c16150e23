"""Calls that share a batch do not harm each other."""

import asyncio

import pytest

from landlord.store import Conflict, Key, StoreError, Write
from landlord.store.redis.connection import MasterConnection
from tests.store.writes import history


async def test_a_connection_that_redis_closed_while_idle_gets_no_commit(server, opened, key):
    store = await opened(server.url)
    first = (await store.commit(Write(key, None, b"1"))).document
    second = (await store.commit(Write(key, first, b"2"))).document
    third = (await store.commit(Write(key, second, b"3"))).document
    server.run("CLIENT", "KILL", "TYPE", "normal")
    await asyncio.sleep(0.1)
    assert await store.commit(Write(key, first, b"late")) == Conflict(third)


async def test_a_burst_is_sent_in_batches_of_a_bounded_count_and_size(server, opened, monkeypatch):
    store, batches, send = await opened(server.url), [], MasterConnection._send_batch
    monkeypatch.setattr(
        MasterConnection,
        "_send_batch",
        lambda self, batch: batches.append(len(batch)) or send(self, batch),
    )
    await asyncio.gather(*(store.load(Key("test", str(n))) for n in range(1500)))
    assert 100 < max(batches) < 1000
    batches.clear()
    writes = [Write(Key("test", str(n)), None, bytes(100_000)) for n in range(40)]
    await asyncio.gather(*map(store.commit, writes))
    assert 1 < max(batches) <= 16


async def test_a_command_that_cannot_be_sent_fails_with_its_cause(server, opened, key):
    store = await opened(server.url)
    [document] = await history(store, key, 1)
    with pytest.raises(StoreError, match="tuple item"):
        await store.read_log(key, None, 1)
    assert await store.load(key) == document
