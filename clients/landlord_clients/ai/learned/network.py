"""Runs the trained networks without torch. `training.model` defines the same layers in torch."""

import math
import os
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from landlord_clients.ai.learned.kernels import add_rows, gate_moves
from landlord_clients.ai.learned.trunk import Trunk
from landlord_clients.ai.learned.value_estimates import to_estimates
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Bits, Floats, Ints
from landlord_clients.ai.sim.features import critic_inputs, policy_inputs
from landlord_clients.ai.sim.plays import MAX_MOVES
from landlord_clients.ai.weights import SHIPPED, Weights

_MAX_BATCH_MOVES = 2 * MAX_MOVES
"""The most moves to score at once. Wild cards could otherwise fill memory and take seconds."""


class PolicyOutput(NamedTuple):
    """The policy's output for some games. Game `i` has the moves `starts[i]:starts[i + 1]`."""

    moves: Ints
    starts: Ints
    scores: Floats
    """Each move's logit: its log-probability plus a constant for its game."""
    summaries: Floats
    """The policy's hidden vector for each game."""


class Network:
    """The policy, the critic and the bidder, built from the arrays of a weights file."""

    def __init__(self, arrays: dict[str, Floats]) -> None:
        self._state, self._critic = Trunk(arrays, "state"), Trunk(arrays, "critic")
        self._arrays = {
            name: np.ascontiguousarray(array.T)
            for name, array in arrays.items()
            if ".blocks." not in name
        }

    def policy(self, games: Ints, deadline: float = math.inf) -> PolicyOutput:
        """Scores every legal move of each game, in several parts if there are many moves.

        Raises `TimeoutError` if `time.monotonic()` passes the deadline before the last part starts.
        """
        if time.monotonic() > deadline:
            raise TimeoutError
        moves, starts = sim.list_all_moves(games)
        if len(moves) > _MAX_BATCH_MOVES:
            first, second = (self.policy(half, deadline) for half in np.array_split(games, 2))
            scores = np.concatenate([first.scores, second.scores])
            return PolicyOutput(
                moves, starts, scores, np.vstack([first.summaries, second.summaries])
            )
        states, move_inputs = policy_inputs(games, moves, starts)
        summaries = self._state.summarise(self._entry("state.entry", states))
        hidden = self._entry("move", move_inputs)
        gate_moves(hidden, self._layer("gate", summaries), self._layer("shift", summaries), starts)
        scores = self._relu_layer("judge", hidden) @ self._arrays["score.weight"][:, 0]
        return PolicyOutput(moves, starts, scores, summaries)

    def beliefs(self, summary: Floats) -> Floats:
        """Returns, for each rank, the logits that the next seat holds 0 to 4 cards of that rank."""
        return self._layer("belief", summary).reshape(5, 15).T

    def own_estimate(self, summary: Floats, game: Ints) -> Floats:
        """Returns the landlord's value estimate, judged only from what the seat to move sees."""
        estimates: Floats = to_estimates(self._layer("outlook", summary)[None], game[None])[0]
        return estimates

    def evaluate(self, games: Ints) -> Floats:
        """Returns the landlord's value estimate for each game, by the critic."""
        outputs, unfinished = (
            np.zeros((len(games), 3), np.float32),
            games[:, sim.WINNER] == sim.NOBODY,
        )
        summaries = self._critic.summarise(
            self._entry("critic.entry", critic_inputs(games[unfinished]))
        )
        outputs[unfinished] = self._layer("verdict", summaries)
        return to_estimates(outputs, games)

    def calibration(self, kind_of_turn: int) -> Floats:
        """Returns the slope and offset for `calibration.calibrated`."""
        return self._arrays["calibration"][:, kind_of_turn]

    def usual_stakes(self) -> Floats:
        """Returns the mean stake after bombs for each `kind_of_deal`. The classic game's is 1."""
        return self._arrays["bidder.usual_stakes"]

    def bidding(self, inputs: Bits) -> Floats:
        """Returns a row for each input row: every choice's points, then every choice's log-odds."""
        hidden = np.maximum(self._entry("bidder.entry", inputs), 0)
        return self._layer("bidder.verdict", self._relu_layer("bidder.middle", hidden))

    def _entry(self, name: str, inputs: Bits) -> Floats:
        """Applies a first layer, whose inputs are sparse bits."""
        weights = self._arrays[f"{name}.weight"]
        if len(weights) != inputs.shape[1]:
            raise ValueError("the weights were trained on other inputs than this release gives")
        sums = np.empty((len(inputs), weights.shape[1]), np.float32)
        sums[:] = self._arrays.get(f"{name}.bias", 0)
        add_rows(inputs, weights, sums)
        return sums

    def _layer(self, name: str, inputs: Floats) -> Floats:
        sums = inputs @ self._arrays[f"{name}.weight"]
        sums += self._arrays[f"{name}.bias"]
        return sums

    def _relu_layer(self, name: str, inputs: Floats) -> Floats:
        sums = self._layer(name, inputs)
        return np.maximum(sums, 0, out=sums)


@cache
def load_network() -> Network:
    """Returns the shipped network, or the network in the file that `LANDLORD_WEIGHTS` names."""
    path = Path(os.environ.get("LANDLORD_WEIGHTS") or SHIPPED)
    arrays = Weights.load(path).arrays
    try:
        return Network(arrays)
    except (KeyError, ValueError) as error:
        raise ValueError(f"{path} holds a network of another shape") from error
