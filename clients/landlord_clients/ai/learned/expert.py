"""The bot `expert`, which plays the trained policy's move without a search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from landlord.rules import Move, Phase, Play, View, count_cards
from landlord_clients.ai.heuristics.forced_wins import find_forced_win
from landlord_clients.ai.learned.bidding import rank_choices
from landlord_clients.ai.learned.determinization import (
    best_with_open_hands,
    mean_estimates,
    sample_determinizations,
)
from landlord_clients.ai.learned.network import Network, load_networks
from landlord_clients.ai.learned.set_positions import deal_fairly, determinize, is_set_position
from landlord_clients.ai.learned.value_estimates import (
    CHANCE,
    expected_gain,
    expected_stake,
    for_role,
)
from landlord_clients.ai.rankings import Objective
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints, compile_in_background
from landlord_clients.ai.sim.conversion import game_of, sees_all, unpack_moves
from landlord_clients.ai.sim.hands import decompose
from landlord_clients.ai.sim.plays import BOMB, LOWEST_DOUBLING_SHAPE, SOLO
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
_CRITIC_DETERMINIZATIONS = 16
"""In how many determinizations the critic compares moves."""
_POLICY_DETERMINIZATIONS = 32
"""In how many determinizations of a set position the policy is asked."""
_MIN_LOG_ODDS = -8.0
"""A move with lower `log_odds` is too unlikely to be compared."""
_POLICY_WEIGHT = 0.015
"""How much a move's `log_odds` count when they are added to the critic's value."""

networks = load_networks()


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
    """Whether the view reveals every hand."""
    is_proven: bool = False
    """Whether the first move is proven to win."""

    @property
    def network(self) -> Network:
        return networks[self.view.rules.players]

    def raises_stake(self) -> NDArray[np.bool]:
        """Returns whether each move is a bomb that raises the stake."""
        return self.moves[:, 1] >= LOWEST_DOUBLING_SHAPE[self.view.rules.players]

    def determinizations(self, count: int, random: np.random.Generator) -> Ints:
        """Returns `count` possible deals of the unseen cards, sampled from the network's beliefs.

        If the view reveals all hands, there is nothing to sample, and each result is the real game.
        """
        if is_set_position(self.view):
            game = game_for(self.view, self.objective)
            return determinize(self.network, self.view, game, count, random)
        if self.sees_all:
            return np.tile(self.game, (count, 1))
        beliefs = self.network.beliefs(self.summary)
        return sample_determinizations(self.game, beliefs, count, random)

    def own_estimate(self) -> Floats:
        """Returns the seat's value estimate from its own view, without the critic."""
        return for_role(self.game[sim.TURN], self.network.own_estimate(self.summary, self.game))

    def with_first(self, index: int, *, is_proven: bool = False) -> "PolicyRanking":
        """Returns the ranking with the move at `index` moved to the front."""
        order = [index, *range(index), *range(index + 1, len(self.moves))]
        moves, log_odds = self.moves[order], self.log_odds[order]
        return self._replace(moves=moves, log_odds=log_odds, is_proven=is_proven)

    def has_choice(self) -> bool:
        """Returns whether there are several moves, and none of them wins at once."""
        return len(self.moves) > 1 and not sim.wins_at_once(self.game[None], self.moves[:1])[0]

    def best(self) -> Move:
        return unpack_moves(self.view, self.moves[:1])[0]


def choose(view: View, objective: Objective = "win") -> Move:
    with compile_in_background():
        if view.phase is not Phase.PLAYING:
            return rank_choices(networks[view.rules.players], view)[0].move
        return decide(run_policy([view], [objective])[0]).best()


def run_policy(views: Sequence[View], objectives: Sequence[Objective]) -> list[PolicyRanking]:
    """Ranks the moves of all the views, in one forward pass for each layout."""
    rankings: dict[int, PolicyRanking] = {}
    for players in {view.rules.players for view in views}:
        rows = [row for row, view in enumerate(views) if view.rules.players == players]
        games = np.array([game_for(views[row], objectives[row]) for row in rows], np.int64)
        policy = networks[players].policy(games)
        for index, row in enumerate(rows):
            view, game, indices = views[row], games[index], slice(*policy.starts[index : index + 2])
            moves, scores = policy.moves[indices], policy.scores[indices]
            summary = policy.summaries[index]
            if is_set_position(view):
                game, scores, summary = _mean_policy(view, game)
            # A move that ends the game is sorted first, and a bomb is preferred. The policy's score
            # for that move means nothing, because training skips it.
            order = np.lexsort((-scores, -moves[:, 1] * sim.wins_at_once(game[None], moves)))
            log_odds = scores[order] - scores.max()
            rankings[row] = PolicyRanking(
                view, objectives[row], game, moves[order], log_odds, summary, sees_all(view)
            )
    return [rankings[row] for row in range(len(views))]


def game_for(view: View, objective: Objective) -> Ints:
    """Returns the view's game row. To play for the win, the stake is fixed."""
    game = game_of(view)
    game[sim.DOUBLINGS_LEFT] *= objective != "win"
    return game


