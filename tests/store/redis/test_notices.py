import asyncio
import os

from harness.redis import RedisServer
from harness.waiting import eventually
from landlord.store import Key, Notice
from tests.store.writes import listening, put


async def test_a_listener_hears_each_commit_that_another_process_announces(replicas, key):
    here, there = replicas
    heard, own = await listening(here, key), await listening(there, key)
    first = await put(there, key, entry=b"\0one", notify=True)
    await eventually(lambda: heard)
    quiet = await put(there, key, first, entry=b"quiet")
    third = await put(there, key, quiet, b"third", entry=b"", notify=True)
    await eventually(lambda: len(heard) == 2)
    await put(there, key, third, None, notify=True)
    await eventually(lambda: len(heard) == 3)
    anew = await put(there, key, notify=True)
    await eventually(lambda: len(heard) == 4)
    assert heard == [
        Notice(b"", first, b"\0one"),
        Notice(quiet.commit_id, third, b""),
        None,
        Notice(b"", anew, None),
    ]
    assert own == []


async def test_nothing_is_published_when_only_the_committer_listens(server, opened, key):
    store = await opened(server.url)
    server.run("CONFIG", "RESETSTAT")
    first = await put(store, key, notify=True)
    await listening(store, key)
    await put(store, key, first, notify=True)
    assert "cmdstat_publish" not in server.client.info("commandstats")


async def test_a_process_that_leaves_as_it_commits_still_tells_the_others(server, opened, key):
    here, there = await opened(server.url), await opened(server.url)
    heard, left = await listening(here, key), await listening(there, key)
    commit = asyncio.create_task(put(there, key, notify=True))
    await asyncio.sleep(0)
    there.unlisten(key)
    first = await commit
    await eventually(lambda: heard)

    back = await listening(there, key)
    await put(here, key, first, notify=True)
    await eventually(lambda: back)
    assert left == []


async def test_many_keys_share_one_connection_and_are_let_go(server, opened):
    store = await opened(server.url)
    keys = [Key("table", str(n)) for n in range(200)]
    await asyncio.gather(*(listening(store, key) for key in keys))
    assert len(server.client.client_list("pubsub")) == 1
    for key in keys[1:]:
        store.unlisten(key)
    # The last key's shared channel and its private one remain.
    await eventually(lambda: len(server.run("PUBSUB", "CHANNELS")) == 2)


async def test_no_listener_misses_a_commit_when_one_subscription_drops(server, opened, key):
    here, there = await opened(server.url), await opened(server.url)
    dropped = await listening(here, key)
    [subscriber] = server.client.client_list("pubsub")
    other = await listening(there, key)

    server.client.client_kill_filter(_id=subscriber["id"])
    first = await put(here, key, notify=True)
    await eventually(lambda: None in dropped and Notice(b"", first, None) in other)
    second = await put(there, key, first, notify=True)
    await eventually(lambda: Notice(first.commit_id, second, None) in dropped)


async def test_a_listener_learns_of_a_commit_whose_caller_gave_up(server, opened, key):
    store = await opened(server.url)
    first, heard = await put(store, key), await listening(store, key)
    commit = asyncio.create_task(put(store, key, first, b"abandoned", notify=True))
    await asyncio.sleep(0)
    commit.cancel()
    await eventually(lambda: None in heard)
    assert (await store.load(key)).body == b"abandoned"


async def test_a_subscription_on_a_silent_connection_is_renewed(server, opened, key):
    heard = await listening(await opened(server.url), key)
    [silent] = server.client.client_list("pubsub")
    server.run("CLIENT", "PAUSE", 3000)
    await eventually(lambda: None in heard)
    await eventually(lambda: silent["id"] not in {c["id"] for c in server.client.client_list()})


async def test_listeners_are_told_to_catch_up_after_a_redis_that_was_slow_to_load(tmp_path, opened):
    slow = "key-load-delay 20000", "loading-process-events-interval-bytes 1024"
    with RedisServer(tmp_path, *slow, aof=False) as server:
        server.client.mset({str(number): os.urandom(2000) for number in range(40)})
        server.run("SAVE")
        store = await opened(server.url, durability="none")
        heard = await listening(store, Key("table", "quiet"))
        await listening(store, Key("table", "busy"))
        [busy] = server.run("PUBSUB", "CHANNELS", "*busy")
        server.kill()
        await asyncio.to_thread(server.start)

        def is_told():
            # Traffic on the connection must not pass for the replies that it still owes.
            server.run("PUBLISH", busy, "anything")
            return None in heard

        await eventually(is_told, "the call to catch up")


async def test_databases_share_neither_documents_nor_notices(server, opened, key):
    here, there, apart = [await opened(f"{server.url}/{number}") for number in (1, 1, 2)]
    heard = await listening(here, key)
    await put(apart, key, body=b"apart", notify=True)
    await put(there, key, body=b"there", notify=True)
    await eventually(lambda: heard)
    assert [notice.document.body for notice in heard] == [b"there"]
