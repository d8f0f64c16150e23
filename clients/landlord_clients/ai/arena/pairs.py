"""Plays a *pair* of games: one deal played twice, with the sides swapped."""

import random
import signal
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from landlord.rules import (
    SEATS,
    STANDARD,
    Choice,
    Deal,
    Game,
    IllegalMoveError,
    Move,
    Rules,
    Seat,
    View,
    deal_cards,
)
from landlord.v1.game_pb2 import ACTOR_HOUSE
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import to_record
from landlord_clients.ai.answers import Bot, BotError, describe, note_position, user_traceback
from landlord_clients.ai.loader import DEFAULT_BIDDER, LEARNED_LEVELS, load_bot

MAX_REDEALS = 20
# The alarm waits this much longer than the time limit. A Botzone program's adapter can then report
# the timeout first, with a better message.
_GRACE_SECONDS = 0.5


@dataclass(frozen=True)
class Match:
    """The settings of a match between the bots named `a` and `b`."""

    a: str
    b: str
    seed: int = 0
    full: bool = False
    """Whether the bots bid and double. If not, the first bidder is the landlord."""
    rules: Rules = STANDARD
    """The rules, whose `play_time` is the time limit for every kind of move."""
    given: Sequence[Deal] = ()
    """The deals to play. If there are none, the deals come from the seed."""
    bidder: str = DEFAULT_BIDDER
    recorded: bool = False
    """Whether to keep a record of each game."""


class Pair(NamedTuple):
    """Bot A's results on one deal. A plays one seat in the first game, and two in the second."""

    wins: tuple[float, float]
    points: tuple[int, int]
    move_seconds: list[float]
    records: Sequence[GameRecord] = ()


OnAsk = Callable[[str], object]
"""A callback that gets a bot's name just before that bot is asked for a move."""


@cache
def load_cached(name: str, bidder: str, seed: int) -> Bot:
    """Loads a bot once in each process, with the global random generators seeded."""
    _seed_generators(f"{seed} {name}")
    bot = load_bot(name, bidder=bidder)
    if name.partition("@")[0] in LEARNED_LEVELS:
        from landlord_clients.ai.sim.compiler import compile_all

        # Otherwise the first moves would be timed while they run as plain Python.
        compile_all()
    return bot


def _seed_generators(key: str) -> None:
    random.seed(key)
    np.random.seed(zlib.crc32(key.encode()))


def skip_bidding(game: Game) -> Game:
    """Returns the game after its first bidder has become the landlord with the lowest bid."""
    game = game.apply(game.to_act[0], game.legal_moves()[1])
    while game.landlord is None:
        game = game.apply(game.to_act[0], Choice.DECLINE)
    return game


def view_without_first(forced_steps: int, game: Game, seat: int) -> View:
    """Returns the seat's view without the first `forced_steps` steps of the history.

    Those steps are the bids of `skip_bidding`. No player chose them, so a bot must not draw
    conclusions from them.
    """
    view = game.view(seat)
    return replace(view, history=view.history[forced_steps:]) if forced_steps else view


def start_game(match: Match, deal: int) -> Game:
    """Returns the game on the match's deal number `deal`, ready for the bots' first move."""
    rules = match.rules if match.full else replace(match.rules, doubling=False)
    seed = f"arena {match.seed} {deal}".encode()
    if not match.given:
        game = Game.from_seed(seed, rules=rules)
    else:
        given = match.given[deal]
        game = Game.from_deal(replace(given, wild=given.wild or deal_cards(seed).wild), rules)
    return game if match.full else skip_bidding(game)


def play_pair(match: Match, deal: int, on_ask: OnAsk) -> Pair:
    """Plays one deal twice.

    Raises `ValueError`, with the bot, the cause and the position, if a bot fails or moves
    illegally.
    """
    start = start_game(match, deal)
    single_seat = Seat(deal % 3) if start.landlord is None else start.landlord
    seconds: list[float] = []
    outcomes, records = [], []
    for a_is_alone in True, False:
        is_a = [(seat == single_seat) == a_is_alone for seat in SEATS]
        names = [match.a if is_a[seat] else match.b for seat in SEATS]
        game, timings = _play(match, deal, start, names, on_ask)
        seconds += [spent for seat, spent in timings if is_a[seat]]
        outcomes.append(game.outcome)
        if match.recorded:
            records.append(record := to_record(game, names))
            record.actors[: len(start.history)] = [ACTOR_HOUSE] * len(start.history)
    first, second = outcomes
    return Pair(
        (
            float(first.won(single_seat)) if first else 0.5,
            float(not second.won(single_seat)) if second else 0.5,
        ),
        (first.scores[single_seat] if first else 0, -second.scores[single_seat] if second else 0),
        seconds,
        records,
    )


def _play(
    match: Match, deal: int, game: Game, names: list[str], on_ask: OnAsk
) -> tuple[Game, list[tuple[Seat, float]]]:
    """Plays a game to its end. Returns the game, and the seat and seconds of each move."""
    bots = [load_cached(name, match.bidder, match.seed) for name in names]
    # Seeding for each game makes its result independent of the games that this worker played
    # before.
    _seed_generators(f"{match.seed} {deal}")
    forced_steps, timings = len(game.history), []
    with _alarm(match.rules.play_time) as restart_alarm:
        while not game.is_over:
            seat = game.to_act[0]
            name, view = names[seat], view_without_first(forced_steps, game, seat)
            on_ask(name)
            restart_alarm()
            began = time.perf_counter()
            move = _ask(name, bots[seat], view, deal)
            timings.append((seat, time.perf_counter() - began))
            try:
                game = game.apply(seat, move, redeal=game.redeals < MAX_REDEALS)
            except IllegalMoveError as error:
                cause = f"{name} tried {move} in deal {deal + 1}: {error}"
                raise ValueError(f"{cause}\n{describe(view)}") from None
    return game, timings


class OutOfTime(BaseException):
    """Interrupts a bot that hangs. A bot's own `except Exception` does not catch it."""


def _ask(name: str, bot: Bot, view: View, deal: int) -> Move:
    try:
        return bot(view)
    except BotError as error:
        raise ValueError(f"in deal {deal + 1}, {error}\n{describe(view)}") from None
    except (Exception, SystemExit, OutOfTime) as error:
        note_position(error, view)
        cause = error if isinstance(error, OutOfTime) else f"{type(error).__name__}: {error}"
        details = user_traceback(error) or describe(view)
        raise ValueError(f"{name} failed in deal {deal + 1}: {cause}\n{details}") from error


@contextmanager
def _alarm(seconds: float | None) -> Iterator[Callable[[], object]]:
    """Yields a function that restarts a timer. The timer raises `OutOfTime` after `seconds`.

    The function does nothing on Windows or outside the main thread, where no signal can interrupt
    the bot.
    """
    main = threading.current_thread() is threading.main_thread()
    if sys.platform == "win32" or seconds is None or not main:
        yield lambda: None
        return

    def on_alarm(*_: object) -> None:
        raise OutOfTime(f"it gave no answer in {seconds:g} s")

    handler, timer = signal.signal(signal.SIGALRM, on_alarm), signal.getitimer(signal.ITIMER_REAL)
    try:
        yield lambda: signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE_SECONDS)
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
