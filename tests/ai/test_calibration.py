import statistics

import numpy as np
import pytest

from landlord_clients.ai.learned import expert
from landlord_clients.ai.learned.calibration import CORRECTIONS, calibrated
from tests.ai.positions import playing_views


@pytest.mark.parametrize(("is_peasant", "has_choice"), CORRECTIONS)
def test_calibration_keeps_the_order_and_what_is_sure(is_peasant, has_choice):
    means = np.linspace(0, 1, 21, dtype=np.float32)
    chances = calibrated(means, is_peasant=is_peasant, has_choice=has_choice)
    assert (chances[0], chances[-1]) == (0, 1)
    assert (np.diff(chances) > 0).all()


def test_the_chances_of_a_landlord_and_the_next_peasant_add_up_to_one_on_average():
    totals = []
    for seed in range(60):
        views = playing_views(seed, "expert")
        for turn in range(3, len(views) - 1, 15):
            pair = views[turn : turn + 2]
            totals.append(sum(best.win_chance for best, *_ in expert.advise(pair, [True, True])))
    assert statistics.fmean(totals) == pytest.approx(1, abs=0.12)
