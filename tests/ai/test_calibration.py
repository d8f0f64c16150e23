import statistics

import numpy as np
import pytest

from landlord.rules import Choice, Rules
from landlord_clients.ai.calibration import DEFAULT_LINE, calibrated
from landlord_clients.ai.learned.advice import advise
from landlord_clients.ai.learned.bidding import CHOICES
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.training.calibration_fit import (
    fit_line,
    fit_lines,
    games_with_a_landlord,
)
from landlord_clients.ai.weights import SHIPPED, Weights
from tests.ai.positions import playing_views


@pytest.mark.parametrize("players", SHIPPED)
def test_calibration_keeps_the_order_and_what_is_sure(players):
    for line in Weights.load(SHIPPED[players]).arrays["calibration"].reshape(-1, 2):
        chances = calibrated(np.linspace(0, 1, 21, dtype=np.float32), line)
        assert (chances[0], chances[-1]) == (0, 1)
        assert (np.diff(chances) > 0).all()


@pytest.mark.long
def test_the_chances_of_a_landlord_and_the_next_peasant_add_up_to_one_on_average():
    totals = []
    for seed in range(60):
        views = playing_views(seed, "expert")
        for turn in range(3, len(views) - 1, 15):
            pair = views[turn : turn + 2]
            totals.append(
                sum(
                    best.win_chance for best, *_ in advise(pair, [RankingOptions(chances=True)] * 2)
                )
            )
    assert statistics.fmean(totals) == pytest.approx(1, abs=0.12)


def test_a_fit_finds_the_line_that_made_the_results():
    chance, line = np.random.default_rng(0), np.array([1.4, 0.3], np.float32)
    means = chance.random(20_000, np.float32)
    won = (chance.random(len(means)) < calibrated(means, line)).astype(np.float32)
    assert fit_line(means, won) == pytest.approx(line, abs=0.06)


@pytest.mark.parametrize("means", [[], [0, 1], [0.001, 0.999] * 50], ids=len)
def test_a_fit_to_no_evidence_or_to_forecasts_that_are_all_wrong_still_keeps_the_order(means):
    means = np.array(means, np.float32)
    line = fit_line(means, 1 - means.round())
    assert (np.diff(calibrated(np.linspace(0, 1, 5, dtype=np.float32), line)) > 0).all()


def test_a_fit_corrects_a_critic_that_favours_the_landlord():
    arrays = Weights.load().arrays
    arrays["verdict.bias"][0] += 8
    _, landlords, _, peasants = fit_lines(Network(arrays), Rules(), 80, np.random.default_rng(0))
    assert calibrated(0.9, landlords) < 0.7
    assert calibrated(0.1, peasants) > 0.15


@pytest.mark.parametrize(("reluctance", "games"), [(2, 20), (1000, 0)], ids=["seldom", "never"])
def test_deals_that_every_seat_declines_are_replaced_unless_nobody_ever_bids(reluctance, games):
    arrays = Weights.load().arrays
    arrays["bidder.verdict.bias"][CHOICES.index(Choice.DECLINE)] += reluctance
    random = np.random.default_rng(0)
    assert len(games_with_a_landlord(Network(arrays), Rules(), 20, random)) == games


def test_each_kind_of_deal_and_turn_has_its_own_line():
    lines = np.arange(32, dtype=np.float32).reshape(4, 4, 2)
    network = Network(Weights.load().arrays | {"calibration": lines})
    assert (network.calibration(kind_of_deal=1, kind_of_turn=3) == lines[1, 3]).all()


def test_weights_of_format_2_use_their_lines_for_every_deal_or_else_the_usual_line(tmp_path):
    arrays, record = Weights.load().arrays, np.array('{"version": 2, "seed": 3}')
    lines = arrays.pop("calibration")[0]
    np.savez(tmp_path / "with.npz", record=record, calibration=lines)
    np.savez(tmp_path / "without.npz", record=record)
    for name, expected in ("with", lines[3]), ("without", DEFAULT_LINE):
        older = Network(arrays | Weights.load(tmp_path / f"{name}.npz").arrays)
        assert (older.calibration(kind_of_deal=2, kind_of_turn=3) == expected).all()
