"""A model of how well a seat plays, for `master`'s guesses and rollouts.

A seat has one of a few *skills*. At each, it makes a move with a probability that is the policy's
raised to a power, its *sharpness*. So a weaker seat more often makes a move that the policy finds
poor. The model knows nothing of any particular bot or person.
"""

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints

SHARPNESS = np.array([1, 0.3, 0.1], np.float32)
"""Each skill's sharpness. Skill 0 is the policy itself."""
LOG_PRIOR = np.log([0.45, 0.25, 0.3])
"""The log of each skill's probability, for a seat that has not moved yet."""
_RANDOM_MOVE_CHANCE = 0.02
"""At any skill, a seat is assumed to move at random this often."""
_SKILL_BITS, _SEED_SHIFT = 2, 8


def move_chances(scores: Floats, starts: Ints, was_made: NDArray[np.bool]) -> Floats:
    """Returns the probability of the move that was made, indexed by game and skill."""
    sizes, firsts = np.diff(starts), starts[:-1]
    log_odds = scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes)
    odds = np.exp(log_odds[:, None] * SHARPNESS)
    shares = np.add.reduceat(odds * was_made[:, None], firsts) / np.add.reduceat(odds, firsts)
    chances = (1 - _RANDOM_MOVE_CHANCE) * shares + _RANDOM_MOVE_CHANCE / sizes[:, None]
    return np.asarray(chances, np.float32)


def draw_lineups(log_chances: NDArray[np.float64], random: np.random.Generator) -> Ints:
    """Draws a *lineup* for each game, from the chances of its skills by game, role and skill.

    A lineup is one integer. It has every role's skill, and a seed for the weaker seats' moves. It
    is 0 if every seat follows the policy.
    """
    skills = (log_chances + random.gumbel(size=log_chances.shape)).argmax(axis=2)
    packed = (skills << _SKILL_BITS * np.arange(skills.shape[1])).sum(axis=1)
    lineups: Ints = packed + (packed > 0) * (
        random.integers(1 << 48, size=len(packed)) << _SEED_SHIFT
    )
    return lineups


def with_mistakes(scores: Floats, moves: Ints, starts: Ints, games: Ints, lineups: Ints) -> Floats:
    """Returns scores whose highest is a random draw from the mover's skill, or the best at skill 0.

    The draw depends only on the lineup, the hand and the move. So rollouts that compare two moves
    meet the same mistakes, and differ less by luck.
    """
    turns, sizes = games[:, sim.TURN], np.diff(starts)
    skills = lineups >> _SKILL_BITS * turns & (1 << _SKILL_BITS) - 1
    hands = games[np.arange(len(games)), sim.HAND + turns]
    keys = _mix(_mix(lineups + turns) + hands + games[:, sim.TO_BEAT])
    uniform = ((_mix(np.repeat(keys, sizes) + moves[:, 0]) & 0xFFFFFF) + 0.5) / 0x1000000
    spread = np.repeat((skills > 0) / SHARPNESS[skills], sizes)
    noisy: Floats = (scores - spread * np.log(-np.log(uniform))).astype(np.float32)
    return noisy


def _mix(keys: Ints) -> Ints:
    """Scrambles integers, so that similar keys give unrelated results."""
    for _ in range(3):
        keys = (keys ^ keys >> 29) * 0x2545F4914F6CDD1D
    return keys ^ keys >> 32
