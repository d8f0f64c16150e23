import numpy as np
import pytest
import torch

from landlord.rules import count_cards, parse_cards
from landlord_clients.ai.learned.value_estimates import CHANCE, WON
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.training import selfplay
from landlord_clients.ai.training.model import Model
from landlord_clients.ai.weights import Weights


def tables(count, *hands, room=0):
    games = sim.start_games(np.array([[*(count_cards(parse_cards(h)) for h in hands), 0]] * count))
    games[:, sim.DOUBLINGS_LEFT] = room
    return games


@pytest.fixture
def undecided():
    """Plays every move as often as any other, and calls every game even."""
    torch.manual_seed(0)
    model = Model(3)
    for weight in model.score.weight, *model.verdict.parameters():
        weight.data.zero_()
    return model


@pytest.mark.parametrize(
    ("hands", "landlord_wins"), [(("32", "A", "K"), 0.5), (("3K", "2", "4"), 0)]
)
def test_the_luck_of_the_draw_is_not_in_the_returns(undecided, hands, landlord_wins):
    seen = selfplay.collect_experience(undecided, tables(16, *hands), 1, np.random.default_rng(0))
    assert seen.returns[:, CHANCE] == pytest.approx(landlord_wins)
    low, high = seen.weighted_advantages.reshape(16, 2).T
    assert low == pytest.approx(-high)
    assert (high > 0.1).all() == bool(landlord_wins)


def test_a_bomb_that_was_not_drawn_counts_for_its_doubled_stake(undecided):
    games = tables(16, "4BR", "3", "5", room=1)
    games[:, sim.TO_BEAT], games[:, sim.LEADER] = 4 << 8 | 1 << 4 | 2, 2
    seen = selfplay.collect_experience(undecided, games, 1, np.random.default_rng(0))
    # Half of the time the rocket wins a doubled stake, and otherwise a peasant goes out.
    assert seen.returns == pytest.approx(np.tile([0.5, 1, 0.5], (16, 1)))
    assert seen.returns[:, WON].std() == 0


def test_the_decided_games_that_go_on_stand_for_those_that_are_left(monkeypatch):
    (model := Model(3)).set_arrays(Weights.load().arrays)

    def second_decisions(played_out):
        monkeypatch.setattr(selfplay, "_PLAYED_OUT", played_out)
        random = np.random.default_rng(0)
        games = sim.start_games(sim.deal_cards(1024, random))
        seen = selfplay.collect_experience(model, games, 2, random)
        weights = seen.weights[1024:][seen.games[1024:, sim.PLAYED] > 0] / seen.weights[0]
        return len(weights), weights.sum()

    (some, standing_for), (every, _) = second_decisions(2), second_decisions(selfplay._OUT_OF)
    assert standing_for == pytest.approx(every, abs=(every - some) / 2)
    assert some < every - 30
