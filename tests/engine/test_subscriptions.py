import asyncio

import pytest

from harness.waiting import eventually
from landlord.cursors import Cursor, read_after
from landlord.store import Key, StoreError, Write
from tests.support.stores import on_both_stores

KEY = Key("test", "log")


class Log:
    """Writes to one document, and collects what a subscriber is told of it."""

    def __init__(self, engine):
        self.store, self.subscriptions = engine.store, engine.runtime.subscriptions
        self.heard = []

    def hear(self, document, tail):
        self.heard.append(([entry.body for entry in tail.entries], tail.is_complete))

    async def subscribe(self):
        subscription = self.subscriptions.add(KEY, self.hear, reads_log=True)
        await subscription.refresh()
        self.heard.clear()
        return subscription

    async def append(self, body, *, notice=True, keep_from=0):
        change = Write(KEY, await self.store.load(KEY), body, entry=body, keep_from=keep_from)
        return (await (self.subscriptions if notice else self.store).commit(change)).document


@pytest.fixture
def log(engine):
    return Log(engine)


@on_both_stores
async def test_a_commit_on_this_replica_reaches_its_subscribers_at_once(log):
    subscription = await log.subscribe()
    document = await log.append(b"a")
    assert (subscription.document, log.heard) == (document, [([b"a"], True)])


@on_both_stores
async def test_a_notice_after_a_lost_one_brings_both_entries(log):
    await log.subscribe()
    await log.append(b"a", notice=False)
    await log.append(b"b")
    await eventually(lambda: log.heard == [([b"a", b"b"], True)])


@on_both_stores
async def test_a_quiet_document_is_read_again_after_a_failed_read_too(engine, log, monkeypatch):
    await log.subscribe()
    await log.append(b"a", notice=False)

    async def fail_once(key):
        monkeypatch.undo()
        raise StoreError("down")

    monkeypatch.setattr(engine.store, "load", fail_once)
    engine.clock.now += 5000
    await eventually(lambda: log.heard == [([b"a"], True)])


@on_both_stores
async def test_a_subscriber_is_told_when_the_log_has_dropped_what_it_missed(log):
    await log.append(b"a")
    subscription = await log.subscribe()
    await log.append(b"b", notice=False)
    await log.append(b"c", notice=False, keep_from=3)
    await subscription.refresh()
    assert log.heard == [([b"c"], False)]


@on_both_stores
async def test_subscribers_who_come_together_share_their_reads(engine, log, monkeypatch):
    reads, load = [], engine.store.load
    monkeypatch.setattr(engine.store, "load", lambda key: reads.append(key) or load(key))
    await asyncio.gather(*(log.subscribe() for _ in range(30)))
    assert reads.count(KEY) == 2


@on_both_stores
async def test_a_cursor_of_a_commit_that_was_lost_is_not_in_the_log(log):
    first = await log.append(b"a")
    await log.append(b"b")
    kept = await read_after(log.store, KEY, Cursor.at(first), 10)
    lost = await read_after(log.store, KEY, Cursor(first.version, b"another!"), 10)
    assert ([entry.body for entry in kept.entries], kept.is_complete) == ([b"b"], True)
    assert not lost.is_complete
