"""Asks Sentinel or the Cluster which node is the master of each shard."""

from collections import deque
from typing import Any

from redis import RedisError, ResponseError
from redis.asyncio import Redis
from redis.asyncio.cluster import ClusterNode, NodesManager
from redis.exceptions import NoPermissionError, RedisClusterException, SlotNotCoveredError

from landlord.store.protocol import StoreError
from landlord.store.redis.errors import connection_error
from landlord.store.redis.layout import SHARDS, SLOTS
from landlord.store.redis.url import Node, RedisUrl


class Sentinels:
    """The URL's Sentinels, which are asked in turn.

    redis-py's `discover_master` needs a command that the documented ACL forbids, and it names the
    old master until every replica has followed the new one.
    """

    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        anonymous = {"username": None, "password": None, "db": 0}
        # A Sentinel may want no password though its master does.
        logins: list[dict[str, Any]] = [url.sentinel_login, {}] if url.sentinel_login else [{}]
        self._clients = deque(
            (node, Redis.from_pool(url.pool(node, **anonymous | login)))
            for node in url.nodes
            for login in logins
        )

    async def masters(self, after_error: bool) -> list[Node]:
        if after_error:
            # The Sentinel that answered last may be cut off from the others.
            self._clients.rotate(-1)
        errors: dict[Node, str] = {}
        for _ in range(len(self._clients)):
            node, client = self._clients[0]
            try:
                if master := await self._ask(client):
                    return [master] * SHARDS
                name = self._url.master_name
                errors[node] = f"the Sentinel at {node} knows no master called {name!r}"
            except RedisError as error:
                errors.setdefault(node, self._explain(node, error))
            self._clients.rotate(-1)
        raise StoreError("; ".join(errors.values()))

    async def close(self) -> None:
        for _, client in self._clients:
            await client.aclose()

    async def _ask(self, client: Redis) -> Node | None:
        name = self._url.master_name
        try:
            address = await client.execute_command("SENTINEL GET-MASTER-ADDR-BY-NAME", name)  # type: ignore[no-untyped-call]
            return Node(address[0].decode(), address[1]) if address else None
        except NoPermissionError:
            # SENTINEL is in @dangerous. INFO gives the same address, but later in a failover.
            for master in (await client.info("sentinel")).values():
                if isinstance(master, dict) and str(master["name"]) == name:
                    host, _, port = master["address"].rpartition(":")
                    return Node(host, int(port))
            return None

    def _explain(self, node: Node, error: RedisError) -> str:
        if isinstance(error, NoPermissionError):
            return f"the Sentinel at {node} must allow its user +sentinel|get-master-addr-by-name"
        if isinstance(error, ResponseError):
            return f"Redis at {node} is not a Sentinel: for a single server, write redis://"
        return str(connection_error(self._url, node, error, "?sentinel_password=PASSWORD"))


class Cluster:
    """A Cluster, which is asked through redis-py's map of slots."""

    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        seeds = [ClusterNode(host, port or 0, **url.options) for host, port in url.nodes]
        self._nodes = NodesManager(seeds, False, url.options, dynamic_startup_nodes=False)

    async def masters(self, after_error: bool) -> list[Node]:
        try:
            await self._nodes.initialize()
            owners = map(self._nodes.get_node_from_slot, SLOTS)
            return [Node(owner.host, int(owner.port)) for owner in owners]
        except (RedisClusterException, IndexError) as error:
            raise self._explain(self._url.nodes[0], error) from None

    async def close(self) -> None:
        await self._nodes.aclose()
        await self._nodes.aclose("startup_nodes")

    def _explain(self, seed: Node, error: Exception) -> StoreError:
        if isinstance(error, SlotNotCoveredError | IndexError):
            return StoreError(
                f"the Cluster at {seed} does not serve every slot: see `redis-cli --cluster check`"
            )
        if isinstance(error.__cause__, RedisError):
            return connection_error(self._url, seed, error.__cause__)
        return StoreError(
            f"Redis at {seed} did not answer CLUSTER SLOTS as a Cluster does: "
            "for a single server, write redis://"
        )
