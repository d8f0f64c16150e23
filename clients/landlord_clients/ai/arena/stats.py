"""Statistics of the arena's results: win rates, ratings and their confidence intervals."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from landlord_clients.ai.arena.pairs import Pair

_Z_95 = 1.96
_ELO_PER_LOG_ODDS = 400 / math.log(10)


def summarise(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """Returns the statistics of bot A.

    A `ci95` value is half the width of a 95% interval, with a pair of games as one sample.
    """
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
    """Returns bot A's win rate, and half the width of its 95% interval."""
    wins = [sum(pair.wins) / 2 for pair in pairs]
    rate = statistics.fmean(wins)
    max_deviation = max(rate, 1 - rate)
    return rate, min(_half_width(wins, max_deviation), max_deviation) if len(pairs) > 1 else 1.0


def _half_width(samples: list[float], max_deviation: float) -> float:
    """Returns half the width of Student's 95% interval, widened to allow for a rare result.

    A rare result may be missing from the samples. If its probability is z² / n, where z is 1.96,
    then n samples miss it 2% of the time. The extra term allows for a missed result that is
    `max_deviation` from the mean.

    As in Wilson's interval, the term keeps the width above 0 when all samples agree, and it shrinks
    as n grows.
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
    """An Elo rating: 400 points more means odds of ten to one. The mean of all the bots is 0."""
    ci95: float
    """Half the width of the rating's 95% interval."""
    win_rate: float


def fit_ratings(results: Mapping[tuple[str, str], Sequence[Pair]]) -> list[BotRating]:
    """Returns Bradley-Terry ratings for the matches of a round robin, best first."""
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
        # This is how far each rating moves with each match's win rate. It gives both Newton's step
        # and the intervals.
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
