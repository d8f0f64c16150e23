"""Runs the trained networks without torch. `training.model` defines the same layers in torch."""

import math
import os
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from landlord.rules import STANDARD
from landlord_clients.ai.learned.kernels import add_rows, gate_moves
from landlord_clients.ai.learned.splits import belief_shape
from landlord_clients.ai.learned.trunk import Trunk
from landlord_clients.ai.learned.value_estimates import to_estimates
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Bits, Floats, Ints
from landlord_clients.ai.sim.features import critic_inputs, policy_inputs
from landlord_clients.ai.sim.hands import RANKS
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

    def __init__(self, arrays: dict[str, Floats], players: int = STANDARD.players) -> None:
        self.players = players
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
        states, move_inputs = policy_inputs(games, moves, starts, self.players)
        summaries = self._state.summarise(self._entry("state.entry", states))
        hidden = self._entry("move", move_inputs)
        gate_moves(hidden, self._layer("gate", summaries), self._layer("shift", summaries), starts)
        scores = self._relu_layer("judge", hidden) @ self._arrays["score.weight"][:, 0]
        return PolicyOutput(moves, starts, scores, summaries)

    def beliefs(self, summary: Floats) -> Floats:
        """Returns logits, indexed by rank, by hidden hand and by that hand's cards of the rank."""
        logits = self._layer("belief", summary).reshape(*belief_shape(self.players), RANKS)
        return logits.transpose(2, 0, 1)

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
            self._entry("critic.entry", critic_inputs(games[unfinished], self.players))
        )
        outputs[unfinished] = self._layer("verdict", summaries)
        return to_estimates(outputs, games)

    def calibration(self, kind_of_deal: int, kind_of_turn: int) -> Floats:
        """Returns the slope and offset for `calibration.calibrated`."""
        return self._arrays["calibration"][:, kind_of_turn, kind_of_deal]

    def usual_stakes(self) -> Floats:
        """Returns the mean stake after bombs for each `kind_of_deal`. The plain deal's is 1."""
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
def load_networks() -> dict[int, Network]:
    """Returns the network for each number of players.

    Each file that `LANDLORD_WEIGHTS` lists replaces the shipped weights of the game that it was
    trained for.
    """
    listed = os.environ.get("LANDLORD_WEIGHTS", "").split(os.pathsep)
    networks: dict[int, Network] = {}
    for path in filter(None, listed):
        network = _load(Path(path))
        if networks.setdefault(network.players, network) is not network:
            raise ValueError(f"LANDLORD_WEIGHTS lists two files for {network.players} players")
    return {players: networks.get(players) or _load(path) for players, path in SHIPPED.items()}


def _load(path: Path) -> Network:
    weights = Weights.load(path)
    try:
        return Network(weights.arrays, weights.players)
    except (KeyError, ValueError) as error:
        raise ValueError(f"{path} holds a network of another shape") from error
