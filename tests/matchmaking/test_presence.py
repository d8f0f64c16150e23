import asyncio
from contextlib import aclosing

import pytest

from harness.waiting import eventually
from landlord.formats.v1.lobby_pb2 import StoredTicket
from landlord.matchmaking import draws, matcher
from landlord.store import Key, Ranking, Write
from tests.support.engine import refused
from tests.support.games import play_out
from tests.support.scenarios import (
    LEFT,
    MATCHED,
    QUICK,
    RATED,
    WAITING,
    draw_tables,
    guests,
    passing_bot,
    poll_subscriptions_often,
    rated_game,
    settle_queues,
    ticket,
    wait_in_queue,
)
from tests.support.stores import on_both_stores


async def join_all(players, queue=QUICK):
    for player in players:
        await player.JoinQueue(queue=queue)


async def is_seated(player):
    return bool((await player.ListMyTables()).tables)


async def waiting(engine, queue="quick"):
    return await engine.store.count(Key("waiting", queue))


async def last_ticket(stream):
    return [response.ticket async for response in stream][-1]


@on_both_stores
async def test_a_watch_hears_of_a_table_that_another_replica_found(start_engine, monkeypatch):
    poll_subscriptions_often(monkeypatch)
    one, two = await start_engine(), await start_engine()
    ann, *others = await guests(one)
    await ann.JoinQueue(queue=QUICK)
    stream = ann.on(two).WatchTicket(queue=QUICK)
    assert (await anext(stream)).ticket.status == WAITING
    await join_all(others)
    found = await last_ticket(stream)
    assert (found.status, found.table_id) == (MATCHED, (await ticket(ann, QUICK)).table_id)
    assert await last_ticket(ann.WatchTicket(queue=QUICK)) == found


async def test_a_watch_ends_when_its_player_leaves_or_is_revoked_and_needs_a_ticket(engine):
    ann = await engine.sign_in()
    with refused("NOT_FOUND"):
        await anext(ann.WatchTicket(queue=RATED))
    await join_all([ann], RATED)
    await join_all([ann], QUICK)
    rated, quick = ann.WatchTicket(queue=RATED), ann.WatchTicket(queue=QUICK)
    await anext(rated), await anext(quick)
    await ann.LeaveQueue(queue=RATED)
    assert (await last_ticket(rated)).status == LEFT
    await engine.operator.RevokeTokens(player_id=ann.player_id)
    with refused("TOKEN_INVALID"):
        await anext(quick)


async def test_a_watch_keeps_its_player_present_without_any_call(engine):
    ann = await engine.sign_in()
    await ann.JoinQueue(queue=QUICK)
    await engine.advance(2)
    stream = ann.WatchTicket(queue=QUICK)
    await anext(stream)
    await engine.advance(3)
    await settle_queues(engine)
    assert (await last_ticket(stream)).status == MATCHED


async def test_house_bots_do_not_deal_in_a_player_whose_polls_have_stopped(engine):
    ann = await engine.sign_in()
    await ann.JoinQueue(queue=QUICK)
    await engine.advance(10)
    await settle_queues(engine)
    assert not await is_seated(ann)
    await ticket(ann, QUICK)
    await settle_queues(engine)
    assert await is_seated(ann)


async def test_those_who_are_there_sit_together_past_one_who_has_vanished(engine):
    ghost, *others = await guests(engine, 4)
    await ghost.JoinQueue(queue=RATED)
    await engine.advance(4)
    await join_all(others, RATED)
    await draw_tables(engine)
    assert [await is_seated(player) for player in (ghost, *others)] == [False, True, True, True]


async def test_a_dropped_watch_gives_up_the_seat_at_once_but_not_the_place(engine):
    ann, *others = await guests(engine)
    joined = (await ann.JoinQueue(queue=RATED)).ticket
    async with aclosing(ann.WatchTicket(queue=RATED)) as stream:
        await anext(stream)

    async def has_stepped_out():
        return not await waiting(engine, "rated")

    await eventually(has_stepped_out)
    await join_all(others, RATED)
    await draw_tables(engine)
    assert not await is_seated(ann)
    found = await last_ticket(ann.WatchTicket(queue=RATED))
    assert (found.status, found.create_time) == (MATCHED, joined.create_time)


async def test_closing_one_of_two_watches_leaves_the_player_present(engine):
    ann, *others = await guests(engine)
    await ann.JoinQueue(queue=RATED)
    kept = asyncio.ensure_future(last_ticket(ann.WatchTicket(queue=RATED)))
    async with aclosing(ann.WatchTicket(queue=RATED)) as stream:
        await anext(stream)
    await join_all(others, RATED)
    await draw_tables(engine)
    assert (await kept).status == MATCHED


async def test_the_same_three_do_not_sit_together_again_while_another_waits(engine):
    *three, dee = await guests(engine, 4)
    await rated_game(engine, three)
    await dee.JoinQueue(queue=RATED)
    await join_all(three, RATED)
    await wait_in_queue(engine, [*three, dee], 15)
    assert sum([await is_seated(player) for player in three]) == 2
    assert await is_seated(dee)


async def test_the_same_three_play_on_when_nobody_else_waits(engine):
    three = await guests(engine)
    await rated_game(engine, three)
    assert (await rated_game(engine, three)).ending


async def test_players_who_come_and_go_do_not_write_the_queues_document(engine):
    ann, bo = await guests(engine, 2)
    await ann.JoinQueue(queue=RATED)
    await settle_queues(engine)
    before = await engine.store.load(Key("queue", "rated"))
    for _ in range(5):
        await bo.JoinQueue(queue=RATED)
        assert (await bo.LeaveQueue(queue=RATED)).ticket.status == LEFT
    assert await engine.store.load(Key("queue", "rated")) == before


@on_both_stores
@pytest.mark.parametrize("queue", [QUICK, RATED])
async def test_a_queue_longer_than_a_page_is_seated_whole(engine, monkeypatch, queue):
    monkeypatch.setattr(matcher, "_PAGE_SIZE", 4)
    monkeypatch.setattr(draws, "CROWD_TABLES", 1)
    players = await guests(engine, 21)
    await asyncio.gather(*(player.JoinQueue(queue=queue) for player in players))
    await settle_queues(engine)
    await draw_tables(engine)
    tables = [(await ticket(player, queue)).table_id for player in players]
    assert all(tables)
    assert len(set(tables)) == 7


async def test_tickets_that_were_queued_in_format_1_carry_on(engine):
    players, now = await guests(engine), engine.clock.now
    for player in players:
        member = f"{player.player_id} 0a1b2c3d {now} 0"
        occupant = {"player_id": player.player_id, "name": "Old"}
        stored = StoredTicket(
            format_version=1, occupant=occupant, status=WAITING, member=member, seen_at=now
        )
        place = Ranking(Key("waiting", "rated"), member, 1500)
        key, body = Key("ticket", f"rated.{player.player_id}"), stored.SerializeToString()
        await engine.store.commit(Write(key, None, body, now + 35_000, rankings=(place,)))
    await settle_queues(engine)
    await wait_in_queue(engine, players, 2)
    await settle_queues(engine)
    table_id = (await ticket(players[0])).table_id
    assert (await play_out(engine, table_id, players, passing_bot)).ending
    assert not await waiting(engine, "rated")
