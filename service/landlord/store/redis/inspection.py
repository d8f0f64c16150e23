"""Asks a master which commands it has, and what it does to keep a write."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from redis import RedisError
from redis.exceptions import NoPermissionError

from landlord.store.protocol import StoreError
from landlord.store.redis.errors import NotSentError, command_error
from landlord.store.redis.scripts import NO_OP_WRITE
from landlord.store.redis.url import Node, RedisUrl

_PROBES, _PROBE_MILLIS = 3, 100

Execute = Callable[..., Awaitable[list[Any]]]
"""Sends commands on one connection, and returns the reply or the refusal of each."""


class MasterInfo(NamedTuple):
    """What a master says about itself. `None` stands for what it would not tell."""

    node: Node
    keeps_aof: bool | None
    syncs_every_write: bool | None
    has_config: bool
    has_wait: bool
    has_waitaof: bool
    has_replica: bool | None
    evicts_by: str
    """Its eviction policy, if that policy can drop games."""
    holds_data: bool


async def inspect(execute: Execute, url: RedisUrl, node: Node, key: bytes) -> MasterInfo:
    """Returns what a master offers, given a key that it serves. Raises `StoreError` if it is unfit.

    Each command is tried: hosted services remove some whatever their version, `COMMAND` included.
    """
    info_reply, config, scripted, waited, waited_for_aof = await execute(
        ("INFO",),
        ("CONFIG", "GET", "appendfsync", "no-appendfsync-on-rewrite"),
        ("EVAL", "#!lua flags=no-writes\nreturn 1", 1, key),
        ("WAIT", 0, 1),
        ("WAITAOF", 0, 0, 1),
    )
    info = parse_info(info_reply)
    settings = dict(zip(config[::2], config[1::2], strict=True)) if isinstance(config, list) else {}

    if "sentinel_masters" in info:
        raise StoreError(f"{node} is a Sentinel: write redis+sentinel://{node}/MASTER")
    if info.get("cluster_enabled") == "1" and url.mode != "cluster":
        raise StoreError(f"Redis at {node} is part of a Cluster: write redis+cluster://")
    if info.get("role") == "slave":
        raise NotSentError(f"Redis at {node} is a replica, and the engine needs a master")
    if info.get("loading") == "1":
        raise NotSentError(f"Redis at {node} is still loading its data")
    if isinstance(scripted, RedisError) and scripted.status_code in (None, "ERR"):
        raise StoreError(
            f"Redis at {node}, version {info.get('redis_version', 'unknown')}, cannot run the "
            f"engine's Lua scripts ({scripted}): it needs 7.0 or later, with EVAL allowed"
        )

    keeps_aof = info["aof_enabled"] == "1" if "aof_enabled" in info else None
    skips_syncs = settings.get(b"no-appendfsync-on-rewrite") == b"yes"
    syncs: bool | None = settings.get(b"appendfsync") == b"always" and not skips_syncs
    if keeps_aof and b"appendfsync" not in settings:
        syncs = await _probe_sync(execute, node, key)
    # No game's key has a TTL, so the volatile-* policies leave games alone.
    policy = info.get("maxmemory_policy", "")
    return MasterInfo(
        node,
        keeps_aof,
        syncs_every_write=keeps_aof and syncs,
        has_config=bool(settings),
        has_wait=isinstance(waited, int),
        has_waitaof=isinstance(waited_for_aof, list),
        has_replica=b"state=online" in info_reply if "connected_slaves" in info else None,
        evicts_by=policy if policy.startswith("allkeys") else "",
        holds_data=any(value.startswith("keys=") for value in info.values()),
    )


def parse_info(reply: bytes | Exception) -> dict[str, str]:
    """Returns the fields of a reply to `INFO`, or none if the command failed."""
    lines = reply.decode(errors="replace").splitlines() if isinstance(reply, bytes) else []
    return {name: value for name, _, value in (line.partition(":") for line in lines)}


async def _probe_sync(execute: Execute, node: Node, key: bytes) -> bool | None:
    """Returns whether several writes are each synced at once, which `everysec` cannot do."""
    for _ in range(_PROBES):
        [written] = await execute((*NO_OP_WRITE, 1, key))
        [counts] = await execute(("WAITAOF", 1, 0, _PROBE_MILLIS))
        if isinstance(written, NoPermissionError):
            raise command_error(node, written)
        if isinstance(written, RedisError) or isinstance(counts, RedisError):
            return None
        if not counts[0]:
            return False
    return True
