"""Tracks the streams that are open on this replica."""

import asyncio
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from landlord.errors import RefusedError, limit_reached
from landlord.rpc.process.metrics import Metrics
from landlord.tables import Caller
from landlord.tables.identity import OPERATOR
from landlord.tables.watching.watcher import Watcher
from landlord.v1 import errors_pb2

T = TypeVar("T")

_DRAINING = (
    errors_pb2.ERROR_REASON_DRAINING,
    "this replica is stopping: resume from the last cursor",
)


class Stream:
    """One open stream. It counts towards its player's limit even before it names a table."""

    __slots__ = ("_error", "_waiting", "_watcher")

    def __init__(self) -> None:
        self._watcher: Watcher | None = None
        self._error: RefusedError | None = None
        self._waiting: asyncio.Future[Any] | None = None

    async def wait_for(self, next_thing: Awaitable[T]) -> T:
        """Returns what the awaitable gives, or raises the reason if the stream is ended first."""
        self._waiting = waiting = asyncio.ensure_future(next_thing)
        try:
            if not self._error:
                await asyncio.wait([waiting])
        finally:
            self._waiting = None
            waiting.cancel()
        if self._error:
            raise self._error
        return waiting.result()

    def follow(self, watcher: Watcher) -> None:
        """Ties the watcher to the stream, so that ending the stream ends the watcher."""
        if self._error:
            raise self._error
        self._watcher = watcher

    def end(self, why: RefusedError) -> None:
        self._error = RefusedError(why.reason, str(why), ban=why.ban)
        if self._watcher:
            self._watcher.end(self._error)
        elif self._waiting:
            self._waiting.cancel()


class Streams:
    """Limits each player's streams, and ends them on a revocation or when the replica stops."""

    def __init__(self, limit: int, metrics: Metrics) -> None:
        self._limit = limit
        self._gauge = metrics.streams
        self._open: dict[str, list[Stream]] = {}
        self._draining = False

    @contextmanager
    def open(self, caller: Caller) -> Iterator[Stream]:
        if self._draining:
            raise RefusedError(*_DRAINING)
        streams = self._open.setdefault(caller.player_id, [])
        if len(streams) >= self._limit:
            raise limit_reached(
                f"you have {self._limit} streams open, which is the limit: close one first",
                errors_pb2.ERROR_DETAIL_TOO_MANY_STREAMS,
                self._limit,
            )
        streams.append(stream := Stream())
        self._gauge.inc()
        try:
            yield stream
        finally:
            self._gauge.dec()
            streams.remove(stream)
            if not streams:
                del self._open[caller.player_id]

    def players(self) -> Iterable[str]:
        """Returns the ids of the players who have a stream open."""
        return self._open.keys() - {OPERATOR.player_id}

    def revoke(self, player_id: str, why: RefusedError) -> None:
        for stream in self._open.get(player_id, ()):
            stream.end(why)

    def drain(self) -> None:
        self._draining = True
        for streams in self._open.values():
            for stream in streams:
                stream.end(RefusedError(*_DRAINING))
