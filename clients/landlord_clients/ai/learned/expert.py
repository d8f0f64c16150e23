"""The bot `expert`, which plays the trained policy's move without a search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from landlord.rules import Move, Phase, Play, View, count_cards
from landlord_clients.ai.heuristics.forced_wins import find_forced_win
from landlord_clients.ai.learned.bidding import rank_choices
from landlord_clients.ai.learned.determinization import (
    best_with_open_hands,
    mean_estimates,
    sample_determinizations,
)
from landlord_clients.ai.learned.network import load_network
from landlord_clients.ai.learned.value_estimates import (
    CHANCE,
    expected_gain,
    expected_stake,
    for_role,
)
from landlord_clients.ai.rankings import Objective
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints, compile_in_background
from landlord_clients.ai.sim.conversion import game_of, known_hands, unpack_moves
from landlord_clients.ai.sim.hands import decompose
from landlord_clients.ai.sim.plays import BOMB, SOLO
from landlord_clients.ai.sim.wilds import assign_wilds
from landlord_clients.ai.views import seed_of

HOPELESS_CHANCE = {"win": 0.01, "points": 0.05}
"""For each objective, the chance to win below which the bot treats a game as lost.

The bot plays no bomb in a lost game, because the bomb would only double the loss.
"""

_MAX_TURNS_TO_PROVE = 5
"""A forced win is looked for only if the hand can be emptied in this many turns."""
_MOVES_TRIED_FOR_PROOF = 24
"""How many of the policy's best moves are tried as the start of a forced win."""
_BOMB_DETERMINIZATIONS = 16
"""In how many determinizations the critic compares a bomb with the other moves."""
_MIN_LOG_ODDS = -8.0
"""A move with lower `log_odds` is too unlikely to be compared."""
_POLICY_WEIGHT = 0.015
"""How much a move's `log_odds` count when they are added to the critic's value."""

network = load_network()


class PolicyRanking(NamedTuple):
    """The policy's output for one view, with the moves sorted best first."""

    view: View
    objective: Objective
    game: Ints
    """The view as a game row of the simulator."""
    moves: Ints
    log_odds: Floats
    """Each move's log-probability minus that of the likeliest move."""
    summary: Floats
    """The policy's hidden vector for this view, from which the beliefs and own estimate come."""
    sees_all: bool
    """Whether the view reveals all three hands."""

    def determinizations(self, count: int, random: np.random.Generator) -> Ints:
        """Returns `count` possible deals of the unseen cards, sampled from the network's beliefs.

        If the view reveals all hands, there is nothing to sample, and each result is the real game.
        """
        if self.sees_all:
            return np.tile(self.game, (count, 1))
        return sample_determinizations(self.game, network.beliefs(self.summary), count, random)

    def own_estimate(self) -> Floats:
        """Returns the seat's value estimate from its own view, without the critic."""
        return for_role(self.game[sim.TURN], network.own_estimate(self.summary, self.game))

    def with_first(self, index: int) -> "PolicyRanking":
        """Returns the ranking with the move at `index` moved to the front."""
        order = [index, *range(index), *range(index + 1, len(self.moves))]
        return self._replace(moves=self.moves[order], log_odds=self.log_odds[order])

    def has_choice(self) -> bool:
        """Returns whether there are several moves, and no move empties the hand."""
        hand = self.game[sim.HAND + self.game[sim.TURN]]
        return len(self.moves) > 1 and bool(self.moves[0, 0] != hand)

    def knows_unseen_cards(self) -> bool:
        """Returns whether the seat knows which cards the other two hands hold between them.

        A game from `Game.from_position` may use only part of the deck. Its determinizations can
        then contain cards that are not in the game, and must not be used to choose a move.
        """
        held = sum(self.view.cards_left) - len(self.view.hand)
        return self.sees_all or len(self.view.unseen()) == held

    def best(self) -> Move:
        return unpack_moves(self.view, self.moves[:1])[0]


def choose(view: View, objective: Objective = "win") -> Move:
    with compile_in_background():
        if view.phase is not Phase.PLAYING:
            return rank_choices(network, view)[0].move
        return decide(run_policy([view], [objective])[0]).best()


