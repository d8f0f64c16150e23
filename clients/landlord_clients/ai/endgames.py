"""Solves games that are played face up."""

import time
from typing import NamedTuple

import numpy as np

from landlord.rules import Game, Move, Step, View
from landlord_clients.ai.heuristics.skilled import rank_moves
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.conversion import game_of, pack_move
from landlord_clients.ai.sim.solver import Solver

_MIN_NODES, _NODES_PER_SECOND = 10_000, 500_000


class Solution(NamedTuple):
    landlord_wins: bool
    line: tuple[Step, ...]
    """The moves to the end of the game. The winning side never makes a move that could lose."""


def is_winning_move(view: View, move: Move, solver: Solver, deadline: float) -> bool:
    """Returns whether the mover's side wins after this move against any defence.

    Raises `TimeoutError` if the answer is still unknown when `time.monotonic()` passes `deadline`.
    """
    if view.open_hands is None:
        raise ValueError("only a game played face up can be solved")
    after = sim.successors(game_of(view)[None], np.array([pack_move(move)], np.int64))
    # Compiled code cannot read a clock. So the search is run again and again with a growing limit
    # on nodes, and the clock is checked between runs.
    nodes = _MIN_NODES
    while (winner := solver.winners(after, nodes)[0]) == sim.NOBODY:
        seconds = deadline - time.monotonic()
        if seconds < 0:
            raise TimeoutError
        nodes = _MIN_NODES + int(min(2 * nodes, _NODES_PER_SECOND * seconds))
    return bool(winner == sim.LANDLORD_WON) == (view.seat == view.landlord)


def solve(game: Game, seconds: float, solver: Solver | None = None) -> Solution:
    """Solves a game from `Game.from_position`. Raises `TimeoutError` after `seconds`."""
    solver, deadline = solver or Solver(slot_bits=22), time.monotonic() + seconds
    begun = len(game.history)
    while not game.outcome:
        view = game.view(game.to_act[0])
        moves = rank_moves(view)
        best = next(
            (move for move in moves if is_winning_move(view, move, solver, deadline)), moves[0]
        )
        game = game.apply(game.to_act[0], best)
    return Solution(game.outcome.landlord_won, game.history[begun:])
