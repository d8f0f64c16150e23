"""Measures random games a second in several engines, with the legal moves listed at every turn.

Each engine's function plays some games and returns how many it finished.
"""

import random
import time
from collections.abc import Callable

import numpy as np
import pyspiel
from rlcard.games.doudizhu.game import DoudizhuGame

from landlord.rules import Game
from landlord_clients.ai.sim.games import play_random_games
from landlord_clients.research import BatchEnv

_BATCH = 4096
_chance = random.Random(0)
_generator = np.random.default_rng(0)
_batch = BatchEnv(_BATCH, seed=0)
_open_spiel = pyspiel.load_game("dou_dizhu")


def games_a_second(play: Callable[[], int], seconds: float) -> float:
    """Calls `play` for `seconds` of this process's CPU time, and returns its games a second."""
    games, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        games += play()
    return games / spent


def landlord_rules() -> int:
    """Plays a game with the checkable deal, bidding, doubling and scoring, which RLCard lacks."""
    game = Game.from_seed(_chance.randbytes(32))
    while game.to_act:
        game = game.apply(game.to_act[0], _chance.choice(game.legal_moves()))
    return 1


def rlcard() -> int:
    """Plays a game in RLCard's engine alone, without the environment that encodes observations."""
    game = DoudizhuGame()
    state, _ = game.init_game()
    while not game.is_over():
        state, _ = game.step(_chance.choice(state["actions"]))
    return 1


def simulator() -> int:
    play_random_games(_BATCH, _chance.getrandbits(32))
    return _BATCH


def batched_environment() -> int:
    """Makes one step through the public interface, with the random choices made in numpy."""
    actions = (_generator.random(_BATCH) * _batch.move_counts).astype(int)
    return int(_batch.step(actions).done.sum())


def open_spiel() -> int:
    state = _open_spiel.new_initial_state()
    while not state.is_terminal():
        state.apply_action(_chance.choice(state.legal_actions()))
    # A deal on which all three seats pass does not count as a game.
    return int(any(state.returns()))
