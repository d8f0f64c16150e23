"""Matches between two bots on paired deals, so that the luck of the cards cancels out."""

import math
import signal
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing import get_context
from typing import NamedTuple

from landlord.rules import Choice, Game, IllegalMoveError, Outcome, Rules, Seat
from landlord.rules.options import STANDARD
from landlord_clients.ai.loading import load_bot

_MOST_REDEALS = 20
_loaded = cache(load_bot)


@dataclass(frozen=True)
class Match:
    a: str
    b: str
    seed: int = 0
    full: bool = False
    """Whether the bots bid and double. If not, the first bidder is the landlord."""
    rules: Rules = STANDARD


class Pair(NamedTuple):
    """A's results on one deal: alone in one seat, and then in the other two."""

    wins: tuple[float, float]
    points: tuple[int, int]
    move_seconds: list[float]


def play_pairs(match: Match, deals: int, workers: int = 1) -> Iterator[Pair]:
    """Play each deal twice. Raises `ValueError` if a bot cannot be loaded, fails or cheats."""
    # Loading here first reports a bad name at once, and compiles once for all the workers.
    _loaded(match.a), _loaded(match.b)
    if workers == 1:
        yield from map(partial(_play_pair, match), range(deals))
        return
    pool = ProcessPoolExecutor(
        workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    try:
        chunk = min(8, math.ceil(deals / workers))
        yield from pool.map(partial(_play_pair, match), range(deals), chunksize=chunk)
    finally:
        pool.shutdown(cancel_futures=True)


def summarise(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """A's figures. An interval is half the width at 95%, with a pair of games as one sample."""
    wins = [sum(pair.wins) / 2 for pair in pairs]
    points = [sum(pair.points) / 2 for pair in pairs]
    seconds = sorted(taken for pair in pairs for taken in pair.move_seconds) or [0.0]
    figures = {
        "win_rate": statistics.fmean(wins),
        "ci95": _half_width(wins) if len(pairs) > 1 else 1.0,
        "win_rate_alone": statistics.fmean(pair.wins[0] for pair in pairs),
        "win_rate_as_two": statistics.fmean(pair.wins[1] for pair in pairs),
        "points_per_game": statistics.fmean(points),
        "points_ci95": _half_width(points) if len(pairs) > 1 else None,
        "mean_move_ms": 1000 * statistics.fmean(seconds),
        "p99_move_ms": 1000 * seconds[math.ceil(0.99 * len(seconds)) - 1],
    }
    return {name: value and round(value, 4) for name, value in figures.items()}


def _half_width(samples: list[float]) -> float:
    return 1.96 * statistics.stdev(samples) / math.sqrt(len(samples))


def start_game(match: Match, deal: int) -> Game:
    rules = match.rules if match.full else replace(match.rules, doubling=False)
    game = Game.from_seed(f"arena {match.seed} {deal}".encode(), rules=rules)
    if not match.full:
        game = game.apply(game.to_act[0], game.legal_moves()[1])
        while game.landlord is None:
            game = game.apply(game.to_act[0], Choice.DECLINE)
    return game


def _play_pair(match: Match, deal: int) -> Pair:
    game = start_game(match, deal)
    lone = Seat(deal % 3) if game.landlord is None else game.landlord
    seconds: list[float] = []
    first = _play(match, deal, game, lambda seat: seat == lone, seconds)
    second = _play(match, deal, game, lambda seat: seat != lone, seconds)
    return Pair(
        (float(first.won(lone)) if first else 0.5, float(not second.won(lone)) if second else 0.5),
        (first.scores[lone] if first else 0, -second.scores[lone] if second else 0),
        seconds,
    )


def _play(
    match: Match, deal: int, game: Game, is_a: Callable[[Seat], bool], seconds: list[float]
) -> Outcome | None:
    # Bids that no bot chose say nothing about the hands, so the bots are not shown them.
    unchosen = len(game.history)
    while not game.is_over:
        seat = game.to_act[0]
        name, view = match.a if is_a(seat) else match.b, game.view(seat)
        if unchosen:
            view = replace(view, history=view.history[unchosen:])
        bot, began = _loaded(name), time.perf_counter()
        try:
            move = bot(view)
        except Exception as error:
            raise ValueError(
                f"{name} failed in deal {deal + 1}: {type(error).__name__}: {error}"
            ) from error
        if is_a(seat):
            seconds.append(time.perf_counter() - began)
        try:
            game = game.apply(seat, move, redeal=game.redeals < _MOST_REDEALS)
        except IllegalMoveError as error:
            raise ValueError(f"{name} tried {move} in deal {deal + 1}: {error}") from None
    return game.outcome
