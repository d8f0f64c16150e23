"""Mistakes that no club player would make. Seat 0 is the landlord, and all hands are hidden."""

from dataclasses import replace
from functools import cache

import pytest

from landlord.rules import Choice, Game, Play, Rules, classify, parse_cards
from landlord_clients.ai import load_bot
from landlord_clients.ai.heuristics.forced_wins import find_forced_win
from landlord_clients.ai.learned import master
from tests.ai.positions import playing_views, view_to_act

LEVELS = "novice", "skilled", "expert", "expert@points", "master", "master@points"


@pytest.fixture(params=LEVELS)
def bot(request, monkeypatch):
    monkeypatch.setattr(master, "SEARCH_SECONDS", 3600)
    return load_bot(request.param)


def position(hands, *moves, leader=0, handicap=0):
    rules = Rules(players=len(hands))
    game = Game.from_position(hands, leader=leader, rules=rules, face_up=False, handicap=handicap)
    for move in moves:
        game = game.apply(game.to_act[0], Choice.PASS if move == "pass" else move)
    return view_to_act(game)


@pytest.mark.parametrize(
    ("hands", "moves", "winning"),
    [
        (["3BR", "44445", "67"], [], ["BR"]),
        (["4R", "556", "789"], [], ["R"]),
        (["355", "6", "7"], [], ["55"]),
        (["6789TJ3", "Q", "K"], [], ["6789TJ"]),
        (["49K", "5BR", "67T"], ["K"], ["BR", "B", "R"]),
    ],
)
def test_a_sure_win_is_taken(bot, hands, moves, winning):
    assert bot(position(hands, *moves)) in map(classify, winning)


@pytest.mark.parametrize(
    ("hands", "moves", "kept"),
    [
        (["3569TJQQKKAA22447", "556778889TJQKBR", "3344669TJQKAA22"], ["3"], "BR"),
        (["33569TJQQKKAA2244", "55777789TTJQKA2", "34466889JQKA2BR"], ["33"], "7777"),
        (["345679999JJJK22", "3446678TTJQKA2B", "3557788TTQQKKAA"], [], "9999"),
        (["3556789JJQKA2BR", "3446678TTJQKA29", "345778899TQQKK2"], [], "BR"),
        # Whole deals, in which `master` searches.
        (["33445679TTJQQKKAA222", "45566778889TJQKBR", "334567899TJJQKAA2"], ["3"], "BR"),
        (["33445668899TJQQKKA22", "355677779TTJQKAA2", "34456889TJJQKA2BR"], ["33"], "7777"),
        (["334567889999TJJQKA22", "34456678TTJQKKA2B", "34556778TJQQKAA2R"], [], "9999"),
    ],
)
def test_neither_a_bomb_nor_the_rocket_is_split_or_spent_early_for_nothing(bot, hands, moves, kept):
    move = bot(position(hands, *moves))
    assert not (isinstance(move, Play) and set(move.ranks) & set(classify(kept).ranks))


@pytest.mark.parametrize(
    ("hands", "lead"),
    [
        (["34568TJQ", "92", "457QQKR"], "2"),
        (["34568TJQ", "9AA", "457QK22"], "AA"),
        (["34588TJQ", "5789TJQ", "34576666"], "789TJQ"),
    ],
)
def test_a_partner_who_is_going_out_is_not_overtaken(bot, hands, lead):
    assert bot(position(hands, lead, leader=1)) is Choice.PASS


@pytest.mark.parametrize("hand", ["35599", "4688TT", "3777QQ", "34KK"])
def test_no_low_solo_is_led_to_a_landlord_with_one_card_when_there_is_a_choice(bot, hand):
    assert bot(position(["J", "3456AAQ2", hand], leader=2)).size > 1


def test_a_landlord_with_one_card_is_led_a_high_solo_when_there_is_nothing_else(bot):
    assert bot(position(["J", "3456AAQ2", "37K2"], leader=2)) in map(classify, "K2")


