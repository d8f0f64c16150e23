import asyncio

import pytest

from landlord.formats.v1.lobby_pb2 import Skill
from landlord.players.profiles import Profiles
from landlord.rules import Rules
from landlord.v1 import bot_pb2, convert, table_pb2
from tests.support.crashes import crash_points, crashing
from tests.support.engine import refused
from tests.support.games import on_turn, play_out, view_of
from tests.support.scenarios import (
    LAPSED,
    LEFT,
    MATCHED,
    QUICK,
    RATED,
    WAITING,
    draw_tables,
    guests,
    passing_bot,
    rated_table,
    settle_queues,
    ticket,
    wait_in_queue,
)
from tests.support.stores import on_both_stores


async def rated_at(engine, *values):
    players, profiles = await guests(engine, len(values)), Profiles(engine.runtime)
    for player, value in zip(players, values, strict=True):
        profile = await profiles.load(player.player_id)
        profile.stored.skill.CopyFrom(Skill(mu=value, sigma=50))
        await profile.save()
    return players


async def tables_of(player):
    return [table.table_id for table in (await player.ListMyTables()).tables]


async def join_all(players, queue=RATED, **fields):
    for player in players:
        await player.JoinQueue(queue=queue, **fields)


@on_both_stores
async def test_three_who_ask_for_a_quick_match_sit_together_at_once(start_engine):
    engines = [await start_engine() for _ in range(3)]
    players = [await engine.sign_in() for engine in engines]
    await join_all(players, QUICK)
    await settle_queues(engines[0])
    (table_id,) = {(await ticket(player, QUICK)).table_id for player in players}
    view = await view_of(players[0], table_id)
    assert (view.table.mode, view.table.aids) == (table_pb2.MODE_LEISURE, True)
    assert (await play_out(engines[0], table_id, players, passing_bot)).may_play_again


@pytest.mark.parametrize("people", [1, 2])
async def test_house_bots_of_the_chosen_level_fill_a_quick_match(engine, people):
    players = await guests(engine, people)
    first = (await players[0].JoinQueue(queue=QUICK, bot_level="BOT_LEVEL_MASTER")).ticket
    assert first.fill_time.seconds - first.create_time.seconds == 5
    await engine.advance(1)
    await join_all(players[1:], QUICK)
    await wait_in_queue(engine, players, 3, QUICK)
    await settle_queues(engine)
    assert (await ticket(players[0], QUICK)).status == WAITING
    await engine.advance(1)
    view = await view_of(players[-1], (await ticket(players[0], QUICK)).table_id)
    levels = sorted(seat.occupant.house_level for seat in view.table.seats)
    assert levels == [0] * people + [bot_pb2.BOT_LEVEL_MASTER] * (3 - people)


async def test_a_rated_game_has_the_standard_rules_and_no_hints(engine):
    players = await guests(engine)
    table_id = await rated_table(engine, players)
    player, view = await on_turn(table_id, players)
    assert view.table.mode == table_pb2.MODE_RATED
    assert convert.rules_from_proto(view.table.rules) == Rules()
    with refused("AIDS_OFF"):
        await player.GetHint(table_id=table_id)


async def test_distant_ratings_meet_only_once_the_window_has_widened(engine):
    players = await rated_at(engine, 1300, 1500, 1700)
    await join_all(players)
    await wait_in_queue(engine, players, 14)
    await settle_queues(engine)
    waiting = await ticket(players[0])
    assert (waiting.status, waiting.rating_window) == (WAITING, 390)
    assert not waiting.HasField("fill_time")
    await engine.advance(1)
    assert (await ticket(players[0])).status == MATCHED


async def test_a_player_who_left_the_queue_is_not_seated(engine):
    ann, *others = await guests(engine)
    await ann.JoinQueue(queue=RATED)
    assert (await ann.LeaveQueue(queue=RATED)).ticket.status == LEFT
    await join_all(others)
    await settle_queues(engine)
    assert [(await ticket(player)).status for player in (ann, *others)] == [LEFT, WAITING, WAITING]


async def test_late_retries_neither_rejoin_nor_leave(engine):
    ann = await engine.sign_in()
    await ann.JoinQueue(request_id="join", queue=RATED)
    await ann.LeaveQueue(request_id="leave", queue=RATED)
    assert (await ann.JoinQueue(request_id="join", queue=RATED)).ticket.status == LEFT
    await ann.JoinQueue(request_id="again", queue=RATED)
    assert (await ann.LeaveQueue(request_id="leave", queue=RATED)).ticket.status == WAITING


