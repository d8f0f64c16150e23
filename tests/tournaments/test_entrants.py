from contextlib import aclosing

from landlord.players.profiles import Profiles
from landlord.store import Key
from landlord.v1 import table_pb2
from landlord.v1 import tournament_pb2 as api
from tests.support.engine import refused
from tests.support.games import on_turn, play_out, view_of
from tests.support.scenarios import account, guests, passing_bot, profile
from tests.support.stores import on_sqlite
from tests.support.tournaments import (
    FINISHED,
    NO_CLOCKS,
    RUNNING,
    deal_results,
    play_to_the_end,
    start_tournament,
    state,
    tables_now,
    terms,
)

DAY = 86_400


async def established(engine):
    player, profiles = await engine.sign_in(), Profiles(engine.runtime)
    found = await profiles.load(player.player_id)
    found.stored.proven_games = 20
    await found.save()
    return player


async def standings(player, tournament_id):
    return (await player.GetStandings(tournament_id=tournament_id)).standings


async def solo_set(player, **fields):
    asked = terms(max_players=1, rules=NO_CLOCKS, **fields)
    return (await player.CreateTournament(terms=asked, private=True, join=True)).tournament


async def test_the_public_list_admits_only_known_players_and_the_code_anyone(engine):
    olga, fresh = await guests(engine, 2)
    made = (await olga.CreateTournament()).tournament
    for known in (await established(engine), await account(engine, "u1"), olga):
        await known.JoinTournament(tournament_id=made.tournament_id)
    with refused("INVITATION_NEEDED", "invite code"):
        await fresh.JoinTournament(tournament_id=made.tournament_id)
    with refused("NOT_FOUND"):
        await fresh.JoinTournament(tournament_id=made.tournament_id, invite_code="GUESS")
    joined = (await fresh.JoinTournament(invite_code=made.invite_code)).tournament
    assert (joined.entrant_count, joined.invite_code) == (4, made.invite_code)


async def test_nothing_gives_the_code_to_a_stranger_or_to_one_who_came_from_the_list(engine):
    (olga, stranger), known = await guests(engine, 2), await established(engine)
    made = (await olga.CreateTournament(terms=terms(max_players=1))).tournament
    which = {"tournament_id": made.tournament_id}
    seen = [await known.JoinTournament(**which)]
    seen.append(await view_of(known, seen[0].tournament.entry.table_id))
    await play_to_the_end(engine, [known], made.tournament_id)
    for player in (known, stranger):
        calls = player.GetTournament, player.GetStandings, player.ListDealResults
        seen += [await call(**which) for call in calls]
        seen += [await player.ListTournaments(), await player.ListTournaments(mine=True)]
        seen += [news async for news in player.WatchTournament(**which, standings=True)]
    assert made.invite_code not in str(seen)


async def test_the_organiser_strikes_a_player_off_for_good(engine):
    olga, ann, bo = await guests(engine)
    made = (await olga.CreateTournament(join=True)).tournament
    which = {"tournament_id": made.tournament_id}
    for player in (ann, bo):
        await player.JoinTournament(invite_code=made.invite_code)
    with refused("NOT_PERMITTED"):
        await bo.RemoveEntrant(**which, player_id=ann.player_id)
    for player_id, reason in [("", "INVALID_ARGUMENT"), ("x", "NOT_FOUND")]:
        with refused(reason):
            await olga.RemoveEntrant(**which, player_id=player_id)
    for _ in range(2):
        after = (await olga.RemoveEntrant(**which, player_id=ann.player_id)).tournament
    assert after.entrant_count == 2
    assert not (await ann.ListTournaments(mine=True)).tournaments
    assert [(await state(one, made.tournament_id)).removed for one in (ann, bo)] == [True, False]
    with refused("NOT_PERMITTED", "were removed", "REMOVED_BY_HOST"):
        await ann.JoinTournament(invite_code=made.invite_code)


