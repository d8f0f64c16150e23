from landlord.store import Key, Write
from landlord.tournaments import rounds
from landlord.tournaments.repository import TournamentRepository
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused
from tests.support.games import view_of
from tests.support.scenarios import guests
from tests.support.store_contents import stored_kinds
from tests.support.stores import on_both_stores
from tests.support.tournaments import (
    FINISHED,
    deal_results,
    start_tournament,
    state,
    tables_now,
    terms,
    void_tables,
)

DAY = 86_400
OWN_KINDS = {"tournament", "deal-result", "public-tournaments", "tournaments-of", "record", "table"}


@on_both_stores
async def test_a_crash_at_any_write_between_two_rounds_loses_and_doubles_nothing(start_engine):
    doomed, survivor = await start_engine(), await start_engine()
    players = await guests(doomed, 6)
    for crash in crash_points():
        made = await players[0].CreateTournament(
            terms=terms(rounds=2, max_players=6), open_to_all=True
        )
        tournament_id = made.tournament.tournament_id
        for player in players:
            await player.JoinTournament(tournament_id=tournament_id)
        games = await void_tables(doomed, players, tournament_id)
        with crashing(doomed, crash):
            for _ in range(3):
                await poll_timers_once(doomed)
        await survivor.advance(3)
        games += await void_tables(survivor, players, tournament_id)
        await survivor.settle()
        assert (await state(players[0], tournament_id)).status == FINISHED
        deals = await deal_results(players[0], tournament_id)
        assert sorted(table.game_id for deal in deals for table in deal.tables) == sorted(games)
        rows = (await players[0].GetStandings(tournament_id=tournament_id)).standings
        assert [row.matchpoints for row in rows] == [1] * 6
        for game_id in games:
            await players[0].GetRecord(game_id=game_id)


@on_both_stores
async def test_a_crash_at_any_write_of_the_start_is_made_good_by_the_timers(engine):
    for crash in crash_points():
        ann = await engine.sign_in()
        made = await ann.CreateTournament(join=True, terms=terms(min_entrants=6), open_to_all=True)
        which = {"tournament_id": made.tournament.tournament_id}
        players = [ann, *await guests(engine, 5)]
        for player in players:
            await player.JoinTournament(**which)
        with crashing(engine, crash):
            await ann.StartTournament(**which)
        if not crash.writes:
            await ann.StartTournament(**which)
        await engine.advance(3)
        tables = await tables_now(players, which["tournament_id"])
        assert [len(seated) for seated in tables.values()] == [3, 3]
        for table_id in tables:
            await engine.tables.void(table_id)
        await engine.settle()


async def test_a_table_that_a_failover_lost_is_opened_again(engine):
    tournament_id, players = await start_tournament(engine)
    table_id, (ann, *_) = (await tables_now(players, tournament_id)).popitem()
    hand = (await view_of(ann, table_id)).game.hand
    await engine.tables.repository.delete(await engine.tables.repository.load(table_id))
    await engine.advance(60)
    assert (await view_of(ann, table_id)).game.hand == hand


async def test_a_result_whose_note_a_failover_lost_is_taken_again(engine):
    tournament_id, players = await start_tournament(engine)
    key = Key("tournament", tournament_id)
    earlier = await engine.store.load(key)
    first, second = await tables_now(players, tournament_id)
    await engine.tables.void(first)
    await engine.settle()
    await engine.store.commit(Write(key, await engine.store.load(key), earlier.body))
    await engine.tables.void(second)
    await engine.settle()
    assert (await state(players[0], tournament_id)).deals_scored == 0
    await engine.advance(60)
    assert (await state(players[0], tournament_id)).status == FINISHED


async def test_a_table_that_a_frozen_replica_opens_again_neither_counts_nor_leaks(engine):
    tournament_id, players = await start_tournament(engine)
    stale = await TournamentRepository(engine.runtime).find(tournament_id)
    plans = [rounds.plan_table(stale, group) for group in stale.groups]

    async def play(plan):
        table = await engine.tables.void((await engine.tables.open(plan)).id)
        await engine.settle()
        await engine.tables.repository.delete(await engine.tables.repository.load(table.id))
        return table.stored.game.game_id

    first, stray = await play(plans[0]), await play(plans[0])
    with refused("WITHHELD"):
        await players[0].GetRecord(game_id=stray)
    second, late_stray = await play(plans[1]), await play(plans[1])
    (deal,) = await deal_results(players[0], tournament_id)
    assert [table.game_id for table in deal.tables] == [first, second]
    for game_id in (stray, late_stray):
        await players[0].GetRecord(game_id=game_id)


@on_both_stores
async def test_nothing_of_a_tournament_is_left_once_retention_has_passed(engine, store_url):
    tournament_id, players = await start_tournament(engine)
    await void_tables(engine, players, tournament_id)
    await players[0].CreateTournament(join=True)
    await engine.settle()
    assert stored_kinds(engine, store_url) >= OWN_KINDS
    await engine.advance(DAY)
    await engine.advance(30 * DAY)
    assert not stored_kinds(engine, store_url) & OWN_KINDS


@on_both_stores
async def test_a_deleted_player_is_withdrawn_or_struck_off(engine):
    running, (ann, *others) = await start_tournament(engine)
    waiting = (await others[0].CreateTournament(open_to_all=True)).tournament.tournament_id
    await ann.JoinTournament(tournament_id=waiting)
    await engine.operator.DeletePlayer(player_id=ann.player_id)
    assert (await state(others[0], waiting)).entrant_count == 0
    assert (await TournamentRepository(engine.runtime).find(running)).entrants[0].withdrawn
    assert await engine.store.count(Key("tournaments-of", ann.player_id)) == 0
