"""Takes a command to its shard's master, and decides in one place what is worth retrying."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Generic, NamedTuple

from landlord.store.protocol import StoreError
from landlord.store.redis.connection import Argument, Failure, pack
from landlord.store.redis.pool import C, Pool, UnreachableError
from landlord.store.redis.topology import Topology
from landlord.store.redis.url import Node

PATIENCE_SECONDS = 1.4
"""No retry starts later than this after the call did."""
_PAUSES = (0, 0, 0.01, 0.02, 0.05, 0.1)
_ASKING = pack(("ASKING",))

_MAY_HAVE_RUN = {"LOST", "UNCONFIRMED"}
_REDIRECTS = {"MOVED", "ASK", "NOSCRIPT"}
_PASSING = {"TRYAGAIN", "CLUSTERDOWN", "LOADING", "BUSY", "MASTERDOWN", "READONLY"}
_ADVICE = {
    "OOM": "is out of memory: raise its maxmemory, or shorten the retention settings",
    "TRYAGAIN": "is moving a slot to another master: try again when that ends",
    "MOVED": "keeps redirecting: if it is part of a Cluster, write redis+cluster://",
}


class Attempt(NamedTuple):
    """What has become of a command so far."""

    repeated: bool = False
    may_have_run: bool = False
    script_missing: bool = False


Command = Callable[[Attempt], bytes]
"""Packs a command, which must be safe to run twice."""

_FIRST = Attempt()


def plain(*arguments: Argument) -> Command:
    """A command that is the same at every attempt."""
    return lambda _: pack(arguments)


class Router(Generic[C]):
    def __init__(self, topology: Topology, pool: Pool[C]) -> None:
        self.topology, self.pool = topology, pool
        topology.on_change.append(lambda: pool.keep_only(topology.masters))
        topology.on_demotion.append(pool.drop)

    async def call(self, shard: int, command: Command) -> Any:
        """The command's reply. Raises `StoreError` once retrying is useless or has taken long."""
        node = self.topology.masters[shard]
        connection = self.pool.connections.get(node)
        started = time.monotonic()
        if not connection or connection.lost:
            return await self._persist(shard, command, started, node, None)
        reply = await connection.send(command(_FIRST))
        if isinstance(reply, Failure):
            return await self._persist(shard, command, started, node, reply)
        return reply

    async def _persist(
        self, shard: int, command: Command, started: float, node: Node, failure: Failure | None
    ) -> Any:
        attempt, tries, redirects = _FIRST, 0, 0
        while True:
            asked = None
            if failure:
                late = time.monotonic() - started > PATIENCE_SECONDS
                asked = self._learn(shard, node, failure)
                # However slow this process is, a few redirects are no sign of trouble.
                redirects += failure.code in _REDIRECTS
                prompt = failure.code in _REDIRECTS and redirects <= 3
                if not _is_passing(failure) or (late and not prompt):
                    raise explain(node, failure)
                attempt = Attempt(
                    repeated=True,
                    may_have_run=attempt.may_have_run or failure.code in _MAY_HAVE_RUN,
                    script_missing=attempt.script_missing or failure.code == "NOSCRIPT",
                )
            await asyncio.sleep(_PAUSES[min(tries, len(_PAUSES) - 1)])
            tries += 1
            node, failure = asked or self.topology.masters[shard], None
            try:
                connection = await self.pool.connect(node)
            except UnreachableError as error:
                self.topology.doubt()
                # Once an outage is established, calls fail at once rather than pile up.
                if time.monotonic() - min(started, error.since) > PATIENCE_SECONDS:
                    raise StoreError(str(error)) from None
                continue
            if asked:
                connection.send(_ASKING)
            reply = await connection.send(command(attempt))
            if not isinstance(reply, Failure):
                return reply
            failure = reply

    def _learn(self, shard: int, node: Node, failure: Failure) -> Node | None:
        """Act on what a failure says of the masters. Returns the node that an `ASK` names."""
        if failure.code in ("ASK", "MOVED"):
            host, _, port = failure.detail.partition(" ")[2].rpartition(":")
            target = Node(host or node.host, int(port))
            if failure.code == "ASK":
                return target
            self.topology.moved(shard, target)
        elif failure.code in ("READONLY", "MASTERDOWN"):
            self.topology.demoted(node)
        elif failure.code in ("CLUSTERDOWN", *_MAY_HAVE_RUN):
            self.topology.doubt()
        return None


def _is_passing(failure: Failure) -> bool:
    return failure.code in _REDIRECTS | _PASSING | _MAY_HAVE_RUN


def explain(node: Node, failure: Failure) -> StoreError:
    if failure.code in _ADVICE:
        return StoreError(f"Redis at {node} {_ADVICE[failure.code]}")
    if failure.code in _MAY_HAVE_RUN:
        return StoreError(f"Redis at {node} failed: {failure.detail}")
    return StoreError(f"Redis at {node} refused a command: {failure}")