@on_both_stores
async def test_a_player_who_joins_from_three_replicas_waits_once(start_engine):
    engines = [await start_engine() for _ in range(3)]
    ann = await engines[0].sign_in()
    await asyncio.gather(*(ann.on(engine).JoinQueue(queue=RATED) for engine in engines))
    await settle_queues(engines[0])
    assert (await ticket(ann)).status == WAITING
    await join_all(await guests(engines[0], 4))
    await draw_tables(engines[0])
    assert len(await tables_of(ann)) == 1


async def test_there_is_no_second_rated_game_until_the_first_has_ended(engine):
    players = await guests(engine)
    table_id = await rated_table(engine, players)
    assert (await players[0].LeaveQueue(queue=RATED)).ticket.status == MATCHED
    await players[0].LeaveTable(table_id=table_id)
    assert (await players[0].JoinQueue(queue=RATED)).ticket.table_id == table_id
    await play_out(engine, table_id, players[1:], passing_bot)
    assert (await players[0].JoinQueue(queue=RATED)).ticket.status == WAITING


async def test_a_ticket_lapses_unless_it_is_asked_after(engine):
    ann, bo = await guests(engine, 2)
    await join_all([ann, bo])
    for _ in range(3):
        await engine.advance(29)
        assert (await ticket(ann)).status == WAITING
    assert (await ticket(bo)).status == LAPSED


async def test_an_outage_does_not_lapse_a_ticket(engine):
    ann = await engine.sign_in()
    await ann.JoinQueue(queue=RATED)
    await engine.outage(120)
    assert (await ticket(ann)).status == WAITING


async def test_leaving_as_the_table_is_found_ends_one_way_or_the_other(start_engine):
    one, two = await start_engine(), await start_engine()
    for delay in range(0, 40, 2):
        players = await guests(one)
        await join_all(players)
        for _ in range(delay):
            await asyncio.sleep(0)
        left = (await players[0].on(two).LeaveQueue(queue=RATED)).ticket
        await settle_queues(one)
        assert left.status in (LEFT, MATCHED)
        for player in players:
            assert await tables_of(player) == ([left.table_id] if left.status == MATCHED else [])
            await player.LeaveQueue(queue=RATED)


@on_both_stores
async def test_each_player_is_seated_once_wherever_the_matcher_dies(start_engine):
    one, two = await start_engine(), await start_engine()
    for crash in crash_points():
        players = await rated_at(one, 1000, 1100, 1200)
        await join_all(players)
        await settle_queues(one)
        await wait_in_queue(one, players, 4)
        one.clock.now += 500
        with crashing(one, crash):
            await one.runtime.timers._handlers["queue"]("rated")
        await wait_in_queue(two, players, 3)
        (table_id,) = {(await ticket(player)).table_id for player in players}
        assert [await tables_of(player) for player in players] == [[table_id]] * 3
        await two.operator.VoidTable(table_id=table_id)


@on_both_stores
async def test_a_departure_is_whole_or_nothing_through_a_crash(start_engine):
    one, two = await start_engine(), await start_engine()
    for crash in crash_points():
        ann, *others = await guests(one)
        await ann.JoinQueue(queue=RATED)
        await settle_queues(one)
        with crashing(one, crash):
            await ann.LeaveQueue(queue=RATED)
        await wait_in_queue(two, [ann], 3)
        await join_all(others)
        await settle_queues(two)
        assert (await ticket(ann)).status == (LEFT if crash.writes else MATCHED)
        assert len(await tables_of(ann)) == (not crash.writes)
        for player in others:
            await player.LeaveQueue(queue=RATED)


async def test_a_bad_request_for_a_queue_is_refused(start_engine):
    engine = await start_engine(tables_per_player=1)
    ann = await engine.sign_in()
    for call in (ann.JoinQueue, ann.GetTicket, ann.LeaveQueue):
        for queue in (0, 99):
            with refused("INVALID_ARGUMENT", match="queue"):
                await call(queue=queue)
    with refused("INVALID_ARGUMENT", match="bot level"):
        await ann.JoinQueue(queue=QUICK, bot_level=99)
    with refused("INVALID_ARGUMENT", match="bot_level"):
        await ann.JoinQueue(queue=RATED, bot_level=1)
    await ann.CreateTable()
    with refused("LIMIT_REACHED"):
        await ann.JoinQueue(queue=QUICK)
    for call in (ann.GetTicket, ann.LeaveQueue):
        with refused("NOT_FOUND"):
            await call(queue=QUICK)


async def test_without_players_tables_there_are_no_queues(start_engine):
    ann = await (await start_engine(player_tables=False)).sign_in()
    with refused("SWITCHED_OFF"):
        await ann.JoinQueue(queue=QUICK)
