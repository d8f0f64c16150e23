"""Plays matches between two models, to measure a run's progress."""

from concurrent.futures import Executor
from itertools import repeat

import numpy as np
import torch

from ..sim import games as sim
from ..sim.compiler import Ints
from ..sim.features import policy_inputs
from .model import Model, as_numpy


def win_rate(model: Model, baseline: Model, deals: int, threads: Executor) -> float:
    """Returns the model's share of wins on fixed paired deals. Both sides play their best move."""
    own, baseline_wins = threads.map(
        _landlord_wins, (model, baseline), (baseline, model), repeat(deals)
    )
    return (own + deals - baseline_wins) / (2 * deals)


@torch.no_grad()
def _landlord_wins(landlord: Model, peasants: Model, deals: int) -> int:
    wins = 0
    players, random = landlord.players, np.random.default_rng(0xC0FFEE)
    games = sim.start_games(sim.deal_cards(deals, random, players), players)
    while len(games):
        for player, as_landlord in (landlord, True), (peasants, False):
            due = ((games[:, sim.TURN] == 0) == as_landlord) & (games[:, sim.WINNER] == 0)
            if due.any():
                games[due] = _after_best_moves(player, games[due])
        wins += int(np.count_nonzero(games[:, sim.WINNER] == sim.LANDLORD_WON))
        games = games[games[:, sim.WINNER] == sim.NOBODY]
    return wins


def _after_best_moves(model: Model, games: Ints) -> Ints:
    moves, starts = sim.list_all_moves(games)
    states, move_inputs = policy_inputs(games, moves, starts, model.players)
    states = np.pad(states, ((0, -len(states) % 128), (0, 0)))
    log_policy, _ = model.log_policy(model.state(model.tensor(states)), move_inputs, starts)
    sim.apply_moves(games, moves[sim.argmax_per_game(as_numpy(log_policy), starts)])
    sim.skip_forced(games)
    return games
