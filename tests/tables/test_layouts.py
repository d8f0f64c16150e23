"""Tables for two and four players, through the API."""

from collections import Counter
from functools import partial

import pytest

from landlord.rules import Choice, Rules, parse_cards
from landlord.v1 import convert, game_pb2, record_pb2, records, table_pb2
from tests.support.engine import refused, skilled_bots
from tests.support.games import fill_table, make_move, make_moves, on_turn, play_out, view_of
from tests.support.scenarios import guests, passing_bot, profile, read_feed, start_match

new_layouts = pytest.mark.parametrize("players", [2, 4])


@pytest.fixture
async def engine(start_engine):
    """An engine whose house bots never beat a play, which keeps the games short."""
    return await start_engine(partial(skilled_bots, bot=passing_bot))


async def start_doubling(engine, players, **table):
    """Returns a table's id, its players and its view, once the first to bid is the landlord."""
    table_id, seated = await fill_table(engine, rules={"players": players}, **table)
    view = await make_moves(table_id, seated, Choice.CALL, *[Choice.DECLINE] * (players - 1))
    return table_id, seated, view


@new_layouts
async def test_a_table_waits_for_every_seat_and_every_nonce(start_engine, players):
    engine = await start_engine(nonce_time=5)
    host, *others, late = await guests(engine, players + 1)
    view = (await host.CreateTable(rules={"players": players})).view
    table_id = view.table.table_id
    for player in others:
        assert view.table.status == table_pb2.TABLE_STATUS_WAITING
        view = (await player.JoinTable(table_id=table_id)).view
    with refused("TABLE_FULL"):
        await late.JoinTable(table_id=table_id)
    nonces = [bytes([seat + 1]) for seat in range(players)]
    for player, nonce in zip([host, *others], nonces, strict=True):
        assert view.table.status == table_pb2.TABLE_STATUS_SHUFFLING
        sent = await player.AddNonce(table_id=table_id, commitment=view.commitment, nonce=nonce)
        view = sent.view
    assert view.game.cards_left == [Rules(players=players).layout.hand_size] * players
    assert (await play_out(engine, table_id, [host, *others], passing_bot)).proof.nonces == nonces


@new_layouts
async def test_a_game_against_house_bots_ends_in_a_record_a_history_and_no_rating(engine, players):
    ann, rules = await engine.sign_in(), Rules(players=players)
    before = await profile(ann)
    with refused("INVALID_ARGUMENT", f"for {players} players has no room"):
        await ann.CreateTable(rules={"players": players}, bots=[1] * players)
    made = await ann.CreateTable(rules={"players": players}, bots=[1] * (players - 2))
    await ann.AddBot(table_id=(table_id := made.view.table.table_id), seat=players - 1)
    await engine.settle()
    assert (await ann.GetHint(table_id=table_id)).suggestions
    view = await play_out(engine, table_id, [ann], passing_bot)
    got = await ann.GetRecord(game_id=view.game_id, format=record_pb2.RECORD_FORMAT_TEXT)
    game = records.replay(records.read_record(got.content))[-1]
    assert (game.rules, list(game.outcome.scores)) == (rules, view.game.outcome.scores)
    assert view.game.aside == got.record.aside == convert.cards_to_proto(sorted(game.deal.aside))
    assert len(view.game.aside) == rules.layout.aside_size
    fields = "deal_start", "trick_starts", "handicap"
    assert all(getattr(got.outline, name) == getattr(view.game, name) for name in fields)
    code = (await ann.ShareGame(game_id=view.game_id)).share_code
    assert (await engine.anyone.GetSharedRecord(share_code=code)).outline == got.outline
    (summary,), after = (await ann.ListGames()).games, await profile(ann)
    assert len(summary.players) == players and not summary.HasField("rating_change")
    assert (after.as_landlord.games + after.as_peasant.games, after.rating) == (1, before.rating)


async def test_the_peasant_wins_on_reaching_the_handicap(engine):
    def peasant_plays_solos(view):
        return view.timeout_move() if view.seat == view.landlord else view.legal_moves()[0]

    table_id, seated = await fill_table(engine, rules={"players": 2, "doubling": False})
    view = await make_moves(table_id, seated, Choice.CALL, *[Choice.ROB] * 4)
    peasant = 1 - view.game.landlord
    assert (view.game.handicap, view.game.cards_to_win[peasant]) == (4, 13)
    game = (await play_out(engine, table_id, seated, peasant_plays_solos)).game
    assert not game.outcome.landlord_won
    assert (game.cards_left[peasant], game.cards_to_win[peasant]) == (4, 0)


async def test_three_peasants_double_on_one_turn_and_one_clock(engine):
    table_id, seated, _ = await start_doubling(engine, 4)
    first = await make_moves(table_id, seated, Choice.NO_DOUBLE)
    await engine.advance(4)
    view = await make_moves(table_id, seated, Choice.DOUBLE, Choice.DOUBLE)
    assert (view.turn, view.deadline) == (first.turn, first.deadline)
    assert view.game.to_act == first.game.to_act[2:]
    await engine.advance(6)
    game = (await view_of(seated[0], table_id)).game
    assert game.phase == game_pb2.PHASE_PLAYING
    assert [game.doubles[seat] == game_pb2.CHOICE_DOUBLE for seat in first.game.to_act] == [1, 1, 0]


