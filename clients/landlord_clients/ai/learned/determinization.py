"""Samples determinizations, lists them, and plays them forward.

A *determinization* is a game in which the unseen cards are dealt to the other two seats in one
possible way. It is fully described by the next seat's hand, because the third seat has the rest.
"""

import math

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.learned.value_estimates import expected_gain, expected_stake, for_role
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.hands import RANKS, rank_counts, size_of

COPIES = np.arange(5)
"""The numbers of cards of one rank that a hand can hold."""
# This floor keeps every hand possible, because people make moves that the policy never would.
_MIN_LOGIT = -7.0
_MIN_LOG_ODDS = -9.0
"""The critic skips a move whose log-odds against the policy's best move are below this."""
_POLICY_WEIGHT = 0.01
"""How much a move's log-odds count when they are added to the critic's value."""


def _possible_copies(game: Ints) -> NDArray[np.bool]:
    """Returns, for each rank, whether the next seat may hold 0, 1, 2, 3 or 4 cards of that rank."""
    most = rank_counts(_unseen(game))
    least = np.zeros_like(most)
    kitty = np.minimum(rank_counts(game[sim.KITTY]), most)
    if kitty.sum() <= size_of(game[sim.HAND]):
        least, most = kitty * (game[sim.TURN] == 2), most - kitty * (game[sim.TURN] == 1)
    possible: NDArray[np.bool] = (least[:, None] <= COPIES) & (most[:, None] >= COPIES)
    return possible


def _hand_column(game: Ints, seats_ahead: int) -> int:
    return sim.HAND + int(game[sim.TURN] + seats_ahead) % 3


def _unseen(game: Ints) -> Ints:
    return np.asarray(game[_hand_column(game, 1)] + game[_hand_column(game, 2)])


def with_next_hands(game: Ints, hands: Ints) -> Ints:
    """Returns a determinization of the game for each of these hands of the next seat."""
    determinizations = np.tile(game, (len(hands), 1))
    determinizations[:, _hand_column(game, 1)] = hands
    determinizations[:, _hand_column(game, 2)] = _unseen(game) - hands
    return determinizations


def all_determinizations(game: Ints) -> Ints:
    """Returns every determinization that fits the hand sizes and the kitty, in a small endgame."""
    wanted = size_of(game[_hand_column(game, 1)])
    hands = sizes = np.zeros(1, np.int64)
    for rank, possible in enumerate(_possible_copies(game)):
        hands = np.add.outer(hands, COPIES[possible] << 4 * rank).ravel()
        sizes = np.add.outer(sizes, COPIES[possible]).ravel()
        hands, sizes = hands[sizes <= wanted], sizes[sizes <= wanted]
    return with_next_hands(game, hands[sizes == wanted])


class HandDistribution:
    """A distribution over the next seat's hands that fit its size and the kitty."""

    def __init__(self, game: Ints, beliefs: Floats) -> None:
        possible = _possible_copies(game)
        logits = np.where(possible, beliefs.astype(np.float64), -np.inf)
        logits -= logits.max(axis=1, keepdims=True)
        self.logits: NDArray[np.float64] = np.maximum(logits, _MIN_LOGIT)
        self._odds = np.exp(self.logits) * possible
        self._size = size_of(game[_hand_column(game, 1)])
        # `_ways[rank][n]` is the total odds of all the ways to have `n` cards of `rank` or higher.
        self._ways = np.zeros((RANKS + 1, 21 + 4))
        self._ways[RANKS, 0] = 1
        for rank in reversed(range(RANKS)):
            self._ways[rank, :21] = np.convolve(self._ways[rank + 1], self._odds[rank])[:21]

    def draw(self, count: int, random: np.random.Generator) -> Ints:
        hands, wanted = np.zeros(count, np.int64), np.full(count, self._size)
        for rank in range(RANKS):
            # A negative index wraps round to the four columns of zeros at the end.
            ways = self._ways[rank + 1, wanted[:, None] - COPIES]
            totals = (self._odds[rank] * ways).cumsum(axis=1)
            copies = (totals <= random.random((count, 1)) * totals[:, -1:]).sum(axis=1)
            hands += copies << 4 * rank
            wanted -= copies
        return hands

    def log_chances(self, hands: Ints) -> NDArray[np.float64]:
        logits: NDArray[np.float64] = self.logits[np.arange(RANKS), rank_counts(hands)].sum(axis=1)
        return logits - math.log(self._ways[0, self._size])


def sample_determinizations(
    game: Ints, beliefs: Floats, count: int, random: np.random.Generator
) -> Ints:
    """Samples determinizations from the network's beliefs. Each fits the hand sizes and kitty."""
    return with_next_hands(game, HandDistribution(game, beliefs).draw(count, random))


def _distinct(determinizations: Ints) -> tuple[Ints, Ints]:
    """Returns each determinization once, and how often it was drawn."""
    hands = determinizations[:, _hand_column(determinizations[0], 1)]
    _, rows, repeats = np.unique(hands, return_index=True, return_counts=True)
    return determinizations[rows], repeats


def roll_out(
    network: Network,
    games: Ints,
    decisions: int,
    peasants_see_all: bool = False,
    deadline: float = math.inf,
) -> None:
    """Makes the policy's best move `decisions` times in each game, in place.

    Each seat sees only its own hand, unless `peasants_see_all` is set.
    """
    for _ in range(decisions):
        unfinished = np.flatnonzero(games[:, sim.WINNER] == sim.NOBODY)
        if not len(unfinished):
            return
        playing = games[unfinished]
        moves, starts, scores, _ = network.policy(playing, deadline)
        rows = sim.argmax_per_game(scores, starts)
        if peasants_see_all:
            informed = best_with_open_hands(network, playing, moves, starts, scores)
            rows = np.where(playing[:, sim.TURN], informed, rows)
        sim.apply_moves(playing, moves[rows])
        sim.skip_forced(playing)
        games[unfinished] = playing


def best_with_open_hands(
    network: Network, games: Ints, moves: Ints, starts: Ints, scores: Floats
) -> Ints:
    """Returns the index in `moves` of each game's best move, for a seat that sees all hands.

    The critic judges the moves that the policy finds likely.
    """
    sizes = np.diff(starts)
    log_odds = scores - np.repeat(np.maximum.reduceat(scores, starts[:-1]), sizes)
    rows = np.flatnonzero(log_odds >= _MIN_LOG_ODDS)
    after = np.repeat(games, sizes, axis=0)[rows]
    is_peasant = after[:, sim.TURN] > 0
    sim.apply_moves(after, moves[rows])
    sim.skip_forced(after)
    estimates = network.evaluate(after)
    values, stakes = np.full(len(moves), -np.inf, np.float32), np.zeros(len(moves), np.float32)
    values[rows] = np.where(is_peasant, -1, 1) * expected_gain(estimates)
    stakes[rows] = expected_stake(estimates)
    stakes = np.repeat(stakes[sim.argmax_per_game(scores, starts)], sizes)
    return sim.argmax_per_game(values + _POLICY_WEIGHT * stakes * log_odds, starts)


def mean_estimates(network: Network, determinizations: Ints, moves: Ints) -> Floats:
    """Returns the mover's value estimate after each move, averaged over the determinizations."""
    determinizations, repeats = _distinct(determinizations)
    after = for_role(
        determinizations[0, sim.TURN], network.evaluate(sim.successors(determinizations, moves))
    )
    means: Floats = np.average(after.reshape(len(moves), -1, 3), axis=1, weights=repeats)
    return means
