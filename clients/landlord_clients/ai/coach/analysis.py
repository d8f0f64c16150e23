"""Ranks the moves of a position with `master`, and explains each."""

import time
from math import inf
from typing import NamedTuple

from landlord.rules import Move, Play, Step, View
from landlord_clients.ai.coach.flaws import Flaw, find_flaw
from landlord_clients.ai.coach.forecasts import forecast, possible_games
from landlord_clients.ai.coach.plans import hand_after, plan
from landlord_clients.ai.learned import master
from landlord_clients.ai.learned.expert import run_policy
from landlord_clients.ai.rankings import Objective, RankedMove, RankingOptions

SEARCH_SECONDS = 0.6


class Explanation(NamedTuple):
    """What follows from a move in card play."""

    plan: list[Play]
    """The plays into which the rest of the hand splits."""
    forecast: list[Step]
    """The likeliest next steps."""
    flaw: Flaw | None
    """A fact that makes the move worse than the best move."""


def explain(
    view: View, moves: list[Move], objective: Objective = "win", deadline: float = inf
) -> list[Explanation]:
    """Returns an explanation for each move of a view in card play. The best move comes first.

    The forecasts share the time until the deadline, and are shorter if that is not enough.
    """
    ranking = run_policy([view], [objective])[0]
    possible = possible_games(ranking)
    facts = [
        (plan(view, hand_after(view, move)), find_flaw(view, move, moves[0])) for move in moves
    ]
    explanations: list[Explanation] = []
    for move, (plays, flaw) in zip(moves, facts, strict=True):
        now, waiting = time.monotonic(), len(moves) - len(explanations)
        steps = forecast(ranking, possible, move, now + (deadline - now) / waiting)
        explanations.append(Explanation(plays, steps, flaw))
    return explanations


def analyse(
    view: View, max_moves: int = 5, objective: Objective = "win"
) -> list[tuple[RankedMove, Explanation]]:
    """Returns the best moves of a view in card play, in order, with estimates and explanations."""
    options = RankingOptions(objective, chances=True)
    began = time.monotonic()
    best = master.advise(view, options, began + SEARCH_SECONDS)[:max_moves]
    moves, deadline = [one.move for one in best], began + 2 * SEARCH_SECONDS
    return list(zip(best, explain(view, moves, objective, deadline), strict=True))
