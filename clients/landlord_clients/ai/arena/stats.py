"""What the results come to: rates, ratings, and how far to trust them."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from landlord_clients.ai.arena.pairs import Pair

_Z_95 = 1.96
_ELO_PER_LOG_ODDS = 400 / math.log(10)


def summarise(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """A's figures. An interval is half the width at 95%, with a pair of games as one sample."""
    rate, rate_ci95 = _win_rate(pairs)
    points = [sum(pair.points) / 2 for pair in pairs]
    stake = statistics.fmean(abs(score) for pair in pairs for score in pair.points) or 2
    max_deviation = stake + abs(statistics.fmean(points))
    seconds = sorted(taken for pair in pairs for taken in pair.move_seconds) or [0.0]
    figures = {
        "win_rate": rate,
        "ci95": rate_ci95,
        "win_rate_alone": statistics.fmean(pair.wins[0] for pair in pairs),
        "win_rate_as_two": statistics.fmean(pair.wins[1] for pair in pairs),
        "points_per_game": statistics.fmean(points),
        "points_ci95": _half_width(points, max_deviation) if len(pairs) > 1 else None,
        "points_alone": statistics.fmean(pair.points[0] for pair in pairs),
        "points_as_two": statistics.fmean(pair.points[1] for pair in pairs),
        "mean_move_ms": 1000 * statistics.fmean(seconds),
        "p99_move_ms": 1000 * seconds[math.ceil(0.99 * len(seconds)) - 1],
    }
    return {name: value and round(value, 4) for name, value in figures.items()}


def _win_rate(pairs: Sequence[Pair]) -> tuple[float, float]:
    wins = [sum(pair.wins) / 2 for pair in pairs]
    rate = statistics.fmean(wins)
    max_deviation = max(rate, 1 - rate)
    return rate, min(_half_width(wins, max_deviation), max_deviation) if len(pairs) > 1 else 1.0


def _half_width(samples: list[float], max_deviation: float) -> float:
    """Returns half the width of Student's interval, widened for a result that has not come up yet.

    One that comes up z² times in n is missed by n samples 2% of the time. As in Wilson's
    interval, that term keeps samples that happen to agree from claiming certainty, and fades.
    """
    count, freedom = len(samples), len(samples) - 1
    # This series is within 1.5% of the quantile of Student's t.
    student = _Z_95 + 2.4 / freedom + 3 / freedom**2 + 5.4 / freedom**4
    return math.hypot(
        student * statistics.stdev(samples) / math.sqrt(count), _Z_95**2 * max_deviation / count
    )


class BotRating(NamedTuple):
    bot: str
    rating: float
    """On Elo's scale, where 400 more is odds of ten to one. The field's mean is 0."""
    ci95: float
    win_rate: float


def fit_ratings(results: Mapping[tuple[str, str], Sequence[Pair]]) -> list[BotRating]:
    """Bradley-Terry ratings from the matches of a round robin, best first."""
    bots = list(dict.fromkeys(bot for match in results for bot in match))
    sides = np.array([[(bot == a) - (bot == b) for bot in bots] for a, b in results], float)
    rates, widths = np.array([_win_rate(pairs) for pairs in results.values()]).T
    # Half a game is given to each side, so that a bot that never lost has a finite rating.
    games = np.array([2 * len(pairs) for pairs in results.values()])
    shares = (rates * games + 0.5) / (games + 1)
    strengths = np.zeros(len(bots))
    for _ in range(50):
        expected = 1 / (1 + np.exp(-sides @ strengths))
        information = sides.T * (expected * (1 - expected)) @ sides
        # How far each rating moves with each match's share: Newton's step, and the interval too.
        sensitivity = np.linalg.pinv(information, rcond=1e-10) @ sides.T
        strengths += sensitivity @ (shares - expected)
    spreads = np.linalg.norm(sensitivity * widths, axis=1)
    won = 0.5 + (rates - 0.5) @ sides / (len(bots) - 1)
    columns = (
        (_ELO_PER_LOG_ODDS * strengths).round(),
        np.ceil(_ELO_PER_LOG_ODDS * spreads),
        won.round(4),
    )
    rows = zip(bots, *(column.tolist() for column in columns), strict=True)
    return sorted(map(BotRating._make, rows), key=lambda row: -row.rating)
