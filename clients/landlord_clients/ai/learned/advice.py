"""Ranks moves with an estimated chance to win and expected points, for hints and reviews."""

from collections.abc import Sequence

import numpy as np

from landlord.rules import Phase, View
from landlord_clients.ai.calibration import calibrated, kind_of_deal, kind_of_turn
from landlord_clients.ai.learned.bidding import rank_choices
from landlord_clients.ai.learned.determinization import mean_estimates
from landlord_clients.ai.learned.expert import PolicyRanking, decide, networks, run_policy
from landlord_clients.ai.learned.set_positions import is_set_position
from landlord_clients.ai.learned.value_estimates import CHANCE, payment, stake_factors
from landlord_clients.ai.rankings import RankedMove, RankingOptions
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.compiler import Floats, Ints, compile_in_background
from landlord_clients.ai.sim.conversion import doublings_left, pack_move, unpack_moves
from landlord_clients.ai.views import seed_of

_MIN_DETERMINIZATIONS, _MAX_DETERMINIZATIONS = 8, 96
_CRITIC_BUDGET = 768
"""How many games the critic evaluates for one view: the moves times the determinizations."""
_MAX_EVALUATED_MOVES = _CRITIC_BUDGET // _MIN_DETERMINIZATIONS
"""Only this many of the likeliest moves get estimates, because wild cards can allow thousands."""
_FEW_CARDS = 7
"""A set position is a small endgame if the other seats hold at most this many cards in all."""
_CHANCE_ERROR = 0.02
"""A smaller difference between two chances is within the error of the estimates."""
_NEAR_TIE = 0.05
"""Two moves nearly tie if their points differ by less than this share of the stake."""


def advise(views: Sequence[View], all_options: Sequence[RankingOptions]) -> list[list[RankedMove]]:
    """Returns `expert`'s ranking of each view's moves, best first."""
    asked = list(zip(views, all_options, strict=True))
    playing = [(view, options) for view, options in asked if view.phase is Phase.PLAYING]
    with compile_in_background():
        rankings = iter(
            run_policy([view for view, _ in playing], [one.objective for _, one in playing])
        )
        return [
            with_estimates(decide(next(rankings)), options)
            if view.phase is Phase.PLAYING
            else advise_choice(view, options)
            for view, options in asked
        ]


def advise_choice(view: View, options: RankingOptions) -> list[RankedMove]:
    """Returns the ranking of a bid, a double or the choice to show a hand."""
    ranked = rank_choices(networks[view.rules.players], view)
    return break_near_ties(ranked, view) if options.chances else ranked


def break_near_ties(by_points: Sequence[RankedMove], view: View) -> list[RankedMove]:
    """Reorders moves that are sorted by points, so that a near tie goes to the better chance."""
    # Points are shown in tenths, so moves that look equal must tie even at the lowest stake.
    margin = _NEAR_TIE * view.rules.base_stake * max(view.multiplier, 2)
    waiting, ordered = list(by_points), []
    while waiting:
        tied = [one for one in waiting if (one.points or 0) > (waiting[0].points or 0) - margin]
        ordered.append(max(tied, key=lambda one: one.win_chance or 0))
        waiting.remove(ordered[-1])
    return ordered


def with_estimates(
    ranking: PolicyRanking, options: RankingOptions, determinizations: Ints | None = None
) -> list[RankedMove]:
    """Returns the ranked moves, with the critic's estimates if the options ask for them.

    The estimates are means over `determinizations`. If none are given, they are sampled from the
    network's beliefs, and the means are calibrated.
    """
    view, moves = ranking.view, unpack_moves(ranking.view, ranking.moves)
    if not options.chances:
        return [RankedMove(move) for move in moves]
    evaluated, others = moves[:_MAX_EVALUATED_MOVES], moves[_MAX_EVALUATED_MOVES:]
    if options.also and options.also not in evaluated:
        evaluated = [*evaluated, options.also]
        others = [move for move in others if move != options.also]
    count = min(max(_CRITIC_BUDGET // len(evaluated), _MIN_DETERMINIZATIONS), _MAX_DETERMINIZATIONS)
    needs_calibration = determinizations is None and not (
        ranking.sees_all or _is_small_endgame(view)
    )
    if determinizations is None:
        determinizations = ranking.determinizations(count, np.random.default_rng(seed_of(view)))
    determinizations = determinizations[:count].copy()
    # The objective "win" fixes the stake. Undo that here, because points are reported under both
    # objectives.
    determinizations[:, sim.DOUBLINGS_LEFT] = doublings_left(view)
    means = mean_estimates(
        ranking.network, determinizations, np.array(list(map(pack_move, evaluated)), np.int64)
    )
    chances = means[:, CHANCE].clip(0, 1)
    if_won, if_lost = _amount_at_stake(view, stake_factors(means)).T
    if needs_calibration:
        kind = kind_of_turn(is_peasant=bool(ranking.game[sim.TURN]), has_choice=len(moves) > 1)
        chances = calibrated(chances, ranking.network.calibration(kind_of_deal(view.rules), kind))
    # A real game keeps the estimate, or its review would call another sure win a mistake.
    if ranking.is_proven and is_set_position(view):
        chances[0] = 1
    chances = np.minimum(chances, _highest_chances(ranking, chances[0], if_won, if_lost))
    # A move that seems better than the first by less than the error gets the same chance.
    chances = np.where(chances < chances[0] + _CHANCE_ERROR, chances.clip(0, chances[0]), chances)
    points = chances * if_won - (1 - chances) * if_lost
    if ranking.objective == "points":
        points = np.minimum(points, points[0])
    order = np.argsort(-chances if ranking.objective == "win" else -points, kind="stable")
    advice = [
        RankedMove(evaluated[index], float(chances[index]), float(points[index])) for index in order
    ]
    if ranking.objective == "points":
        advice = break_near_ties(advice, view)
    return advice + [RankedMove(move) for move in others]


def _is_small_endgame(view: View) -> bool:
    """Returns whether the view is a set position whose hands are too small to need calibration."""
    return is_set_position(view) and sum(view.cards_left) - len(view.hand) <= _FEW_CARDS


def _highest_chances(
    ranking: PolicyRanking, first: float, if_won: Floats, if_lost: Floats
) -> Floats:
    """Returns the highest chance to win that is believable for each move.

    The first move, whose chance is `first`, was chosen with more evidence than the estimates have.
    So no other move is believed to serve the objective better, or to beat a proven win.
    """
    if ranking.objective == "win" or ranking.is_proven:
        return np.full_like(if_won, first)
    points = first * if_won[0] - (1 - first) * if_lost[0]
    highest: Floats = (points + if_lost) / (if_won + if_lost)
    return highest


def _amount_at_stake(view: View, factors: Floats) -> Floats:
    """Returns what the seat wins or loses if the stake is further multiplied by each factor."""
    seats = view.rules.layout.seats
    peasants = [s for s in seats if s != view.landlord and view.seat in (s, view.landlord)]
    paid: Floats = np.sum([payment(view, peasant, factors) for peasant in peasants], axis=0)
    return paid * view.rules.base_stake
