import asyncio

import pytest

from landlord.errors import RefusedError
from landlord.players.ratings import HOUSE_RATINGS
from landlord.tables import TablePlan
from landlord.v1 import convert, errors_pb2, game_pb2, lobby_pb2, table_pb2
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused
from tests.support.games import fill_table, make_move, on_turn, play_out, view_of
from tests.support.scenarios import (
    guests,
    passing_bot,
    profile,
    rated_game,
    rated_table,
    read_feed,
    void_match,
)
from tests.support.stores import on_both_stores


async def finish_unsettled(table_id, players):
    """Play to the end, and leave the effects due."""
    while (turn := await on_turn(table_id, players))[0]:
        await make_move(*turn, passing_bot(convert.view_from_proto(turn[1].game)))
    return turn[1]


async def assert_counted_once(engine, players, game_id):
    leaders = (await players[0].ListLeaders(page_size=100)).leaders
    listed = {leader.player.player_id for leader in leaders}
    for player in players:
        me, (game,) = await profile(player), (await player.ListGames()).games
        assert me.as_landlord.games + me.as_peasant.games == me.rating.games == 1
        assert game.rating_change.before == 1500
        assert me.rating.value == pytest.approx(game.rating_change.after)
        assert (me.rating.value > 1500) == game.won
        assert player.player_id in listed
    assert [result.game_id for result in (await read_feed(engine))[0]].count(game_id) == 1


async def test_a_game_counts_by_role_and_joins_each_history(engine):
    table_id, players = await fill_table(engine)
    view = await play_out(engine, table_id, players, passing_bot)
    for seat, player in enumerate(players):
        me, (game,) = await profile(player), (await player.ListGames()).games
        is_landlord = seat == view.game.landlord
        assert (me.as_landlord.games, me.as_landlord.win_rate) == (is_landlord, is_landlord)
        assert (me.as_peasant.games, me.as_peasant.wins) == (not is_landlord, 0)
        assert (game.game_id, game.seat, game.won) == (view.game_id, seat, is_landlord)
        assert game.outcome == view.game.outcome
        assert me.rating.games == 0
        assert not game.HasField("rating_change")


async def test_a_win_over_house_bots_that_were_down_is_not_in_the_win_rate(start_engine):
    async def down(_):
        raise RefusedError(errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "the bots are down")

    engine = await start_engine(down)
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable(bots=[2, 2])).view.table.table_id
    await play_out(engine, table_id, [ann], passing_bot)
    me, (game,) = await profile(ann), (await ann.ListGames()).games
    assert game.won
    assert me.as_landlord.games == 0


async def test_a_void_rated_game_is_listed_and_counts_for_nothing(engine):
    players = await guests(engine)
    await engine.operator.VoidTable(table_id=await rated_table(engine, players))
    await engine.settle()
    me, (game,) = await profile(players[0]), (await players[0].ListGames()).games
    assert game.ending == game_pb2.ENDING_VOIDED
    assert me.as_landlord.games == me.as_peasant.games == me.rating.games == 0


@on_both_stores
async def test_a_history_pages_newest_first_without_gap_or_repeat(engine):
    ann = await engine.sign_in()
    for number in range(7):
        await void_match(engine, ann)
        await engine.advance(number % 2)
    games, token = [], ""
    while not games or token:
        page = await ann.ListGames(page_size=3, page_token=token)
        games, token = games + list(page.games), page.next_page_token
    times = [game.end_time.seconds for game in games]
    assert len({game.game_id for game in games}) == len(games) == 7
    assert times == sorted(times, reverse=True)


@on_both_stores
async def test_a_bad_page_is_refused(engine):
    ann = await engine.sign_in()
    for call in (ann.ListGames, ann.ListLeaders):
        for fields in ({"page_size": -1}, {"page_token": "a_nan"}, {"page_token": "名"}):
            with refused("INVALID_ARGUMENT", match="page_"):
                await call(**fields)
    with refused("INVALID_ARGUMENT", match="leaderboard"):
        await ann.ListLeaders(leaderboard=9)


