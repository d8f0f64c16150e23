import importlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from landlord.rules import Card, Choice, Declaration, Game, Rank, Rules
from landlord_clients.ai.arena import Match, play_pairs, summarise
from landlord_clients.research import BatchEnv, observe

EXAMPLE = Path(__file__).parents[2] / "clients/examples/training/small_agent.py"


def cards(counts):
    return [Card(rank) for rank, count in zip(Rank, counts, strict=True) for _ in range(count)]


@pytest.mark.parametrize(
    ("reward", "options", "handicap"),
    [
        ("win", {}, 0),
        ("points", {"four_with_pair": True}, 0),
        ("points", {"wild_cards": True}, 0),
        ("win", {"players": 2, "wild_cards": True}, 3),
        ("points", {"players": 4}, 0),
    ],
)
def test_its_games_are_those_of_the_rules_move_for_move(reward, options, handicap):
    rules, chance = Rules(**options), np.random.default_rng(0)
    batch = BatchEnv(4, seed=1, reward=reward, handicap=handicap, **options)

    def dealt(index):
        hands, wild = list(map(cards, batch.hands[index])), batch.wild[index] or None
        return Game.from_position(hands, rules=rules, wild=wild, handicap=handicap)

    games, ends = list(map(dealt, range(len(batch)))), 0
    for _ in range(300):
        moves = [
            Declaration(tuple(cards(counts)), kind, rank) if kind else Choice.PASS
            for counts, (kind, rank) in zip(batch.moves, batch.readings.tolist(), strict=True)
        ]
        actions, starts = chance.integers(batch.move_counts), batch.starts
        assert batch.roles.tolist() == [game.to_act[0] for game in games]
        rewards, done = batch.step(actions)
        for index, game in enumerate(games):
            legal = moves[starts[index] : starts[index + 1]]
            assert Counter(legal) == Counter(map(declared, game.legal_moves()))
            game = game.apply(game.to_act[0], legal[actions[index]])
            scores = game.outcome.scores if game.is_over else [0] * rules.players
            assert rewards[index].tolist() == list(np.sign(scores) if reward == "win" else scores)
            assert done[index] == game.is_over
            games[index] = dealt(index) if game.is_over else game
            ends += game.is_over
    assert ends > 4


def declared(move):
    if move is Choice.PASS:
        return move
    return Declaration(tuple(map(Card, sorted(move.ranks))), move.kind, move.rank)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 5}, "players must be 2, 3 or 4"),
        ({"players": 4, "wild_cards": True}, "wild_cards cannot be combined"),
        ({"handicap": 1}, "with 3 players the handicap is 0 to 0"),
    ],
)
def test_options_that_no_game_has_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        BatchEnv(1, **options)


@pytest.mark.parametrize("options", [{}, {"players": 2, "wild_cards": True}, {"players": 4}])
def test_a_view_is_observed_as_its_game_in_a_batch_is(options):
    batch, chance = BatchEnv(1, seed=2, **options), np.random.default_rng(0)
    hands, wild = list(map(cards, batch.hands[0])), batch.wild[0] or None
    game = Game.from_position(hands, rules=Rules(**options), wild=wild, face_up=False)
    kitty = [*range(170, 198), 686, 687]  # a position has none
    while not game.is_over:
        state, features, moves = observe(game.view(game.to_act[0]))
        states, choices = batch.observe()
        assert np.array_equal(np.delete(state, kitty), np.delete(states, kitty))
        assert np.array_equal(features, choices)
        batch.step(actions := chance.integers(batch.move_counts))
        game = game.apply(game.to_act[0], moves[actions[0]])


def test_a_seed_repeats_and_forced_moves_can_be_skipped():
    one, same, other = (BatchEnv(64, seed, skip_forced=True) for seed in (1, 1, 2))
    for _ in range(40):
        for batch in one, same, other:
            batch.step(batch.best(batch.moves.sum(axis=1)))
        assert one.move_counts.min() > 1
    assert np.array_equal(one.hands, same.hands)
    assert not np.array_equal(one.hands, other.hands)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([0, -1], "game 1 has actions 0 to"),
        ([0, 999], "not 999"),
        ([0], "give 2"),
        ([0.0, 0], "whole"),
    ],
)
def test_a_wrong_action_is_named_and_no_game_moves(actions, cause):
    hands = (batch := BatchEnv(2, seed=0)).hands
    with pytest.raises(ValueError, match=cause):
        batch.step(actions)
    assert np.array_equal(batch.hands, hands)


@pytest.mark.long
def test_the_short_example_learns_to_beat_random_play_in_one_round(tmp_path, monkeypatch):
    assert len(EXAMPLE.read_text().splitlines()) < 100
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE.parent)
    importlib.import_module("small_agent").train(rounds=1)
    result = summarise(list(play_pairs(Match("small_agent:Agent", "random"), 30)))
    assert result["win_rate"] - result["ci95"] > 0.5
