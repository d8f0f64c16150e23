from collections import Counter
from functools import partial

import pytest

from landlord.rules import Choice
from landlord.v1 import game_pb2
from tests.support.engine import refused, skilled_bots
from tests.support.games import calling_bot, play_out, view_of
from tests.support.scenarios import passing_bot, profile, read_feed
from tests.support.tournaments import (
    FINISHED,
    NO_CLOCKS,
    RUNNING,
    deal_results,
    play_to_the_end,
    recount,
    start_tournament,
    state,
    tables_now,
    terms,
    totals,
)


async def all_records(player, tournament_id):
    return [
        (await player.GetRecord(game_id=table.game_id, invite_code=table.invite_code)).record
        for deal in await deal_results(player, tournament_id)
        for table in deal.tables
    ]


async def test_all_tables_play_the_same_deals_and_the_standings_match_a_recount(engine):
    tournament_id, players = await start_tournament(
        engine, 4, min_entrants=9, rounds=2, deals_per_round=2
    )
    final = await play_to_the_end(engine, players, tournament_id)
    assert (final.tournament.status, final.tournament.deals_scored) == (FINISHED, 4)
    games = await all_records(players[0], tournament_id)
    assert totals(final.standings) == recount(games)
    assert sum(row.matchpoints for row in final.standings) == 4 * 9

    deals = Counter((str(game.hands), str(game.kitty), game.first_bidder) for game in games)
    assert list(deals.values()) == [3] * 4
    met = Counter((player.name, game.proof.seed) for game in games for player in game.players)
    assert list(met.values()) == [1] * 9 * 4

    page = await players[0].ListDealResults(tournament_id=tournament_id, page_size=3)
    rest = await players[0].ListDealResults(
        tournament_id=tournament_id, page_token=page.next_page_token
    )
    numbers = [(deal.round, deal.deal_number) for deal in (*page.deals, *rest.deals)]
    assert (numbers, rest.next_page_token) == ([(1, 1), (1, 2), (2, 3), (2, 4)], "")


@pytest.mark.parametrize(("seats", "people", "field"), [(2, 1, 4), (2, 5, 6), (4, 9, 12)])
async def test_the_games_for_two_and_four_fill_their_tables_and_match_a_recount(
    start_engine, seats, people, field
):
    engine = await start_engine(partial(skilled_bots, bot=passing_bot))
    tournament_id, players = await start_tournament(
        engine, people, rules={"players": seats}, rounds=2
    )
    final = await play_to_the_end(engine, players, tournament_id)
    games, tables = await all_records(players[0], tournament_id), field // seats
    assert (final.tournament.status, len(final.standings)) == (FINISHED, field)
    assert [len(game.players) for game in games] == [seats] * tables * 2
    assert totals(final.standings) == recount(games)
    assert sum(row.percentage for row in final.standings) == pytest.approx(50 * field)


async def test_a_tournament_for_four_needs_two_tables_and_is_listed_only_on_request(engine):
    ann, bo = await engine.sign_in(), await engine.sign_in()
    with refused("INVALID_ARGUMENT", "min_entrants must be from 8 to 30"):
        await ann.CreateTournament(terms=terms(rules={"players": 4}, min_entrants=6))
    await ann.CreateTournament(terms=terms(rules={"players": 4}))
    for player, asked, count in [
        (bo, {}, 0),
        (bo, {"players": [2, 4]}, 1),
        (ann, {"mine": True}, 1),
        (ann, {"mine": True, "players": [3]}, 0),
    ]:
        assert len((await player.ListTournaments(**asked)).tournaments) == count


