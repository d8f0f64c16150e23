from contextlib import aclosing

import pytest

from landlord.results import feed
from landlord.store import Key, Write
from landlord.v1 import admin_pb2
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.scenarios import poll_subscriptions_often, read_feed, void_match
from tests.support.stores import on_both_stores


def match_ids(results):
    return sorted(int(result.match_id) for result in results)


@on_both_stores
async def test_the_feed_resumes_on_any_replica_without_gap_or_repeat(start_engine):
    engines = [await start_engine(), await start_engine()]
    ann, seen, cursor = await engines[0].sign_in(), [], ""
    for number in range(24):
        await void_match(engines[number % 2], ann, str(number))
        await engines[0].advance(1)
        if number % 5 == 0:
            page = await engines[number % 3 % 2].operator.ListResults(cursor=cursor, page_size=2)
            seen, cursor = seen + list(page.results), page.cursor
    seen += (await read_feed(engines[1], cursor, page_size=3))[0]
    assert [int(result.match_id) for result in seen] == list(range(24))


@on_both_stores
async def test_a_watch_gives_each_result_once_from_its_cursor(start_engine, store_url, monkeypatch):
    if not store_url:
        poll_subscriptions_often(monkeypatch)
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in()
    async with aclosing(one.operator.WatchResults()) as stream:
        assert not (await anext(stream)).results
        await void_match(one, ann, "0")
        page = await anext(stream)
    assert (match_ids(page.results), page.results[0].seats[0].occupant.name) == ([0], "Ann")
    await void_match(one, ann, "1")
    async with aclosing(two.operator.WatchResults(cursor=page.cursor)) as stream:
        assert match_ids((await anext(stream)).results) == [1]
        await void_match(one, ann, "2")
        assert match_ids((await anext(stream)).results) == [2]
        two.services.streams.drain()
        with refused("DRAINING"):
            await anext(stream)
    with refused("INVALID_ARGUMENT", match="cursor"):
        await anext(one.operator.WatchResults(cursor="x"))


@on_both_stores
async def test_the_feed_keeps_its_order_when_one_table_has_most_of_the_games(engine):
    log = feed.ResultFeed(engine.runtime)
    for number in range(60):
        table_id = "a" if number % 25 else "b"
        await log.add(admin_pb2.GameResult(table_id=table_id, game_id=f"{number}"))
        engine.clock.now += 1
    assert [int(result.game_id) for result in (await read_feed(engine))[0]] == list(range(60))


@on_both_stores
async def test_a_cursor_past_retention_is_an_error_and_never_a_gap(start_engine):
    engine = await start_engine(record_retention=100)
    ann = await engine.sign_in()
    _, from_nothing = await read_feed(engine)
    await void_match(engine, ann, "0")
    _, behind = await read_feed(engine)
    await void_match(engine, ann, "1")
    _, caught_up = await read_feed(engine)
    await engine.advance(99)
    assert match_ids((await read_feed(engine, behind))[0]) == [1]
    await void_match(engine, ann, "2")
    await engine.advance(7)
    for cursor in (from_nothing, behind):
        with refused("CURSOR_EXPIRED", match="retention"):
            await read_feed(engine, cursor)
    assert match_ids((await read_feed(engine, caught_up))[0]) == [2]
    results, latest = await read_feed(engine)
    assert match_ids(results) == [2]
    await engine.advance(1000)
    assert (await read_feed(engine, latest))[0] == (await read_feed(engine))[0] == []


@on_both_stores
async def test_a_cursor_knows_what_it_missed_in_a_log_that_emptied_and_began_again(start_engine):
    engine = await start_engine(record_retention=100)
    log, cursors = feed.ResultFeed(engine.runtime), []
    for number in range(3):
        await engine.advance(200)
        assert await engine.store.load(Key("feed", "a")) is None
        await log.add(admin_pb2.GameResult(table_id="a", game_id=f"{number}", match_id=f"{number}"))
        cursors.append((await read_feed(engine))[1])
    with refused("CURSOR_EXPIRED", match="retention"):
        await read_feed(engine, cursors[0])
    assert match_ids((await read_feed(engine, cursors[1]))[0]) == [2]
    assert match_ids((await read_feed(engine, cursors[2]))[0]) == []


@on_both_stores
async def test_a_crash_while_trimming_leaves_no_silent_gap(start_engine):
    engine = await start_engine(record_retention=100)
    log = feed.ResultFeed(engine.runtime)
    for crash in crash_points():
        _, cursor = await read_feed(engine)
        await log.add(admin_pb2.GameResult(table_id="a", game_id="old", match_id="0"))
        engine.clock.now += 200_000
        with crashing(engine, crash):
            await engine.runtime.timers._handlers["feed"]("a")
        if crash.writes:
            with refused("CURSOR_EXPIRED"):
                await read_feed(engine, cursor)
        else:
            assert match_ids((await read_feed(engine, cursor))[0]) == [0]
        await engine.advance(3)
        assert await engine.store.load(Key("feed", "a")) is None


@on_both_stores
async def test_a_long_feed_is_trimmed_in_steps_and_keeps_what_is_young(start_engine, monkeypatch):
    monkeypatch.setattr(feed, "_DROPPED_AT_ONCE", 2)
    engine = await start_engine(record_retention=100)
    log = feed.ResultFeed(engine.runtime)
    for number in range(9):
        await log.add(admin_pb2.GameResult(table_id="a", game_id=f"{number}", match_id=f"{number}"))
        await engine.advance(50 * (number == 6))
    for _ in range(4):
        await engine.advance(20)
    assert match_ids((await read_feed(engine))[0]) == [7, 8]


@on_both_stores
@pytest.mark.parametrize("rewritten", [False, True])
async def test_a_cursor_into_writes_that_the_store_lost_is_an_error(engine, rewritten):
    log, key = feed.ResultFeed(engine.runtime), Key("feed", "a")
    await log.add(admin_pb2.GameResult(table_id="a", game_id="lost"))
    _, cursor = await read_feed(engine)
    await engine.store.commit(Write(key, await engine.store.load(key), None))
    if rewritten:
        await log.add(admin_pb2.GameResult(table_id="a", game_id="would be skipped"))
    with refused("CURSOR_EXPIRED", match="lost"):
        await read_feed(engine, cursor)


@on_both_stores
async def test_a_cursor_that_the_feed_never_gave_is_refused(engine):
    _, cursor = await read_feed(engine)
    for wrong in ("x", "名", "AAAA", cursor[:-8], "/" * 4000):
        with refused("INVALID_ARGUMENT", match="cursor"):
            await read_feed(engine, wrong)