async def test_one_who_is_removed_after_the_start_gets_no_more_cards(engine):
    tournament_id, (olga, ann, *others) = await start_tournament(engine, deals_per_round=2)
    (table_id,) = await tables_now([ann], tournament_id)
    # She is away already, so her removal changes nothing that the others see.
    await ann.LeaveTable(table_id=table_id)
    async with aclosing(ann.Watch(table_id=table_id, changes=True)) as stream:
        assert not (await anext(stream)).update.view.departure
        await olga.RemoveEntrant(tournament_id=tournament_id, player_id=ann.player_id)
        assert (await anext(stream)).update.view.departure == table_pb2.DEPARTURE_REMOVED
    for call in (ann.JoinTable, ann.SetAutoplay):
        with refused("NOT_PERMITTED", "removed", "REMOVED_BY_HOST"):
            await call(table_id=table_id)
    with refused("NOT_PERMITTED", detail="REMOVED_BY_HOST"):
        await ann.JoinTournament(tournament_id=tournament_id)
    seen = await state(ann, tournament_id)
    assert (seen.removed, seen.entry.may_withdraw) == (True, False)
    final = await play_to_the_end(engine, [olga, *others], tournament_id)
    last = final.standings[-1]
    assert (last.entrant.player_id, last.absence) == (ann.player_id, api.ABSENCE_REMOVED)
    assert [game.tournament_name for game in (await ann.ListGames()).games] == [seen.name]


async def test_those_who_withdrew_or_never_came_rank_last_and_keep_their_win_rate(engine):
    tournament_id, (ann, quitter, ghost, *others) = await start_tournament(engine)
    await quitter.LeaveTournament(tournament_id=tournament_id)
    while (await state(ann, tournament_id)).status == RUNNING:
        for table_id, seated in (await tables_now([ann, *others], tournament_id)).items():
            await play_out(engine, table_id, seated, passing_bot)
        await engine.advance(30)
    rows = await standings(ann, tournament_id)
    assert {row.entrant.player_id: row.absence for row in rows[4:]} == {
        quitter.player_id: api.ABSENCE_WITHDREW,
        ghost.player_id: api.ABSENCE_MISSED,
    }
    assert max(row.rank for row in rows[:4]) < rows[4].rank == 5
    for player, games in [(quitter, 0), (ghost, 0), (ann, 1)]:
        me = await profile(player)
        assert me.as_landlord.games + me.as_peasant.games == games


async def test_medals_come_at_the_end_and_only_for_those_who_played(engine):
    rules = {"players": 2}
    tournament_id, (ann, *quitters) = await start_tournament(engine, 4, rules=rules)
    assert not any(row.medal for row in await standings(ann, tournament_id))
    for quitter in quitters:
        await quitter.LeaveTournament(tournament_id=tournament_id)
    await engine.settle()
    rows = (await play_to_the_end(engine, [ann], tournament_id)).standings
    assert (rows[1].rank, [row.medal for row in rows]) == (2, [1, 0, 0, 0])


async def test_leaving_after_ones_last_deal_is_no_withdrawal(engine):
    tournament_id, players = await start_tournament(engine)
    table_id, seated = (await tables_now(players, tournament_id)).popitem()
    await play_out(engine, table_id, seated, passing_bot)
    for player in players:
        assert (await state(player, tournament_id)).entry.may_withdraw == (player not in seated)
    await seated[0].LeaveTournament(tournament_id=tournament_id)
    final = await play_to_the_end(engine, players, tournament_id)
    assert not any(row.absence for row in final.standings)


async def test_a_table_that_the_operator_voids_gets_the_average(engine):
    tournament_id, players = await start_tournament(engine)
    await engine.operator.VoidTable(
        table_id=(await tables_now(players, tournament_id)).popitem()[0]
    )
    final = await play_to_the_end(engine, players, tournament_id)
    (deal,) = await deal_results(players[0], tournament_id)
    assert [table.averaged for table in deal.tables] == [True, False]
    assert [row.percentage for row in final.standings] == [50] * 6


