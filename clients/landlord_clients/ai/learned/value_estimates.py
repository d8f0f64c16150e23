"""What a game is worth from here on.

Its *prospects* are three numbers: the chance that the landlord wins, and the stakes that the
landlord can expect to win and to lose. The unit is the stake before the game's `DOUBLINGS`.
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
    """Reads a network's verdict on each game. One that has ended needs none."""
    going = games[:, sim.WINNER] == sim.NOBODY
    chance = np.where(going, sigmoid(outputs[:, CHANCE]), games[:, sim.WINNER] == sim.LANDLORD_WON)
    to_come = np.minimum(
        np.exp(outputs[:, WON:]), 2.0 ** (games[:, sim.DOUBLINGS_LEFT] * going)[:, None]
    )
    stakes = np.maximum(to_come, 1) * 2.0 ** games[:, sim.DOUBLINGS, None]
    estimates = np.column_stack([chance, chance * stakes[:, 0], (1 - chance) * stakes[:, 1]])
    return estimates.astype(np.float32)


def for_role(role: int, estimates: Floats) -> Floats:
    """The landlord's prospects as this role has them."""
    if role == 0:
        return estimates
    return np.stack([1 - estimates[..., CHANCE], estimates[..., LOST], estimates[..., WON]], -1)


def expected_gain(estimates: Floats) -> Floats:
    """The stakes to expect, all told. With no room for the stake to rise, it follows the chance."""
    return estimates[..., WON] - estimates[..., LOST]


def stake_factors(estimates: Floats) -> Floats:
    """What the stake will yet be multiplied by if the game is won, and if it is lost."""
    chances = np.stack([estimates[..., CHANCE], 1 - estimates[..., CHANCE]], -1)
    factors: Floats = np.maximum(estimates[..., WON:] / np.maximum(chances, 1e-4), 1)
    return factors


def payment(view: View, peasant: int, factors: Floats) -> Floats:
    """The base stakes between a peasant and the landlord, if they are yet multiplied by these."""
    multiplier = view.multiplier * double_factor(view, peasant)
    paid: Floats = np.minimum(factors * multiplier, view.rules.max_multiplier or np.inf)
    return paid


def expected_stake(estimates: Floats) -> Floats:
    """The stake to expect, whoever wins it."""
    return estimates[..., WON] + estimates[..., LOST]
