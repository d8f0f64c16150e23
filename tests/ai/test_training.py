import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import torch

from landlord.rules import LAYOUTS, Choice, Game, Phase, Rules
from landlord_clients.ai.learned import network
from landlord_clients.ai.learned.bidding import rank_choices
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.learned.value_estimates import to_estimates
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.features import policy_inputs
from landlord_clients.ai.training import matches, selfplay
from landlord_clients.ai.training.batches import draw_batches
from landlord_clients.ai.training.deals import fresh_games
from landlord_clients.ai.training.learner import Learner
from landlord_clients.ai.training.model import Model
from landlord_clients.ai.training.run import TrainingPlan, TrainingRun
from landlord_clients.ai.weights import SHIPPED, Weights
from tests.ai.positions import view_to_act

TINY = TrainingPlan(
    hours=1,
    rounds=2,
    tables=32,
    steps=4,
    updates=2,
    test_deals=4,
    auction_rounds=1,
    auction_deals=64,
    calibration_deals=8,
)


def trained(folder, plan=TINY, seed=1, start=None):
    run = TrainingRun(folder, seed, start)
    list(run.train(plan))
    return Weights.load(folder / "weights.npz")


def same(weights, other):
    return all(np.array_equal(array, other.arrays[name]) for name, array in weights.arrays.items())


@pytest.mark.long
def test_a_resumed_run_gives_the_weights_of_an_unbroken_one_on_any_number_of_cores(tmp_path):
    run = TrainingRun(tmp_path / "broken", 1, None)
    next(run.train(TINY))
    run.save()
    whole = trained(tmp_path / "whole", replace(TINY, cores=2))
    resumed = trained(tmp_path / "broken", seed=9)
    assert same(whole, resumed)
    assert resumed.effort.rounds == 2
    assert not same(whole, trained(tmp_path / "other", seed=2))
    assert ElementTree.parse(tmp_path / "whole" / "curve.svg").find("{*}polyline") is not None


def test_a_run_goes_on_from_the_shipped_weights_and_adds_to_their_effort(tmp_path):
    shipped = Weights.load()
    run = TrainingRun(tmp_path, 1, shipped)
    list(run.train(replace(TINY, rounds=1)))
    run.finish(TINY)
    weights = Weights.load(tmp_path / "weights.npz")
    assert weights.effort.rounds == shipped.effort.rounds + 1
    assert weights.effort.core_hours > shipped.effort.core_hours
    for name in "move.weight", "bidder.entry.weight":
        assert not np.array_equal(weights.arrays[name], shipped.arrays[name])
    assert not np.allclose(weights.arrays["calibration"], shipped.arrays["calibration"], atol=0.01)
    assert np.allclose(weights.arrays["move.weight"], shipped.arrays["move.weight"], atol=0.01)


@pytest.mark.parametrize("players", [2, 4])
def test_a_run_for_another_layout_starts_from_the_classic_weights(tmp_path, players):
    classic, run = Weights.load(), TrainingRun(tmp_path, 1, Weights.load(), players)
    run.finish(replace(TINY, calibration_deals=2))
    weights = Weights.load(tmp_path / "weights.npz")
    assert weights.players == players
    assert np.array_equal(weights.arrays["move.weight"][:, :176], classic.arrays["move.weight"])
    view = view_to_act(Game.from_seed(b"", rules=Rules(players=players)))
    assert len(rank_choices(Network(weights.arrays, players), view)) == 2
    with pytest.raises(ValueError, match=f"is a run for {players} players, not 3"):
        TrainingRun(tmp_path, 1, None)
    with pytest.raises(ValueError, match=f"the weights are for {players} players, not 3"):
        TrainingRun(tmp_path / "other", 1, weights)


@pytest.mark.parametrize("players", [2, 4])
def test_learning_favours_the_moves_that_did_well_and_sharpens_the_guesses(players):
    torch.manual_seed(0)
    learner, chance = Learner(Model(players)), np.random.default_rng(0)
    games = fresh_games(8, chance, players)
    experience = selfplay.collect_experience(learner.fast, games, 16 * players, chance)
    with ThreadPoolExecutor(1) as threads:
        before, *_, after = [
            learner.learn([experience], 1, 0.1, np.random.default_rng(0), threads) for _ in range(3)
        ]
    assert experience.games_finished > 0
    for loss in "policy", "critic", "belief":
        assert after[loss] < before[loss]


def test_weighted_batches_estimate_the_mean_of_all_the_decisions():
    chance = np.random.default_rng(0)
    gradients = chance.random(40_000, np.float32) ** 12
    counts = np.where(gradients > 0.5, 3, 1) / np.where(gradients > 0.5, 3, 1).mean()
    for rows, weights in draw_batches(gradients, counts, 0.25, 2, chance):
        assert len(rows) == 5000
        assert gradients[rows].mean() > 3 * gradients.mean()
        assert gradients[rows] @ weights == pytest.approx((gradients * counts).mean(), rel=0.05)
        assert weights.sum() == pytest.approx(1, rel=0.05)


