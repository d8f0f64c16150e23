"""A server goes on after its backup, and is restored. Players have seen what came later."""

import shutil
from contextlib import asynccontextmanager

import pytest

from landlord.backup import back_up, restore
from landlord.rules import Choice
from landlord.v1 import game_pb2
from tests.formats.samples import running
from tests.support.engine import refused
from tests.support.games import fill_table, make_moves, play_out, view_of
from tests.support.scenarios import guests, passing_bot, read_feed, seat
from tests.support.stores import on_both_stores
from tests.support.tournaments import (
    deal_results,
    play_to_the_end,
    seeds_by_deal,
    start_tournament,
    tables_now,
)


@pytest.fixture
def restored(store_url, tmp_path):
    """Runs an engine on a new store that is filled from `tmp_path / "backup"`."""

    @asynccontextmanager
    async def run():
        await restore(tmp_path / "backup", store_url or tmp_path / "new")
        where = {"redis": store_url} if store_url else {"data": tmp_path / "new"}
        async with running(**where) as engine:
            yield engine

    return run


async def play_series(engine, table_id, players):
    """The id and the seed of each of a match's two games."""
    players, games = [player.on(engine) for player in players], []
    for player in players:
        await view_of(player, table_id)
    for _ in range(2):
        view = await play_out(engine, table_id, players, passing_bot)
        games.append((view.game_id, view.proof.seed))
        await engine.advance(10)
    return zip(*games, strict=True)


@on_both_stores
async def test_a_match_that_is_played_again_has_the_same_game_ids_and_new_seeds(
    restored, tmp_path, caplog
):
    async with running(data=tmp_path / "old") as engine:
        players = await guests(engine)
        made = await engine.operator.CreateMatch(match_id="1", seats=map(seat, players), games=2)
        await back_up(tmp_path / "backup", tmp_path / "old")
        ids, seeds = await play_series(engine, made.table_id, players)
        _, cursor = await read_feed(engine)

    async with restored() as engine:
        ids_again, seeds_again = await play_series(engine, made.table_id, players)
        with refused("CURSOR_EXPIRED"):
            await read_feed(engine, cursor)
        assert tuple(result.game_id for result in (await read_feed(engine))[0]) == ids
        assert b"landlord_store_rollbacks_total 1.0" in engine.services.metrics.report()
    assert ids_again == ids
    assert len({*ids}) == 2
    assert len({*seeds, *seeds_again}) == 4
    assert "restored from a backup" in caplog.text


async def test_a_copy_of_the_file_that_is_put_back_by_hand_deals_from_new_seeds_too(tmp_path):
    async with running(data=tmp_path / "old") as engine:
        players = await guests(engine)
        made = await engine.operator.CreateMatch(seats=map(seat, players), games=2)
    shutil.copytree(tmp_path / "old", tmp_path / "copy")
    games = []
    for minutes, directory in enumerate(("old", "copy")):
        async with running(data=tmp_path / directory, later=60 * minutes) as engine:
            games.append(tuple(await play_series(engine, made.table_id, players)))

    (ids, seeds), (ids_again, seeds_again) = games
    assert ids_again == ids
    assert len({*seeds, *seeds_again}) == 4


@on_both_stores
async def test_a_game_that_was_being_bid_goes_on_but_its_seed_deals_no_more(restored, tmp_path):
    declines = [Choice.DECLINE] * 3
    async with running(data=tmp_path / "old") as engine:
        table_id, players = await fill_table(engine)
        await back_up(tmp_path / "backup", tmp_path / "old")
        await engine.outage(5)
        assert (await make_moves(table_id, players, *declines)).game.redeals == 1

    async with restored() as engine:
        players = [player.on(engine) for player in players]
        assert (
            await make_moves(table_id, players, *declines)
        ).ending == game_pb2.ENDING_NOBODY_CALLED
        for player in players:
            await player.PlayAgain(table_id=table_id)
        assert (await make_moves(table_id, players, *declines)).game.redeals == 1


@on_both_stores
async def test_no_table_of_a_tournament_opens_with_a_deal_that_has_been_seen(restored, tmp_path):
    async with running(data=tmp_path / "old") as engine:
        cup, players = await start_tournament(engine, deals_per_round=3)
        # One table has played the second deal, and the other is still on the first.
        ahead = next(iter((await tables_now(players, cup)).values()))
        for _ in range(2):
            (table_id,) = await tables_now(ahead, cup)
            await play_out(engine, table_id, ahead, passing_bot)
        await back_up(tmp_path / "backup", tmp_path / "old")
        await play_to_the_end(engine, players, cup)
        first, second, third = await seeds_by_deal(players[0], cup)
        assert all(len({*deal}) == 1 for deal in (first, second, third))

    async with restored() as engine:
        players = [player.on(engine) for player in players]
        await play_to_the_end(engine, players, cup)
        again = await seeds_by_deal(players[0], cup)
        deals = await deal_results(players[0], cup)

    assert again[0] == first
    for seen, (was_open, opened_since) in zip((second, third), again[1:], strict=True):
        assert was_open == seen[0] != opened_since
    # Two tables with different cards tie.
    assert {seat.matchpoints for table in deals[1].tables for seat in table.seats} == {0.5}


async def test_a_copy_of_a_tournament_holds_no_seed_of_a_deal_to_come(tmp_path):
    async with running(data=tmp_path / "old") as engine:
        cup, players = await start_tournament(engine, rounds=2)
    shutil.copytree(tmp_path / "old", tmp_path / "copy")
    seeds = []
    for directory in ("old", "copy"):
        async with running(data=tmp_path / directory) as engine:
            await play_to_the_end(engine, there := [one.on(engine) for one in players], cup)
            seeds.append(await seeds_by_deal(there[0], cup))

    assert seeds[0][0] == seeds[1][0]
    assert len({*seeds[0][1]}) == len({*seeds[1][1]}) == 1
    assert seeds[0][1] != seeds[1][1]