def run_policy(views: Sequence[View], objectives: Sequence[Objective]) -> list[PolicyRanking]:
    """Ranks the moves of all the views in one forward pass."""
    games = np.array([game_of(view) for view in views], np.int64).reshape(-1, sim.COLUMNS)
    games[[objective == "win" for objective in objectives], sim.DOUBLINGS_LEFT] = 0
    policy = network.policy(games)
    rankings = []
    for index, (view, objective) in enumerate(zip(views, objectives, strict=True)):
        indices = slice(*policy.starts[index : index + 2])
        moves, scores = policy.moves[indices], policy.scores[indices]
        # A move that ends the game is sorted first, and a bomb is preferred. The policy's score for
        # that move means nothing, because training skips it.
        order = np.lexsort((-scores, -moves[:, 1] * (moves[:, 0] == count_cards(view.hand))))
        log_odds, summary = scores[order] - scores.max(), policy.summaries[index]
        game, sees_all = games[index], known_hands(view) is not None
        rankings.append(
            PolicyRanking(view, objective, game, moves[order], log_odds, summary, sees_all)
        )
    return rankings


def decide(ranking: PolicyRanking) -> PolicyRanking:
    """Returns the ranking with the move to make at the front.

    That is usually the policy's best move. A forced win, the critic, or a check for a risky lead or
    a hopeless bomb can replace it.
    """
    if not ranking.has_choice():
        return ranking
    if (winning := forced_win_index(ranking)) is not None:
        return ranking.with_first(winning)
    if ranking.sees_all:
        starts = np.array([0, len(ranking.moves)])
        game, moves, log_odds = ranking.game[None], ranking.moves, ranking.log_odds
        return ranking.with_first(best_with_open_hands(network, game, moves, starts, log_odds)[0])
    indices = safe_move_indices(ranking)
    first = _decide_on_bomb(ranking, indices) if ranking.game[sim.DOUBLINGS_LEFT] else indices[0]
    return avoid_hopeless_bomb(ranking.with_first(first))


def _decide_on_bomb(ranking: PolicyRanking, indices: Ints) -> int:
    """Returns the index of the best move among `indices`.

    If the likely moves include both a bomb and another move, the critic chooses between them.
    Otherwise the policy's best move is kept. Bombs get this extra work because they raise the
    stake, and so matter most to the points.
    """
    first, indices = int(indices[0]), indices[ranking.log_odds[indices] > _MIN_LOG_ODDS]
    is_bomb = ranking.moves[indices, 1] >> 8 >= BOMB
    if is_bomb.all() or not is_bomb.any() or not ranking.knows_unseen_cards():
        return first
    indices = np.concatenate([indices[is_bomb][:1], indices[~is_bomb][:2]])
    determinizations = ranking.determinizations(
        _BOMB_DETERMINIZATIONS, np.random.default_rng(seed_of(ranking.view))
    )
    means = mean_estimates(network, determinizations, ranking.moves[indices])
    values = (
        expected_gain(means) / expected_stake(means).mean()
        + _POLICY_WEIGHT * ranking.log_odds[indices]
    )
    return int(indices[values.argmax()])


def safe_move_indices(ranking: PolicyRanking) -> Ints:
    """Returns the indices of the moves, except for leads that could lose the game at once.

    This matters when a peasant leads just before a landlord who has one card. The landlord wins by
    beating a solo, so a solo is left out if a higher card is unseen. Any other lead is at least as
    good, because one card cannot beat it. If the only safe leads are bombs, nothing is left out.
    """
    game, (cards, shapes) = ranking.game, ranking.moves.T
    if game[sim.TURN] != 2 or game[sim.TO_BEAT] or sim.cards_left(game, 0) > 1:
        return np.arange(len(cards))
    unseen = count_cards(ranking.view.unseen())
    risky = (shapes >> 8 == SOLO) & (16 * cards <= unseen)
    has_other = (~risky & (shapes >> 8 < BOMB)).any()
    return np.flatnonzero(~(risky & has_other))


def forced_win_index(ranking: PolicyRanking) -> int | None:
    """Returns the index of the first move that card counting proves to win, if there is one."""
    hand = assign_wilds(ranking.game[sim.HAND + ranking.game[sim.TURN]], ranking.game[sim.WILD])
    if decompose(hand)[0] > _MAX_TURNS_TO_PROVE:
        return None
    moves = unpack_moves(ranking.view, ranking.moves[:_MOVES_TRIED_FOR_PROOF])
    winning = find_forced_win(ranking.view, (move for move in moves if isinstance(move, Play)))
    return moves.index(winning) if winning else None


def avoid_hopeless_bomb(ranking: PolicyRanking, chance: float | None = None) -> PolicyRanking:
    """Puts another move first if the best move is a bomb and the game is almost surely lost."""
    view, plain = ranking.view, np.flatnonzero(ranking.moves[:, 1] >> 8 < BOMB)
    if not len(plain) or plain[0] == 0 or not ranking.has_choice():
        return ranking
    if view.multiplier == view.rules.max_multiplier:
        return ranking
    if chance is None:
        chance = ranking.own_estimate()[CHANCE]
    return ranking.with_first(plain[0]) if chance < HOPELESS_CHANCE[ranking.objective] else ranking
