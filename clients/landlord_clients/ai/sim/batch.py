"""Thousands of games of card play in step, with numpy arrays in and out."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landlord.rules import Move, Phase, View

from . import games as sim
from .compiler import Bits, Floats, Ints
from .conversion import game_of, unpack_moves
from .features import policy_inputs
from .hands import rank_counts

Reward = Literal["win", "points"]

_REWARD_BY_ROLE = {"win": np.array([1, -1, -1], "f"), "points": np.array([2, -1, -1], "f")}
_COUNT_EVERY_BOMB = 32


class StepResult(NamedTuple):
    rewards: Floats
    """By game and role. All are 0 but those of the games that ended."""
    done: NDArray[np.bool_]


class BatchEnv:
    """`size` games of card play. One that ends is dealt afresh in the same step.

    Roles are 0 for the landlord, 1 for the peasant who plays next, and 2 for the other. The legal
    moves of all games are one list, in which game `i` has rows `starts[i]` up to `starts[i + 1]`.
    With `skip_forced`, a seat is not asked when it has one legal move, or one that goes out.
    A copy or a pickle has the same games and deals ahead of it, and shares nothing.
    """

    def __init__(
        self,
        size: int,
        seed: int | None = None,
        *,
        reward: Reward = "win",
        four_with_pair: bool = False,
        skip_forced: bool = False,
    ) -> None:
        if size < 1:
            raise ValueError(f"a batch has at least one game, not {size}")
        # Unlike a closure, a partial is copied and pickled with its generator.
        deal = partial(_new_games, np.random.default_rng(seed), four_with_pair)
        self._begin(deal(size), deal, reward, skip_forced)

    @classmethod
    def resuming(cls, games: Ints, deal: Callable[[int], Ints]) -> Self:
        """A batch that plays on in these rows of the simulator, as `landlord train` needs."""
        batch = cls.__new__(cls)
        batch._begin(games, deal, "points", skip_forced=True)
        return batch

    def _begin(
        self, games: Ints, deal: Callable[[int], Ints], reward: str, skip_forced: bool
    ) -> None:
        if reward not in _REWARD_BY_ROLE:
            raise ValueError(f"reward is win or points, not {reward!r}")
        self._games, self._deal, self._reward, self._skip_forced = games, deal, reward, skip_forced
        self._moves, self.starts = sim.list_all_moves(games)

    def __copy__(self) -> Self:
        # A step works in place, so a shallow copy would move in both batches.
        return deepcopy(self)

    def __len__(self) -> int:
        return len(self._games)

    @property
    def roles(self) -> Ints:
        """The role that is to move in each game."""
        return self._games[:, sim.TURN].copy()

    @property
    def move_counts(self) -> Ints:
        """How many legal moves each game has."""
        return np.diff(self.starts)

    @property
    def moves(self) -> Ints:
        """Each legal move as 15 counts of cards, from the 3 to the red joker. A pass has none."""
        return rank_counts(self._moves[:, 0])

    @property
    def packed_moves(self) -> Ints:
        """Each legal move as the simulator takes it."""
        return self._moves

    @property
    def hands(self) -> Ints:
        """By game and role, as 15 counts. No seat sees all three: they are for a critic."""
        return rank_counts(self._games[:, sim.HAND : sim.HAND + 3])

    def observe(self) -> tuple[Bits, Bits]:
        """688 bits for each game, as the seat to move sees it, and 176 for each legal move."""
        return policy_inputs(self._games, self._moves, self.starts)

    def best(self, scores: ArrayLike) -> Ints:
        """The actions that take each game's highest score, given a score for each legal move."""
        scores = np.asarray(scores)
        if scores.shape != (len(self._moves),) or np.isnan(scores).any():
            raise ValueError(
                f"give {len(self._moves):,} scores, one for each legal move, and no NaN"
            )
        return sim.argmax_per_game(scores, self.starts) - self.starts[:-1]

    def step(self, actions: ArrayLike) -> StepResult:
        """Make one move in each game, named by its place among that game's legal moves.

        Raises `ValueError` for an action out of range, and then moves in no game.
        """
        actions, games, counts = np.asarray(actions), self._games, self.move_counts
        if actions.shape != counts.shape or actions.dtype.kind not in "iu":
            raise ValueError(f"give {len(games):,} whole numbers, one for each game")
        if len(wrong := np.flatnonzero((actions < 0) | (actions >= counts))):
            game = wrong[0]
            raise ValueError(
                f"game {game} has actions 0 to {counts[game] - 1}, not {actions[game]}"
            )
        sim.apply_moves(
            games, self._moves.take(self.starts[:-1] + actions.astype(np.int64), axis=0)
        )
        if self._skip_forced:
            sim.skip_forced(games)
        done = games[:, sim.WINNER] != sim.NOBODY
        ended, rewards = games[done], np.zeros((len(games), 3), np.float32)
        stakes = np.where(ended[:, sim.WINNER] == sim.LANDLORD_WON, 1, -1)
        if self._reward == "points":
            stakes <<= ended[:, sim.DOUBLINGS]
        rewards[done] = np.outer(stakes, _REWARD_BY_ROLE[self._reward])
        self.replace_games(done)
        return StepResult(rewards, done)

    def replace_games(self, which: NDArray[np.bool_]) -> None:
        """Put a new game in the place of each that is marked."""
        self._games[which] = self._deal(int(which.sum()))
        self._moves, self.starts = sim.list_all_moves(self._games)


def _new_games(random: np.random.Generator, four_with_pair: bool, count: int) -> Ints:
    games = sim.start_games(sim.deal_cards(count, random))
    games[:, sim.FOUR_WITH_PAIR], games[:, sim.DOUBLINGS_LEFT] = four_with_pair, _COUNT_EVERY_BOMB
    return games


def observe(view: View) -> tuple[Bits, Bits, list[Move]]:
    """A view as `BatchEnv.observe` shows a batch of one, and the moves that its rows stand for.

    Raises `ValueError` unless it is the view's turn in card play without wild cards.
    """
    if view.phase is not Phase.PLAYING or view.wild:
        raise ValueError("a batch has only card play, and no wild cards")
    games = game_of(view)[None]
    # An agent that was trained on a batch has seen these at no other value.
    games[:, [sim.WAS_BID, sim.NO_SHUFFLE, sim.SPRING, sim.DOUBLINGS_LEFT]] = (
        0,
        0,
        0,
        _COUNT_EVERY_BOMB,
    )
    moves, starts = sim.list_all_moves(games)
    return *policy_inputs(games, moves, starts), unpack_moves(view, moves)
