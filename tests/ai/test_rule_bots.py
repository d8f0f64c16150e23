"""`novice` and `skilled` in the games for two and four players."""

import random
from dataclasses import replace

import pytest

from landlord.rules import (
    VARIANTS,
    Choice,
    Game,
    Play,
    Rules,
    ShownHand,
    allocate_cards,
    classify,
    count_cards,
    parse_cards,
    without,
)
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.heuristics.card_counting import other_hands
from landlord_clients.ai.heuristics.decomposition import decompose
from landlord_clients.ai.heuristics.forced_wins import find_forced_win
from tests.ai.positions import landlord_wins_by_brute_force, view_to_act

TWO, FOUR = Rules(players=2), Rules(players=4)
both_bots = pytest.mark.parametrize("bot", [novice.choose, skilled.choose])


def position(hands, *moves, **options):
    game = Game.from_position(hands, rules=Rules(players=len(hands)), face_up=False, **options)
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return view_to_act(game)


@pytest.mark.parametrize("level", [novice, skilled])
@pytest.mark.parametrize("variants", [False, True])
@pytest.mark.parametrize("rules", [TWO, FOUR])
def test_a_rule_bot_ranks_every_legal_move_of_a_whole_game(level, variants, rules):
    allowed = [name for name in VARIANTS if name not in rules.layout.refused_options]
    rules = replace(rules, **dict.fromkeys(allowed, variants))
    game = Game.from_seed(b"seed", rules=rules, shown=[1] * variants)
    while not game.is_over:
        moves = level.rank_moves(view_to_act(game))
        assert (len(moves), set(moves)) == (len(game.legal_moves()), set(game.legal_moves()))
        game = game.apply(game.to_act[0], moves[0])
    assert game.outcome


@pytest.mark.parametrize(
    ("players", "wild"), [(2, False), (2, True), (3, False), (3, True), (4, False)]
)
def test_a_forced_win_holds_against_every_defence(players, wild):
    chance, rules, proved = random.Random(0), Rules(players=players, wild_cards=wild), 0
    for _ in range(60):
        pool = [card for card in rules.layout.deck if card.rank >= chance.choice([11, 14])]
        chance.shuffle(pool)
        hands = [
            [pool.pop() for _ in range(chance.randint(1, 9 - players * 3 // 2))]
            for _ in rules.layout.seats
        ]
        game = Game.from_position(
            hands,
            leader=chance.randrange(players),
            rules=rules,
            wild="K" if wild else None,
            handicap=chance.randint(0, min(rules.layout.max_handicap, len(hands[1]) - 1)),
        )
        view, known = view_to_act(game), {}
        for play in view.legal_moves():
            if find_forced_win(view, [play]):
                after = game.apply(view.seat, play)
                proved += not after.is_over
                assert landlord_wins_by_brute_force(after, known) == (view.seat == 0)
    assert proved > 10


@both_bots
def test_a_peasant_reaches_the_handicap_at_once_or_by_a_forced_win(bot):
    assert bot(position(["5566778", "59TTK"], leader=1, handicap=3)) == classify("TT")
    assert bot(position(["K5566778", "59JQR"], "K", handicap=3)) == classify("R")


def test_a_peasant_plans_to_keep_its_worst_cards():
    hands = ["55667789JQ", "5688TTKK"]
    assert skilled.choose(position(hands, leader=1)) == classify("5")
    assert skilled.choose(position(hands, leader=1, handicap=2)) == classify("88")


@both_bots
def test_a_landlord_leads_no_low_solo_to_a_peasant_who_needs_one_card(bot):
    hands = ["57JJQ2", "6689K"]
    assert bot(position(hands)) == classify("5")
    assert bot(position(hands, handicap=4)).rank >= classify("JJ").rank


def test_the_cards_set_aside_keep_a_hidden_hand_unknown_and_four_players_need_two_shown():
    def known(hands, *seats):
        shown = tuple(ShownHand(seat, 5, parse_cards(hands[seat])) for seat in seats)
        view = position(hands)
        gone = without(
            view.rules.layout.deck, sum(allocate_cards([*map(parse_cards, hands)], view.rules), ())
        )
        view = replace(view, shown_hands=shown, played_earlier=gone[view.rules.layout.aside_size :])
        return [one.known for one in other_hands(view)]

    assert (known("56"), known("56", 0), known("56", 1)) == ([False], [False], [True])
    assert (known("5678", 2), known("5678", 1, 2)) == ([False, True, False], [True] * 3)


@pytest.mark.parametrize(
    ("hand", "plays"),
    [("3335", 2), ("33355", 1), ("33344457", 3), ("BR", 2), ("BB", 1), ("BBRR", 1), ("7" * 8, 1)],
)
def test_a_hand_of_four_players_splits_into_that_games_plays(hand, plays):
    assert decompose(position("5678"), count_cards(parse_cards(hand))).plays == plays


@both_bots
def test_a_bomb_of_five_is_played_whole(bot):
    view = position(["24", "77777389", "56", "56"], "2")
    assert bot(view) == classify("77777", FOUR)


def test_skilled_overtakes_a_partner_only_before_the_landlord_has_passed():
    hands = ["34679JQKA", "3569JK", "4789JQ", "3489JQ"]
    assert isinstance(skilled.choose(position(hands, "3", leader=1)), Play)
    after_landlord = position(hands, "3", Choice.PASS, Choice.PASS, leader=3)
    assert (after_landlord.seat, skilled.choose(after_landlord)) == (2, Choice.PASS)


@both_bots
def test_each_rob_for_two_needs_a_stronger_hand(bot):
    game, said = Game.from_seed(b"", rules=TWO), []
    for choice in Choice.CALL, Choice.ROB, Choice.ROB, Choice.ROB:
        game = game.apply(game.to_act[0], choice)
        said.append(bot(replace(view_to_act(game), hand=parse_cards("566789TJJQKKA22B9"))))
    assert (said[0], said[-1]) == (Choice.ROB, Choice.DECLINE)


@both_bots
def test_a_landlord_against_three_needs_bombs(bot):
    view = view_to_act(Game.from_seed(b"", rules=FOUR))
    for hand, choice in (
        ("33355777999JJJJKKKKK2222R", "call"),
        ("3355577899TJJQKKAAA222BR6", "decline"),
    ):
        assert bot(replace(view, hand=parse_cards(hand))) is Choice(choice)
