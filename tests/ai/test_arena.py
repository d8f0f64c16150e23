import json

import numpy as np
import pytest
import rlcard
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

from benchmarks import rlcard_agent
from landlord.rules import Choice, Game, classify
from landlord_clients.ai.arena import Match, Pair, play_pairs, summarise
from landlord_clients.ai.reading import seed_of
from tests.support.processes import landlord


def measure(a, b, deals, **options):
    return summarise(list(play_pairs(Match(a, b, **options), deals)))


@pytest.mark.parametrize("full", [False, True])
def test_a_bot_draws_with_itself_exactly_because_deals_are_paired(full):
    result = measure("skilled", "skilled", 10, full=full)
    assert (result["win_rate"], result["ci95"], result["points_per_game"]) == (0.5, 0, 0)


@pytest.mark.parametrize(
    ("better", "worse"), [("novice", "random"), ("skilled", "novice"), ("expert", "skilled")]
)
def test_each_level_beats_the_one_below_by_more_than_the_interval(better, worse):
    result = measure(better, worse, 80)
    assert result["win_rate"] - result["ci95"] > 0.5


def test_the_interval_takes_a_pair_of_games_as_one_sample():
    pairs = [Pair((1, 1), (2, 4), [0.001] * 99), Pair((1, 0), (2, -2), [0.5])]
    result = summarise(pairs * 2)
    assert result["win_rate"] == 0.75
    assert result["ci95"] == pytest.approx(1.96 * (1 / 12) ** 0.5 / 2, abs=1e-4)
    assert (result["points_per_game"], result["p99_move_ms"]) == (1.5, 1)


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    command = "arena", "skilled", "novice", "--deals", 12, "--seed", 5, "--full", "--json"
    result = json.loads(landlord(*command, "--workers", 2).stdout)
    alone = measure("skilled", "novice", 12, seed=5, full=True)
    fields = "win_rate", "ci95", "points_per_game"
    assert [result[field] for field in fields] == [alone[field] for field in fields]
    assert result["p99_move_ms"] > 0
    assert (
        measure("skilled", "novice", 12, seed=6, full=True)["points_ci95"] != alone["points_ci95"]
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [("'pass'", "mine:bot tried pass in deal 1"), ("1 / 0", "mine:bot failed in deal 1: Zero")],
)
def test_a_bot_that_cheats_or_fails_is_named_without_a_traceback(tmp_path, body, cause):
    (tmp_path / "mine.py").write_text(f"bot = lambda view: {body}")
    result = landlord("arena", "mine:bot", "novice", "--deals", 2, cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def declining(view):
    return Choice.DECLINE


def test_bots_that_never_bid_draw_rather_than_redeal_for_ever():
    name = f"{__name__}:declining"
    assert measure(name, name, 1, full=True)["win_rate"] == 0.5


def test_rlcards_agent_plays_here_as_it_does_in_its_own_environment():
    agent, compared = DouDizhuRuleAgentV1(), 0
    for seed in range(8):
        env = rlcard.make("doudizhu", config={"seed": seed})
        state, seat = env.reset()
        hands = [player.initial_hand for player in env.game.players]
        game = Game.from_position(hands, face_up=False)
        while not env.is_over():
            view = game.view(seat)
            # Where the agent picks by position in its list of actions, give it our order.
            ours = [rlcard_agent.as_action(move) for move in view.legal_moves()]
            assert set(ours) <= set(state["raw_obs"]["actions"])
            state["raw_obs"]["actions"] = ours
            np.random.seed(seed_of(view))
            action = agent.step(state)
            assert rlcard_agent.bot(view) == action
            game = game.apply(seat, Choice.PASS if action == "pass" else classify(action))
            state, seat = env.step(action, raw_action=True)
            compared += 1
    assert compared > 200