def _mean_policy(view: View, game: Ints) -> tuple[Ints, Floats, Floats]:
    """Returns one determinization of a set position, and the policy's mean scores and summary.

    The policy expects to know which cards have gone, so it is asked about many possibilities.
    """
    games = deal_fairly(view, game, _POLICY_DETERMINIZATIONS, np.random.default_rng(seed_of(view)))
    policy = networks[view.rules.players].policy(games)
    scores = policy.scores.reshape(len(games), -1)
    log_chances = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return games[0], np.logaddexp.reduce(log_chances), policy.summaries.mean(axis=0)


def decide(ranking: PolicyRanking) -> PolicyRanking:
    """Returns the ranking with the move to make at the front.

    That is usually the policy's best move. A forced win, the critic, or a check for a risky lead or
    a hopeless bomb can replace it.
    """
    if not ranking.has_choice():
        return ranking
    if (winning := forced_win_index(ranking)) is not None:
        return ranking.with_first(winning, is_proven=True)
    if ranking.sees_all:
        starts = np.array([0, len(ranking.moves)])
        game, moves, log_odds = ranking.game[None], ranking.moves, ranking.log_odds
        best = best_with_open_hands(ranking.network, game, moves, starts, log_odds)[0]
        return ranking.with_first(best)
    indices = safe_move_indices(ranking)
    likely = indices[ranking.log_odds[indices] > _MIN_LOG_ODDS]
    compared = _worth_comparing(ranking, likely)
    if len(compared) > 1:
        return avoid_hopeless_bomb(ranking.with_first(_best_by_critic(ranking, compared)))
    return avoid_hopeless_bomb(ranking.with_first(indices[0]))


def _worth_comparing(ranking: PolicyRanking, likely: Ints) -> Ints:
    """Returns the indices of the likely moves that the critic should choose between, if any.

    The policy does not see a shown hand, so then its three best moves are compared. Otherwise only
    a bomb is compared with two other moves, because it raises the stake and so matters most to the
    points.
    """
    if ranking.game[sim.SHOWN]:
        return likely[:3]
    is_bomb = ranking.raises_stake()[likely]
    if not ranking.game[sim.DOUBLINGS_LEFT] or is_bomb.all() or not is_bomb.any():
        return likely[:0]
    return np.concatenate([likely[is_bomb][:1], likely[~is_bomb][:2]])


def _best_by_critic(ranking: PolicyRanking, indices: Ints) -> int:
    """Returns the index of the move that the critic finds best, over a few determinizations."""
    determinizations = ranking.determinizations(
        _CRITIC_DETERMINIZATIONS, np.random.default_rng(seed_of(ranking.view))
    )
    means = mean_estimates(ranking.network, determinizations, ranking.moves[indices])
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
    if game[sim.TURN] != game[sim.PLAYERS] - 1 or game[sim.TO_BEAT] or sim.cards_left(game, 0) > 1:
        return np.arange(len(cards))
    unseen = count_cards(ranking.view.unseen())
    risky = (shapes >> 8 == SOLO) & (16 * cards <= unseen)
    has_other = (~risky & (shapes >> 8 < BOMB)).any()
    return np.flatnonzero(~(risky & has_other))


def forced_win_index(ranking: PolicyRanking) -> int | None:
    """Returns the index of the first move that card counting proves to win, if there is one."""
    game, players = ranking.game, ranking.view.rules.players
    hand = assign_wilds(game[sim.HAND + game[sim.TURN]], game[sim.WILD], players)
    if decompose(hand, players)[0] - sim.handicap_of(game, game[sim.TURN]) <= _MAX_TURNS_TO_PROVE:
        moves = unpack_moves(ranking.view, ranking.moves[:_MOVES_TRIED_FOR_PROOF])
        if winning := find_forced_win(ranking.view, (m for m in moves if isinstance(m, Play))):
            return moves.index(winning)
    return int(ranking.moves[:, 0].argmin()) if _passing_wins(game) else None


def _passing_wins(game: Ints) -> bool:
    """Returns whether passing wins the game for a peasant in the game for four.

    It does if the landlord has already passed on a partner's play, and that partner has one card
    left. The partner then leads that card.
    """
    after_landlord = game[sim.TO_BEAT] and 0 < game[sim.TURN] < game[sim.LEADER]
    return bool(
        after_landlord and game[sim.PLAYERS] > 3 and sim.cards_left(game, game[sim.LEADER]) == 1
    )


def avoid_hopeless_bomb(ranking: PolicyRanking, chance: float | None = None) -> PolicyRanking:
    """Puts another move first if the best move raises the stake of an almost surely lost game."""
    view, plain = ranking.view, np.flatnonzero(~ranking.raises_stake())
    if not len(plain) or plain[0] == 0 or not ranking.has_choice():
        return ranking
    if view.multiplier == view.rules.max_multiplier:
        return ranking
    if chance is None:
        chance = ranking.own_estimate()[CHANCE]
    return ranking.with_first(plain[0]) if chance < HOPELESS_CHANCE[ranking.objective] else ranking