async def test_nothing_of_a_deal_shows_anywhere_until_every_table_has_finished_it(engine):
    tournament_id, players = await start_tournament(engine, deals_per_round=2)
    (first, early), (second, late) = (await tables_now(players, tournament_id)).items()
    before = await late[0].GetStandings(tournament_id=tournament_id)
    with refused("WITHHELD"):
        await view_of(late[0], first)

    view = await play_out(engine, first, early, passing_bot)
    assert view.withheld
    assert view.ending == game_pb2.ENDING_PLAYED_OUT
    assert not (view.HasField("proof") or view.game.open_hands or view.game.outcome.scores)
    assert [seat.score for seat in view.table.seats] == [0, 0, 0]
    for player in (early[0], late[0]):
        for call in (player.GetRecord, player.ReviewGame):
            with refused("WITHHELD"):
                await call(game_id=view.game_id)
    with refused("WITHHELD"):
        await anext(late[0].Watch(table_id=first))
    assert await late[0].GetStandings(tournament_id=tournament_id) == before
    assert not await deal_results(late[0], tournament_id)
    assert not (await early[0].ListGames()).games
    stats = await profile(early[0])
    assert (await read_feed(engine))[0] == []

    await play_out(engine, second, late, passing_bot)
    record = (await late[0].GetRecord(game_id=view.game_id)).record
    assert (await view_of(late[0], first)).game.outcome.scores == record.outcome.scores != []
    assert len(await deal_results(late[0], tournament_id)) == 1
    assert len((await early[0].ListGames()).games) == 1
    assert await profile(early[0]) != stats
    assert len((await read_feed(engine))[0]) == 2


async def test_a_table_goes_at_its_own_pace_within_a_round_and_then_waits(engine):
    pause = {"seconds": 3}
    tournament_id, players = await start_tournament(
        engine, rounds=2, deals_per_round=2, break_time=pause
    )
    entry = (await state(players[0], tournament_id)).entry
    assert (entry.table_id, entry.deal_number) == ("", 1)
    assert entry.deal_time.ToMilliseconds() == engine.clock.now + 3000
    await engine.advance(3)
    (first, quick), _ = (await tables_now(players, tournament_id)).items()
    await play_out(engine, first, quick, passing_bot)
    assert not await tables_now(quick, tournament_id)
    await engine.advance(3)
    await play_to_the_end(engine, quick, tournament_id)
    await engine.advance(3)
    waiting = await state(quick[0], tournament_id)
    assert (waiting.round, waiting.deals_scored) == (1, 0)
    assert (waiting.entry.table_id, waiting.entry.deal_number) == ("", 3)
    assert not waiting.entry.HasField("deal_time")


async def test_an_entry_never_names_a_table_whose_game_has_ended(engine):
    tournament_id, players = await start_tournament(engine)
    table_id, (ann, *_) = (await tables_now(players, tournament_id)).popitem()
    await engine.operator.VoidTable(table_id=table_id)
    entry = (await state(ann, tournament_id)).entry
    assert (entry.table_id, entry.deal_number) == ("", 0)


async def test_a_deal_that_all_decline_is_not_dealt_again_and_scores_nothing(engine):
    tournament_id, players = await start_tournament(engine)
    (first, timid), (second, bold) = (await tables_now(players, tournament_id)).items()
    await play_out(engine, first, timid, lambda _: Choice.DECLINE)
    await play_out(engine, second, bold, passing_bot)
    (deal,) = await deal_results(players[0], tournament_id)
    declined, played = deal.tables
    assert declined.ending == game_pb2.ENDING_NOBODY_CALLED
    assert [seat.score for seat in declined.seats] == [0, 0, 0]
    expected = [0 if seat == played.landlord else 1 for seat in range(3)]
    assert [seat.matchpoints for seat in declined.seats] == expected


async def test_a_no_show_holds_up_the_table_for_two_timeouts_and_no_later_deal_at_all(engine):
    tournament_id, players = await start_tournament(engine, deals_per_round=2)
    table_id, (ann, *others) = (await tables_now(players, tournament_id)).popitem()
    timeouts = 0
    while not (await play_out(engine, table_id, others, passing_bot)).ending:
        timeouts += 1
        await engine.advance(30)
    assert timeouts == 2
    (table_id,) = await tables_now(others, tournament_id)
    assert (await play_out(engine, table_id, others, passing_bot)).ending
    while (await state(ann, tournament_id)).status == RUNNING:
        await engine.advance(30)
    rows = (await ann.GetStandings(tournament_id=tournament_id)).standings
    assert [row.deals_missed for row in rows if row.entrant.player_id == ann.player_id] == [2]


