"""Turns the critic's mean over guessed layouts into a chance that can be taken at its word.

Guessed hands hang together less well than real ones, so the mean flatters the seat that guesses.
"""

import numpy as np

from landlord_clients.ai.sim.compiler import Floats

# By whether the seat is a peasant, and whether it has a choice: a slope and an offset in log-odds.
# `python -m benchmarks.calibration expert --fit` prints them.
CORRECTIONS = {
    (False, False): (0.93, -0.55),
    (False, True): (1.0, -0.36),
    (True, False): (0.87, -0.78),
    (True, True): (0.9, -0.42),
}


def calibrated(means: Floats, *, is_peasant: bool, has_choice: bool) -> Floats:
    """Keeps the order of the means, and leaves a sure win or loss as it is."""
    slope, offset = CORRECTIONS[is_peasant, has_choice]
    winning = np.exp(offset) * means**slope
    chances: Floats = winning / (winning + (1 - means) ** slope)
    return chances
