import asyncio

import pytest

from landlord.rules import Choice, Phase
from landlord.v1 import bot_pb2, challenge_pb2, convert, game_pb2, table_pb2
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused
from tests.support.games import play_out, view_of
from tests.support.scenarios import passing_bot
from tests.support.store_contents import stored_kinds
from tests.support.stores import on_both_stores

LOCKED, OPEN = challenge_pb2.RUNG_STATUS_LOCKED, challenge_pb2.RUNG_STATUS_OPEN
CLEARED = challenge_pb2.RUNG_STATUS_CLEARED


class Bots:
    """They never beat a play, so whoever is allowed to be the landlord wins."""

    def __init__(self):
        self.ambitious = False
        self.levels = set()

    async def __call__(self, request):
        assert request.objective == bot_pb2.OBJECTIVE_WIN
        self.levels.add(request.level)
        view = convert.view_from_proto(request.view)
        move = passing_bot(view)
        if view.phase is Phase.BIDDING:
            move = view.choices()[-1] if self.ambitious else Choice.DECLINE
        return bot_pb2.RankMovesResponse(suggestions=[{"move": convert.move_to_proto(move)}])


def meek(view):
    return Choice.DECLINE if view.phase is Phase.BIDDING else passing_bot(view)


@pytest.fixture
def bots():
    return Bots()


@pytest.fixture
async def engine(start_engine, bots):
    return await start_engine(bots)


@pytest.fixture
def play(engine, bots):
    async def play(player, wins, **fields):
        bots.ambitious = not wins
        view = (await player.StartLadderGame(**fields)).view
        return await play_out(engine, view.table.table_id, [player], passing_bot if wins else meek)

    return play


async def rungs(player):
    return [(r.status, r.wins, r.losses) for r in (await player.GetLadder()).ladder.rungs]


async def test_winning_a_match_opens_the_next_rung_on_every_replica(engine, start_engine, play):
    ann = await engine.sign_in()
    assert (await rungs(ann))[:2] == [(OPEN, 0, 0), (LOCKED, 0, 0)]
    with refused("NOT_OPEN", "win the match on rung 1 first"):
        await ann.StartLadderGame(rung_id="2")
    with refused("NOT_FOUND", "they are 1 to 7"):
        await ann.StartLadderGame(rung_id="8")
    for wins in (True, False, True):
        await play(ann, wins)
    elsewhere = ann.on(await start_engine())
    assert (await rungs(elsewhere))[:3] == [(CLEARED, 2, 1), (OPEN, 0, 0), (LOCKED, 0, 0)]
    table = (await elsewhere.StartLadderGame()).view.table
    assert (table.mode, table.contest_id, table.aids) == (table_pb2.MODE_LADDER, "2", False)


async def test_a_lost_match_stands_until_the_next_begins_and_takes_away_nothing(engine, play):
    ann = await engine.sign_in()
    for wins in (True, True, False, False):
        await play(ann, wins, rung_id="1")
    assert (await rungs(ann))[:2] == [(CLEARED, 0, 2), (OPEN, 0, 0)]
    rung = (await ann.GetLadder()).ladder.rungs[0]
    assert (rung.match_won, rung.match_lost) == (False, True)
    await ann.StartLadderGame(rung_id="1")
    assert (await rungs(ann))[0] == (CLEARED, 0, 0)


async def test_the_ladder_leads_up_to_two_master_bots(engine, bots, play):
    ann = await engine.sign_in()
    for rung in (await ann.GetLadder()).ladder.rungs:
        bots.levels.clear()
        for _ in range(rung.wins_needed):
            await play(ann, True)
        assert bots.levels == set(rung.bots)
    assert bots.levels == {bot_pb2.BOT_LEVEL_MASTER}
    assert {status for status, _, _ in await rungs(ann)} == {CLEARED}


async def test_a_game_in_play_is_returned_to_and_cannot_be_swapped(engine, start_engine):
    ann = await engine.sign_in()
    elsewhere = ann.on(await start_engine())
    answers = await asyncio.gather(*(one.StartLadderGame() for one in (ann, elsewhere, ann)))
    (table_id,) = {answer.view.table.table_id for answer in answers}
    assert (await ann.GetLadder()).ladder.table_id == table_id
    assert len((await ann.ListMyTables()).tables) == 1


