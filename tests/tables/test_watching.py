import asyncio
from contextlib import aclosing

import pytest

from landlord.rules import Choice
from landlord.store import Key, Write
from landlord.tables.watching import watcher
from landlord.v1 import table_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.support.stores import on_both_stores, on_redis


async def read_until(stream, cursor):
    updates = [(await anext(stream)).update]
    while updates[-1].view.cursor != cursor:
        updates.append((await anext(stream)).update)
    return updates


def events_of(updates):
    return [event for update in updates for event in update.events]


async def toggle(player, table_id, times):
    """Commits that change nothing that matters."""
    for _ in range(times):
        view = (await player.SetAutoplay(table_id=table_id, enabled=False)).view
    return view


@on_both_stores
async def test_a_stream_resumes_on_another_replica_without_gap_or_repeat(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    async with aclosing(players[0].Watch(table_id=table_id)) as stream:
        start = (await anext(stream)).update
        view = await make_moves(table_id, players, Choice.CALL, Choice.ROB)
        updates = await read_until(stream, view.cursor)
    end = await play_out(one, table_id, players)
    resumed = players[0].on(two).Watch(table_id=table_id, cursor=view.cursor)
    async with aclosing(resumed):
        updates.append((await anext(resumed)).update)
    events = events_of(updates)
    assert [event.sequence for event in events] == [
        *range(start.view.sequence + 1, end.sequence + 1)
    ]
    assert [e.moved.step for e in events if e.HasField("moved")] == list(end.game.history)
    assert not any(update.resync for update in (start, *updates))


@on_redis
async def test_a_spectator_follows_a_game_that_is_played_on_another_replica(start_engine):
    one, two = await start_engine(), await start_engine()
    table_id, players = await fill_table(one)
    async with aclosing((await two.sign_in()).Watch(table_id=table_id)) as stream:
        await anext(stream)
        end = await play_out(one, table_id, players)
        events = events_of(await read_until(stream, end.cursor))
    assert [e.moved.step for e in events if e.HasField("moved")] == list(end.game.history)
    assert events[-1].game_ended.outcome == end.game.outcome


async def test_a_lost_notice_is_made_up_from_the_log(start_engine, monkeypatch):
    one, two = await start_engine(), await start_engine()
    listen = two.store.listen
    monkeypatch.setattr(two.store, "listen", lambda key, _: listen(key, lambda _: None))
    table_id, players = await fill_table(one)
    async with aclosing(players[0].on(two).Watch(table_id=table_id)) as stream:
        await anext(stream)
        view = await make_moves(table_id, players, Choice.CALL, Choice.ROB)
        one.clock.now += 20_000
        assert len(events_of(await read_until(stream, view.cursor))) == 2


@pytest.mark.parametrize("cursor", ["0", "1-00", "-1-00", "ffff-0011223344556677", "💣", "1" * 999])
async def test_a_cursor_that_is_not_in_the_log_gets_a_resync(engine, cursor):
    table_id, players = await fill_table(engine)
    async with aclosing(players[0].Watch(table_id=table_id, cursor=cursor)) as stream:
        update = (await anext(stream)).update
    assert (update.resync, len(update.events), len(update.view.game.hand)) == (True, 0, 17)


async def test_history_goes_back_only_by_an_explicit_resync(engine):
    table_id, players = await fill_table(engine)
    key = Key("table", table_id)
    async with aclosing(players[0].Watch(table_id=table_id)) as stream:
        await anext(stream)
        before = await engine.store.load(key)
        lost = await make_moves(table_id, players, Choice.CALL)
        await read_until(stream, lost.cursor)
        # As after a failover: the store forgets the move, and its version is used again.
        await engine.store.commit(Write(key, await engine.store.load(key), None))
        for _ in range(before.version):
            await engine.store.commit(
                Write(key, await engine.store.load(key), before.body, entry=b"")
            )
        view = await make_moves(table_id, players, Choice.DECLINE)
        updates = await read_until(stream, view.cursor)
    assert view.cursor.partition("-")[0] == lost.cursor.partition("-")[0]
    assert updates[0].resync
    assert updates[-1].view.game.history == view.game.history != lost.game.history


async def test_the_log_is_trimmed_but_keeps_the_last_two_minutes(engine):
    ann = await engine.sign_in()
    old = (await ann.CreateTable(private=True)).view
    table_id = old.table.table_id
    await toggle(ann, table_id, 5)
    await engine.advance(120)
    recent = await toggle(ann, table_id, 1)
    await toggle(ann, table_id, 100)
    await engine.advance(120)
    await toggle(ann, table_id, 1)
    for view, resync in ((old, True), (recent, False)):
        async with aclosing(ann.Watch(table_id=table_id, cursor=view.cursor)) as stream:
            assert (await anext(stream)).update.resync is resync


async def test_a_watcher_that_never_reads_is_dropped_and_can_resume(engine, monkeypatch):
    monkeypatch.setattr(watcher, "MOST_UNSENT", 5)
    table_id, players = await fill_table(engine)
    stream = players[0].Watch(table_id=table_id)
    first = (await anext(stream)).update.view
    end = await play_out(engine, table_id, players)
    assert not engine.tables.audiences._by_table
    with refused("WATCHER_TOO_SLOW"):
        await anext(stream)
    async with aclosing(players[0].Watch(table_id=table_id, cursor=first.cursor)) as stream:
        update = (await anext(stream)).update
    assert len(update.events) == update.view.sequence - first.sequence
    assert update.view.game.history == end.game.history


@pytest.mark.parametrize("small_messages", [False, True])
async def test_a_resumed_stream_is_not_dropped_for_the_commits_that_it_missed(
    engine, monkeypatch, small_messages
):
    monkeypatch.setattr(watcher, "MOST_UNSENT", 1)
    monkeypatch.setattr(watcher, "_MAX_EVENT_BYTES_WITH_VIEW", 0)
    table_id, players = await fill_table(engine)
    ann, audiences = players[0], engine.tables.audiences
    first, attach = await view_of(ann, table_id), audiences.attach
    await play_out(engine, table_id, players)

    async def attach_and_commit(*arguments):
        await attach(*arguments)
        await ann.PlayAgain(table_id=table_id)

    monkeypatch.setattr(audiences, "attach", attach_and_commit)
    options = {"small_messages": small_messages}
    stream = ann.Watch(table_id=table_id, cursor=first.cursor, options=options)
    async with aclosing(stream):
        updates = [(await anext(stream)).update]
        while updates[-1].partial:
            updates.append((await anext(stream)).update)
        last = await view_of(ann, table_id)
        assert (updates[-1].view.cursor, updates[0].partial) == (last.cursor, small_messages)
        assert len(events_of(updates)) == last.sequence - first.sequence

        # Once it has caught up, the usual limit holds.
        for player in players[1:]:
            await player.PlayAgain(table_id=table_id)
        await engine.settle()
        await make_moves(table_id, players, Choice.CALL, Choice.ROB)
        assert not audiences._by_table


async def test_a_new_connection_works_beside_a_dead_one_and_a_spectator_may_leave(engine):
    table_id, players = await fill_table(engine)
    spectator = await engine.sign_in()
    dead, new, gone = (one.Watch(table_id=table_id) for one in (players[0], players[0], spectator))
    async with aclosing(dead), aclosing(new):
        await asyncio.gather(*map(anext, (dead, new, gone)))
        await gone.aclose()
        view = await make_moves(table_id, players, Choice.CALL)
        assert (await anext(new)).update.view.cursor == view.cursor
    assert not engine.tables.audiences._by_table


async def test_a_stream_ends_when_its_table_closes(engine):
    table_id, players = await fill_table(engine)
    stream = players[0].Watch(table_id=table_id)
    await anext(stream)
    await engine.tables.void(table_id)
    events = events_of([response.update async for response in stream])
    assert [event.WhichOneof("kind") for event in events] == ["game_ended", "closed"]
    assert (await view_of(players[0], table_id)).table.status == table_pb2.TABLE_STATUS_CLOSED