async def test_playing_one_of_two_identical_cards_leaves_the_other(engine):
    table_id, seated, _ = await start_doubling(engine, 4, private=True)
    await make_moves(table_id, seated, *[Choice.NO_DOUBLE] * 4)
    landlord, view = await on_turn(table_id, seated)
    held = Counter(convert.cards_from_proto(view.game.hand))
    twin = next(card for card, copies in held.items() if copies == 2)
    cards = {"cards": convert.cards_to_proto([twin])}
    after = (await landlord.Play(table_id=table_id, turn=view.turn, cards=cards)).view
    assert held.total() == 33
    assert held - Counter(convert.cards_from_proto(after.game.hand)) == {twin: 1}


@pytest.mark.parametrize(
    ("players", "cards", "cause"),
    [
        (2, "3", "the deck for 2 players has no 3s"),
        (3, "5♠5♠", "5♠ is named twice"),
        (3, "55555", "that many cards of rank 5"),
        (4, "5♠5♠5♠", "more than twice"),
    ],
)
async def test_cards_that_the_tables_deck_lacks_are_refused(engine, players, cards, cause):
    table_id, seated, _ = await start_doubling(engine, players)
    await make_moves(table_id, seated, *[Choice.NO_DOUBLE] * players)
    with refused("INVALID_CARDS", cause):
        await make_move(*await on_turn(table_id, seated), cards)
    with refused("INVALID_CARDS", cause):
        await engine.anyone.Classify(cards={"text": cards}, rules={"players": players})


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"players": 2, "caller_may_rob_back": True}, "caller_may_rob_back cannot be combined"),
        ({"players": 4, "wild_cards": True}, "wild_cards cannot be combined with players=4"),
        ({"players": 4, "four_with_pair": True}, "four_with_pair cannot be combined"),
        ({"players": 0}, "players must be 2, 3 or 4, not 0"),
    ],
)
async def test_a_combination_that_is_no_game_is_refused_by_name(engine, rules, cause):
    ann = await engine.sign_in()
    for call in ann.CreateTable, ann.FindTable, engine.operator.CreateMatch, ann.ListPlays:
        with refused("INVALID_ARGUMENT", cause):
            await call(rules=rules)
    with refused("INVALID_ARGUMENT", cause):
        await ann.CreateTournament(terms={"rules": rules})


async def test_the_rules_service_answers_for_the_game_that_is_named(engine):
    ask, two, four = engine.anyone, {"players": 2}, {"players": 4}
    five = await ask.Classify(cards={"text": "33333"}, to_beat={"text": "2222"}, rules=four)
    assert five.playable and not (await ask.Classify(cards={"text": "BR"}, rules=four)).readings
    hand = convert.cards_to_proto(parse_cards("333444555666777888999TTTJJJQQQKKK"))
    plays = (await ask.ListPlays(hand={"cards": {"cards": hand}}, rules=four)).plays
    assert max(len(play.cards) for play in plays) == 33
    with refused("INVALID_ARGUMENT", "at most 33 cards, not 34"):
        await ask.ListPlays(hand={"cards": {"cards": [*hand, hand[0]]}}, rules=four)
    with refused("INVALID_ARGUMENT", "wild_cards cannot be combined"):
        await ask.Classify(cards={"text": "5"}, wild="RANK_FIVE", rules=four)
    with refused("INVALID_ARGUMENT", "from 5 to 2"):
        await ask.Classify(cards={"text": "5"}, wild="RANK_THREE", rules=two)


@new_layouts
async def test_a_client_that_names_no_layout_is_not_shown_or_seated_at_one(engine, players):
    host, classic, keen = await guests(engine)
    table_id = (await host.CreateTable(rules={"players": players})).view.table.table_id
    assert not (await classic.ListOpenTables(variants=True)).tables
    assert len((await classic.FindTable()).view.table.seats) == 3
    listed = (await keen.ListOpenTables(players=[players])).tables
    assert [table.table_id for table in listed] == [table_id]
    assert len((await keen.ListOpenTables(players=[2, 3, 4])).tables) == 2
    assert (await keen.FindTable(rules={"players": players})).view.table.table_id == table_id
    with refused("INVALID_ARGUMENT", "players must be 2, 3 or 4, not 5"):
        await keen.ListOpenTables(players=[5])


@new_layouts
async def test_a_match_is_a_series_among_its_seats_within_their_purses(engine, players):
    seated, rules = await guests(engine, players), {"players": players, "base_stake": 100}
    with refused("INVALID_ARGUMENT", f"a match has {players} seats, not 3"):
        await engine.operator.CreateMatch(seats=[{"bot_level": 1}] * 3, rules=rules)
    table_id = await start_match(engine, seated, [30] * players, rules=rules, games=5)
    view = await play_out(engine, table_id, seated, passing_bot)
    share = 30 // (players - 1)
    assert sorted(view.game.outcome.scores) == [-share] * (players - 1) + [30]
    assert view.table.series.sheet[0].scores == view.game.outcome.scores
    (result,), _ = await read_feed(engine)
    assert [seat.purse - 30 for seat in result.seats] == view.game.outcome.scores
    is_over = view.table.series.ending == table_pb2.SERIES_ENDING_PURSE_EMPTY
    assert is_over == (players == 2)


@new_layouts
async def test_a_house_bot_finishes_the_game_of_a_player_who_vanishes(engine, players):
    table_id, (ann, *_), _ = await start_doubling(engine, players, private=True, games=2)
    # Each seat times out twice before a bot takes it.
    for _ in range(2 * players):
        await engine.advance(30)
    view = await view_of(ann, table_id)
    assert view.ending == game_pb2.ENDING_PLAYED_OUT
    assert len(view.table.series.sheet[0].scores) == players
