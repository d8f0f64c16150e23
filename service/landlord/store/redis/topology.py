"""Knows which node is the master of each shard, and follows failovers and migrations."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from landlord.store.protocol import StoreError
from landlord.store.redis.connection import Connection, Failure, pack
from landlord.store.redis.layout import SHARDS, SLOTS
from landlord.store.redis.pool import Pool
from landlord.store.redis.url import Node, RedisUrl

# A deposed master takes writes for some seconds more, so waiting for an error is not enough.
_ROUTINE_SECONDS = 1.0
_LEAST_SECONDS = 0.05


class Topology:
    def __init__(self, url: RedisUrl) -> None:
        self.masters = [url.nodes[0]] * SHARDS
        self.on_change: list[Callable[[], None]] = []
        self.on_demotion: list[Callable[[Node], None]] = []
        self._url = url
        self._informants = deque(url.nodes)
        self._pool = Pool(url, Connection, for_discovery=True)
        self._doubted = asyncio.Event()
        self._following: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self._url.mode != "standalone":
            await self._discover()
            self._following = asyncio.create_task(self._follow())

    def doubt(self) -> None:
        """Ask again soon, and ask another node, in case the last one was cut off."""
        self._doubted.set()

    def demoted(self, node: Node) -> None:
        """Hang up on a node that has become a replica: its name may lead to the master by now."""
        for react in self.on_demotion:
            react(node)
        self.doubt()

    def moved(self, shard: int, node: Node) -> None:
        self._adopt([*self.masters[:shard], node, *self.masters[shard + 1 :]])

    async def close(self) -> None:
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])
        await self._pool.close()

    async def _follow(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUTINE_SECONDS):
                    await self._doubted.wait()
                self._informants.rotate(-1)
            self._doubted.clear()
            # Calls that fail report the outage. The last known masters may well still serve.
            with suppress(StoreError):
                await self._discover()
            await asyncio.sleep(_LEAST_SECONDS)

    async def _discover(self) -> None:
        ask = self._ask_sentinel if self._url.mode == "sentinel" else self._ask_cluster
        errors = []
        for _ in range(len(self._informants)):
            try:
                return self._adopt(await ask(self._informants[0]))
            except StoreError as error:
                errors.append(str(error))
                self._informants.rotate(-1)
        raise StoreError("; ".join(errors))

    async def _ask_sentinel(self, sentinel: Node) -> list[Node]:
        name = self._url.master_name
        master = await self._ask(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)
        if master is None:
            raise StoreError(f"the Sentinel at {sentinel} knows no master called {name!r}")
        return [Node(master[0].decode(), int(master[1]))] * SHARDS

    async def _ask_cluster(self, informant: Node) -> list[Node]:
        masters: dict[int, Node] = {}
        members = set(self._url.nodes)
        for first, last, *addresses in await self._ask(informant, "CLUSTER", "SLOTS"):
            nodes = [
                Node(host.decode() if host else informant.host, port)
                for host, port, *_ in addresses
            ]
            members.update(nodes)
            masters.update((slot, nodes[0]) for slot in SLOTS if first <= slot <= last)
        if len(masters) < SHARDS:
            raise StoreError(
                f"the Cluster at {informant} does not serve every slot: "
                "see `redis-cli --cluster check`"
            )
        known = [node for node in self._informants if node in members]
        self._informants = deque([*known, *members.difference(known)])
        return [masters[slot] for slot in SLOTS]

    async def _ask(self, node: Node, *command: str) -> Any:
        reply = await (await self._pool.connect(node)).send(pack(command))
        if isinstance(reply, Failure):
            kind = self._url.mode.capitalize()
            raise StoreError(
                f"Redis at {node} did not answer as a {kind} ({reply.detail}): "
                "for a single server, write redis://"
            )
        return reply

    def _adopt(self, masters: list[Node]) -> None:
        if masters != self.masters:
            self.masters = masters
            for react in self.on_change:
                react()
