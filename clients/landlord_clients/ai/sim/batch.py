"""A vectorised environment: thousands of games that advance together, with numpy arrays."""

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
_UNLIMITED_DOUBLINGS = 32


class StepResult(NamedTuple):
    rewards: Floats
    """The rewards, indexed by game and then by role. They are 0 unless the game ended."""
    done: NDArray[np.bool_]


class BatchEnv:
    """`size` games of card play. A game that ends is replaced by a new deal in the same step.

    Roles are 0 for the landlord, 1 for the peasant who plays next, and 2 for the other peasant. The
    legal moves of all games are in one list, where game `i` has the rows `starts[i]:starts[i + 1]`.

    With `skip_forced`, the batch moves for a seat that has only one legal move, or that can empty
    its hand. A copy or a pickle has the same games and the same future deals, but is independent of
    the original.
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
        """Returns a batch that continues these simulator games in place, for `landlord train`."""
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
        # A step changes arrays in place, so after a shallow copy it would change both batches.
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
        """Each legal move in the simulator's packed form."""
        return self._moves

    @property
    def hands(self) -> Ints:
        """The hands, indexed by game, role and rank. Only a critic should see all three hands."""
        return rank_counts(self._games[:, sim.HAND : sim.HAND + 3])

    def observe(self) -> tuple[Bits, Bits]:
        """Returns 688 bits for each game, and 176 bits for each legal move.

        The bits show only what the seat to move can see.
        """
        return policy_inputs(self._games, self._moves, self.starts)

    def best(self, scores: ArrayLike) -> Ints:
        """Takes a score for each legal move, and returns each game's best action."""
        scores = np.asarray(scores)
        if scores.shape != (len(self._moves),) or np.isnan(scores).any():
            raise ValueError(
                f"give {len(self._moves):,} scores, one for each legal move, and no NaN"
            )
        return sim.argmax_per_game(scores, self.starts) - self.starts[:-1]

    def step(self, actions: ArrayLike) -> StepResult:
        """Makes one move in each game. An action is an index into that game's legal moves.

        Raises `ValueError` for an action out of range, and then changes no game.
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
        """Replaces each game that is marked in `which` with a new deal."""
        self._games[which] = self._deal(int(which.sum()))
        self._moves, self.starts = sim.list_all_moves(self._games)


def _new_games(random: np.random.Generator, four_with_pair: bool, count: int) -> Ints:
    games = sim.start_games(sim.deal_cards(count, random))
    games[:, sim.FOUR_WITH_PAIR], games[:, sim.DOUBLINGS_LEFT] = (
        four_with_pair,
        _UNLIMITED_DOUBLINGS,
    )
    return games


def observe(view: View) -> tuple[Bits, Bits, list[Move]]:
    """Encodes a view as `BatchEnv.observe` would, and also returns the move of each row.

    Raises `ValueError` unless the view's seat is to play cards, in a game without wild cards.
    """
    if view.phase is not Phase.PLAYING or view.wild:
        raise ValueError("a batch has only card play, and no wild cards")
    games = game_of(view)[None]
    # A batch never varies these columns. An agent that was trained on a batch must get the same
    # values here.
    games[:, [sim.HAD_AUCTION, sim.NO_SHUFFLE, sim.SPRING, sim.DOUBLINGS_LEFT]] = (
        0,
        0,
        0,
        _UNLIMITED_DOUBLINGS,
    )
    moves, starts = sim.list_all_moves(games)
    return *policy_inputs(games, moves, starts), unpack_moves(view, moves)
