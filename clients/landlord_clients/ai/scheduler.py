"""Schedules the bots' work for many callers at once.

House bots' moves have priority over hints, reviews and analyses, and those over background reviews.
A fast level never waits for a slower one.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from landlord.rules import Move, Phase, View
from landlord_clients.ai.cores import usable_cores
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.rankings import SEARCH_SECONDS, RankedMove, RankingOptions, shortened

if TYPE_CHECKING:
    from landlord_clients.ai.coach.analysis import Explanation

log = logging.getLogger(__name__)

_MAX_BATCH_SIZE, _MAX_ADVICE_QUEUE = 64, 256
_FALLBACK_SECONDS = 0.1
"""Extra time in which a lower level can answer, if the whole timeout was spent on loading."""
_EXPLAINED_SECONDS = 1.4
"""The time for a ranking and its explanations, after which forecasts are cut short."""
_RULE_BASED = {"novice": novice.rank_moves, "skilled": skilled.rank_moves}
_MODULES = {"expert": "advice", "master": "master"}
"""The module of each learned level. `expert` is ready when imported, and `master` when compiled."""
_IMPORT_WAIT_SECONDS = 3
"""How long an ordinary request waits for `expert` to load, before `skilled` answers it."""


class UnavailableError(Exception):
    """The request cannot be answered in time at the level that it requires."""


class RankingRequest(NamedTuple):
    """A request to rank the moves of one view."""

    read_view: Callable[[], View]
    """Parses the view. It is called only when work starts, so a waiting request costs nothing."""
    level: str
    timeout: float
    """How long the caller will wait, in seconds."""
    search_seconds: float = SEARCH_SECONDS
    """How long a search may take. It does not apply if `exact` is set."""
    options: RankingOptions = RankingOptions()
    face_up: bool = False
    """Whether the view shows all three hands, as in a puzzle."""
    exact: bool = False
    """Whether only this level may answer, and only at its full strength."""
    explained_moves: int = 0
    """How many of the best moves `advise` explains."""
    background: bool = False
    """Whether `advise` lets all other work go first."""


class RankingResult(NamedTuple):
    level: str
    """The level that answered. It is a lower level if the requested one could not answer."""
    ranking: list[RankedMove]
    explanations: Mapping[Move, "Explanation"] = {}


class _Lane:
    """A queue of advisory requests, with a thread of its own."""

    def __init__(self, name: str) -> None:
        self.thread, self.lock = ThreadPoolExecutor(1, name), asyncio.Lock()
        self.request_count = 0


class _BatchItem(NamedTuple):
    view: View
    options: RankingOptions
    answer: asyncio.Future[list[RankedMove]]


class BotScheduler:
    """Runs each request on the thread that suits its level.

    For house moves, the rule-based levels answer on the event loop, `expert` answers in batches on
    one thread, and `master` has a thread for each core. Advice has three lanes: plain hints and
    reviews, the slower requests for explanations, and background reviews.
    """

    def __init__(self) -> None:
        self._loaded: dict[str, Future[None]] = {level: Future() for level in _MODULES}
        for loaded in self._loaded.values():
            loaded.set_running_or_notify_cancel()  # so that no waiter can cancel it
        self._waiting: list[_BatchItem] = []
        self._batching: asyncio.Task[None] | None = None
        self._cores = usable_cores()
        self._batch_thread = ThreadPoolExecutor(1, "expert")
        self._search_threads = ThreadPoolExecutor(self._cores, "master")
        self._advising, self._explaining = _Lane("advice"), _Lane("explanations")
        self._background = _Lane("background")
        self._active_move_count = self._search_count = 0
        self._work_done = asyncio.Event()

    def start_loading(self) -> Future[None]:
        """Loads the learned levels in the background. The first load also compiles them.

        Returns a future that is done when `master`, the last level, is ready.
        """

        def load() -> None:
            for level, loaded in self._loaded.items():
                try:
                    import_module(f"landlord_clients.ai.learned.{_MODULES[level]}")
                except Exception as error:
                    log.error("%s cannot be loaded: %s", level, error)
                    loaded.set_exception(error)
                else:
                    loaded.set_result(None)

        threading.Thread(target=load, name="loading", daemon=True).start()
        return self._loaded["master"]

    async def move(self, request: RankingRequest) -> RankingResult:
        """Ranks the moves of a seat that a game is waiting for. Raises `UnavailableError`."""
        view = request.read_view()
        request = await self._resolve_level(request)
        if request.level in _RULE_BASED:
            return _rank(view, request)
        self._active_move_count += 1
        try:
            if request.level == "master" and (answer := await self._search(view, request)):
                return answer
            async with asyncio.timeout(request.timeout if request.exact else None):
                return RankingResult(
                    "expert", await self._rank_in_next_batch(view, request.options)
                )
        except TimeoutError:
            raise UnavailableError(f"{request.level} is too busy to answer in time") from None
        finally:
            self._active_move_count -= 1
            self._work_done.set()

    async def advise(self, request: RankingRequest) -> RankingResult:
        """Ranks moves for a hint, a review or an analysis. Raises `UnavailableError`.

        Each lane runs one request at a time, and starts it only when `_may_start` allows.
        """
        lane = self._explaining if request.explained_moves else self._advising
        lane = self._background if request.background else lane
        if lane.request_count >= _MAX_ADVICE_QUEUE:
            raise UnavailableError("too many hints and reviews are waiting")
        lane.request_count += 1
        try:
            request = await self._resolve_level(request)
            async with asyncio.timeout(request.timeout + _FALLBACK_SECONDS), lane.lock:
                while not self._may_start(lane):
                    self._work_done.clear()
                    await self._work_done.wait()
                return await asyncio.wrap_future(lane.thread.submit(_advise, request))
        except TimeoutError:
            raise UnavailableError("the bots are too busy to advise in time") from None
        finally:
            lane.request_count -= 1
            self._work_done.set()

    def close(self) -> None:
        lanes = self._advising, self._explaining, self._background
        for threads in self._batch_thread, self._search_threads, *(one.thread for one in lanes):
            threads.shutdown(wait=False, cancel_futures=True)

    def _may_start(self, lane: _Lane) -> bool:
        if lane is self._advising:
            return self._active_move_count < self._cores
        if lane is self._background and (
            self._advising.request_count or self._explaining.request_count
        ):
            return False
        # This work is long or can wait, so it leaves a core free for the moves that come meanwhile.
        batched = self._active_move_count - self._search_count
        return self._search_count + bool(batched) < max(self._cores - 1, 1)

    async def _resolve_level(self, request: RankingRequest) -> RankingRequest:
        """Waits for a level to load. Returns the request with a usable level and the time left.

        Estimates, explanations and a face-up game need compiled code, so they wait for `master`.
        An `exact` request waits for its own level. Any other request waits briefly for `expert`.
        """
        if request.level in _RULE_BASED:
            return request
        if request.options.chances or request.face_up or request.explained_moves:
            needed, seconds = "master", request.timeout
        elif request.exact:
            needed, seconds = request.level, request.timeout
        else:
            needed, seconds = "expert", min(request.timeout, _IMPORT_WAIT_SECONDS)
        if not self._loaded[needed].done():
            until = time.monotonic() + request.timeout
            with suppress(Exception):
                await asyncio.wait_for(asyncio.wrap_future(self._loaded[needed]), seconds)
            left = max(until - time.monotonic(), 0)
            request = request._replace(
                timeout=left, search_seconds=min(request.search_seconds, left)
            )
        if self._is_ready(needed) and self._is_ready(request.level):
            return request
        if request.exact:
            state = "cannot be loaded" if self._loaded[needed].done() else "is still loading"
            raise UnavailableError(f"{request.level} {state}")
        level = "expert" if self._is_ready("expert") else "skilled"
        options = RankingOptions(request.options.objective)
        return request._replace(level=level, options=options, explained_moves=0)

    def _is_ready(self, level: str) -> bool:
        return self._loaded[level].done() and not self._loaded[level].exception()

    async def _search(self, view: View, request: RankingRequest) -> RankingResult | None:
        """Runs `master`. Returns `None` if no thread was free in time, to let `expert` answer."""
        search = self._search_threads.submit(_rank, view, request, time.monotonic())
        result = asyncio.wrap_future(search)
        self._search_count += 1
        try:
            if request.exact:
                return await asyncio.wait_for(result, request.timeout)
            await asyncio.wait([result], timeout=request.search_seconds)
            return None if search.cancel() else await result
        finally:
            self._search_count -= 1
            result.cancel()

    async def _rank_in_next_batch(self, view: View, options: RankingOptions) -> list[RankedMove]:
        item = _BatchItem(view, options, asyncio.get_running_loop().create_future())
        self._waiting.append(item)
        if self._batching is None or self._batching.done():
            self._batching = asyncio.create_task(self._run_batches())
        return await item.answer

    async def _run_batches(self) -> None:
        """Runs `expert` until no request waits. New requests are collected for the next batch."""
        from landlord_clients.ai.learned import advice

        while self._waiting:
            batch, self._waiting = self._waiting[:_MAX_BATCH_SIZE], self._waiting[_MAX_BATCH_SIZE:]
            batch = [request for request in batch if not request.answer.done()]
            views, all_options = [q.view for q in batch], [q.options for q in batch]
            try:
                answers = await asyncio.wrap_future(
                    self._batch_thread.submit(advice.advise, views, all_options)
                )
            except Exception as error:
                for request in batch:
                    if not request.answer.done():
                        request.answer.set_exception(error)
                continue
            for request, ranking in zip(batch, answers, strict=True):
                if not request.answer.done():
                    request.answer.set_result(ranking)


def _advise(request: RankingRequest) -> RankingResult:
    """Ranks the moves on the calling thread, and explains the best if the request asks for it."""
    deadline, view = time.monotonic() + _EXPLAINED_SECONDS, request.read_view()
    result = _rank(view, request)
    if not request.explained_moves or request.level in _RULE_BASED or view.phase < Phase.PLAYING:
        return result
    from landlord_clients.ai.coach.analysis import explain

    best = shortened(result.ranking, request.explained_moves, request.options.also)
    moves = [entry.move for entry in best]
    explanations = explain(view, moves, request.options.objective, deadline)
    return result._replace(explanations=dict(zip(moves, explanations, strict=True)))


def _rank(view: View, request: RankingRequest, asked_at: float | None = None) -> RankingResult:
    """Ranks the moves on the calling thread. The search time counts from `asked_at`."""
    if rank_moves := _RULE_BASED.get(request.level):
        return RankingResult(request.level, [RankedMove(move) for move in rank_moves(view)])
    if request.level == "expert":
        from landlord_clients.ai.learned import advice

        return RankingResult("expert", advice.advise([view], [request.options])[0])
    from landlord_clients.ai.learned import master

    # An exact request must not get a shortened search. `master` shortens nothing before half of its
    # time has passed, so it is given twice the timeout. After the first half, the caller has
    # stopped waiting anyway.
    seconds = 2 * (request.timeout + _FALLBACK_SECONDS) if request.exact else request.search_seconds
    deadline = (asked_at or time.monotonic()) + seconds
    ranking = master.advise(view, request.options, deadline)
    return RankingResult("master" if time.monotonic() <= deadline else "expert", ranking)
