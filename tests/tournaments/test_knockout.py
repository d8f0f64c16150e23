import asyncio
from collections import Counter
from time import process_time

import pytest

from landlord.store import Key
from landlord.tables import Caller
from landlord.tournaments import watching
from landlord.tournaments.knockout import director
from landlord.v1 import tournament_pb2 as api
from tests.support.crashes import crash_points, crashing, poll_timers_once
from tests.support.engine import refused
from tests.support.games import play_out
from tests.support.scenarios import guests, passing_bot
from tests.support.store_contents import stored_kinds
from tests.support.stores import on_both_stores
from tests.support.tournaments import (
    CANCELLED,
    FINISHED,
    KNOCKOUT,
    RUNNING,
    Watch,
    all_pages,
    knockout_totals,
    play_to_the_end,
    recount_knockout,
    start_tournament,
    state,
    tables_now,
    terms,
    void_tables,
)

DAY = 86_400


async def start_knockout(engine, count=6, **fields):
    return await start_tournament(engine, count, format=KNOCKOUT, **fields)


async def standings(engine, tournament_id, **fields):
    call = engine.operator.GetStandings
    return await all_pages(call, "standings", tournament_id=tournament_id, **fields)


async def listed_games(engine, tournament_id):
    deals = await all_pages(engine.operator.ListDealResults, "deals", tournament_id=tournament_id)
    return [table.game_id for deal in deals for table in deal.tables]


async def recount(engine, tournament_id, players):
    names = [(await player.GetPlayer()).player.name for player in players]
    ids = await listed_games(engine, tournament_id)
    games = [(await engine.operator.GetRecord(game_id=game_id)).record for game_id in ids]
    return recount_knockout(games, names)


@pytest.mark.parametrize(
    ("seats", "deals", "rounds"), [(2, 2, [6, 4, 2]), (3, 1, [12, 6, 3]), (4, 1, [8, 4])]
)
async def test_the_lowest_scores_go_out_down_to_one_table_as_a_recount_shows(
    engine, monkeypatch, seats, deals, rounds
):
    monkeypatch.setattr(director, "_TABLES_PER_PAGE", 2)
    fields = {"rules": {"players": seats}, "deals_per_round": deals}
    tournament_id, players = await start_knockout(engine, rounds[0], **fields)
    for number, (entrants, cut) in enumerate(zip(rounds, [*rounds[1:], 0], strict=True), 1):
        views = [await state(player, tournament_id) for player in players]
        assert (views[0].round, views[0].terms.rounds) == (number, len(rounds))
        assert views[0].knockout == api.KnockoutRound(
            entrants=entrants, cut=cut, tables_playing=entrants // seats
        )
        assert sorted(view.entry.place for view in views) == [*range(1, rounds[0] + 1)]
        for view in views:
            is_in = view.entry.place <= entrants
            assert bool(view.entry.table_id) == (not view.entry.knocked_out) == is_in
        for _ in range(deals):
            for table_id, seated in (await tables_now(players, tournament_id)).items():
                await play_out(engine, table_id, seated, passing_bot)
    final, rows = await state(players[0], tournament_id), await standings(engine, tournament_id)
    assert (final.status, final.deals_scored) == (FINISHED, len(rounds) * deals)
    assert knockout_totals(rows, deals) == await recount(engine, tournament_id, players)
    assert rows == await standings(engine, tournament_id, page_size=5)


async def test_house_bots_fill_the_field_and_a_tie_goes_to_the_earlier_entry(engine):
    ann = await engine.sign_in()
    made = await ann.CreateTournament(terms=terms(format=KNOCKOUT, max_players=1), join=True)
    tournament_id = made.tournament.tournament_id
    await engine.settle()
    rows = await standings(engine, tournament_id)
    assert sorted(row.entrant_number for row in rows) == [1, 2, 3, 4, 5, 6]
    await void_tables(engine, [ann], tournament_id)
    await engine.settle()
    final = await play_to_the_end(engine, [ann], tournament_id)
    assert final.tournament.status == FINISHED
    keys = [(-row.round, -row.score, row.entrant_number) for row in final.standings]
    assert keys == sorted(keys)


