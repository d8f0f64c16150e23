"""Thinking for many callers at once, so that no level waits for a slower one."""

import asyncio
import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from landlord.rules import View
from landlord_clients.ai.cores import usable_cores
from landlord_clients.ai.heuristics import novice, skilled
from landlord_clients.ai.reading import Advice

log = logging.getLogger(__name__)

_LARGEST_BATCH = 64


class Answer(NamedTuple):
    level: str
    """The level that answered, which is lower than the one asked for if that could not."""
    advice: list[Advice]


class _Question(NamedTuple):
    view: View
    chances: bool
    answer: asyncio.Future[list[Advice]]


class Thinker:
    """Rules answer on the event loop, `expert` in batches on one thread, `master` on others."""

    def __init__(self) -> None:
        self._loaded: Future[None] = Future()
        self._loaded.set_running_or_notify_cancel()  # so that no waiter can cancel it
        self._waiting: list[_Question] = []
        self._batching: asyncio.Task[None] | None = None
        self._batches = ThreadPoolExecutor(1, "expert")
        self._searches = ThreadPoolExecutor(usable_cores(), "master")

    def start_loading(self) -> Future[None]:
        """Load the learned levels in the background; the first time, that compiles them."""

        def load() -> None:
            try:
                import_module("landlord_clients.ai.learned.master")
            except Exception as error:
                log.error("expert and master cannot be loaded, so skilled stands in: %s", error)
                self._loaded.set_exception(error)
            else:
                self._loaded.set_result(None)

        threading.Thread(target=load, name="loading", daemon=True).start()
        return self._loaded

    async def answer(
        self, view: View, level: str, chances: bool, seconds: float, patience: float
    ) -> Answer:
        """Rank the view's moves, searching for at most `seconds`.

        Only the learned levels give chances and perfect defence, so a caller who needs either
        waits up to `patience` seconds for them to load.
        """
        began = time.monotonic()
        if level == "novice":
            best = novice.choose(view)
            moves = [best, *(move for move in view.legal_moves() if move != best)]
            return Answer(level, [Advice(move) for move in moves])
        if level != "skilled" and not self._loaded.done() and (chances or view.open_hands):
            with suppress(Exception):
                await asyncio.wait_for(asyncio.wrap_future(self._loaded), patience)
            seconds = min(seconds, patience - (time.monotonic() - began))
        if level == "skilled" or not self._loaded.done() or self._loaded.exception():
            return Answer("skilled", [Advice(move) for move in skilled.rank_moves(view)])
        if level == "master" and (advice := await self._search(view, chances, seconds)):
            return Answer(level, advice)
        question = _Question(view, chances, asyncio.get_running_loop().create_future())
        self._waiting.append(question)
        if self._batching is None or self._batching.done():
            self._batching = asyncio.create_task(self._answer_batches())
        return Answer("expert", await question.answer)

    def close(self) -> None:
        for threads in self._batches, self._searches:
            threads.shutdown(wait=False, cancel_futures=True)

    async def _search(self, view: View, chances: bool, seconds: float) -> list[Advice] | None:
        """None if all the time went on waiting for a free thread."""
        from landlord_clients.ai.learned import master

        search = self._searches.submit(master.advise, view, chances, time.monotonic() + seconds)
        result = asyncio.wrap_future(search)
        try:
            await asyncio.wait([result], timeout=max(seconds, 0))
            return None if search.cancel() else await result
        finally:
            result.cancel()

    async def _answer_batches(self) -> None:
        """Whatever arrives while one batch is computed makes up the next."""
        from landlord_clients.ai.learned import expert

        while self._waiting:
            batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
            batch = [question for question in batch if not question.answer.done()]
            views, chances = [q.view for q in batch], [q.chances for q in batch]
            try:
                answers = await asyncio.wrap_future(
                    self._batches.submit(expert.advise, views, chances)
                )
            except Exception as error:
                for question in batch:
                    if not question.answer.done():
                        question.answer.set_exception(error)
                continue
            for question, advice in zip(batch, answers, strict=True):
                if not question.answer.done():
                    question.answer.set_result(advice)