async def test_a_late_retry_gets_the_first_table_and_starts_no_game(engine, play):
    ann = await engine.sign_in()
    first = await play(ann, True, request_id="r")
    assert (await ann.StartLadderGame(request_id="r")).view.game_id == first.game_id
    assert (await ann.GetLadder()).ladder.table_id == ""


async def test_a_game_waits_for_its_player_and_giving_it_up_is_a_loss(engine):
    ann = await engine.sign_in()
    table_id = (await ann.StartLadderGame()).view.table.table_id
    await engine.settle()
    await engine.advance(30 * 24 * 3600)
    assert (await rungs(ann))[0] == (OPEN, 0, 0)
    assert (await ann.StartLadderGame()).view.my_turn
    await ann.LeaveTable(table_id=table_id)
    assert (await view_of(ann, table_id)).ending == game_pb2.ENDING_ABANDONED
    assert (await rungs(ann))[0] == (OPEN, 0, 1)
    await engine.settle()
    assert [game.given_up for game in (await ann.ListGames()).games] == [True]


async def test_a_game_that_the_operator_voids_counts_for_nothing(engine):
    ann = await engine.sign_in()
    table_id = (await ann.StartLadderGame()).view.table.table_id
    await engine.operator.VoidTable(table_id=table_id)
    assert (await ann.StartLadderGame()).view.table.table_id != table_id
    assert (await rungs(ann))[0] == (OPEN, 0, 0)
    await engine.settle()
    assert [game.given_up for game in (await ann.ListGames()).games] == [False]


@on_both_stores
async def test_a_result_shows_at_once_and_counts_once_through_a_crash_at_any_write(engine):
    async def house_only():
        while engine.tables._house._thinking:
            await asyncio.sleep(0.001)

    for crash in crash_points():
        ann = await engine.sign_in()
        table_id = (await ann.StartLadderGame()).view.table.table_id
        engine.settle = house_only
        await play_out(engine, table_id, [ann], passing_bot)
        del engine.settle
        assert (await rungs(ann))[0] == (OPEN, 1, 0)
        with crashing(engine, crash):
            await poll_timers_once(engine)
        await engine.advance(3)
        assert (await rungs(ann))[0] == (OPEN, 1, 0)


@on_both_stores
async def test_a_start_that_a_crash_interrupts_leaves_one_game_at_most(engine):
    for crash in crash_points():
        ann = await engine.sign_in()
        with crashing(engine, crash):
            await ann.StartLadderGame(request_id="r")
        table_id = (await ann.StartLadderGame(request_id="r")).view.table.table_id
        assert (await ann.GetLadder()).ladder.table_id == table_id
        assert [table.table_id for table in (await ann.ListMyTables()).tables] == [table_id]


async def test_a_ladder_game_counts_towards_a_players_tables(start_engine):
    ann = await (await start_engine(tables_per_player=1)).sign_in()
    await ann.CreateTable()
    with refused("LIMIT_REACHED"):
        await ann.StartLadderGame()


async def test_with_players_tables_switched_off_there_is_no_ladder_and_no_puzzle(start_engine):
    ann = await (await start_engine(player_tables=False)).sign_in()
    for start in (ann.StartLadderGame, ann.StartPuzzle):
        with refused("SWITCHED_OFF"):
            await start()


@on_both_stores
async def test_progress_goes_with_the_player_even_in_mid_game(engine, store_url, bots, play):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    await play(ann, True)
    await ann.StartLadderGame()
    assert "progress" in stored_kinds(engine, store_url)
    await engine.operator.DeletePlayer(player_id=ann.player_id)
    await engine.settle()
    assert "progress" not in stored_kinds(engine, store_url)
    await play(bo, True)
    await engine.advance(engine.runtime.settings.guest_retention + 86_400)
    assert "progress" not in stored_kinds(engine, store_url)
