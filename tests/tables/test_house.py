"""Where a result counts, the house plays at its level or the game waits."""

import pytest

from landlord.errors import RefusedError
from landlord.rules import Choice
from landlord.v1 import bot_pb2, errors_pb2, game_pb2
from tests.support.engine import refused, skilled_bots
from tests.support.games import make_moves, on_turn, play_out, view_of
from tests.support.scenarios import (
    guests,
    passing_bot,
    profile,
    rated_game,
    rated_table,
    start_match,
)
from tests.support.tournaments import start_tournament, tables_now


class Bots:
    def __init__(self, trouble):
        self.trouble, self.requests = trouble, []

    async def __call__(self, request):
        self.requests.append(request)
        if self.trouble == "down":
            raise RefusedError(errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "down")
        response = await skilled_bots(request)
        if self.trouble == "standing in":
            response.level = request.level % bot_pb2.BOT_LEVEL_MASTER + 1
        return response


async def ladder_game(engine, ann):
    return (await ann.StartLadderGame()).view.table.table_id


async def rated_with_bots(engine, ann):
    return await rated_table(engine, [ann])


async def operators_match(engine, ann):
    return await start_match(engine, [ann])


@pytest.mark.parametrize("trouble", ["down", "standing in"])
@pytest.mark.parametrize("begin", [ladder_game, rated_with_bots, operators_match])
async def test_a_game_that_counts_waits_for_its_bots_and_is_then_void(start_engine, begin, trouble):
    engine = await start_engine(Bots(trouble))
    ann = await engine.sign_in()
    table_id = await begin(engine, ann)
    waiting = await play_out(engine, table_id, [ann])
    assert 119_000 < waiting.void_time.ToMilliseconds() - engine.clock.now <= 120_000
    assert not waiting.HasField("deadline")
    await engine.advance(119)
    assert (await view_of(ann, table_id)).game == waiting.game
    await engine.advance(2)
    assert (await view_of(ann, table_id)).ending == game_pb2.ENDING_BOTS_UNAVAILABLE
    player, rung = await profile(ann), (await ann.GetLadder()).ladder.rungs[0]
    assert (player.rating.games, rung.wins, rung.losses) == (0, 0, 0)


async def test_the_game_goes_on_when_the_bots_are_back(start_engine):
    engine = await start_engine(bots := Bots("down"))
    ann = await engine.sign_in()
    table_id = await ladder_game(engine, ann)
    await play_out(engine, table_id, [ann])
    await engine.advance(60)
    bots.trouble = None
    await engine.advance(2)
    assert not (await view_of(ann, table_id)).HasField("void_time")
    view = await play_out(engine, table_id, [ann])
    assert game_pb2.ACTOR_TIMEOUT not in (await ann.GetRecord(game_id=view.game_id)).record.actors
    assert all(request.exact_level and not request.advisory for request in bots.requests)


async def test_people_play_on_without_bots_and_autoplay_does_not_stop_a_clock(start_engine):
    engine = await start_engine(Bots("down"))
    players = await guests(engine)
    assert (await rated_game(engine, players)).ending == game_pb2.ENDING_PLAYED_OUT
    table_id = await rated_table(engine, players)
    player, view = await on_turn(table_id, players)
    await player.SetAutoplay(table_id=table_id, enabled=True)
    await engine.settle()
    await engine.advance(5)
    stalled = await view_of(player, table_id)
    back = (await player.SetAutoplay(table_id=table_id, enabled=False)).view
    assert (stalled.HasField("void_time"), stalled.deadline) == (False, view.deadline)
    assert back.deadline == view.deadline
    assert (await play_out(engine, table_id, players, passing_bot)).game.HasField("outcome")


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_leaving_while_the_bots_are_down_cannot_void_a_game_with_stakes(
    start_engine, players
):
    engine = await start_engine(Bots("down"))
    seated = await guests(engine, players)
    table_id = await start_match(engine, seated, [100] * players, rules={"players": players})
    await make_moves(table_id, seated, Choice.CALL)
    leaver, view = await on_turn(table_id, seated)
    await leaver.LeaveTable(table_id=table_id)
    seated.remove(leaver)
    await engine.settle()
    # The others wait out one clock, and after that the leaver's seat holds nobody up.
    await engine.advance(15)
    end = await play_out(engine, table_id, seated, passing_bot)
    assert end.ending == game_pb2.ENDING_PLAYED_OUT
    assert end.game.outcome.scores[view.seat] < 0


async def test_in_a_tournament_a_seat_is_taken_back_from_a_failing_bot_with_a_whole_clock(
    start_engine,
):
    engine = await start_engine(Bots("down"))
    tournament_id, players = await start_tournament(engine)
    table_id, seated = (await tables_now(players, tournament_id)).popitem()
    player, _ = await on_turn(table_id, seated)
    await player.SetAutoplay(table_id=table_id, enabled=True)
    await engine.settle()
    await engine.advance(60)
    assert (await view_of(player, table_id)).HasField("void_time")
    back = (await player.SetAutoplay(table_id=table_id, enabled=False)).view
    assert back.deadline.ToMilliseconds() == engine.clock.now + 15_000


async def test_a_puzzle_is_won_by_its_player_against_the_solver_or_not_at_all(start_engine):
    engine = await start_engine(Bots("standing in"))
    ann = await engine.sign_in()
    table_id = (await ann.StartPuzzle()).view.table.table_id
    with refused("AIDS_OFF", "no autoplay"):
        await ann.SetAutoplay(table_id=table_id, enabled=True)
    hand = (await view_of(ann, table_id, options={"legal_plays": True})).game.legal_plays
    await make_moves(table_id, [ann], hand[0].text)
    await play_out(engine, table_id, [ann])
    await engine.advance(121)
    assert (await view_of(ann, table_id)).ending == game_pb2.ENDING_BOTS_UNAVAILABLE


async def test_a_hint_asks_only_for_what_house_moves_leave(start_engine):
    engine = await start_engine(bots := Bots(None))
    ann = await engine.sign_in()
    table_id = (await ann.CreateTable(bots=["BOT_LEVEL_NOVICE"] * 2)).view.table.table_id
    await engine.settle()
    await ann.GetHint(table_id=table_id)
    assert bots.requests[-1].advisory