async def test_the_absent_go_out_first_and_shorten_the_knockout(engine):
    tournament_id, players = await start_knockout(engine, 12)
    banned, deleted, removed, *quitters = players[1:10]
    await engine.operator.BanPlayer(player_id=banned.player_id, ban={"reason": "Cheating"})
    await engine.operator.DeletePlayer(player_id=deleted.player_id)
    await players[0].RemoveEntrant(tournament_id=tournament_id, player_id=removed.player_id)
    for player in quitters:
        await player.LeaveTournament(tournament_id=tournament_id)
    present = [players[0], *players[10:]]
    for table_id, seated in (await tables_now(present, tournament_id)).items():
        await play_out(engine, table_id, seated, passing_bot)
    now = await state(players[0], tournament_id)
    assert (now.round, now.terms.rounds, now.knockout.entrants) == (2, 2, 3)
    assert (await quitters[0].JoinTournament(tournament_id=tournament_id)).tournament.entry.absent
    rows = (await play_to_the_end(engine, present, tournament_id)).standings
    assert {row.entrant.player_id for row in rows[:3]} == {one.player_id for one in present}
    assert Counter(row.absence for row in rows[3:]) == {
        api.ABSENCE_REMOVED: 2,
        api.ABSENCE_WITHDREW: 7,
    }
    assert [row.entrant.player_id for row in rows if not row.entrant.name] == [deleted.player_id]


async def test_a_player_who_never_comes_goes_out_whatever_the_bot_scored(engine):
    tournament_id, (ghost, *others) = await start_knockout(engine)
    while (await state(ghost, tournament_id)).round == 1:
        for table_id, seated in (await tables_now(others, tournament_id)).items():
            await play_out(engine, table_id, seated, passing_bot)
        await engine.advance(30)
    last = (await standings(engine, tournament_id))[-1]
    assert (last.entrant.player_id, last.absence) == (ghost.player_id, api.ABSENCE_MISSED)


@on_both_stores
async def test_registration_is_exact_through_leaving_retries_and_removal(engine):
    olga, ann, bo = await guests(engine)
    made = (await olga.CreateTournament(terms=terms(format=KNOCKOUT), private=True)).tournament
    which, code = {"tournament_id": made.tournament_id}, {"invite_code": made.invite_code}
    with refused("NOT_FOUND"):
        await ann.JoinTournament(**which)
    for player in (ann, bo, ann):
        await player.JoinTournament(**code)
    for _ in range(2):
        await ann.LeaveTournament(**which, request_id="once")
        entry = (await ann.JoinTournament(**code)).tournament.entry
    assert entry.entrant_number == 3
    await olga.RemoveEntrant(**which, player_id=bo.player_id)
    with refused("NOT_PERMITTED", "removed"):
        await bo.JoinTournament(**code)
    await ann.RenamePlayer(name="安妮")
    assert [row.entrant.name for row in await standings(engine, made.tournament_id)] == ["安妮"]
    (mine,) = (await ann.ListTournaments(mine=True)).tournaments
    assert (mine.entrant_count, mine.entry.entrant_number) == (1, 3)
    for call in (ann.GetStandings, ann.ListDealResults):
        with refused("INVALID_ARGUMENT", "page_token"):
            await call(**which, page_token="x")


async def test_a_stream_leads_to_each_table_and_tells_of_going_out(engine, monkeypatch):
    monkeypatch.setattr(watching, "_BATCH_SECONDS", 0.001)
    tournament_id, players = await start_knockout(engine, break_time={"seconds": 10})
    first, last = (Watch(p, tournament_id=tournament_id, standings=True) for p in players[::5])
    await first.until(lambda news: news.tournament.entry.HasField("deal_time"))
    # A stream that wakes with nothing to send must not hold up its player's other calls.
    await players[5].RenamePlayer(name="Last")
    await asyncio.sleep(0.01)
    await players[5].GetPlayer()
    for number in (1, 2):
        await engine.advance(10)
        news = await first.until(
            lambda news, n=number: news.tournament.entry.table_id and news.tournament.round == n
        )
        assert news.tournament.entry.deal_number == number
        await void_tables(engine, players, tournament_id)
        await engine.settle()
        await last.until(lambda news: news.tournament.entry.knocked_out)
    await first.ended, await last.ended
    assert (last.heard[-1].tournament.status, last.heard[-1].tournament.entry.place) == (
        FINISHED,
        6,
    )
    leaders = [news.standings for news in last.heard if news.standings_changed]
    assert leaders[-1] == await standings(engine, tournament_id)


