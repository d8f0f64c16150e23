"""Distributes the deals among worker processes, and reports which bot crashed or hung a worker."""

import signal
import sys
import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import Any

from landlord_clients.ai.adapters.external_agents import check_can_play
from landlord_clients.ai.adapters.programs import describe_exit
from landlord_clients.ai.arena.job_object import end_children_with_this_process
from landlord_clients.ai.arena.pairs import Match, Pair, load_cached, play_pair

_POLL_SECONDS = 0.25
_STOP_GRACE_SECONDS = 2.0
"""How long a worker has to react to its own alarm or to SIGTERM before it is killed."""


def play_pairs(match: Match, deals: int, workers: int = 1) -> Generator[Pair, None, None]:
    """Plays each deal twice. Raises `ValueError` if a bot cannot load, fails or moves illegally."""
    with closing(play_round_robin([match], deals, workers)) as rounds:
        yield from (pair for (pair,) in rounds)


def play_round_robin(
    matches: Sequence[Match], deals: int, workers: int = 1
) -> Generator[list[Pair], None, None]:
    """Yields a list for each deal, in order. The list has one pair of games from each match.

    With one worker, the games normally run in this process. Windows has no alarm signal to stop a
    bot that hangs, so there a child process is used if moves have a time limit.
    """
    # Loading here first reports a bad name at once, and compiles once for all the workers.
    for match in matches:
        for name in match.bots:
            check_can_play(load_cached(name, match.bidder, match.seed), match.rules)
    if workers == 1 and (hasattr(signal, "SIGALRM") or matches[0].rules.play_time is None):
        for deal in range(deals):
            yield [play_pair(match, deal, lambda name: None) for match in matches]
        return
    with ExitStack() as stack:
        pool = [
            stack.enter_context(closing(_Worker(matches, range(first, deals, workers))))
            for first in range(workers)
        ]
        for deal in range(deals):
            yield pool[deal % workers].result(deal)


def _names(matches: Sequence[Match]) -> list[str]:
    return [name for match in matches for name in match.bots]


class _Worker:
    """A process that plays some of the deals and sends back their results."""

    def __init__(self, matches: Sequence[Match], deals: range) -> None:
        context = get_context("spawn")
        self._names, self._limit = _names(matches), matches[0].rules.play_time
        self._asked = context.RawArray("q", [-1, 0])
        """Two numbers in shared memory: the index of the last bot asked, and a count of moves."""
        self._results, child_end = context.Pipe()
        self._process = context.Process(
            target=_run_worker, args=(matches, deals, self._asked, child_end)
        )
        self._process.start()
        child_end.close()

    def result(self, deal: int) -> list[Pair]:
        """Waits for the next result. Raises `ValueError` if a bot fails, crashes or hangs."""
        moves, since = 0, time.monotonic()
        # This uses `wait`, because on Windows `poll` raises an error if the worker has died.
        while not wait([self._results], _POLL_SECONDS):
            if moves != self._asked[1] or not moves:
                moves, since = self._asked[1], time.monotonic()
            elif self._limit and time.monotonic() - since > self._limit + _STOP_GRACE_SECONDS:
                raise self._error(deal, f"it gave no answer in {self._limit:g} s")
        try:
            result: list[Pair] | str = self._results.recv()
        except EOFError:
            self._process.join()
            raise self._error(
                deal, f"its process {describe_exit(self._process.exitcode or 0)}"
            ) from None
        if isinstance(result, str):
            raise ValueError(result)
        return result

    def _error(self, deal: int, cause: str) -> ValueError:
        name = self._names[self._asked[0]] if self._asked[1] else "loading the bots"
        return ValueError(f"{name} failed in deal {deal + 1}: {cause}")

    def close(self) -> None:
        self._process.terminate()
        self._process.join(_STOP_GRACE_SECONDS)
        self._process.kill()
        self._process.join()
        self._results.close()


def _run_worker(matches: Sequence[Match], deals: range, asked: Any, results: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # An orderly exit also ends the programs that bots have started.
    signal.signal(signal.SIGTERM, _exit_on_signal)
    # On Windows, `terminate` allows no orderly exit.
    end_children_with_this_process()
    names = _names(matches)

    def on_ask(name: str) -> None:
        asked[:] = names.index(name), asked[1] + 1

    with suppress(ConnectionError):
        try:
            for match in matches:
                for name in match.bots:
                    load_cached(name, match.bidder, match.seed)
            for deal in deals:
                results.send([play_pair(match, deal, on_ask) for match in matches])
        except ValueError as error:
            results.send(str(error))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _exit_on_signal(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()
