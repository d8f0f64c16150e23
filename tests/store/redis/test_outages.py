"""A commit lands once or not at all, whatever befalls Redis or the way to it."""

import asyncio
import time

import pytest

from harness.redis import RedisServer
from harness.waiting import eventually, wait_until
from landlord.store import Conflict, Creation, Key, Ranking, Repeated, StoreError, Write
from landlord.store.redis.url import TIMEOUT_SECONDS
from tests.store.writes import history, listening, logged, once_back, put
from tests.support.relay import RedisRelay


@pytest.fixture
async def relay(server):
    async with RedisRelay(server) as relay:
        yield relay


@pytest.mark.parametrize("options", ["", "?retry_on_error=ConnectionError&retry_on_timeout=true"])
async def test_a_commit_whose_reply_is_lost_recognises_itself(relay, opened, key, options):
    store = await opened(relay.url + options)
    [first] = await history(store, key, 1)
    relay.lose_reply(b"second")
    second = await put(store, key, first, b"second", entry=b"2", idempotency_key=b"2")
    assert (await store.load(key), await logged(store, key)) == (second, [b"1", b"2"])
    relay.lose_reply(key.id.encode())
    await put(store, key, second, None)
    assert relay.replies_lost == 2


@pytest.mark.parametrize("trace", ["entry", "idempotency_key", "none"])
async def test_a_lost_commit_that_others_built_on_is_never_called_a_conflict(
    server, relay, opened, key, trace
):
    store, other = await opened(relay.url), await opened(server.url)
    entry = b"logged" if trace == "entry" else None
    first = await put(store, key, entry=entry)

    async def build_on_it():
        await put(other, key, await other.load(key), entry=entry)

    relay.lose_reply(b"mine", build_on_it)
    change = Write(
        key,
        first,
        b"mine",
        entry=entry,
        idempotency_key=b"r" if trace == "idempotency_key" else b"",
    )
    if trace == "none":
        with pytest.raises(StoreError, match="may or may not have landed"):
            await store.commit(change)
    elif trace == "idempotency_key":
        assert await store.commit(change) == Repeated(2)
    else:
        assert (await store.commit(change)).document.body == b"mine"
    assert (await store.load(key)).version == 3


async def test_a_lost_conflict_is_still_a_conflict(relay, opened, key):
    store = await opened(relay.url)
    *stale, last = await history(store, key, 3)
    for base in stale:
        relay.lose_reply(b"stale")
        assert await store.commit(Write(key, base, b"stale", entry=b"")) == Conflict(last)
    assert relay.replies_lost == 2


async def test_a_new_connection_is_reported_once_and_before_it_is_used(server, opened, key):
    store, sizes = await opened(server.url), []
    store.on_reconnect.append(lambda: sizes.append(server.client.dbsize()))
    await listening(store, key)
    server.client.client_kill_filter(_type="normal", skipme=True)
    await put(store, key)
    assert sizes == [0]


async def test_a_stall_of_this_process_is_not_blamed_on_redis(server, opened, key):
    store, reconnections = await opened(server.url), []
    store.on_reconnect.append(lambda: reconnections.append(True))
    commit = asyncio.create_task(put(store, key))
    await asyncio.sleep(0)
    time.sleep(TIMEOUT_SECONDS + 0.1)
    assert await commit == await store.load(key)
    assert not reconnections


async def test_an_emptied_script_cache_goes_unnoticed(server, opened, key):
    store = await opened(server.url)
    [first] = await history(store, key, 1)
    server.run("SCRIPT", "FLUSH")
    await put(store, key, first, entry=b"2", due=1)
    assert (await logged(store, key), await store.lease_due(1, 2, 3)) == ([b"1", b"2"], [key])


async def test_a_full_redis_refuses_all_of_a_commit_but_lets_things_be_removed(server, opened, key):
    store, record = await opened(server.url), Key("record", key.id)
    first = await put(store, key, entry=b"1", due=1, rankings=(Ranking(key, "ann", 1),))
    before = {name: server.client.dump(name) for name in server.client.scan_iter()}
    server.run("CONFIG", "SET", "maxmemory", 1)
    with pytest.raises(StoreError, match="out of memory"):
        await put(store, key, first, entry=b"2", keep_from=2, creations=(Creation(record, b""),))
    assert {name: server.client.dump(name) for name in server.client.scan_iter()} == before

    assert (await store.load(key), await store.lease_due(1, 2, 3)) == (first, [key])
    await store.rank([Ranking(key, "ann", None)])
    await put(store, key, first, None)
    assert server.client.dbsize() == 0


async def test_a_killed_redis_is_reported_and_comes_back_with_every_commit(opened, tmp_path, key):
    with RedisServer(tmp_path) as server:
        store = await opened(server.url)
        heard = await listening(store, key)
        *_, last = await history(store, key, 3)
        server.kill()
        for call in (store.load(key), store.lease_due(1, 2, 3), listening(store, Key("a", "b"))):
            with pytest.raises(StoreError, match=f"cannot reach Redis at {server.address}"):
                await call
        server.start()
        assert await once_back(lambda: store.load(key)) == last
        await eventually(lambda: None in heard)


async def test_a_silent_redis_is_reported_and_the_listener_learns_of_a_late_commit(
    server, opened, key
):
    store = await opened(server.url)
    first, heard = await put(store, key), await listening(store, key)
    server.freeze()
    calls = put(store, key, first, b"late", notify=True), store.lease_due(1, 2, 3)
    errors = await asyncio.gather(*calls, return_exceptions=True)
    assert [type(error) for error in errors] == [StoreError, StoreError]
    assert "no reply came in 2 s" in str(errors[0])
    server.resume()
    await eventually(lambda: None in heard)


async def test_nothing_is_reported_that_the_replica_lacks(server, opened, tmp_path, key):
    with RedisServer(tmp_path, f"replicaof 127.0.0.1 {server.port}") as replica:
        wait_until(server.replicas_online)
        stores = [await opened(server.url, durability="replica") for _ in range(5)]
        heard = await listening(stores[4], key)
        replica.freeze()
        change = Write(key, None, b"fragile", entry=b"1", idempotency_key=b"r", notify=True)
        calls = [asyncio.create_task(stores[0].commit(change))]
        await eventually(server.client.dbsize)
        # These connections have written nothing, so a bare WAIT on them would pass.
        calls += stores[1].commit(change), stores[2].find_request(key, b"r"), stores[3].load(key)
        for error in await asyncio.gather(*calls, return_exceptions=True):
            assert isinstance(error, StoreError)
            assert "no replica confirmed" in str(error)
        assert not any(heard)

        replica.resume()
        assert await once_back(lambda: stores[0].commit(change)) == Repeated(1)
        assert replica.client.dbsize() == server.client.dbsize()
        await eventually(lambda: heard)