async def test_a_crash_at_any_write_between_two_rounds_loses_and_doubles_nothing(start_engine):
    doomed, survivor = await start_engine(), await start_engine()
    players = await guests(doomed, 4)
    asked = terms(format=KNOCKOUT, max_players=4, rules={"players": 2})
    for crash in crash_points():
        made = await players[0].CreateTournament(terms=asked, open_to_all=True)
        tournament_id = made.tournament.tournament_id
        for player in players:
            await player.JoinTournament(tournament_id=tournament_id)
        await doomed.settle()
        games = await void_tables(doomed, players, tournament_id)
        with crashing(doomed, crash):
            for _ in range(3):
                await poll_timers_once(doomed)
        await survivor.advance(3)
        games += await void_tables(survivor, players, tournament_id)
        await survivor.settle()
        assert (await state(players[0], tournament_id)).status == FINISHED
        assert sorted(await listed_games(survivor, tournament_id)) == sorted(games)
        assert [row.round for row in await standings(survivor, tournament_id)] == [2, 2, 1, 1]


async def test_a_table_that_a_failover_lost_is_opened_again(engine):
    tournament_id, players = await start_knockout(engine)
    tables = await tables_now(players, tournament_id)
    await engine.tables.repository.delete(await engine.tables.repository.load(min(tables)))
    await engine.advance(60)
    assert await tables_now(players, tournament_id) == tables


@on_both_stores
async def test_the_operator_stops_a_running_knockout_and_nothing_of_it_is_kept(engine, store_url):
    tournament_id, players = await start_knockout(engine)
    with refused("NOT_OPEN", "already started"):
        await players[0].CancelTournament(tournament_id=tournament_id)
    await engine.operator.CancelTournament(tournament_id=tournament_id)
    await engine.settle()
    assert (await state(players[0], tournament_id)).status == CANCELLED
    assert not (await players[0].ListMyTables()).tables
    assert "knockout-table" in stored_kinds(engine, store_url)
    await engine.advance(31 * DAY)
    kinds = stored_kinds(engine, store_url)
    assert not [kind for kind in kinds if "knockout" in kind or "tournament" in kind]


@pytest.mark.long
@pytest.mark.timeout(600)
@pytest.mark.parametrize("count", [300, 3000])
async def test_thousands_of_entrants_cost_no_more_each_than_hundreds(start_engine, count):
    """Prints its figures under `-s`. Every entrant who is still in has a stream open."""
    engine = await start_engine(sign_ins_per_minute=1_000_000)
    players = await guests(engine, count)
    written, largest, commit = Counter(), Counter(), engine.store.commit

    async def measured(write):
        for key, body, *_ in [(write.key, write.body or b""), *write.creations]:
            if key.kind.startswith(("tournament", "knockout")):
                written[key.kind] += len(body)
                largest[key.kind] = max(largest[key.kind], len(body))
        return await commit(write)

    async def play(table_id):
        """Plays without the API, whose cost for a move is not the subject here."""
        now = await engine.tables.find(table_id)
        while now.is_playing:
            seat = now.game.to_act[0]
            caller = Caller(now.table.seats[seat].player_id, "", False, b"")
            move = passing_bot(now.game.view(seat))
            now, *_ = await engine.tables.move(caller, "", table_id, now.table.turn.number, move)

    engine.store.commit, spent = measured, Counter()

    async def timed(name, work):
        began = process_time()
        result = await work
        spent[name] += process_time() - began
        return result

    made = await engine.operator.CreateTournament(terms=terms(format=KNOCKOUT, max_players=count))
    tournament_id, code = made.tournament.tournament_id, made.tournament.invite_code
    await timed("entering", asyncio.gather(*(p.JoinTournament(invite_code=code) for p in players)))
    watches = {player: Watch(player, tournament_id=tournament_id) for player in players}
    await timed("between games", engine.settle())
    left, games = players, 0
    while (now := await state(engine.operator, tournament_id)).status == RUNNING:
        tables = await timed("views", tables_now(left, tournament_id))
        through = {player for seated in tables.values() for player in seated}
        for player in set(left) - through:
            watches[player].ended.cancel()
        left, games = list(through), games + len(tables)
        await timed("moves", asyncio.gather(*map(play, tables)))
        await timed("between games", engine.settle())
    await asyncio.gather(*(watches[player].ended for player in left))
    rows = await standings(engine, tournament_id)
    assert knockout_totals(rows, 1) == await recount(engine, tournament_id, players)
    message = max(news.ByteSize() for watch in watches.values() for news in watch.heard)
    each = {name: f"{seconds * 1000 / count:.2f}" for name, seconds in spent.items()}
    print(f"\n{count} entrants, {now.round} rounds, {games} games, {spent.total():.0f} s of CPU")
    print(f"ms for each entrant: {each}\nbytes written for each: {written.total() // count}")
    print(f"largest documents: {dict(largest)}\nlargest stream message: {message}")
    assert written.total() < 3000 * count
    assert max(largest["tournament"], message) < 1000
    assert await engine.store.count(Key("knockout-tables", tournament_id)) == 0
