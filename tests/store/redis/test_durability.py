"""By default a commit waits for a sync and any replica, and a weak Redis is refused."""

import asyncio
import logging
import re
import shlex
from contextlib import contextmanager
from itertools import takewhile

import pytest

from harness.redis import RedisServer, has_waitaof
from harness.waiting import eventually, wait_until
from landlord.store import Key, StoreError, open_store
from landlord.store.redis import layout
from landlord.store.redis import store as store_module
from tests.store.writes import once_back, put

NO_CONFIG = 'rename-command CONFIG ""'
WEAK = [
    ("appendonly no", "keeps no append-only file"),
    ("appendfsync everysec", "does not sync each write"),
    ("appendfsync no", "does not sync each write"),
    ("no-appendfsync-on-rewrite yes", "does not sync each write"),
    ("maxmemory-policy allkeys-lru", "eviction policy allkeys-lru"),
]


@pytest.fixture(autouse=True)
def hear_all(caplog):
    caplog.set_level(logging.INFO, "landlord.store")


async def refusal(url, **options):
    with pytest.raises(StoreError) as raised:
        await open_store(redis=url, **options)
    return str(raised.value)


@pytest.mark.parametrize(("setting", "cause"), WEAK)
async def test_a_redis_that_can_lose_games_serves_only_throwaway_data(
    tmp_path, opened, key, setting, cause
):
    with RedisServer(tmp_path, setting) as server:
        advice = await refusal(server.url)
        assert cause in advice
        assert "--durability none" in advice
        await put(await opened(server.url, durability="none"), key)


async def test_the_command_that_a_refusal_gives_will_do(tmp_path, opened, caplog):
    with RedisServer(tmp_path, aof=False) as stock:
        advice = await refusal(stock.url)
        assert "config set" not in advice
        stock.client.set("precious", 1)
        assert "after `redis-cli config set appendonly yes`" in await refusal(stock.url)
    flags = shlex.split(re.search("`redis-server (.*?)`", advice)[1])
    lines = [f"{name[2:]} {value}" for name, value in zip(flags[::2], flags[1::2], strict=True)]
    with RedisServer(tmp_path, *lines, aof=False) as advised:
        await opened(advised.url)
    assert "durability aof:" in caplog.text


async def test_a_policy_that_evicts_only_what_expires_is_no_danger(tmp_path, opened, key):
    with RedisServer(tmp_path, "maxmemory-policy volatile-lru") as server:
        await put(await opened(server.url), key)


@contextmanager
def replica_of(master, directory):
    with RedisServer(directory, f"replicaof 127.0.0.1 {master.port}", aof=False) as replica:
        wait_until(master.replicas_online)
        yield replica


async def assert_waits_for(replica, *stores):
    replica.freeze()
    commits = [put(store, Key("table", f"unconfirmed{n}")) for n, store in enumerate(stores)]
    for failure in await asyncio.gather(*commits, return_exceptions=True):
        assert "no replica confirmed" in str(failure)


async def test_a_replica_is_waited_for_when_there_is_one(server, tmp_path, opened, caplog, key):
    with replica_of(server, tmp_path) as replica:
        await put(store := await opened(server.url), key)
        assert len(replica.client.keys("*:doc:*")) == 1
        await assert_waits_for(replica, store)
    assert "durability aof+replica:" in caplog.text


async def test_a_replica_without_a_sync_is_accepted_only_by_name(tmp_path, opened, key):
    with RedisServer(tmp_path, aof=False) as master, replica_of(master, tmp_path) as replica:
        advice = await refusal(master.url)
        assert "keeps no append-only file" in advice
        assert "never restarts empty, use --durability replica" in advice
        await put(store := await opened(master.url, durability="replica"), key)
        await assert_waits_for(replica, store)


async def test_an_engine_from_before_the_replica_joins_one_that_waits_for_it(
    server, tmp_path, opened, monkeypatch
):
    monkeypatch.setattr(store_module, "_CHECK_SECONDS", 0.02)
    early, named = await opened(server.url), await opened(server.url, durability="aof")
    with replica_of(server, tmp_path) as replica:
        late = await opened(server.url)
        await eventually(lambda: early.router.guarantee == late.router.guarantee)
        await assert_waits_for(replica, early, late)
    assert str(named.router.guarantee) == "aof"


