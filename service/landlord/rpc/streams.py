"""The streams that are open on this replica."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from landlord.errors import RefusedError
from landlord.rpc.metrics import Metrics
from landlord.tables import Caller, Tables
from landlord.tables.identity import find_table_id
from landlord.tables.watcher import Watcher
from landlord.v1 import errors_pb2, table_pb2


class Streams:
    """Limits each player's streams, and ends them on a revocation or when the replica stops."""

    def __init__(self, tables: Tables, limit: int, metrics: Metrics) -> None:
        self._tables = tables
        self._limit = limit
        self._gauge = metrics.streams
        self._watchers: dict[str, list[Watcher]] = {}
        self._draining = False

    @asynccontextmanager
    async def watch(
        self, caller: Caller, request: table_pb2.WatchRequest
    ) -> AsyncIterator[Watcher]:
        table_id = find_table_id(request.table_id, request.invite_code)
        async with self._tables.watch(caller.player_id, table_id, request) as watcher:
            if self._draining:
                raise _draining()
            if len(self._watchers.get(caller.player_id, ())) >= self._limit:
                raise RefusedError(
                    errors_pb2.ERROR_REASON_LIMIT_REACHED,
                    f"you have {self._limit} streams open, which is the limit: close one first",
                )
            watchers = self._watchers.setdefault(caller.player_id, [])
            watchers.append(watcher)
            self._gauge.inc()
            try:
                yield watcher
            finally:
                self._gauge.dec()
                watchers.remove(watcher)
                if not watchers:
                    del self._watchers[caller.player_id]

    def revoke(self, player_id: str) -> None:
        error = RefusedError(errors_pb2.ERROR_REASON_TOKEN_INVALID, "the token was revoked")
        for watcher in self._watchers.get(player_id, ()):
            watcher.end(error)

    def drain(self) -> None:
        self._draining = True
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.end(_draining())


def _draining() -> RefusedError:
    return RefusedError(
        errors_pb2.ERROR_REASON_DRAINING, "this replica is stopping: resume from the last cursor"
    )
