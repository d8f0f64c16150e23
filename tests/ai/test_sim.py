import random

import numpy as np
import pytest

from landlord.rules import (
    LAYOUTS,
    Card,
    Choice,
    Game,
    Phase,
    Rules,
    count_cards,
    parse_cards,
    without,
)
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim import hands
from landlord_clients.ai.sim.conversion import game_of, pack_move, unpack_moves
from landlord_clients.ai.sim.features import policy_inputs
from tests.ai.positions import playing_views, seeded_turns, view_to_act


def by_role(game):
    return [count_cards(game.hands[seat]) for seat in game.rules.layout.seats_from(game.landlord)]


def opening_row(game):
    """Returns the row of a game in which no card is played yet, with the true hands."""
    row, hands = game_of(view_to_act(game)), [*by_role(game), count_cards(game.deal.aside), 0, 0]
    row[sim.ALL_HANDS] = hands[:4]
    return row


def listed(row):
    return sorted(map(tuple, sim.list_all_moves(row[None])[0].tolist()))


def known_by_rank(view):
    """Returns the kitty's cards that the landlord must still hold, whatever the suits played."""
    played = [Card(c.rank) for s in view.history if s.seat == view.landlord for c in s.cards]
    return without([Card(card.rank) for card in view.kitty], played)


def in_play(seed, rules):
    chance, game = random.Random(seed), Game.from_seed(seed.to_bytes(4), rules=rules)
    while game.phase is not Phase.PLAYING:
        game = game.apply(game.to_act[0], chance.choice(view_to_act(game).choices()))
    return game


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(four_with_pair=True, spring=False, no_shuffle=True),
        Rules(wild_cards=True),
        Rules(wild_cards=True, no_shuffle=True, four_with_pair=True, max_multiplier=64),
        Rules(players=2),
        Rules(players=2, wild_cards=True, no_shuffle=True, four_with_pair=True, max_multiplier=256),
        Rules(players=4),
        Rules(players=4, no_shuffle=True, max_multiplier=1024),
    ],
    ids=lambda rules: "-".join([str(rules.players), *rules.variants]),
)
def test_the_simulator_follows_the_rules_move_for_move(rules):
    for seed in range(40):
        chance, game = random.Random(seed), in_play(seed, rules)
        row, stake = opening_row(game), game.view(None).multiplier
        while not game.is_over:
            moves = game.legal_moves()
            assert row[sim.WINNER] == sim.NOBODY
            assert row[sim.TURN] == (game.to_act[0] - game.landlord) % rules.players
            packed = list(map(pack_move, moves))
            assert listed(row) == sorted(packed)
            assert unpack_moves(game.view(None), np.array(packed)) == moves
            # Passing often brings springs about.
            move = moves[-1] if seed % 4 == 0 else chance.choice(moves)
            game = game.apply(game.to_act[0], move)
            sim.apply_move(row, *pack_move(move))
            assert row[sim.HAND : sim.HAND + rules.players].tolist() == by_role(game)
            assert row[sim.KITTY] == count_cards(known_by_rank(game.view(None)))
        assert (row[sim.WINNER] == sim.LANDLORD_WON) == game.outcome.landlord_won
        assert stake << row[sim.DOUBLINGS] == game.view(None).multiplier


@pytest.mark.parametrize("wild", [None, "3", "7", "2"])
@pytest.mark.parametrize("four_with_pair", [False, True])
@pytest.mark.parametrize(
    "hand",
    [
        "33334444555566667777",
        "333444555666777888BR",
        "3334445556667789TJQK",
        "JJJQQQKKKAAA222345BR",
        "33445566778899TTJJQQ",
        "3333444556677AAA2222",
    ],
)
def test_the_simulator_lists_the_leads_of_hands_too_rare_to_be_dealt(hand, four_with_pair, wild):
    rules = Rules(four_with_pair=four_with_pair, wild_cards=bool(wild))
    game = Game.from_position([hand, "9", "9"], rules=rules, wild=wild)
    assert listed(game_of(game.view(0))) == sorted(map(pack_move, game.legal_moves()))


@pytest.mark.parametrize(
    "hand",
    [
        "333444555666777888999TTTJJJQQQKKK",
        "333444555666777888TTJJQQKKAA22BB",
        "33445566778899TTJJQQKKAA22222BBRR",
        "3333333344444444555555556666666RR",
        "3334445556677BBRR",
    ],
)
def test_the_simulator_lists_the_leads_of_rare_hands_from_two_decks(hand):
    game = Game.from_position([hand, "9", "9", "9"], rules=Rules(players=4))
    row = game_of(game.view(0))
    assert listed(row) == sorted(map(pack_move, game.legal_moves()))
    assert hands.decompose(row[sim.HAND], 4)[0] <= 5


@pytest.mark.parametrize("players", LAYOUTS)
def test_a_view_gives_the_policy_the_inputs_that_it_had_in_training(players):
    for seed in range(4):
        games = [g for g in seeded_turns(seed, players=players) if g.phase is Phase.PLAYING]
        row = opening_row(games[0])
        for game in games[1:]:
            sim.apply_move(row, *pack_move(game.history[-1].move))
            moves, starts = sim.list_all_moves(row[None])
            seen = policy_inputs(game_of(view_to_act(game))[None], moves, starts, players)
            assert all(map(np.array_equal, seen, policy_inputs(row[None], moves, starts, players)))


@pytest.mark.parametrize(
    ("hand", "plays"),
    [("3", 1), ("34567", 1), ("3334", 1), ("345677789", 2), ("33344456BR", 2), ("3579J", 5)],
)
def test_a_hand_splits_into_its_fewest_plays(hand, plays):
    assert hands.decompose(count_cards(parse_cards(hand)), 3)[0] == plays


@pytest.mark.parametrize(
    ("hand", "plays"), [("3334", 2), ("333BB", 1), ("BR", 2), ("BBRR", 1), ("555555", 1)]
)
def test_a_hand_from_two_decks_splits_into_the_plays_of_the_game_for_four(hand, plays):
    assert hands.decompose(count_cards(parse_cards(hand)), 4)[0] == plays


def test_a_game_of_another_layout_never_reaches_compiled_code():
    games = sim.start_games(sim.deal_cards(1, np.random.default_rng(0), 4), 4)
    with pytest.raises(ValueError, match="for 3 players"):
        policy_inputs(games, *sim.list_all_moves(games), 3)


def test_the_size_of_a_hand_counts_every_rank():
    assert [hands.size_of(layout.deck_counts) for layout in LAYOUTS.values()] == [46, 54, 108]


def test_forced_passes_and_last_plays_are_skipped():
    view = Game.from_position(["3R", "45", "67"]).view(0)
    moves = np.array([pack_move(move) for move in view.legal_moves()])
    after_three, after_joker = sim.successors(game_of(view)[None], moves)
    assert (after_three[sim.WINNER], after_three[sim.TURN]) == (sim.NOBODY, 1)
    assert after_joker[sim.WINNER] == sim.LANDLORD_WON


def test_random_games_end_and_repeat():
    assert 2000 < sim.play_random_games(100, seed=1) == sim.play_random_games(100, seed=1)


def test_a_pass_packs_to_nothing():
    passing = next(view for view in playing_views(0) if Choice.PASS in view.choices())
    assert listed(game_of(passing))[0] == pack_move(Choice.PASS) == (0, 0)
