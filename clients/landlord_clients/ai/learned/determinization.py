"""Samples determinizations, lists them, and plays them forward.

A *determinization* is a game in which the unseen cards are dealt to the hidden hands in one
possible way. It is fully described by a row of *free hands*: every hidden hand except the last,
which has the rest. The module `splits` defines the hidden hands, and a split.
"""

import math

import numpy as np
from numpy.typing import NDArray

from landlord_clients.ai.learned.network import Network
from landlord_clients.ai.learned.skill import with_mistakes
from landlord_clients.ai.learned.splits import hidden_hands, hidden_roles, splits
from landlord_clients.ai.learned.value_estimates import expected_gain, expected_stake, for_role
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints
from landlord_clients.ai.sim.hands import RANKS, rank_counts

Logs = NDArray[np.float64]
"""An array of logarithms."""

# This floor keeps every hand possible, because people make moves that the policy never would.
_MIN_LOGIT = -7.0
_MIN_LOG_ODDS = -9.0
"""The critic skips a move whose log-odds against the policy's best move are below this."""
_POLICY_WEIGHT = 0.01
"""How much a move's log-odds count when they are added to the critic's value."""


class UnseenCards:
    """The cards that the seat to move cannot see, and what it knows about where they are."""

    def __init__(self, game: Ints) -> None:
        self._game, self._players = game, int(game[sim.PLAYERS])
        self._roles = hidden_roles(game, self._players)
        held = rank_counts(game[sim.HAND + self._roles])
        self.sizes: Ints = held.sum(axis=1)[:-1]
        """How many cards each free hand has."""
        self.copies: Ints = splits(self._players)[held.sum(axis=0)]
        """The cards that a hand gets, indexed by rank, hidden hand and split."""
        # A hand has at least the cards that it is known to hold.
        shown = (game[sim.SHOWN] >> self._roles & 1).astype(bool)
        known = held * shown[:, None]
        kitty = np.minimum(rank_counts(game[sim.KITTY]), held[~shown].sum(axis=0))
        if kitty.sum() <= sim.cards_left(game, 0):
            known[(self._roles == 0) & ~shown] = kitty
        self.possible: NDArray[np.bool] = (self.copies >= known.T[:, :, None]).all(axis=1)
        """Whether each rank may have each split."""

    def split_logits(self, beliefs: Floats | Logs) -> Logs:
        """Returns a logit for each rank and split, from logits shaped as `Network.beliefs` are."""
        copies = self.copies[:, : beliefs.shape[1]].clip(0)
        logits: Logs = np.take_along_axis(beliefs, copies, axis=2).sum(axis=1, dtype=np.float64)
        return logits

    def dealt(self, hands: Ints) -> Ints:
        """Returns a determinization for each row of free hands."""
        games = np.tile(self._game, (len(hands), 1))
        rest = self._game[sim.HAND + self._roles].sum() - hands.sum(axis=1)
        games[:, sim.HAND + self._roles] = np.column_stack([hands, rest])
        return games

    def every_determinization(self) -> Ints:
        """Returns every determinization that fits what is known, in a small endgame."""
        hands = sizes = np.zeros((1, len(self.sizes)), np.int64)
        for rank, possible in enumerate(self.possible):
            copies = self.copies[rank, :-1].T[possible]
            hands = (hands[:, None] + (copies << 4 * rank)).reshape(-1, len(self.sizes))
            sizes = (sizes[:, None] + copies).reshape(hands.shape)
            fits = (sizes <= self.sizes).all(axis=1)
            hands, sizes = hands[fits], sizes[fits]
        return self.dealt(hands[(sizes == self.sizes).all(axis=1)])