async def test_an_engine_that_starts_while_the_replica_is_down_does_not_settle_for_less(
    server, tmp_path, opened, monkeypatch
):
    monkeypatch.setattr(store_module, "_CHECK_SECONDS", 0.02)
    monkeypatch.setattr(store_module, "_REPLICA_WAIT_SECONDS", 60)
    with replica_of(server, tmp_path):
        first = await opened(server.url)
    wait_until(lambda: not server.replicas_online())
    assert "no replica confirmed" in await refusal(server.url)

    # Once the last engine that waits has gone, the choice is made afresh.
    monkeypatch.setattr(store_module, "_REPLICA_WAIT_SECONDS", 1)
    await eventually(lambda: server.client.ttl(layout.REPLICA_WAIT_KEY) <= 1)
    await first.close()
    await eventually(lambda: not server.client.keys())
    assert str((await opened(server.url)).router.guarantee) == "aof"


async def test_aof_needs_no_waitaof_where_every_write_is_synced(tmp_path, opened, key):
    hidden = ['rename-command WAITAOF ""'] if has_waitaof() else []
    with RedisServer(tmp_path, *hidden) as server:
        await put(await opened(server.url, durability="aof"), key)


async def test_aof_waits_for_a_slow_sync_or_is_refused_by_a_redis_that_cannot(
    tmp_path, opened, caplog, key
):
    with RedisServer(tmp_path, "appendfsync everysec") as server:
        if not has_waitaof():
            assert "appendfsync always" in await refusal(server.url, durability="aof")
            return
        store = await opened(server.url, durability="aof")
        with server.client.monitor() as monitor:
            await put(store, key)
            server.run("ECHO", "committed")
            commands = (line["command"] for line in monitor.listen())
            sent = list(takewhile(lambda command: command != "ECHO committed", commands))
        assert "WAITAOF 1 0 1500" in sent
        assert "slow sync" in caplog.text


async def test_a_durability_that_redis_cannot_give_is_refused(tmp_path):
    with RedisServer(tmp_path, aof=False) as stock:
        assert "needs a replica" in await refusal(stock.url, durability="replica")
        assert "--appendonly yes" in await refusal(stock.url, durability="aof")


async def test_a_redis_that_forbids_config_is_judged_by_what_it_does(tmp_path, opened, key):
    with RedisServer(tmp_path, NO_CONFIG, "appendfsync everysec") as slow:
        assert "`appendfsync always`" in await refusal(slow.url)
    with RedisServer(tmp_path, NO_CONFIG) as synced:
        if not has_waitaof():
            assert "say so with --durability aof" in await refusal(synced.url)
        await put(await opened(synced.url, durability="auto" if has_waitaof() else "aof"), key)
        assert synced.client.dbsize() == 1


async def test_a_redis_that_comes_back_weaker_is_not_used_until_it_is_mended(
    server, opened, caplog, key
):
    store = await opened(server.url)
    first = await put(store, key)
    server.kill()
    with (server.directory / "redis.conf").open("a") as config:
        config.write("appendfsync everysec\n")
    server.start()
    for _ in range(2):
        with pytest.raises(StoreError, match="does not sync each write"):
            await put(store, key, first)
    assert caplog.text.count("weaker than durability aof") == 1

    server.run("CONFIG", "SET", "appendfsync", "always")
    assert await once_back(lambda: store.load(key)) == first


async def test_a_redis_that_is_weakened_as_it_runs_is_noticed(
    server, opened, caplog, monkeypatch, key
):
    monkeypatch.setattr(store_module, "_CHECK_SECONDS", 0.02)
    monkeypatch.setattr("landlord.store.redis.router.RETRY_SECONDS", 0.1)
    store = await opened(server.url)
    server.run("CONFIG", "SET", "maxmemory-policy", "allkeys-random")
    await eventually(lambda: "weaker" in caplog.text)
    with pytest.raises(StoreError, match="eviction policy"):
        await put(store, key)
