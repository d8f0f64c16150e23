"""Looks a master over at start-up: refuses what cannot work, and warns of what can lose games."""

import logging

from landlord.store.protocol import Durability, StoreError
from landlord.store.redis.connection import Connection, Failure, pack

log = logging.getLogger("landlord.store")


async def inspect(master: Connection, mode: str, durability: Durability) -> None:
    node = master.node
    reply = await master.send(pack(("INFO",)))
    if isinstance(reply, Failure):
        log.warning("cannot check the settings of Redis at %s: %s", node, reply)
        return
    lines = (line.partition(":") for line in reply.decode(errors="replace").splitlines())
    info = {name: value for name, _, value in lines}
    release = info.get("redis_version", "7.2")
    version = tuple(int(part) for part in release.split(".")[:2])

    if version < (7, 0):
        raise StoreError(f"Redis at {node} is version {release}: the engine needs 7.0 or later")
    if info.get("cluster_enabled") == "1" and mode != "cluster":
        raise StoreError(f"Redis at {node} is part of a Cluster: write redis+cluster://")
    if "aof" in durability:
        if version < (7, 2):
            raise StoreError(
                f"durability {durability} needs WAITAOF, which Redis {release} at {node} lacks: "
                "upgrade to 7.2 or later, or set `appendfsync always` and leave aof out"
            )
        if info.get("aof_enabled") == "0":
            raise StoreError(
                f"durability {durability} needs an append-only file, and Redis at {node} keeps "
                "none: set `appendonly yes` and `appendfsync always`"
            )
        fsync = await master.send(pack(("CONFIG", "GET", "appendfsync")))
        if isinstance(fsync, list) and fsync[1:] not in ([], [b"always"]):
            log.warning(
                "Redis at %s has `appendfsync %s`, so every move waits for a slow sync: "
                "set `appendfsync always`",
                node,
                fsync[1].decode(),
            )
    if "replica" in durability and info.get("connected_slaves") == "0":
        raise StoreError(
            f"durability {durability} needs a replica, and Redis at {node} has none: "
            "attach one, or leave replica out"
        )

    # No key of the store has a TTL, so the volatile-* policies leave games alone.
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        log.warning(
            "Redis at %s has the eviction policy %s, which can drop games in play when memory "
            "runs short: set `maxmemory-policy noeviction`",
            node,
            policy,
        )