async def test_the_organiser_sees_who_is_awaited_and_hands_the_seat_to_a_bot(engine):
    tournament_id, players = await start_tournament(
        engine, 6, True, deals_per_round=2, rules=NO_CLOCKS
    )
    olga, tables = players[0], await tables_now(players, tournament_id)
    table_id = next(table_id for table_id, seated in tables.items() if olga not in seated)
    ghost, view = await on_turn(table_id, tables[table_id])
    which = {"tournament_id": tournament_id, "player_id": ghost.player_id}
    present = [player for player in players if player is not ghost]
    with refused("NOT_OPEN", detail="PLAYER_PRESENT"):
        await olga.HandSeatToBot(**which)
    await engine.advance(15)
    # The others at the table see who is missing, but their result counts, so they cannot act on it.
    neighbour, seat = next(one for one in tables[table_id] if one is not ghost), view.seat
    view = await view_of(neighbour, table_id)
    assert (view.table.seats[seat].disconnected, view.may_hand_to_bot) == (True, False)
    with refused("TABLE_FULL", detail="SEATS_FIXED"):
        await neighbour.AddBot(table_id=table_id, seat=seat)
    assert ghost.player_id in [
        one.entrant.player_id for one in (await state(olga, tournament_id)).awaited
    ]
    assert not (await state(present[1], tournament_id)).awaited
    async with aclosing(ghost.Watch(table_id=table_id)) as stream:
        await anext(stream)
        *others, thinking = (await state(olga, tournament_id)).awaited
        assert (thinking.entrant.player_id, thinking.disconnected) == (ghost.player_id, False)
        assert all(one.disconnected for one in others)
    with refused("NOT_PERMITTED", detail="HOST_ONLY"):
        await present[1].HandSeatToBot(**which)
    for _ in range(2):
        await olga.HandSeatToBot(**which)
    final = await play_to_the_end(engine, present, tournament_id)
    assert final.tournament.status == FINISHED
    assert final.standings[-1].entrant.player_id == ghost.player_id


async def test_with_clocks_the_organiser_cannot_take_a_seat_away(engine):
    tournament_id, (olga, *others) = await start_tournament(engine)
    await engine.advance(10)
    for player in others:
        with refused("NOT_OPEN"):
            await olga.HandSeatToBot(tournament_id=tournament_id, player_id=player.player_id)


async def test_an_organiser_who_never_comes_holds_the_others_up_for_half_an_hour(engine):
    tournament_id, (olga, *others) = await start_tournament(engine, 6, True, rules=NO_CLOCKS)
    for _ in range(2):
        for table_id, seated in (await tables_now(others, tournament_id)).items():
            await play_out(engine, table_id, seated, passing_bot)
        await engine.advance(1800)
    rows = await standings(olga, tournament_id)
    assert (await state(olga, tournament_id)).status == FINISHED
    assert [row.entrant.player_id for row in rows if row.absence] == [olga.player_id]


async def test_a_solo_set_waits_for_months_and_is_seldom_looked_at(engine):
    ann = await engine.sign_in()
    made = await solo_set(ann, deals_per_round=2)
    await engine.settle()
    key = Key("tournament", made.tournament_id)
    before = (await engine.store.load(key)).version
    for seconds in [60] * 120 + [DAY] * 60:
        await engine.advance(seconds)
    assert (await engine.store.load(key)).version - before < 20
    assert (await view_of(ann, made.entry.table_id)).my_turn
    final = await play_to_the_end(engine, [ann], made.tournament_id)
    assert (final.tournament.status, final.tournament.deals_scored) == (FINISHED, 2)
    assert not any(row.deals_missed for row in final.standings)


@on_sqlite
async def test_giving_up_a_solo_set_ends_it_at_once_and_leaves_nothing_withheld(engine):
    ann = await engine.sign_in()
    made = await solo_set(ann, deals_per_round=3)
    await play_out(engine, made.entry.table_id, [ann], passing_bot)
    await ann.LeaveTournament(tournament_id=made.tournament_id)
    final = await ann.GetStandings(tournament_id=made.tournament_id)
    assert (final.tournament.status, final.tournament.deals_scored) == (FINISHED, 1)
    assert final.standings[-1].absence == api.ABSENCE_WITHDREW
    assert not (await ann.ListMyTables()).tables
    await engine.settle()
    await engine.advance(31 * DAY)
    query = "SELECT kind FROM documents WHERE kind IN ('record', 'tournament', 'table')"
    assert not engine.store._database.execute(query).fetchall()


async def test_unfinished_solo_sets_count_as_tables_and_not_as_tournaments(start_engine):
    ann = await (await start_engine(tables_per_player=7)).sign_in()
    for _ in range(7):
        assert (await solo_set(ann)).status == RUNNING
    await ann.CreateTournament()
    with refused("LIMIT_REACHED", "7 tables", "TOO_MANY_TABLES"):
        await solo_set(ann)


async def test_a_new_name_reaches_a_tournament_that_is_under_way(engine):
    tournament_id, players = await start_tournament(engine)
    await players[0].RenamePlayer(name="安妮")
    found = await players[1].GetStandings(tournament_id=tournament_id)
    assert "安妮" in [row.entrant.name for row in found.standings]
    assert (await state(players[1], tournament_id)).organiser.name == "安妮"
