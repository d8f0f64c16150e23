"""Schedules the bots' work for many callers at once.

House bots' moves have priority over hints and reviews. A fast level never waits for a slower one.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from landlord.rules import View
from landlord_clients.ai.cores import usable_cores
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.rankings import SEARCH_SECONDS, RankedMove, RankingOptions

log = logging.getLogger(__name__)

_MAX_BATCH_SIZE, _MAX_ADVICE_QUEUE = 64, 256
_FALLBACK_SECONDS = 0.1
"""Extra time in which a lower level can answer, if the whole timeout was spent on loading."""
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


class RankingResult(NamedTuple):
    level: str
    """The level that answered. It is a lower level if the requested one could not answer."""
    ranking: list[RankedMove]


class _BatchItem(NamedTuple):
    view: View
    options: RankingOptions
    answer: asyncio.Future[list[RankedMove]]


class BotScheduler:
    """Runs each request on the thread that suits its level.

    For house moves, the rule-based levels answer on the event loop, `expert` answers in batches on
    one thread, and `master` has a thread for each core. Hints and reviews share one more thread.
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
        self._advice_thread = ThreadPoolExecutor(1, "advice")
        self._advice_lock, self._advice_request_count = asyncio.Lock(), 0
        self._active_move_count, self._move_made = 0, asyncio.Event()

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
            self._move_made.set()

    async def advise(self, request: RankingRequest) -> RankingResult:
        """Ranks moves for a hint or a review. Raises `UnavailableError`.

        These requests run one at a time, and only while house moves leave a core free.
        """
        if self._advice_request_count >= _MAX_ADVICE_QUEUE:
            raise UnavailableError("too many hints and reviews are waiting")
        self._advice_request_count += 1
        try:
            request = await self._resolve_level(request)
            async with asyncio.timeout(request.timeout + _FALLBACK_SECONDS), self._advice_lock:
                while self._active_move_count >= self._cores:
                    self._move_made.clear()
                    await self._move_made.wait()
                work = self._advice_thread.submit(lambda: _rank(request.read_view(), request))
                return await asyncio.wrap_future(work)
        except TimeoutError:
            raise UnavailableError("the bots are too busy to advise in time") from None
        finally:
            self._advice_request_count -= 1

    def close(self) -> None:
        for threads in self._batch_thread, self._search_threads, self._advice_thread:
            threads.shutdown(wait=False, cancel_futures=True)

    async def _resolve_level(self, request: RankingRequest) -> RankingRequest:
        """Waits for a level to load. Returns the request with a usable level and the time left.

        A request for estimates or for a face-up game needs compiled code, so it waits for `master`.
        An `exact` request waits for its own level. Any other request waits briefly for `expert`.
        """
        if request.level in _RULE_BASED:
            return request
        if request.options.chances or request.face_up:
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
        return request._replace(level=level, options=RankingOptions(request.options.objective))

    def _is_ready(self, level: str) -> bool:
        return self._loaded[level].done() and not self._loaded[level].exception()

    async def _search(self, view: View, request: RankingRequest) -> RankingResult | None:
        """Runs `master`. Returns `None` if no thread was free in time, to let `expert` answer."""
        search = self._search_threads.submit(_rank, view, request, time.monotonic())
        result = asyncio.wrap_future(search)
        try:
            if request.exact:
                return await asyncio.wait_for(result, request.timeout)
            await asyncio.wait([result], timeout=request.search_seconds)
            return None if search.cancel() else await result
        finally:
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
