"""Turns the critic's mean over guessed layouts into a chance that can be taken at its word.

Guessed hands hang together less well than real ones, so the mean flatters the seat that guesses.
A line in log-odds corrects it. Training fits one for each kind of turn, and the weights hold them.
"""

import numpy as np

from landlord_clients.ai.sim.compiler import Floats

KINDS_OF_TURN = 4
DEFAULT_LINE = np.array([0.93, -0.5], np.float32)
"""The slope and offset for weights that have none of their own."""


def kind_of_turn(*, is_peasant: bool, has_choice: bool) -> int:
    return 2 * is_peasant + has_choice


def calibrated(means: Floats, line: Floats) -> Floats:
    """Keeps the order of the means, and leaves a sure win or loss as it is."""
    slope, offset = line
    winning = np.exp(offset) * means**slope
    chances: Floats = winning / (winning + (1 - means) ** slope)
    return chances
