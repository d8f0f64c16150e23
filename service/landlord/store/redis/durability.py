"""Chooses what a commit waits for, and explains why a master cannot give that."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from landlord.store.protocol import Durability, StoreError
from landlord.store.redis.inspection import MasterInfo
from landlord.store.redis.scripts import Command

log = logging.getLogger("landlord.store")

_WAIT_MILLIS = 1500
"""Long enough for `appendfsync everysec`, and shorter than a connection's timeout."""
_SYNC_SETTINGS = ("appendonly yes", "appendfsync always")
_NO_EVICTION = "maxmemory-policy noeviction"
_SERVER_COMMAND = " --".join(("redis-server", *_SYNC_SETTINGS, _NO_EVICTION))
_MEANINGS = {
    "none": "a crash of Redis can lose acknowledged moves",
    "aof": "a move is acknowledged once Redis has synced it to disk",
    "replica": "a move is acknowledged once a replica has it. It survives a failover, "
    "but not a master that restarts first without `appendfsync always`",
    "aof+replica": "a move is acknowledged once Redis has synced it and a replica has it",
}


@dataclass(frozen=True, slots=True)
class Guarantee:
    """What a write has reached before anyone hears of it: the synced file, a replica, or both."""

    aof: bool = False
    replica: bool = False
    waits_for_aof: bool = False
    """Whether batches end in `WAITAOF`. A master that syncs before every reply needs none."""
    trusts_operator: bool = False
    """Whether `--durability aof` is accepted as proof, if a master hides whether it syncs."""

    @property
    def waits(self) -> bool:
        return self.replica or self.waits_for_aof

    def __str__(self) -> str:
        return "+".join(["aof"] * self.aof + ["replica"] * self.replica) or "none"

    def wait_command(self) -> Command:
        name = ("WAITAOF", 1) if self.waits_for_aof else ("WAIT",)
        return *name, int(self.replica), _WAIT_MILLIS

    def wait_problem(self, reply: Any) -> str | None:
        """Returns what went wrong, if the reply to `wait_command` falls short of the guarantee."""
        if isinstance(reply, Exception):
            return f"the wait for durability failed: {reply}"
        synced, replicas = reply if self.waits_for_aof else (True, reply)
        if not synced:
            return f"its append-only file was not synced in {_WAIT_MILLIS} ms"
        if self.replica and not replicas:
            return (
                f"no replica confirmed the write in {_WAIT_MILLIS} ms: attach one, "
                "or choose a --durability without replica"
            )
        return None

    def problem(self, master: MasterInfo) -> str | None:
        """Returns why a master cannot give this, if so. Only the wait finds a missing replica."""
        if master.evicts_by and (self.aof or self.replica):
            fault = f"has the eviction policy {master.evicts_by}, which drops games"
            return _advise(master, fault, _how_to_set(master, _NO_EVICTION))
        if self.replica and not (master.has_wait or self.waits_for_aof):
            return _advise(master, "has no WAIT command, so the engine cannot wait for a replica")
        if not self.aof:
            return None
        if master.keeps_aof is False:
            fault = "keeps no append-only file, so a crash would lose games"
            return _advise(master, fault, _how_to_set(master, *_SYNC_SETTINGS))
        if master.has_waitaof if self.waits_for_aof else master.syncs_every_write:
            return None
        if master.syncs_every_write is False:
            fault = "does not sync each write before it replies, so a crash would lose moves"
            settings = "appendfsync always", "no-appendfsync-on-rewrite no"
            return _advise(master, fault, _how_to_set(master, *settings))
        if self.trusts_operator and not self.waits_for_aof:
            return None
        return _advise(
            master,
            "does not tell whether it syncs each write",
            "Allow the engine's user `+info +config|get`; or, if you know that Redis has "
            "`appendonly yes` and `appendfsync always`, say so with --durability aof",
        )


def choose(asked: Durability, masters: Sequence[MasterInfo]) -> Guarantee:
    """Returns the guarantee. Raises `StoreError`, with advice, if a master cannot give it."""
    if asked == "auto":
        # A replica is no substitute for a sync: it copies a master that restarts empty.
        guarantee = Guarantee(
            aof=True, replica=all(master.has_replica and master.has_wait for master in masters)
        )
    else:
        aof, replica = "aof" in asked, "replica" in asked
        syncs = all(master.syncs_every_write for master in masters)
        waits = aof and (replica or not syncs) and all(master.has_waitaof for master in masters)
        guarantee = Guarantee(aof, replica, waits, trusts_operator=True)
    for master in masters:
        if problem := guarantee.problem(master):
            raise StoreError(problem)
        if guarantee.replica and master.has_replica is False:
            raise StoreError(
                f"durability {asked} needs a replica, and Redis at {master.node} has none: "
                "attach one, or leave replica out"
            )
    return guarantee


def log_guarantee(guarantee: Guarantee, masters: Sequence[MasterInfo]) -> None:
    """Logs the guarantee, and whatever weakens or slows it."""
    level = logging.INFO if guarantee.aof else logging.WARNING
    log.log(level, "durability %s: %s", guarantee, _MEANINGS[str(guarantee)])
    for master in masters:
        if master.evicts_by:
            log.warning("Redis at %s has the eviction policy %s", master.node, master.evicts_by)
        if guarantee.aof and master.syncs_every_write is False:
            log.warning(
                "every call waits for a slow sync of Redis at %s: set `appendfsync always`",
                master.node,
            )


def _advise(master: MasterInfo, fault: str, *remedies: str) -> str:
    """Returns the fault, its remedies, and the weaker settings that this master can give."""
    sentences = [f"Redis at {master.node} {fault}", *remedies]
    if master.has_wait and master.has_replica is not False and not master.evicts_by:
        sentences.append(
            "For a hosted Redis that fails over to a replica and never restarts empty, "
            "use --durability replica"
        )
    return ". ".join([*sentences, "For throwaway data, use --durability none"])


def _how_to_set(master: MasterInfo, *settings: str) -> str:
    quoted = " and ".join(f"`{setting}`" for setting in settings)
    if not master.has_config:
        return f"Set {quoted} in your provider's console, or in redis.conf"
    # A Redis that is restarted with an append-only file that it never had ignores its snapshot.
    first = (
        ", after `redis-cli config set appendonly yes` has saved what it holds"
        if master.holds_data and not master.keeps_aof
        else ""
    )
    return (
        f"If you rent it, set {quoted} in your provider's console. "
        f"If you run it yourself, run it as `{_SERVER_COMMAND}`{first}"
    )
