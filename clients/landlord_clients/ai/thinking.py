"""Thinking for many callers at once: house moves first, and no level behind a slower one."""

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

_LARGEST_BATCH, _MOST_WAITING_FOR_ADVICE = 64, 256
_LAST_MOMENT = 0.1
"""Lets a stand-in answer when all the patience went on waiting for a level to load."""
_RULES_OF_THUMB = {"novice": novice.rank_moves, "skilled": skilled.rank_moves}
_MODULES = {"expert": "advising", "master": "master"}
"""`expert` moves as soon as it is imported, and `master` once all is compiled."""
_SECONDS_TO_IMPORT = 3


class UnavailableError(Exception):
    """No answer of the kind asked for can be given in time."""


class Question(NamedTuple):
    read_view: Callable[[], View]
    """Called only when the question's turn comes, so that one that waits costs nothing."""
    level: str
    patience: float
    """How long the caller will wait, in seconds."""
    seconds: float = SEARCH_SECONDS
    """How long a search may take, unless `exact`."""
    options: RankingOptions = RankingOptions()
    face_up: bool = False
    exact: bool = False
    """Only this level may answer, and at its full strength."""


class Answer(NamedTuple):
    level: str
    """The level that answered, which is lower than the one asked for if that could not."""
    advice: list[RankedMove]


class _Batched(NamedTuple):
    view: View
    options: RankingOptions
    answer: asyncio.Future[list[RankedMove]]


class Thinker:
    """For house moves, rules of thumb answer on the event loop, `expert` in batches on one thread
    and `master` on others. Hints and reviews share one more thread."""

    def __init__(self) -> None:
        self._loaded: dict[str, Future[None]] = {level: Future() for level in _MODULES}
        for loaded in self._loaded.values():
            loaded.set_running_or_notify_cancel()  # so that no waiter can cancel it
        self._waiting: list[_Batched] = []
        self._batching: asyncio.Task[None] | None = None
        self._cores = usable_cores()
        self._batches = ThreadPoolExecutor(1, "expert")
        self._searches = ThreadPoolExecutor(self._cores, "master")
        self._adviser = ThreadPoolExecutor(1, "advice")
        self._advisers_turn, self._waiting_for_advice = asyncio.Lock(), 0
        self._moves, self._move_made = 0, asyncio.Event()

    def start_loading(self) -> Future[None]:
        """Load the learned levels in the background; the first time, that compiles them."""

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

    async def move(self, question: Question) -> Answer:
        """Rank the moves for a seat that a game is waiting on. Raises `UnavailableError`."""
        view = question.read_view()
        question = await self._once_loaded(question)
        if question.level in _RULES_OF_THUMB:
            return _think(view, question)
        self._moves += 1
        try:
            if question.level == "master" and (answer := await self._search(view, question)):
                return answer
            async with asyncio.timeout(question.patience if question.exact else None):
                return Answer("expert", await self._in_next_batch(view, question.options))
        except TimeoutError:
            raise UnavailableError(f"{question.level} is too busy to answer in time") from None
        finally:
            self._moves -= 1
            self._move_made.set()

    async def advise(self, question: Question) -> Answer:
        """The same for a hint or a review: one at a time, while house moves leave a core free."""
        if self._waiting_for_advice >= _MOST_WAITING_FOR_ADVICE:
            raise UnavailableError("too many hints and reviews are waiting")
        self._waiting_for_advice += 1
        try:
            question = await self._once_loaded(question)
            async with asyncio.timeout(question.patience + _LAST_MOMENT), self._advisers_turn:
                while self._moves >= self._cores:
                    self._move_made.clear()
                    await self._move_made.wait()
                work = self._adviser.submit(lambda: _think(question.read_view(), question))
                return await asyncio.wrap_future(work)
        except TimeoutError:
            raise UnavailableError("the bots are too busy to advise in time") from None
        finally:
            self._waiting_for_advice -= 1

    def close(self) -> None:
        for threads in self._batches, self._searches, self._adviser:
            threads.shutdown(wait=False, cancel_futures=True)

    async def _once_loaded(self, question: Question) -> Question:
        """The question for the level that can answer it, with the time that is left.

        Chances and perfect defence take compiled code, so a caller who needs either waits for
        it, as one who will take no other level waits for that. Others wait briefly for `expert`.
        """
        if question.level in _RULES_OF_THUMB:
            return question
        if question.options.chances or question.face_up:
            needed, seconds = "master", question.patience
        elif question.exact:
            needed, seconds = question.level, question.patience
        else:
            needed, seconds = "expert", min(question.patience, _SECONDS_TO_IMPORT)
        if not self._loaded[needed].done():
            until = time.monotonic() + question.patience
            with suppress(Exception):
                await asyncio.wait_for(asyncio.wrap_future(self._loaded[needed]), seconds)
            left = max(until - time.monotonic(), 0)
            question = question._replace(patience=left, seconds=min(question.seconds, left))
        if self._is_ready(needed) and self._is_ready(question.level):
            return question
        if question.exact:
            state = "cannot be loaded" if self._loaded[needed].done() else "is still loading"
            raise UnavailableError(f"{question.level} {state}")
        level = "expert" if self._is_ready("expert") else "skilled"
        return question._replace(level=level, options=RankingOptions(question.options.objective))

    def _is_ready(self, level: str) -> bool:
        return self._loaded[level].done() and not self._loaded[level].exception()

    async def _search(self, view: View, question: Question) -> Answer | None:
        """None if all the time went on waiting for a free thread, and `expert` may stand in."""
        search = self._searches.submit(_think, view, question, time.monotonic())
        result = asyncio.wrap_future(search)
        try:
            if question.exact:
                return await asyncio.wait_for(result, question.patience)
            await asyncio.wait([result], timeout=question.seconds)
            return None if search.cancel() else await result
        finally:
            result.cancel()

    async def _in_next_batch(self, view: View, options: RankingOptions) -> list[RankedMove]:
        batched = _Batched(view, options, asyncio.get_running_loop().create_future())
        self._waiting.append(batched)
        if self._batching is None or self._batching.done():
            self._batching = asyncio.create_task(self._answer_batches())
        return await batched.answer

    async def _answer_batches(self) -> None:
        """Whatever arrives while one batch is computed makes up the next."""
        from landlord_clients.ai.learned import advising

        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
            batch = [question for question in batch if not question.answer.done()]
            views, all_options = [q.view for q in batch], [q.options for q in batch]
            try:
                answers = await asyncio.wrap_future(
                    self._batches.submit(advising.advise, views, all_options)
                )
            except Exception as error:
                for question in batch:
                    if not question.answer.done():
                        question.answer.set_exception(error)
                continue
            for question, advice in zip(batch, answers, strict=True):
                if not question.answer.done():
                    question.answer.set_result(advice)


def _think(view: View, question: Question, asked_at: float | None = None) -> Answer:
    if rank_moves := _RULES_OF_THUMB.get(question.level):
        return Answer(question.level, [RankedMove(move) for move in rank_moves(view)])
    if question.level == "expert":
        from landlord_clients.ai.learned import advising

        return Answer("expert", advising.advise([view], [question.options])[0])
    from landlord_clients.ai.learned import master

    # No part of a search is cut short before half its time has gone, and by then whoever asked
    # for the exact level has stopped waiting.
    seconds = 2 * (question.patience + _LAST_MOMENT) if question.exact else question.seconds
    deadline = (asked_at or time.monotonic()) + seconds
    advice = master.advise(view, question.options, deadline)
    return Answer("master" if time.monotonic() <= deadline else "expert", advice)
