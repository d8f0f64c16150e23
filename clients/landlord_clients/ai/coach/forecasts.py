"""Predicts how the next tricks are likely to go after a move."""

import time
from math import inf

import numpy as np

from landlord.rules import Move, Step
from landlord_clients.ai.learned.expert import PolicyRanking
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Ints
from landlord_clients.ai.sim.conversion import pack_move, unpack_moves
from landlord_clients.ai.views import seed_of

_DETERMINIZATIONS = 256
_MIN_SUPPORT = 5
"""A forecast stops before a move that fewer determinizations than this agree on."""
_TRICKS, _MAX_STEPS = 3, 12


def possible_games(ranking: PolicyRanking) -> Ints:
    """Returns the determinizations in which every move of the view is forecast."""
    return ranking.determinizations(_DETERMINIZATIONS, np.random.default_rng(seed_of(ranking.view)))


def forecast(
    ranking: PolicyRanking, possible: Ints, move: Move, deadline: float = inf
) -> list[Step]:
    """Returns the likeliest steps after `move`, for up to three tricks.

    Each step is the policy's commonest move in the determinizations that gave the steps before it.
    The forecast ends early if `time.monotonic()` passes the deadline.
    """
    view = ranking.view
    assert view.landlord is not None
    seats = view.rules.layout.seats_from(view.landlord)
    games = possible.copy()
    sim.apply_moves(games, np.tile(np.array(pack_move(move), np.int64), (len(games), 1)))
    steps: list[Step] = []
    tricks = 1
    # The games share their steps, so they also share the turn, the play to beat and the winner.
    while games[0, sim.WINNER] == sim.NOBODY and len(steps) < _MAX_STEPS:
        tricks += not games[0, sim.TO_BEAT]
        if tricks > _TRICKS or time.monotonic() > deadline:
            break
        moves, starts, scores, _ = ranking.network.policy(games)
        wins = sim.wins_at_once(np.repeat(games, np.diff(starts), axis=0), moves)
        made = moves[sim.argmax_per_game(np.where(wins, np.inf, scores), starts)]
        kinds, counts = np.unique(made, axis=0, return_counts=True)
        if counts.max() < _MIN_SUPPORT:
            break
        commonest = kinds[counts.argmax()]
        steps.append(Step(seats[games[0, sim.TURN]], unpack_moves(view, commonest[None])[0]))
        agree = (made == commonest).all(axis=1)
        games = games[agree]
        sim.apply_moves(games, made[agree])
    return steps
