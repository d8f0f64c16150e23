"""Sends each command to its shard's master, retries it, and follows failovers."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from redis.exceptions import AskError, MovedError

from landlord.store.protocol import StoreError
from landlord.store.redis.connection import MasterConnection
from landlord.store.redis.discovery import Cluster, Sentinels
from landlord.store.redis.durability import Guarantee
from landlord.store.redis.errors import NotSentError, UnconfirmedError, command_error
from landlord.store.redis.inspection import Execute, MasterInfo, inspect
from landlord.store.redis.layout import DUE_KEYS, SHARDS
from landlord.store.redis.scripts import Command, Scripts, with_source
from landlord.store.redis.url import Node, RedisUrl

log = logging.getLogger("landlord.store")

RETRY_SECONDS = 1.4
"""How long a call is retried. The time counts from the start of an outage, if that was earlier."""
_RETRY_PAUSES = (0, 0, 0.01, 0.02, 0.05, 0.1)
_REDIRECTS = {"MOVED", "ASK", "NOSCRIPT"}
_NOT_MASTER = {"READONLY", "MASTERDOWN"}
_TEMPORARY = {"TRYAGAIN", "CLUSTERDOWN", "BUSY", *_NOT_MASTER, *_REDIRECTS}

Connector = Callable[[Node], MasterConnection]
"""Opens one kind of connection. The router keeps one connection of each kind to each master."""


class Router:
    """Keeps the connections to each master. It refuses a master that is not durable enough."""

    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.masters = [url.nodes[0]] * SHARDS
        self._master_info: dict[Node, MasterInfo] = {}
        self.on_reconnect: list[Callable[[], None]] = []
        self._connect_plain = partial(MasterConnection, url, self._prepare)
        self.set_guarantee(Guarantee())
        self._connections: dict[tuple[Node, Connector], MasterConnection] = {}
        self._masters_are_stale = asyncio.Event()
        self._discovery: Sentinels | Cluster | None = None
        self._is_closed = False

    async def start(self) -> list[MasterInfo]:
        """Finds the masters and connects to them. Raises `StoreError` at the first failure."""
        if self.url.mode != "standalone":
            self._discovery = (Cluster if self.url.mode == "cluster" else Sentinels)(self.url)
            self.masters = await self._discovery.masters(after_error=False)
        for shard in self.shard_by_master().values():
            if isinstance(reply := await self.send(shard, ("PING",)), StoreError):
                raise reply
        return list(self._master_info.values())

    def set_guarantee(self, guarantee: Guarantee) -> None:
        """Gives this guarantee to every call that starts from now on."""
        self.guarantee = guarantee
        self.scripts = Scripts(is_cluster=self.url.mode == "cluster", fenced=guarantee.waits)
        waiting = partial(self._connect_plain, wait_for=guarantee)
        self._connect_durable = waiting if guarantee.waits else self._connect_plain

    def shard_by_master(self) -> dict[Node, int]:
        """Returns one shard of each master, by which a command can be sent to that master."""
        return {node: shard for shard, node in enumerate(self.masters)}

    async def call(
        self, shard: int, command: Command, via: Connector | None = None, resend_as: Command = ()
    ) -> Any:
        """Returns the reply. Raises `StoreError` once retrying is useless or has taken too long.

        The reply waits for durability, unless `via` names another kind of connection. After an
        attempt that may have run, `resend_as` takes the place of the command.
        """
        started, attempts, redirects, ask_target = time.monotonic(), 0, 0, None
        while True:
            node = ask_target or self.masters[shard]
            connection = self._connection(node, via or self._connect_durable)
            if ask_target:
                connection.send(("ASKING",))
            reply = await connection.send(command)
            if not isinstance(reply, Exception):
                return reply
            ask_target = self._learn(shard, node, reply)
            code = getattr(reply, "status_code", None)
            redirects += code in _REDIRECTS
            is_temporary = code in _TEMPORARY or isinstance(reply, NotSentError | UnconfirmedError)
            # During a known outage, calls fail at once and do not pile up.
            is_late = time.monotonic() - min(started, connection.down_since) > RETRY_SECONDS
            # Up to three redirects are followed even when late, since this process may be slow.
            if not is_temporary or (is_late and not (code in _REDIRECTS and redirects <= 3)):
                raise command_error(node, reply)
            if isinstance(reply, UnconfirmedError):
                command = resend_as or command
            elif code == "NOSCRIPT":
                command = with_source(command)
            await asyncio.sleep(_RETRY_PAUSES[min(attempts, len(_RETRY_PAUSES) - 1)])
            attempts += 1

    async def call_each(self, commands: dict[int, Command]) -> dict[int, Any]:
        """Sends a command to each of several shards, with no wait for durability.

        Returns the replies that came, so that one master's outage does not stop the others. Raises
        `StoreError` only if no shard answers.
        """
        started = time.monotonic()
        sent = {shard: self.send(shard, command) for shard, command in commands.items()}
        replies = {shard: await reply for shard, reply in sent.items()}
        failed = [shard for shard, reply in replies.items() if isinstance(reply, Exception)]
        if failed and time.monotonic() - started > RETRY_SECONDS:
            self._masters_are_stale.set()
        elif failed:
            retries = (self.call(shard, commands[shard], self._connect_plain) for shard in failed)
            results = await asyncio.gather(*retries, return_exceptions=True)
            replies |= zip(failed, results, strict=True)
        answers = {shard: r for shard, r in replies.items() if not isinstance(r, Exception)}
        if failed and not answers:
            raise command_error(self.masters[failed[0]], replies[failed[0]])
        return answers

    def send(self, shard: int, command: Command, via: Connector | None = None) -> Awaitable[Any]:
        """Sends at once, with no retry or wait. The result is the reply or an exception."""
        return self._connection(self.masters[shard], via or self._connect_plain).send(command)

    async def check(self, node: Node, execute: Execute) -> None:
        """Raises `StoreError` unless the node is a master that gives the guarantee."""
        info = await inspect(execute, self.url, node, DUE_KEYS[self.shard_by_master().get(node, 0)])
        previous, self._master_info[node] = self._master_info.get(node), info
        if problem := self.guarantee.problem(info):
            if not previous or problem != self.guarantee.problem(previous):
                log.error("Redis has become weaker than durability %s: %s", self.guarantee, problem)
            raise NotSentError(problem)

    async def recheck(self, node: Node) -> None:
        """Checks a master again, and disconnects from it if it has become unfit."""
        connection = self._connection(node, self._connect_plain)
        try:
            await self.check(node, connection.execute)
        except StoreError:
            if not connection.is_closed:
                self._disconnect(node)

    async def follow_masters(self) -> None:
        """Looks the masters up again after any error, until it is cancelled."""
        # A master that Sentinel has replaced accepts writes for some seconds, with no error.
        poll_seconds = 1.0 if self.url.mode == "sentinel" else None
        task = asyncio.current_task()
        # redis-py's own timeouts can swallow a cancellation.
        while self._discovery and task and not task.cancelling():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._masters_are_stale.wait(), poll_seconds)
            after_error = self._masters_are_stale.is_set()
            self._masters_are_stale.clear()
            # Calls that fail report the outage. The last known masters may still serve.
            with suppress(StoreError):
                self._set_masters(await self._discovery.masters(after_error))
            await asyncio.sleep(0.1)

    async def close(self) -> None:
        self._is_closed = True
        for connection in self._connections.values():
            connection.close(StoreError("the store is closed"))
        tasks = (connection.task for connection in self._connections.values())
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._discovery:
            await self._discovery.close()

    def _connection(self, node: Node, connector: Connector) -> MasterConnection:
        """Returns the node's connection of this kind, opening a new one if it has closed."""
        connection = self._connections.get((node, connector))
        if not connection or connection.is_closed:
            if self._is_closed:
                raise StoreError("the store is closed")
            previous = connection
            connection = self._connections[node, connector] = connector(node)
            if previous:
                connection.down_since = min(connection.down_since, previous.down_since)
        return connection

    async def _prepare(self, node: Node, execute: Execute) -> None:
        await self.check(node, execute)
        for callback in self.on_reconnect:
            callback()

    def _learn(self, shard: int, node: Node, error: Exception) -> Node | None:
        """Acts on what an error says about the masters. Returns the node that an `ASK` names."""
        code = getattr(error, "status_code", None)
        if isinstance(error, AskError):
            target = Node(error.host or node.host, error.port)
            if not isinstance(error, MovedError):
                return target
            self._set_masters([*self.masters[:shard], target, *self.masters[shard + 1 :]])
        if code in _NOT_MASTER:
            self._disconnect(node)
        if code in ("CLUSTERDOWN", *_NOT_MASTER) or isinstance(error, StoreError):
            self._masters_are_stale.set()
        return None

    def _set_masters(self, masters: list[Node]) -> None:
        replaced, self.masters = {*self.masters} - {*masters}, masters
        for node in replaced:
            self._disconnect(node)

    def _disconnect(self, node: Node) -> None:
        """Closes every connection to a node, so that its host name is looked up again."""
        for (peer, _), connection in self._connections.items():
            if peer == node:
                connection.close(ConnectionError("it is no longer fit to be the master"))
