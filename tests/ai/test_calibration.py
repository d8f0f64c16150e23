import statistics

import numpy as np
import pytest

from landlord_clients.ai.calibration import DEFAULT_LINE, calibrated
from landlord_clients.ai.learned.advice import advise
from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.training.calibration_fit import fit_calibration, fit_line
from landlord_clients.ai.weights import Weights
from tests.ai.positions import playing_views


@pytest.mark.parametrize("line", [*Weights.load().arrays["calibration"], DEFAULT_LINE], ids=str)
def test_calibration_keeps_the_order_and_what_is_sure(line):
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
    _, landlords, _, peasants = fit_calibration(Network(arrays), 80, seed=0)
    assert calibrated(0.9, landlords) < 0.7
    assert calibrated(0.1, peasants) > 0.15


def test_weights_use_their_own_lines_or_else_the_usual_one(tmp_path):
    weights = Weights.load()
    assert (Network(weights.arrays).calibration(3) == weights.arrays.pop("calibration")[3]).all()
    weights.save(tmp_path / "older.npz")
    older = Network(Weights.load(tmp_path / "older.npz").arrays)
    assert (older.calibration(3) == DEFAULT_LINE).all()
