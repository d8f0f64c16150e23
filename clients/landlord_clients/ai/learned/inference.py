"""What the others' plays and passes say about their hands."""

import numpy as np

from landlord_clients.ai.learned.expert import Reading, network
from landlord_clients.ai.learned.worlds import distinct
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.views import course_of

_HANDS, _PLAYED = slice(sim.HAND, sim.HAND + 3), slice(sim.PLAYED, sim.PLAYED + 3)
# The others are taken to move at random this often, since they need not play like the policy.
_SURPRISE = 0.15
# The beliefs that worlds are drawn by have already counted part of the same evidence.
_EVIDENCE = 0.6
_STEPS_AT_ONCE, _NEGLIGIBLE = 3, 0.03


def likely_worlds(
    reading: Reading, drawn: int, kept: int, random: np.random.Generator, deadline: float
) -> Ints:
    """Draw worlds, and keep each as often as the policy would have made the moves seen in it."""
    if reading.sees_all:
        return reading.game[None]
    worlds, repeats = distinct(reading.worlds(drawn, random))
    weights = repeats.astype(np.float32)
    course = course_of(reading.view)
    course[:, sim.ROOM] = reading.game[sim.ROOM]
    steps = np.flatnonzero(course[:-1, sim.TURN] != reading.game[sim.TURN])[::-1]
    for first in range(0, len(steps), _STEPS_AT_ONCE):
        if len(worlds) == 1:
            break
        some = steps[first : first + _STEPS_AT_ONCE]
        try:
            weights *= _likelihoods(worlds, course, some, deadline).prod(axis=0) ** _EVIDENCE
        except TimeoutError:
            break
        weights /= weights.max()
        worlds, weights = worlds[weights >= _NEGLIGIBLE], weights[weights >= _NEGLIGIBLE]
    marks = (random.random() + np.arange(kept)) / kept * weights.sum(dtype=np.float64)
    rows = np.searchsorted(weights.cumsum()[:-1], marks)
    return worlds.take(random.permutation(rows), axis=0)


def _likelihoods(worlds: Ints, course: Ints, steps: Ints, deadline: float) -> Floats:
    """By step and world, the chance that the seat would have made the move that it made."""
    pasts = np.repeat(course[steps], len(worlds), axis=0)
    pasts[:, _HANDS] = np.tile(worlds[:, _HANDS] + worlds[:, _PLAYED], (len(steps), 1))
    pasts[:, _HANDS] -= pasts[:, _PLAYED]
    made = np.repeat((course[steps + 1] - course[steps])[:, _PLAYED].sum(axis=1), len(worlds))
    likelihoods = np.ones(len(pasts), np.float32)
    chose = np.flatnonzero(np.diff(sim.list_all_moves(pasts)[1]) > 1)
    if len(chose):
        moves, starts, scores, _ = network.policy(pasts[chose], deadline)
        sizes, firsts = np.diff(starts), starts[:-1]
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        # A play with wild cards may not be listed, and is then a surprise in every world.
        was_made = moves[:, 0] == np.repeat(made[chose], sizes)
        shares = np.add.reduceat(odds * was_made, firsts) / np.add.reduceat(odds, firsts)
        likelihoods[chose] = (1 - _SURPRISE) * shares + _SURPRISE / sizes
    return likelihoods.reshape(len(steps), -1)
