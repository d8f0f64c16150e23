"""`expert`: the trained policy, with no search."""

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
"""Below this chance a bomb cannot save the game, and would only double the loss."""

_MAX_ENDING_PLAYS, _MAX_ENDING_MOVES = 5, 24
_BOMB_DETERMINIZATIONS, _MIN_LOG_ODDS, _POLICY_WEIGHT = 16, -8.0, 0.015

network = load_network()


class PolicyRanking(NamedTuple):
    """What the policy makes of one view. Its moves are in order, best first."""

    view: View
    objective: Objective
    game: Ints
    moves: Ints
    log_odds: Floats
    """Each move's log-probability less that of the likeliest."""
    summary: Floats
    sees_all: bool

    def determinizations(self, count: int, random: np.random.Generator) -> Ints:
        if self.sees_all:
            return np.tile(self.game, (count, 1))
        return sample_determinizations(self.game, network.beliefs(self.summary), count, random)

    def own_estimate(self) -> Floats:
        """The seat's prospects, at a glance."""
        return for_role(self.game[sim.TURN], network.own_estimate(self.summary, self.game))

    def with_first(self, index: int) -> "PolicyRanking":
        order = [index, *range(index), *range(index + 1, len(self.moves))]
        return self._replace(moves=self.moves[order], log_odds=self.log_odds[order])

    def has_choice(self) -> bool:
        """Whether there is more than one move, and none that goes out."""
        hand = self.game[sim.HAND + self.game[sim.TURN]]
        return len(self.moves) > 1 and bool(self.moves[0, 0] != hand)

    def knows_unseen_cards(self) -> bool:
        """A set position may leave cards out. Its worlds are made up, and must not pick a move."""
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
    """One pass of the policy over all the views."""
    games = np.array([game_of(view) for view in views], np.int64).reshape(-1, sim.COLUMNS)
    games[[objective == "win" for objective in objectives], sim.DOUBLINGS_LEFT] = 0
    policy = network.policy(games)
    rankings = []
    for index, (view, objective) in enumerate(zip(views, objectives, strict=True)):
        rows = slice(*policy.starts[index : index + 2])
        moves, scores = policy.moves[rows], policy.scores[rows]
        # Training never asks the policy about a move that ends the game, best done with a bomb.
        order = np.lexsort((-scores, -moves[:, 1] * (moves[:, 0] == count_cards(view.hand))))
        log_odds, summary = scores[order] - scores.max(), policy.summaries[index]
        game, sees_all = games[index], known_hands(view) is not None
        rankings.append(
            PolicyRanking(view, objective, game, moves[order], log_odds, summary, sees_all)
        )
    return rankings


def decide(ranking: PolicyRanking) -> PolicyRanking:
    """Put the move to make first: the policy's, unless there is a plain reason for another."""
    if not ranking.has_choice():
        return ranking
    if (winning := forced_win_index(ranking)) is not None:
        return ranking.with_first(winning)
    if ranking.sees_all:
        starts = np.array([0, len(ranking.moves)])
        game, moves, log_odds = ranking.game[None], ranking.moves, ranking.log_odds
        return ranking.with_first(best_with_open_hands(network, game, moves, starts, log_odds)[0])
    rows = safe_move_indices(ranking)
    first = _decide_on_bomb(ranking, rows) if ranking.game[sim.DOUBLINGS_LEFT] else rows[0]
    return avoid_hopeless_bomb(ranking.with_first(first))


def _decide_on_bomb(ranking: PolicyRanking, rows: Ints) -> int:
    """Whether to raise the stake matters most to the points, so the critic has a say in it."""
    first, rows = int(rows[0]), rows[ranking.log_odds[rows] > _MIN_LOG_ODDS]
    is_bomb = ranking.moves[rows, 1] >> 8 >= BOMB
    if is_bomb.all() or not is_bomb.any() or not ranking.knows_unseen_cards():
        return first
    rows = np.concatenate([rows[is_bomb][:1], rows[~is_bomb][:2]])
    determinizations = ranking.determinizations(
        _BOMB_DETERMINIZATIONS, np.random.default_rng(seed_of(ranking.view))
    )
    means = mean_estimates(network, determinizations, ranking.moves[rows])
    values = (
        expected_gain(means) / expected_stake(means).mean()
        + _POLICY_WEIGHT * ranking.log_odds[rows]
    )
    return int(rows[values.argmax()])


def safe_move_indices(ranking: PolicyRanking) -> Ints:
    """The moves, but for solos that a landlord with one card could go out on at once.

    Any other lead does no worse, since only the partner can take it over.
    """
    game, (cards, shapes) = ranking.game, ranking.moves.T
    if game[sim.TURN] != 2 or game[sim.TO_BEAT] or sim.cards_left(game, 0) > 1:
        return np.arange(len(cards))
    unseen = count_cards(ranking.view.unseen())
    risky = (shapes >> 8 == SOLO) & (16 * cards <= unseen)
    has_other = (~risky & (shapes >> 8 < BOMB)).any()
    return np.flatnonzero(~(risky & has_other))


def forced_win_index(ranking: PolicyRanking) -> int | None:
    """The first of the moves that counting cards shows to win."""
    hand = assign_wilds(ranking.game[sim.HAND + ranking.game[sim.TURN]], ranking.game[sim.WILD])
    if decompose(hand)[0] > _MAX_ENDING_PLAYS:
        return None
    moves = unpack_moves(ranking.view, ranking.moves[:_MAX_ENDING_MOVES])
    winning = find_forced_win(ranking.view, (move for move in moves if isinstance(move, Play)))
    return moves.index(winning) if winning else None


def avoid_hopeless_bomb(ranking: PolicyRanking, chance: float | None = None) -> PolicyRanking:
    """Hold back a bomb that would raise the stake of a game that is lost anyway."""
    view, plain = ranking.view, np.flatnonzero(ranking.moves[:, 1] >> 8 < BOMB)
    if not len(plain) or plain[0] == 0 or not ranking.has_choice():
        return ranking
    if view.multiplier == view.rules.max_multiplier:
        return ranking
    if chance is None:
        chance = ranking.own_estimate()[CHANCE]
    return ranking.with_first(plain[0]) if chance < HOPELESS_CHANCE[ranking.objective] else ranking