def test_a_model_grown_from_smaller_weights_judges_as_they_do():
    arrays = {
        name: array[:100] if ".first." in name else array[:, :100] if "second.w" in name else array
        for name, array in Weights.load().arrays.items()
        if ".blocks." not in name or ".blocks.0." in name
    }
    (model := Model(3)).set_arrays(arrays)
    games = fresh_games(8, np.random.default_rng(0), 3)
    grown = Network(model.arrays()).evaluate(games)
    assert np.allclose(grown, Network(arrays).evaluate(games), atol=1e-4)


def test_the_shipped_policy_beats_an_untrained_one():
    torch.manual_seed(0)
    shipped = Model(3)
    shipped.set_arrays(Weights.load().arrays)
    with ThreadPoolExecutor(1) as threads:
        assert matches.win_rate(shipped, Model(3), 30, threads) > 0.75


@pytest.mark.parametrize("players", LAYOUTS)
def test_numpy_runs_the_network_that_torch_trained(players):
    arrays, model = Weights.load(SHIPPED[players]).arrays, Model(players)
    model.set_arrays(arrays)
    games = fresh_games(8, np.random.default_rng(0), players)
    moves, starts = sim.list_all_moves(games)
    states, choices = policy_inputs(games, moves, starts, players)
    with torch.no_grad():
        log_policy = model.log_policy(model.state(model.tensor(states)), choices, starts)[0]
        chances = to_estimates(model.run_critic(games).numpy(), games)
    scores = Network(arrays, players).policy(games).scores
    scores -= np.repeat(np.logaddexp.reduceat(scores, starts[:-1]), np.diff(starts))
    # Play rounds the weights to 16-bit steps, which moves a log-probability by about 0.002.
    assert np.allclose(scores, log_policy.numpy(), atol=0.01)
    assert np.allclose(np.exp(scores), log_policy.exp().numpy(), atol=1e-3)
    assert np.allclose(Network(arrays, players).evaluate(games), chances, rtol=1e-3, atol=1e-4)


def test_a_game_judged_alone_is_judged_as_in_a_batch(monkeypatch):
    shipped = Network(Weights.load().arrays)
    games = fresh_games(8, np.random.default_rng(0), 3)
    scores = np.concatenate([shipped.policy(game[None]).scores for game in games])
    chances = np.concatenate([shipped.evaluate(game[None]) for game in games])
    assert np.allclose(scores, shipped.policy(games).scores, atol=1e-4)
    assert np.allclose(chances, shipped.evaluate(games), atol=1e-5)
    monkeypatch.setattr(network, "_MAX_BATCH_MOVES", np.diff(shipped.policy(games).starts).max())
    assert np.allclose(scores, shipped.policy(games).scores, atol=1e-4)


def test_weights_with_a_part_missing_or_of_another_size_are_refused(tmp_path, monkeypatch):
    weights = Weights.load()
    del weights.arrays["bidder.middle.bias"]
    with pytest.raises(ValueError, match=r"the weights have no bidder\.middle\.bias"):
        TrainingRun(tmp_path, 1, weights)
    weights.arrays["state.blocks.1.second.bias"] = np.zeros(3, np.float32)
    weights.save(tmp_path / "odd.npz")
    monkeypatch.setenv("LANDLORD_WEIGHTS", str(tmp_path / "odd.npz"))
    with pytest.raises(ValueError, match=r"odd\.npz holds a network of another shape"):
        network.load_networks.__wrapped__()


def test_the_shipped_weights_are_small_and_not_pickled():
    for path in SHIPPED.values():
        assert path.stat().st_size <= 5_000_000
        with np.load(path, allow_pickle=False) as stored:
            assert {stored[name].dtype.kind for name in stored} == {"f", "U"}


def test_listed_weights_replace_only_those_of_their_own_game(tmp_path, monkeypatch):
    weights = Weights.load(SHIPPED[2])
    weights.arrays["bidder.usual_stakes"][:] = 77
    weights.save(path := tmp_path / "two.npz")
    monkeypatch.setenv("LANDLORD_WEIGHTS", str(path))
    networks = network.load_networks.__wrapped__()
    assert [(one.players, one.usual_stakes()[0]) for one in networks.values()] == [
        (2, 77),
        (3, 1),
        (4, 1),
    ]
    monkeypatch.setenv("LANDLORD_WEIGHTS", f"{path}{os.pathsep}{path}")
    with pytest.raises(ValueError, match="two files for 2 players"):
        network.load_networks.__wrapped__()


