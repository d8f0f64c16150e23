import random
from dataclasses import replace

import pytest

from landlord.rules import (
    VARIANTS,
    Choice,
    Game,
    Phase,
    Rank,
    Rules,
    ShownHand,
    classify,
    count_cards,
    parse_cards,
    readings,
)
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.learned.advice import advise
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.sim.conversion import game_of, sees_all
from landlord_clients.ai.sim.games import LANDLORD_WON
from landlord_clients.ai.sim.solver import Solver
from tests.ai.positions import landlord_wins_by_brute_force, small_ending, turns, view_to_act

EVERYTHING = Rules(**dict.fromkeys(VARIANTS, True))
by_rules_of_thumb = pytest.mark.parametrize("bot", [novice.choose, skilled.choose])


def position(hands, *moves, wild=None, **rules):
    rules = Rules(wild_cards=bool(wild), **rules)
    game = Game.from_position(hands, rules=rules, wild=wild, face_up=False)
    for move in moves:
        game = game.apply(game.to_act[0], move)
    return view_to_act(game)


@pytest.mark.parametrize("rules", [*(Rules(**{name: True}) for name in VARIANTS), EVERYTHING])
@pytest.mark.parametrize("level", [novice, skilled])
def test_a_rule_bot_ranks_every_legal_move_of_a_whole_game(level, rules):
    game = Game.from_seed(b"seed", rules=rules, shown=[1] * rules.show_hands)
    while not game.is_over:
        moves = level.rank_moves(view_to_act(game))
        assert (len(moves), set(moves)) == (len(game.legal_moves()), set(game.legal_moves()))
        game = game.apply(game.to_act[0], moves[0])
    assert game.outcome


@by_rules_of_thumb
def test_a_wild_card_mends_a_chain(bot):
    assert bot(position(["3467K9A", "8822", "AAQR"], wild="9")).declared == "34967 as 34567"


@by_rules_of_thumb
def test_a_wild_card_is_not_spent_where_natural_cards_will_do(bot):
    assert bot(position(["33459JQK", "4688TTQ7", "AAQR"], "33", wild="7")) == classify("88")


@by_rules_of_thumb
def test_a_bot_leads_nothing_that_a_shown_hand_goes_out_on(bot):
    view = position(["33459JQ", "66", "AKQR"], show_hands=True)
    view = replace(view, hand=parse_cards("3344779"))
    shown = replace(view, shown_hands=(ShownHand(1, 5, parse_cards("66")),))
    assert str(bot(shown)) not in ("33", "44")


def test_skilled_feeds_a_partner_whose_hand_is_shown():
    view = position(["45K", "33349JQ2", "6664"], "4", "2", Choice.PASS, Choice.PASS)
    view = replace(view, shown_hands=(ShownHand(2, 5, parse_cards("6664")),))
    assert classify("6664").beats(skilled.choose(view))


@by_rules_of_thumb
def test_a_hand_with_a_bomb_is_no_great_hand_without_a_shuffle(bot):
    def says(rules):
        view = view_to_act(Game.from_seed(b"", rules=rules))
        return bot(replace(view, hand=parse_cards("3557799994JJQK22B")))

    assert (says(Rules()), says(Rules(no_shuffle=True))) == (Choice.CALL, Choice.DECLINE)


@by_rules_of_thumb
@pytest.mark.parametrize(
    ("hand", "said"),
    [
        ("56789TJKKKAAA2222BR3", [Choice.SHOW, Choice.SUPER_DOUBLE]),
        ("334467788999JJQK6TA3", [Choice.NO_SHOW, Choice.NO_DOUBLE]),
    ],
)
def test_only_a_very_strong_landlord_shows_and_super_doubles(bot, hand, said):
    game = Game.from_seed(b"", rules=Rules(show_hands=True, super_double=True))
    for choice in Choice.CALL, Choice.DECLINE, Choice.DECLINE:
        game = game.apply(game.to_act[0], choice)
    for choice in said:
        assert bot(replace(view_to_act(game), hand=parse_cards(hand))) is choice
        game = game.apply(game.landlord, choice)


@pytest.mark.parametrize("rules", [*(Rules(**{name: True}) for name in VARIANTS), EVERYTHING])
@pytest.mark.parametrize("objective", ["win", "points"])
def test_expert_ranks_every_legal_move_of_a_whole_game(objective, rules):
    game = Game.from_seed(objective.encode(), rules=rules, shown=[1] * rules.show_hands)
    while not game.is_over:
        view, wanted = (
            view_to_act(game),
            RankingOptions(objective, chances=len(game.history) % 5 == 0),
        )
        moves = [one.move for one in advise([view], [wanted])[0]]
        assert (len(moves), set(moves)) == (len(game.legal_moves()), set(game.legal_moves()))
        assert moves[0] == load_bot("expert", objective=objective)(view)
        game = game.apply(game.to_act[0], moves[0])
    assert game.outcome


@pytest.mark.parametrize("shown", [[], [0, 2]])
def test_master_finishes_a_game_of_every_variant(shown):
    game = Game.from_seed(b"", rules=EVERYTHING, shown=shown)
    *_, last = turns(game, load_bot("master@points"))
    assert last.apply(last.to_act[0], load_bot("master")(view_to_act(last))).outcome


@pytest.mark.parametrize("variant", ["wild_cards", "no_shuffle"])
def test_expert_beats_novice_in_a_variant(variant):
    pairs = play_pairs(Match("expert", "novice", rules=Rules(**{variant: True})), 30)
    assert sum(sum(pair.wins) for pair in pairs) > 0.6 * 60


def test_a_play_that_wastes_a_wild_card_is_judged_when_asked_for():
    view = position(["33459JQK7", "4688TTQ7", "AAQR"], wild="7")
    (wasteful,) = readings("37", view.rules, "7")
    assert wasteful not in view.legal_moves()
    advice = advise([view], [RankingOptions(chances=True, also=wasteful)])[0]
    assert {one.move for one in advice if one.points is not None} == {*view.legal_moves(), wasteful}


def test_the_solver_agrees_with_brute_force_on_endings_with_wild_cards():
    chance, solver = random.Random(0), Solver()
    for _ in range(60):
        hands = small_ending(chance, most_cards=5).hands
        wild = min(chance.choice(hands[0]).rank, Rank.TWO)
        game = Game.from_position(hands, rules=Rules(wild_cards=True), wild=wild)
        (winner,) = solver.winners(game_of(game.view(0))[None], 10**6)
        assert (winner == LANDLORD_WON) == landlord_wins_by_brute_force(game, {})


def test_one_shown_hand_tells_a_learned_level_the_third():
    game = Game.from_seed(b"", rules=Rules(show_hands=True), shown=[0])
    game = [one for one in turns(game, skilled.choose) if one.phase is Phase.PLAYING][4]
    truth = list(map(count_cards, game.hands))
    assert [sees_all(game.view(seat)) for seat in range(3)] == [False, True, True]
    seat = game.to_act[0]
    assert seat != 0
    roles = game.rules.layout.seats_from(game.landlord)
    assert game_of(game.view(seat))[:3].tolist() == [truth[seat] for seat in roles]
