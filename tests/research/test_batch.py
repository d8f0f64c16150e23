import importlib
from pathlib import Path

import numpy as np
import pytest

from landlord.rules import Card, Choice, Game, Rank, Rules, classify
from landlord_clients.ai.arena import Match, play_pairs, summarise
from landlord_clients.research import BatchEnv, observe

EXAMPLE = Path(__file__).parents[2] / "clients/examples/training/small_agent.py"


def cards(counts):
    return [Card(rank) for rank, count in zip(Rank, counts, strict=True) for _ in range(count)]


@pytest.mark.parametrize(("reward", "four_with_pair"), [("win", False), ("points", True)])
def test_its_games_are_those_of_the_rules_move_for_move(reward, four_with_pair):
    rules, chance = Rules(four_with_pair=four_with_pair), np.random.default_rng(0)
    batch = BatchEnv(16, seed=1, reward=reward, four_with_pair=four_with_pair)

    def dealt(index):
        return Game.from_position(list(map(cards, batch.hands[index])), rules=rules)

    games, stakes = list(map(dealt, range(len(batch)))), []
    for _ in range(200):
        moves = [classify(cards(counts), rules) or Choice.PASS for counts in batch.moves]
        actions, starts = chance.integers(batch.move_counts), batch.starts
        assert batch.roles.tolist() == [game.to_act[0] for game in games]
        rewards, done = batch.step(actions)
        for index, game in enumerate(games):
            legal = moves[starts[index] : starts[index + 1]]
            assert sorted(map(str, legal)) == sorted(map(str, game.legal_moves()))
            game = game.apply(game.to_act[0], legal[actions[index]])
            scores = game.outcome.scores if game.is_over else (0, 0, 0)
            assert rewards[index].tolist() == list(np.sign(scores) if reward == "win" else scores)
            assert done[index] == game.is_over
            games[index] = dealt(index) if game.is_over else game
            stakes.append(abs(scores[0]))
    assert max(stakes) > 2


def test_a_view_is_observed_as_its_game_in_a_batch_is():
    batch, chance = BatchEnv(1, seed=2), np.random.default_rng(0)
    game = Game.from_position(list(map(cards, batch.hands[0])), face_up=False)
    kitty = slice(170, 198)  # a position has none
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
