"""Value estimates: what a game is worth from its current position.

A *value estimate* is three numbers, for the landlord unless a function says otherwise. `CHANCE` is
the chance to win. `WON` is that chance times the stake after a win, and `LOST` is the chance to
lose times the stake after a loss.

The unit is the stake before the doublings in the game's `DOUBLINGS` column. For example, a 75%
chance after one bomb is (0.75, 1.5, 0.5) if the stake can rise no further.
"""

import numpy as np

from landlord.rules import View
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.views import double_factor

CHANCE, WON, LOST = range(3)


def sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def to_estimates(outputs: Floats, games: Ints) -> Floats:
    """Converts a value head's raw outputs to value estimates. A finished game gets its result."""
    unfinished = games[:, sim.WINNER] == sim.NOBODY
    chance = np.where(
        unfinished, sigmoid(outputs[:, CHANCE]), games[:, sim.WINNER] == sim.LANDLORD_WON
    )
    to_come = np.minimum(
        np.exp(outputs[:, WON:]), 2.0 ** (games[:, sim.DOUBLINGS_LEFT] * unfinished)[:, None]
    )
    stakes = np.maximum(to_come, 1) * 2.0 ** games[:, sim.DOUBLINGS, None]
    estimates = np.column_stack([chance, chance * stakes[:, 0], (1 - chance) * stakes[:, 1]])
    return estimates.astype(np.float32)


def for_role(role: int, estimates: Floats) -> Floats:
    """Converts the landlord's value estimates to those of `role`."""
    if role == 0:
        return estimates
    return np.stack([1 - estimates[..., CHANCE], estimates[..., LOST], estimates[..., WON]], -1)


def expected_gain(estimates: Floats) -> Floats:
    """Returns `WON` minus `LOST`. If the stake is fixed, this depends only on the chance to win."""
    return estimates[..., WON] - estimates[..., LOST]


def stake_factors(estimates: Floats) -> Floats:
    """Returns two expected factors for the stake: after a win, and after a loss."""
    chances = np.stack([estimates[..., CHANCE], 1 - estimates[..., CHANCE]], -1)
    factors: Floats = np.maximum(estimates[..., WON:] / np.maximum(chances, 1e-4), 1)
    return factors


def payment(view: View, peasant: int, factors: Floats) -> Floats:
    """Returns what passes between a peasant and the landlord, in base stakes.

    There is one result for each of `factors`, which multiplies the current stake.
    """
    multiplier = view.multiplier * double_factor(view, peasant)
    paid: Floats = np.minimum(factors * multiplier, view.rules.max_multiplier or np.inf)
    return paid


def expected_stake(estimates: Floats) -> Floats:
    """Returns the expected stake, whichever side wins it."""
    return estimates[..., WON] + estimates[..., LOST]
