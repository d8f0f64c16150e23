"""Corrects the critic's mean over sampled hands, so that it is an accurate chance to win.

Sampled hands contain fewer good plays than real hands do, so the seat that samples them
overestimates its chance. A linear function of the log-odds corrects this (Platt scaling). We call
that function's slope and offset a *line*. Training fits a line for each kind of deal and kind of
turn, and the weights file stores the lines.
"""

import numpy as np

from landlord.rules import Rules
from landlord_clients.ai.sim.compiler import Floats

KINDS_OF_DEAL, KINDS_OF_TURN = 4, 4
DEFAULT_LINE = np.array([0.93, -0.5], np.float32)
"""The slope and offset for weights that store no calibration."""


def kind_of_deal(rules: Rules) -> int:
    """Returns the index of the variants that change the cards. A deal without them is 0."""
    return rules.wild_cards + 2 * rules.no_shuffle


def kind_of_turn(*, is_peasant: bool, has_choice: bool) -> int:
    """Returns the index of this kind of turn."""
    return 2 * is_peasant + has_choice


def calibrated(means: Floats, line: Floats) -> Floats:
    """Returns the means corrected by a line. Their order is kept, and 0 and 1 are unchanged."""
    slope, offset = line
    winning = np.exp(offset) * means**slope
    chances: Floats = winning / (winning + (1 - means) ** slope)
    return chances
