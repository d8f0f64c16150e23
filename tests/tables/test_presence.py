"""Nobody is dealt in while absent, and nobody waits for long on someone who has gone."""

from contextlib import AsyncExitStack, aclosing

import pytest

from harness.waiting import eventually
from landlord.rules import Choice
from landlord.v1 import game_pb2, rules_pb2, table_pb2
from tests.support.engine import refused
from tests.support.games import fill_table, make_move, on_turn, play_out, view_of
from tests.support.scenarios import passing_bot
from tests.support.stores import on_both_stores
from tests.support.tournaments import NO_CLOCKS


async def seen(engine, table_id):
    """The table, without showing that anyone is there."""
    return (await engine.tables.find(table_id)).stored.table


async def hang_up(engine, player, table_id):
    async with aclosing(player.Watch(table_id=table_id)) as stream:
        seat = (await anext(stream)).update.view.seat
    repository = engine.tables.repository
    await eventually(
        lambda: repository._cache.get(table_id).table.seats[seat].disconnected, "the mark"
    )


async def wait_polling(engine, table_id, players, seconds):
    for _ in range(seconds // 5):
        await engine.advance(5)
        for player in players:
            await view_of(player, table_id)


async def ghost_and_two(engine, **table):
    ghost, bo, cy = [await engine.sign_in(name) for name in ("Ghost", "Bo", "Cy")]
    view = (await ghost.CreateTable(**table)).view
    await hang_up(engine, ghost, view.table.table_id)
    for player in (bo, cy):
        await player.JoinTable(invite_code=view.invite_code)
    return view, ghost, bo, cy


async def test_a_public_table_deals_to_no_ghost_and_frees_the_seat_after_30_seconds(engine):
    view, ghost, bo, cy = await ghost_and_two(engine)
    table_id, newcomer = view.table.table_id, await engine.sign_in()
    await wait_polling(engine, table_id, [bo, cy], 25)
    table = await seen(engine, table_id)
    assert (table.status, table.seats[0].away) == (table_pb2.TABLE_STATUS_WAITING, True)
    for call in (newcomer.JoinTable, bo.AddBot):
        with refused("TABLE_FULL"):
            await call(table_id=table_id)
    assert not (await newcomer.ListOpenTables()).tables
    await wait_polling(engine, table_id, [bo, cy], 5)
    assert not (await ghost.ListMyTables()).tables
    assert (await view_of(ghost, table_id)).departure == table_pb2.DEPARTURE_ABSENT
    found = (await newcomer.FindTable()).view
    assert (found.table.table_id, found.seat, len(found.game.hand)) == (table_id, 0, 17)


async def test_a_private_table_keeps_the_seat_and_deals_when_its_player_is_back(engine):
    view, ghost, bo, cy = await ghost_and_two(engine, private=True)
    await wait_polling(engine, view.table.table_id, [bo, cy], 300)
    with refused("TABLE_FULL"):
        await (await engine.sign_in()).JoinTable(invite_code=view.invite_code)
    back = await view_of(ghost, view.table.table_id)
    assert (back.table.seats[0].away, len(back.game.hand)) == (False, 17)


async def test_the_others_at_a_private_table_can_give_a_kept_seat_to_a_bot(engine):
    view, _, bo, _ = await ghost_and_two(engine, private=True)
    table = (await bo.AddBot(table_id=view.table.table_id)).view.table
    assert table.seats[0].occupant.house_level
    assert table.status == table_pb2.TABLE_STATUS_PLAYING


async def test_a_client_that_polls_or_streams_is_present_and_one_that_stops_is_not(engine):
    poller, streamer = await engine.sign_in(), await engine.sign_in()
    table_id = (await poller.CreateTable()).view.table.table_id
    await streamer.JoinTable(table_id=table_id)
    async with aclosing(streamer.Watch(table_id=table_id)) as stream:
        await anext(stream)
        await wait_polling(engine, table_id, [poller], 120)
        assert not any(seat.away for seat in (await seen(engine, table_id)).seats)
        await engine.advance(15)
        # The two minutes in which everyone was there sent nothing.
        (event,) = (await anext(stream)).update.events
        assert (event.seat_changed.seat, event.seat_changed.state.away) == (0, True)


@on_both_stores
async def test_a_stream_on_another_replica_keeps_the_seat_when_an_old_one_dies(start_engine):
    one, two = await start_engine(), await start_engine()
    ann = await one.sign_in()
    table_id = (await ann.CreateTable()).view.table.table_id
    async with aclosing(ann.on(two).Watch(table_id=table_id)) as stream:
        await anext(stream)
        async with aclosing(ann.Watch(table_id=table_id)) as old:
            await anext(old)
        one.clock.now += 20_000
        marks = []
        while marks[-1:] != [False]:
            marks += [e.seat_changed.state.away for e in (await anext(stream)).update.events]
        assert marks == [True, False]


async def test_one_who_vanishes_between_games_does_not_block_the_rematch(engine):
    table_id, (ann, bo, _) = await fill_table(engine)
    await play_out(engine, table_id, [ann, bo, _])
    for player in (ann, bo):
        await player.PlayAgain(table_id=table_id)
    await wait_polling(engine, table_id, [ann, bo], 30)
    view = (await ann.AddBot(table_id=table_id)).view
    assert (view.ending, view.game.phase) == (0, game_pb2.PHASE_BIDDING)


async def test_an_outage_frees_nobodys_seat(engine):
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable()).view.table.table_id
    await engine.outage(600)
    assert not (await seen(engine, table_id)).seats[0].away
    await engine.advance(30)
    assert (await seen(engine, table_id)).status == table_pb2.TABLE_STATUS_CLOSED