@pytest.mark.parametrize(
    ("hands", "moves", "handicap", "winning"),
    [
        (["55789TKA2", "66Q"], ["5"], 2, ["6", "Q"]),
        (["55789TKA2", "6699QK"], ["55"], 4, ["66", "99"]),
        (["56789KA2", "6789TJ55K"], ["56789"], 4, ["6789T", "789TJ"]),
        (["5789TKA2", "6666QK"], ["2"], 2, ["6666"]),
        (["5789TKA2", "689R"], ["2"], 2, ["R"]),
    ],
)
def test_a_peasant_who_can_reach_the_handicap_does_so(bot, hands, moves, handicap, winning):
    assert bot(position(hands, *moves, handicap=handicap)) in map(classify, winning)


def test_a_peasant_leads_the_play_that_reaches_the_handicap(bot):
    assert bot(position(["57TKAA2", "666899Q"], leader=1, handicap=2)) == classify("66699")


@pytest.mark.parametrize(
    ("hands", "moves", "leader", "guards"),
    [
        # The peasant wins with any play at all, so the landlord leads what cannot be beaten.
        (["5R", "789Q"], [], 0, ["R"]),
        (["5522", "789Q"], [], 0, ["22"]),
        (["56789TJ5", "8QKA"], [], 0, ["56789TJ", "6789TJ"]),
        # For the same reason, the landlord takes the trick with a card that keeps it.
        (["599R", "6789Q"], ["8"], 1, ["R"]),
    ],
)
def test_a_landlord_guards_against_a_peasant_one_card_from_the_handicap(
    bot, hands, moves, leader, guards
):
    assert bot(position(hands, *moves, leader=leader, handicap=3)) in map(classify, guards)


@pytest.mark.parametrize(
    ("hands", "moves", "winning"),
    [
        (["3BBRR", "444445", "67", "89"], [], ["BBRR"]),
        (["35566", "4", "7", "8"], [], ["55", "66"]),
        (["22225", "33333", "67", "89"], ["2222"], ["33333"]),
        (["22569", "BB", "67", "89"], ["22"], ["BB"]),
    ],
)
def test_a_sure_win_is_taken_with_two_decks(bot, hands, moves, winning):
    assert str(bot(position(hands, *moves))) in winning


@pytest.mark.parametrize("passes", [1, 2])
def test_no_peasant_of_three_overtakes_a_partner_who_has_only_to_lead_a_last_card(bot, passes):
    hands = ["34568TJQ", "457QK22", "3789TAA", "9KK"]
    assert bot(position(hands, "KK", *["pass"] * passes, leader=3)) is Choice.PASS


def test_the_last_of_three_peasants_leads_no_low_solo_to_a_landlord_with_one_card(bot):
    assert bot(position(["J", "3456AAQ2", "3789T", "35599"], leader=3)).size > 1


def test_the_rocket_and_two_twos_call(bot):
    view = replace(view_to_act(Game.from_seed(b"")), hand=parse_cards("3466788JJJQKA22BR"))
    assert bot(view) is Choice.CALL


@cache
def real_views():
    """Returns the views of games of every layout, in which `skilled` played every seat."""
    layouts = enumerate([3, 2, 3, 2, 3, 4] * 5)
    return [view for seed, players in layouts for view in playing_views(seed, players=players)]


@pytest.mark.parametrize("level", LEVELS[1:])
def test_no_win_that_counting_shows_is_passed_up_in_real_games(level):
    chances, bot = 0, load_bot(level)
    for view in real_views():
        if find_forced_win(view, (move for move in view.legal_moves() if isinstance(move, Play))):
            chances += 1
            assert (move := bot(view)) is not Choice.PASS and find_forced_win(view, [move])
    assert chances > 30


@pytest.mark.parametrize("level", LEVELS[2:])
def test_no_beatable_solo_is_led_to_a_landlord_with_one_card_in_real_games(level):
    chances, bot = 0, load_bot(level)
    for view in (view for seed in range(60) for view in playing_views(seed)):
        is_next = view.landlord == (view.seat + 1) % 3
        if not is_next or view.cards_left[view.landlord] > 1 or view.to_beat:
            continue
        if any(move.size > 1 and not move.is_bomb for move in view.legal_moves()):
            chances += 1
            move = bot(view)
            assert move.size > 1 or move.rank >= max(card.rank for card in view.unseen())
    assert chances > 3