class HandDistribution:
    """A distribution over the free hands that fit what is known, from a logit for each split."""

    def __init__(self, unseen: UnseenCards, logits: Logs) -> None:
        logits = np.where(unseen.possible, logits, -np.inf)
        logits -= logits.max(axis=1, keepdims=True)
        # The floor is for each free hand, so a split between more hands may be less likely.
        self.logits: Logs = np.maximum(logits, _MIN_LOGIT * len(unseen.sizes))
        self._odds = np.exp(self.logits) * unseen.possible
        self._copies = unseen.copies[0, :-1].T
        # The free hands' sizes are the digits of one number, a *total*. The base leaves room for
        # one more split, so that adding or subtracting a split never gives another valid total.
        base = unseen.sizes.max() + self._copies.max() + 1
        self._digits = base ** np.arange(len(unseen.sizes))
        self._totals, self._total = self._copies @ self._digits, int(unseen.sizes @ self._digits)
        end = self._total + 1
        fits = (np.arange(end)[:, None] // self._digits % base <= unseen.sizes).all(axis=1)
        # `_ways[rank][total]` is the sum of the odds of all the ways to reach the total with `rank`
        # and higher ranks.
        self._ways = np.zeros((RANKS + 1, end + self._totals.max()))
        self._ways[RANKS, 0] = 1
        for rank in reversed(range(RANKS)):
            ways, higher = self._ways[rank], self._ways[rank + 1, :end]
            for odds, total in zip(self._odds[rank].tolist(), self._totals.tolist(), strict=True):
                if odds:
                    ways[total : total + end] += odds * higher
            ways[:end] *= fits
            ways[end:] = 0

    def draw(self, count: int, random: np.random.Generator) -> Ints:
        """Returns `count` rows of free hands."""
        hands = np.zeros((count, len(self._digits)), np.int64)
        wanted = np.full(count, self._total)
        for rank in range(RANKS):
            # A negative index wraps round to the columns of zeros at the end.
            ways = self._ways[rank + 1, wanted[:, None] - self._totals]
            sums = (self._odds[rank] * ways).cumsum(axis=1)
            split = (sums <= random.random((count, 1)) * sums[:, -1:]).sum(axis=1)
            hands += self._copies[split] << 4 * rank
            wanted -= self._totals[split]
        return hands

    def log_chances(self, hands: Ints) -> Logs:
        split_of = np.zeros(self._totals.max() + 1, np.int64)
        split_of[self._totals] = np.arange(len(self._totals))
        logits: Logs = self.logits[np.arange(RANKS), split_of[self._digits @ rank_counts(hands)]]
        sums: Logs = logits.sum(axis=1)
        return sums - math.log(self._ways[0, self._total])


def sample_determinizations(
    game: Ints, beliefs: Floats, count: int, random: np.random.Generator
) -> Ints:
    """Samples determinizations from the network's beliefs. Each fits what the seat knows."""
    unseen = UnseenCards(game)
    return unseen.dealt(HandDistribution(unseen, unseen.split_logits(beliefs)).draw(count, random))


def _distinct(determinizations: Ints) -> tuple[Ints, Ints]:
    """Returns each determinization once, and how often it was drawn."""
    hands = hidden_hands(determinizations, determinizations[0, sim.PLAYERS])
    _, rows, repeats = np.unique(hands, axis=0, return_index=True, return_counts=True)
    return determinizations[rows], repeats


def roll_out(
    network: Network,
    games: Ints,
    decisions: int,
    peasants_see_all: bool = False,
    deadline: float = math.inf,
    lineups: Ints | None = None,
) -> None:
    """Makes the policy's best move `decisions` times in each game, in place.

    Each seat sees only its own hand, unless `peasants_see_all` is set. With `lineups`, a seat
    makes the mistakes of its skill in that game's lineup.
    """
    for _ in range(decisions):
        unfinished = np.flatnonzero(games[:, sim.WINNER] == sim.NOBODY)
        if not len(unfinished):
            return
        playing = games[unfinished]
        moves, starts, scores, _ = network.policy(playing, deadline)
        if lineups is not None and lineups.any():
            scores = with_mistakes(scores, moves, starts, playing, lineups[unfinished])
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