async def test_a_withheld_game_shows_nowhere_until_it_is_released(engine):
    players = await guests(engine)
    plan = TablePlan(
        invite_code="WITHHELD",
        occupants=[table_pb2.Occupant(player_id=player.player_id) for player in players],
        counts=True,
        withheld=True,
    )
    view = await play_out(engine, (await engine.tables.open(plan)).id, players, passing_bot)

    async def traces():
        me = await profile(players[0])
        history, (feed, _) = (await players[0].ListGames()).games, await read_feed(engine)
        return me.as_landlord.games + me.as_peasant.games, len(history), len(feed)

    assert await traces() == (0, 0, 0)
    await engine.advance(60)
    await void_match(engine, players[0])
    await engine.tables.release(view.game_id)
    await engine.settle()
    assert await traces() == (1, 2, 2)


@on_both_stores
async def test_a_result_counts_once_wherever_its_replica_dies(start_engine):
    one, two = await start_engine(), await start_engine()
    for crash in crash_points():
        players = await guests(one)
        view = await finish_unsettled(await rated_table(one, players), players)
        with crashing(one, crash):
            await poll_timers_once(one)
            await asyncio.sleep(0.02 * crash.happened)
        await two.advance(3)
        await assert_counted_once(two, players, view.game_id)


@on_both_stores
async def test_a_result_counts_once_when_replicas_settle_it_together_and_again(start_engine):
    engines = [await start_engine() for _ in range(3)]
    players = await guests(engines[0])
    view = await finish_unsettled(await rated_table(engines[0], players), players)
    ended = await engines[0].tables.records.find(view.game_id)
    effects = [effect for engine in engines for effect in engine.tables.records.on_ended]
    await asyncio.gather(*(effect(ended) for effect in effects))
    await engines[1].settle()
    await assert_counted_once(engines[2], players, view.game_id)


async def test_leaving_a_rated_game_does_not_dodge_the_loss(engine):
    players = await guests(engine)
    table_id = await rated_table(engine, players)
    landlord, view = await on_turn(table_id, players)
    while view.game.phase != game_pb2.PHASE_PLAYING or view.game.cards_left[view.seat] > 1:
        player, turn = await on_turn(table_id, players)
        seen = convert.view_from_proto(turn.game)
        is_lead = turn.game.phase == game_pb2.PHASE_PLAYING and player is landlord
        await make_move(player, turn, seen.timeout_move() if is_lead else passing_bot(seen))
        view = await view_of(landlord, table_id)
    quitters = [player for player in players if player is not landlord]
    for _ in quitters:
        player, turn = await on_turn(table_id, quitters)
        await make_move(player, turn, passing_bot(convert.view_from_proto(turn.game)))
    await quitters[0].LeaveTable(table_id=table_id)
    await play_out(engine, table_id, players, passing_bot)
    left, stayed = [(await profile(player)).rating.value for player in quitters]
    assert left == stayed < 1500


async def test_a_rated_game_against_house_bots_moves_only_the_player(engine):
    ann = await engine.sign_in()
    view = await rated_game(engine, [ann])
    levels = {seat.occupant.house_level for seat in view.table.seats} - {0}
    assert levels == {min(HOUSE_RATINGS, key=lambda level: abs(HOUSE_RATINGS[level] - 1500))}
    await assert_counted_once(engine, [ann], view.game_id)
    assert (await ann.ListLeaders()).total_size == 1


@on_both_stores
async def test_leaderboards_page_by_rating_and_mark_bots(engine):
    people, bots = await guests(engine, 4), await guests(engine, 2, bot=True)
    for table in ([*people[:2], bots[0]], [*people[2:], bots[1]], people[:3]):
        await rated_game(engine, table)
    reader, leaders, token = people[3], [], ""
    while not leaders or token:
        page = await reader.ListLeaders(page_size=2, page_token=token)
        leaders, token = leaders + list(page.leaders), page.next_page_token
    values = [leader.player.rating.value for leader in leaders]
    assert [leader.rank for leader in leaders] == [1, 2, 3, 4, 5, 6]
    assert values == sorted(values, reverse=True)
    assert page.me == leaders[page.me.rank - 1]
    assert page.me.player.player_id == reader.player_id
    marked = {leader.player.player_id for leader in leaders if leader.player.bot}
    assert marked == {bot.player_id for bot in bots}
    of_bots = await reader.ListLeaders(leaderboard=lobby_pb2.LEADERBOARD_BOTS)
    assert {leader.player.player_id for leader in of_bots.leaders} == marked
    assert not of_bots.HasField("me")
    assert (await reader.ListLeaders(leaderboard=lobby_pb2.LEADERBOARD_PEOPLE)).total_size == 4