@pytest.mark.parametrize("content", [b"", b"not weights", SHIPPED[3].read_bytes()[:5000]], ids=len)
def test_a_damaged_file_is_refused_by_name(tmp_path, content):
    for name in "weights.npz", "checkpoint.pt":
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=r"weights\.npz is not a weights file"):
        Weights.load(tmp_path / "weights.npz")
    with pytest.raises(ValueError, match=r"checkpoint\.pt is damaged"):
        TrainingRun(tmp_path, 1, None)


def test_weights_of_a_later_format_are_refused(tmp_path):
    np.savez(tmp_path / "later.npz", record=np.array(json.dumps({"version": 4})))
    with pytest.raises(ValueError, match="has format 4"):
        Weights.load(tmp_path / "later.npz")


def as_format_1(arrays):
    """Without the inputs and outputs for variants and stakes."""
    inputs = {"state.entry": 640, "move": 160, "critic.entry": 448, "bidder.entry": 168}
    older = {name: array for name, array in arrays.items() if name != "bidder.usual_stakes"}
    for name, array in older.items():
        layer, part = name.rpartition(".")[::2]
        if layer in inputs and part == "weight":
            older[name] = array[:, : inputs[layer]]
        elif layer in ("verdict", "outlook"):
            older[name] = array[:1]
        elif name == "calibration":
            older[name] = array[0]
        elif layer == "bidder.verdict":
            older[name] = array[[*range(8), *range(11, 19)]]
    return older


def test_weights_of_format_1_play_the_classic_game_as_they_did_and_make_no_new_choice(tmp_path):
    arrays = Weights.load().arrays
    np.savez(
        tmp_path / "1.npz", record=np.array('{"version": 1, "seed": 3}'), **as_format_1(arrays)
    )
    older, shipped = Network(Weights.load(tmp_path / "1.npz").arrays), Network(arrays)
    games = sim.start_games(sim.deal_cards(8, np.random.default_rng(0)))
    assert np.array_equal(older.policy(games).scores, shipped.policy(games).scores)
    assert np.allclose(older.evaluate(games), shipped.evaluate(games), atol=1e-5)
    for seed in range(20):
        game = Game.from_seed(bytes([seed]))
        assert rank_choices(older, view_to_act(game)) == rank_choices(shipped, view_to_act(game))
        game = Game.from_seed(bytes([seed]), rules=Rules(show_hands=True, super_double=True))
        while game.phase is not Phase.PLAYING:
            move = rank_choices(older, view_to_act(game))[0].move
            assert move not in (Choice.SHOW, Choice.SUPER_DOUBLE)
            game = game.apply(game.to_act[0], move)


def test_a_checkpoint_of_format_1_is_resumed(tmp_path):
    shipped = Weights.load()
    TrainingRun(tmp_path, 1, shipped).save()
    saved = torch.load(tmp_path / "checkpoint.pt")
    model = as_format_1(saved["learner"]["model"])
    saved["learner"] = {"model": model, "average": model, "policy": {}, "critic": {}}
    older = {"rival": model, "bidder": as_format_1(saved["bidder"]), "games": torch.ones(64, 32)}
    torch.save(saved | older | {"version": 1}, tmp_path / "checkpoint.pt")
    weights = trained(tmp_path, replace(TINY, rounds=1))
    assert weights.effort.rounds == shipped.effort.rounds + 1
    assert np.allclose(weights.arrays["gate.weight"], shipped.arrays["gate.weight"], atol=0.01)


def test_a_checkpoint_of_format_2_is_resumed(tmp_path):
    shipped = Weights.load()
    TrainingRun(tmp_path, 1, shipped).save()
    saved = torch.load(tmp_path / "checkpoint.pt")
    del saved["players"]
    saved["bidder"]["calibration"] = saved["bidder"]["calibration"][0]
    torch.save(saved | {"version": 2, "games": torch.ones(64, 36)}, tmp_path / "checkpoint.pt")
    weights = trained(tmp_path, replace(TINY, rounds=1))
    assert weights.effort.rounds == shipped.effort.rounds + 1
    assert (weights.arrays["calibration"] == shipped.arrays["calibration"][0]).all()


def test_the_critic_learns_the_stakes_that_its_games_come_to():
    torch.manual_seed(0)
    learner, chance = Learner(Model(3)), np.random.default_rng(0)
    games = fresh_games(64, chance, 3)
    games[:, sim.DOUBLINGS_LEFT] = sim.UNCAPPED
    returns = np.tile(np.float32([0.5, 2, 1]), (64, 1))
    seen = replace(selfplay.collect_experience(learner.fast, games, 1, chance), returns=returns)
    with ThreadPoolExecutor(1) as threads:
        for _ in range(6):
            learner.learn([seen], 2, 1, chance, threads)
    _, if_won, if_lost = learner.fast.run_critic(seen.games).mean(dim=0).tolist()
    assert if_won > if_lost > 0.3