async def game_without_clocks(engine, players=3, **table):
    """Returns a table's id, the player whose turn it is, their seat, and the other players."""
    rules = rules_pb2.Rules(players=players)
    for clock in ("bid_time", "double_time", "play_time"):
        getattr(rules, clock).unlimited = True
    table_id, others = await fill_table(engine, private=True, rules=rules, **table)
    ghost, view = await on_turn(table_id, others)
    others.remove(ghost)
    return table_id, ghost, view.seat, others


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_without_clocks_a_bot_stands_in_for_one_who_vanishes_until_they_return(
    engine, players
):
    table_id, ghost, seat, others = await game_without_clocks(engine, players)
    async with aclosing(ghost.Watch(table_id=table_id)) as stream:
        await anext(stream)
    await wait_polling(engine, table_id, others, 10)
    with refused("TABLE_FULL", detail="PLAYER_PRESENT"):
        await others[0].AddBot(table_id=table_id, seat=seat)
    await wait_polling(engine, table_id, others, 60)
    view = await view_of(others[0], table_id)
    marks = [(one.away, one.disconnected) for one in view.table.seats]
    assert marks == [(n == seat, n == seat) for n in range(players)]
    assert (view.may_hand_to_bot, len(view.game.history)) == (True, 0)

    await others[0].AddBot(table_id=table_id, seat=seat)
    await engine.settle()
    view = await view_of(others[0], table_id)
    state = view.table.seats[seat]
    assert (state.away, state.disconnected, state.occupant.player_id) == (
        True,
        False,
        ghost.player_id,
    )
    assert view.game.history[0].seat == seat

    async with aclosing(ghost.Watch(table_id=table_id)) as stream:
        back = (await anext(stream)).update.view
    assert (back.seat, back.table.seats[seat].away) == (seat, False)


async def test_a_series_without_clocks_can_be_ended_without_one_who_has_vanished(engine):
    table_id, _, seat, others = await game_without_clocks(engine, games=5)
    await wait_polling(engine, table_id, others, 15)
    for player in others:
        await player.EndSeries(table_id=table_id)
    await others[0].AddBot(table_id=table_id, seat=seat)
    series = (await play_out(engine, table_id, others, passing_bot)).table.series
    assert (len(series.sheet), series.ending) == (1, table_pb2.SERIES_ENDING_AGREED)


async def test_during_a_game_a_stream_or_a_move_shows_presence_and_an_outage_marks_nobody(engine):
    table_id, mover, seat, (streamer, _) = await game_without_clocks(engine)
    view = await view_of(mover, table_id)
    await engine.outage(600)
    assert not any(one.away for one in (await seen(engine, table_id)).seats)
    async with aclosing(streamer.Watch(table_id=table_id)) as stream:
        streaming = (await anext(stream)).update.view.seat
        await engine.advance(10)
        await make_move(mover, view, Choice.CALL)
        await engine.advance(10)
        seats = (await seen(engine, table_id)).seats
    assert {n for n in range(3) if not seats[n].disconnected} == {seat, streaming}


