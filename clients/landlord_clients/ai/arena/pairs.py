"""Plays a *pair* of games: one deal played twice, with the sides swapped."""

import os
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
    """The settings of a match between the sides `a` and `b`.

    A side is a bot's name, or several names joined by `+`, as `side_bots` explains. Raises
    `ValueError` for settings that do not fit the rules.
    """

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
    handicap: int = 0
    """In card play alone for two players, the number of robs that the arena makes."""

    def __post_init__(self) -> None:
        layout = self.rules.layout
        for side in self.a, self.b:
            if len(side_bots(side)) >= layout.players:
                raise ValueError(
                    f"{side} is {len(side_bots(side))} bots, but with players={layout.players} "
                    f"a side has at most {layout.players - 1}"
                )
        if self.handicap and not (layout.max_handicap and self.rules.bidding == "call_and_rob"):
            raise ValueError("a handicap needs players=2 and bidding=call_and_rob")
        if self.handicap and self.full:
            raise ValueError("in whole games, the bots' own robs decide the handicap")
        if not 0 <= self.handicap <= layout.max_handicap:
            raise ValueError(f"a handicap is from 0 to {layout.max_handicap}, not {self.handicap}")

    @property
    def bots(self) -> list[str]:
        """The names of both sides' bots."""
        return [*side_bots(self.a), *side_bots(self.b)]


def side_bots(side: str) -> list[str]:
    """Returns the names of a side's bots: `expert+skilled` is two bots that play as partners.

    A `+` in a Botzone command, or in the name of an existing folder, is part of that name.
    """
    first, plus, rest = side.partition("+")
    if not plus or first.startswith(("botzone:", "botzone2:")) or os.path.isdir(side):
        return [side]
    return [first, *side_bots(rest)]


class Pair(NamedTuple):
    """Bot A's results on one deal. A has one seat in the first game, and then the others."""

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


def skip_bidding(game: Game, robs: int = 0) -> Game:
    """Returns the game after its first bidder has made the lowest bid, and `robs` robs followed."""
    game = game.apply(game.to_act[0], game.legal_moves()[1])
    for _ in range(robs):
        game = game.apply(game.to_act[0], Choice.ROB)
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
        wild = given.wild or deal_cards(seed, rules=Rules(players=rules.players)).wild
        # The last rob must fall to the deal's landlord.
        caller = rules.layout.seats[(given.first_bidder - match.handicap) % rules.players]
        game = Game.from_deal(replace(given, first_bidder=caller, wild=wild), rules)
    return game if match.full else skip_bidding(game, match.handicap)


def play_pair(match: Match, deal: int, on_ask: OnAsk) -> Pair:
    """Plays one deal twice.

    Raises `ValueError`, with the bot, the cause and the position, if a bot fails or moves
    illegally.
    """
    start = start_game(match, deal)
    players = match.rules.players
    single_seat = Seat(deal % players) if start.landlord is None else start.landlord
    seconds: list[float] = []
    outcomes, records = [], []
    for a_is_alone in True, False:
        alone, team = (match.a, match.b) if a_is_alone else (match.b, match.a)
        names = _seating(alone, team, single_seat, players, deal)
        game, timings = _play(match, deal, start, names, on_ask)
        seconds += [spent for seat, spent in timings if (seat == single_seat) == a_is_alone]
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


def _seating(alone: str, team: str, single_seat: Seat, players: int, deal: int) -> list[str]:
    """Returns the name of the bot in each seat.

    A side's first bot plays the single seat, and its last bot fills any seats that are left over.
    The partners change places every few deals, so that each plays from every position.
    """
    partners = side_bots(team)
    partners += partners[-1:] * (players - 1 - len(partners))
    shift = deal // players % len(partners)
    in_order = [side_bots(alone)[0], *partners[shift:], *partners[:shift]]
    return [in_order[(seat - single_seat) % players] for seat in range(players)]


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
