"""A vectorised environment: thousands of games that advance together, with numpy arrays."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landlord.rules import Move, Phase, Rank, Rules, View

from . import games as sim
from .compiler import Bits, Floats, Ints
from .conversion import game_of, unpack_moves
from .features import policy_inputs
from .hands import RANKS, rank_counts
from .wilds import WILD_BOMB_SHAPE

Reward = Literal["win", "points"]

_UNLIMITED_DOUBLINGS = 32


class StepResult(NamedTuple):
    rewards: Floats
    """The rewards, indexed by game and then by role. They are 0 unless the game ended."""
    done: NDArray[np.bool_]


class BatchEnv:
    """`size` games of card play. A game that ends is replaced by a new deal in the same step.

    Roles are 0 for the landlord, and from 1 for the peasants in the order of play. The legal moves
    of all games are in one list, where game `i` has the rows `starts[i]:starts[i + 1]`.

    `players`, `four_with_pair` and `wild_cards` are as in `Rules`. In the game for two, the peasant
    wins on having `handicap` cards left, or fewer.

    With `skip_forced`, the batch moves for a seat that has only one legal move, or that can win at
    once. A copy or a pickle has the same games and the same future deals, but is independent of the
    original.
    """

    def __init__(
        self,
        size: int,
        seed: int | None = None,
        *,
        reward: Reward = "win",
        four_with_pair: bool = False,
        skip_forced: bool = False,
        players: int = 3,
        wild_cards: bool = False,
        handicap: int = 0,
    ) -> None:
        if size < 1:
            raise ValueError(f"a batch has at least one game, not {size}")
        rules = Rules(players=players, four_with_pair=four_with_pair, wild_cards=wild_cards)
        if handicap not in range((most := rules.layout.max_handicap) + 1):
            raise ValueError(f"with {players} players the handicap is 0 to {most}, not {handicap}")
        # Unlike a closure, a partial is copied and pickled with its generator.
        deal = partial(_new_games, np.random.default_rng(seed), rules, handicap)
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
        if reward not in get_args(Reward):
            raise ValueError(f"reward is win or points, not {reward!r}")
        self._games, self._deal, self._reward, self._skip_forced = games, deal, reward, skip_forced
        self.players = int(games[0, sim.PLAYERS])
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
    def readings(self) -> Ints:
        """Each legal move's `Kind` and `Rank`, which tell apart moves with the same wild cards.

        A pass has two zeros.
        """
        shapes = self._moves[:, 1]
        wild = np.repeat(self.wild, self.move_counts)
        ranks = np.where(shapes == WILD_BOMB_SHAPE, wild, (shapes & 15) + Rank.THREE)
        return np.column_stack([shapes >> 8, ranks * (shapes > 0)])

    @property
    def wild(self) -> Ints:
        """Each game's wild `Rank`, or 0 without `wild_cards`."""
        ranks: Ints = rank_counts(self._games[:, sim.WILD]) @ (np.arange(RANKS) + Rank.THREE)
        return ranks

    @property
    def packed_moves(self) -> Ints:
        """Each legal move in the simulator's packed form."""
        return self._moves

    @property
    def hands(self) -> Ints:
        """The hands, indexed by game, role and rank. Only a critic should see them all."""
        return rank_counts(self._games[:, sim.HAND : sim.HAND + self.players])

    def observe(self) -> tuple[Bits, Bits]:
        """Returns a row of bits for each game, and a row for each legal move.

        The bits show only what the seat to move can see. In the game for three, the rows have 688
        and 176 bits.
        """
        return policy_inputs(self._games, self._moves, self.starts, self.players)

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
        ended, rewards = games[done], np.zeros((len(games), self.players), np.float32)
        stakes = np.where(ended[:, sim.WINNER] == sim.LANDLORD_WON, 1, -1)
        by_role = np.where(np.arange(self.players) == 0, 1, -1)
        if self._reward == "points":
            stakes <<= ended[:, sim.DOUBLINGS]
            by_role[0] = self.players - 1
        rewards[done] = np.outer(stakes, by_role)
        self.replace_games(done)
        return StepResult(rewards, done)

    def replace_games(self, which: NDArray[np.bool_]) -> None:
        """Replaces each game that is marked in `which` with a new deal."""
        self._games[which] = self._deal(int(which.sum()))
        self._moves, self.starts = sim.list_all_moves(self._games)


def _new_games(random: np.random.Generator, rules: Rules, handicap: int, count: int) -> Ints:
    games = sim.start_games(sim.deal_cards(count, random, rules.players), rules.players)
    games[:, sim.FOUR_WITH_PAIR], games[:, sim.HANDICAP] = rules.four_with_pair, handicap
    games[:, sim.DOUBLINGS_LEFT] = _UNLIMITED_DOUBLINGS
    if rules.wild_cards:
        games[:, sim.WILD] = sim.wild_ranks(count, random, rules.players)
    return games


def observe(view: View) -> tuple[Bits, Bits, list[Move]]:
    """Encodes a view as `BatchEnv.observe` would, and also returns the move of each row.

    Raises `ValueError` unless the view's seat is to play cards.
    """
    if view.phase is not Phase.PLAYING:
        raise ValueError("a batch has only card play")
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
    return *policy_inputs(games, moves, starts, view.rules.players), unpack_moves(view, moves)