async def test_a_lone_players_game_without_clocks_is_not_even_written_while_it_waits(engine):
    ann = await engine.sign_in()
    view = (await ann.CreateTable(private=True, rules=NO_CLOCKS, bots=[1, 1])).view
    await engine.settle()
    before = await view_of(ann, view.table.table_id)
    await engine.advance(600)
    assert (await view_of(ann, view.table.table_id)).cursor == before.cursor


async def test_a_review_keeps_the_seat_and_one_who_lost_it_gets_it_back_with_the_score(engine):
    table_id, (ann, *others) = await fill_table(engine)
    game_id = (await play_out(engine, table_id, [ann, *others], passing_bot)).game_id
    score = (await seen(engine, table_id)).seats[0].score
    with refused("BOTS_UNAVAILABLE"):
        await ann.ReviewGame(game_id=game_id)
    await wait_polling(engine, table_id, others, 70)
    assert not (await seen(engine, table_id)).seats[0].away
    await wait_polling(engine, table_id, others, 20)
    assert (await view_of(ann, table_id)).departure == table_pb2.DEPARTURE_ABSENT
    back = (await ann.JoinTable(table_id=table_id)).view
    assert (back.seat, back.departure, back.table.seats[0].score) == (0, 0, score) != (0, 0, 0)


async def test_a_seat_that_was_given_to_a_bot_is_given_back_between_games(engine):
    table_id, (ann, *others) = await fill_table(engine, private=True)
    await play_out(engine, table_id, [ann, *others], passing_bot)
    score = (await seen(engine, table_id)).seats[0].score
    await wait_polling(engine, table_id, others, 15)
    await others[0].AddBot(table_id=table_id)
    assert (await view_of(ann, table_id)).departure == table_pb2.DEPARTURE_GIVEN_TO_BOT
    seat = (await ann.JoinTable(table_id=table_id)).view.table.seats[0]
    assert (seat.occupant.player_id, seat.score) == (ann.player_id, score)


async def test_a_seat_given_to_a_bot_before_a_series_is_given_back_during_it(engine):
    ann, bo = await engine.sign_in("Ann"), await engine.sign_in("Bo")
    view = (await ann.CreateTable(private=True, games=2)).view
    table_id = view.table.table_id
    await bo.JoinTable(invite_code=view.invite_code)
    await wait_polling(engine, table_id, [ann], 15)
    for seat in 1, 2:
        await ann.AddBot(table_id=table_id, seat=seat)
    assert (await view_of(bo, table_id)).departure == table_pb2.DEPARTURE_GIVEN_TO_BOT
    back = (await bo.JoinTable(table_id=table_id)).view
    assert (back.seat, back.departure, len(back.game.hand)) == (1, 0, 17)
    end = await play_out(engine, table_id, [ann, bo])
    assert end.played_by[1].name == "Bo" and len(end.table.series.sheet) == 1


async def test_only_the_player_who_lost_a_seat_is_told_why(engine):
    host, removed, leaver, spectator = [await engine.sign_in() for _ in range(4)]
    view = (await host.CreateTable(private=True, rules={"players": 4})).view
    which = {"table_id": view.table.table_id}
    for player in (removed, leaver):
        await player.JoinTable(invite_code=view.invite_code)
    await leaver.LeaveTable(**which)
    async with AsyncExitStack() as stack:
        streams = [
            await stack.enter_async_context(aclosing(one.Watch(invite_code=view.invite_code)))
            for one in (removed, leaver, spectator)
        ]
        for stream in streams:
            await anext(stream)
        await host.RemovePlayer(**which, player_id=removed.player_id)
        told = [(await anext(stream)).update.view.departure for stream in streams]
    assert told == [table_pb2.DEPARTURE_REMOVED, table_pb2.DEPARTURE_LEFT, 0]
    assert (await removed.GetView(**which)).view.departure == table_pb2.DEPARTURE_REMOVED
    with refused("NOT_PERMITTED", detail="REMOVED_BY_HOST"):
        await removed.JoinTable(**which)
    with refused("TABLE_NOT_FOUND", detail="REMOVED_BY_HOST"):
        await removed.PlayAgain(**which)
    with refused("TABLE_NOT_FOUND"):
        await leaver.GetView(**which)