async def test_one_who_left_a_table_starts_the_next_away_until_they_come_back(engine):
    tournament_id, players = await start_tournament(engine, deals_per_round=3)
    table_id, (ann, *others) = (await tables_now(players, tournament_id)).popitem()
    await ann.LeaveTable(table_id=table_id)
    await play_out(engine, table_id, others, passing_bot)
    entry = (await state(ann, tournament_id)).entry
    view = await view_of(ann, entry.table_id)
    assert entry.absent
    assert view.table.seats[view.seat].away
    await ann.JoinTable(table_id=entry.table_id)
    final = await play_to_the_end(engine, players, tournament_id)
    missed = {
        row.entrant.player_id: row.deals_missed for row in final.standings if row.deals_missed
    }
    assert missed == {ann.player_id: 1}


async def test_a_withdrawn_entrants_cards_are_played_and_count_until_they_return(engine):
    tournament_id, players = await start_tournament(engine, rounds=2)
    ann, *others = players
    await ann.LeaveTournament(tournament_id=tournament_id)
    entry = (await state(ann, tournament_id)).entry
    assert (entry.withdrawn, entry.absent, entry.table_id) == (True, True, "")
    for table_id, seated in (await tables_now(others, tournament_id)).items():
        await play_out(engine, table_id, seated, passing_bot)
    back = (await ann.JoinTournament(tournament_id=tournament_id)).tournament
    assert back.deals_scored == 1
    await ann.JoinTable(table_id=back.entry.table_id)
    final = await play_to_the_end(engine, players, tournament_id)
    assert [row.entrant.player_id for row in final.standings if row.deals_missed] == [ann.player_id]


async def test_bots_do_not_play_on_past_the_round_once_every_player_has_withdrawn(engine):
    tournament_id, (ann,) = await start_tournament(engine, 1, rounds=100)
    await ann.LeaveTournament(tournament_id=tournament_id)
    await engine.settle()
    final = await state(ann, tournament_id)
    assert (final.status, final.deals_scored) == (FINISHED, 1)


async def test_one_call_starts_a_set_of_deals_against_the_bots_results_with_your_cards(engine):
    ann = await engine.sign_in()
    asked = terms(max_players=1, deals_per_round=2, rules=NO_CLOCKS, break_time=None)
    made = (await ann.CreateTournament(terms=asked, private=True, join=True)).tournament
    assert made.entry.table_id
    await engine.advance(1800)
    final = await play_to_the_end(engine, [ann], made.tournament_id, calling_bot)
    assert (final.tournament.status, len(final.standings)) == (FINISHED, 6)
    assert totals(final.standings) == recount(await all_records(ann, made.tournament_id))


async def test_without_clocks_leaving_one_game_does_not_give_up_the_next(engine):
    tournament_id, (ann,) = await start_tournament(
        engine, 1, True, deals_per_round=2, rules=NO_CLOCKS
    )
    await ann.LeaveTable(table_id=(await state(ann, tournament_id)).entry.table_id)
    await engine.settle()
    entry = (await state(ann, tournament_id)).entry
    assert (entry.deal_number, entry.absent) == (2, False)
    assert (await view_of(ann, entry.table_id)).my_turn


async def test_without_clocks_one_persons_deal_waits_for_them(engine):
    tournament_id, (ann,) = await start_tournament(
        engine, 1, True, deals_per_round=3, rules=NO_CLOCKS
    )
    await engine.advance(engine.runtime.settings.table_retention)
    assert (await view_of(ann, (await state(ann, tournament_id)).entry.table_id)).my_turn


async def test_without_clocks_a_tournament_that_all_have_abandoned_still_finishes(engine):
    tournament_id, (ann, _) = await start_tournament(
        engine, 2, True, deals_per_round=3, rules=NO_CLOCKS
    )
    for _ in range(2):
        await engine.advance(engine.runtime.settings.table_retention / 2)
    assert (await state(ann, tournament_id)).status == FINISHED
