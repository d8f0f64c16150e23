"""Accepts HTTP connections, and closes those whose clients are too slow.

uvicorn's only timeout starts after a response, and any byte stops it. So we accept the connections
ourselves, time them from before the TLS handshake, and let uvicorn speak HTTP.
"""

import asyncio
import heapq
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from math import inf
from operator import itemgetter
from time import monotonic
from typing import Any

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from landlord.background import Background
from landlord.rpc.process import open_files
from landlord.rpc.transports import REQUEST_SECONDS

log = logging.getLogger(__name__)

IDLE_SECONDS = 3700
"""Longer than the hour that a proxy may keep a connection, so it never reuses a closing one."""
_GRACE_SECONDS = 1.0
"""A connection may wait this long even when files are running out."""
_TLS_SHUTDOWN_SECONDS = 2
_PAUSE_SECONDS = 0.02
_WARNING_INTERVAL_SECONDS = 10

_Waiting = dict["_Connection", float]
"""When each connection began to wait, earliest first."""


class HttpServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, listeners: list[socket.socket]) -> None:
        super().__init__(config)
        self.unfinished: _Waiting = {}
        """Connections that are new, or partway through sending a request."""
        self.idle: _Waiting = {}
        """Connections between a response and the next request."""
        self._listeners = listeners
        self._background = Background()
        self._warned_at = -inf
        for listener in listeners:
            listener.setblocking(False)
            listener.listen(config.backlog)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the program that runs the engine."""
        yield

    async def main_loop(self) -> None:
        for listener in self._listeners:
            self._background.start(self._accept(listener))
        try:
            await super().main_loop()
        finally:
            await self._background.close()
            for listener in self._listeners:
                listener.close()

    async def on_tick(self, counter: int) -> bool:
        """Closes overdue connections. uvicorn calls this ten times a second."""
        _close_older(iter(self.unfinished.items()), REQUEST_SECONDS)
        _close_older(iter(self.idle.items()), IDLE_SECONDS)
        # gRPC's connections use files too, so check even if no HTTP client has come.
        self._make_room()
        return await super().on_tick(counter)

    async def _accept(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
            except OSError:
                # The client has gone already, or there is no file for it yet.
                await asyncio.sleep(_PAUSE_SECONDS)
                continue
            connection = _Connection(self)
            connection.opening = self._background.start(self._open(connection, accepted))
            # A queue of new connections must not hold up the event loop.
            await asyncio.sleep(0)
            while self._make_room():
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _open(self, connection: "_Connection", accepted: socket.socket) -> None:
        tls: dict[str, Any] = {}
        if self.config.ssl:
            tls = {"ssl": self.config.ssl, "ssl_shutdown_timeout": _TLS_SHUTDOWN_SECONDS}
        connection.wait_in(self.unfinished)
        try:
            await connection.loop.connect_accepted_socket(lambda: connection, accepted, **tls)
        except OSError:
            connection.wait_in(None)

    def _make_room(self) -> bool:
        """If files are running out, closes the connections that waited longest and returns True."""
        if not open_files.are_running_out():
            return False
        if monotonic() - self._warned_at > _WARNING_INTERVAL_SECONDS:
            self._warned_at = monotonic()
            log.warning("running out of files: raise the hard limit (ulimit -Hn), or add replicas")
        waiting = heapq.merge(self.unfinished.items(), self.idle.items(), key=itemgetter(1))
        _close_older(islice(waiting, open_files.RESERVE), _GRACE_SECONDS)
        return True


def _close_older(earliest_first: Iterator[tuple["_Connection", float]], seconds: float) -> None:
    before = monotonic() - seconds
    for connection, _ in list(takewhile(lambda entry: entry[1] < before, earliest_first)):
        connection.abort()


class _Connection(H11Protocol):
    """Keeps itself in the server's `unfinished` or `idle` while it waits for its client."""

    opening: asyncio.Task[None]

    def __init__(self, owner: HttpServer) -> None:
        super().__init__(owner.config, owner.server_state, {})
        self._owner = owner
        self._waiting: _Waiting | None = None

    def wait_in(self, waiting: _Waiting | None) -> None:
        """Moves to that list. If it is already there, its timer does not restart."""
        if waiting is not self._waiting:
            if self._waiting is not None:
                del self._waiting[self]
            if waiting is not None:
                waiting[self] = monotonic()
            self._waiting = waiting

    def abort(self) -> None:
        self.wait_in(None)
        if self.transport is None:
            self.opening.cancel()
        else:
            self.transport.abort()

    def handle_events(self) -> None:
        super().handle_events()
        state = self.conn.their_state
        if self not in self.connections:
            # It has ended, or become a WebSocket, which has timeouts of its own.
            self.wait_in(None)
        elif state is h11.SEND_BODY or (state is h11.IDLE and self.conn.trailing_data[0]):
            self.wait_in(self._owner.unfinished)
        else:
            self.wait_in(self._owner.idle if state is h11.IDLE else None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.wait_in(None)
        super().connection_lost(exc)
        # After an error uvicorn leaves this timer running, which holds the connection's memory.
        self._unset_keepalive_if_required()
