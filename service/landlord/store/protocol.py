"""The interface of a store: documents, logs, due times, ranked sets and notices of commits."""

import math
import os
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

COMMIT_ID_BYTES = 8

Durability = Literal["auto", "none", "replica", "aof", "aof+replica"]
"""What a commit waits for before it is acknowledged. `auto` needs at least a disk sync."""


class StoreError(Exception):
    """The store failed, and a commit may or may not be applied. The message holds no password."""


class StoreInUseError(StoreError):
    """Another engine process holds the embedded store."""


class Key(NamedTuple):
    """Names a document or a ranked set.

    Keys whose ids agree up to the first dot share a shard, and can change in one commit. The
    engine makes every id: users' text is hashed before it becomes one.
    """

    kind: str
    id: str


class Document(NamedTuple):
    version: int
    """Counts commits from 1. After a failover it can go back and be used again."""
    commit_id: bytes
    """A random id, which names one state even when versions repeat."""
    body: bytes

    def undoes(self, earlier: "Document") -> bool:
        """Returns whether the store has lost writes, given that it returned `earlier` before this.

        The answer is wrong for a document that was deleted and created again.
        """
        return self.version <= earlier.version and self.commit_id != earlier.commit_id


class Entry(NamedTuple):
    """What one commit appended to its document's log."""

    version: int
    commit_id: bytes
    body: bytes


class Ranking(NamedTuple):
    """Sets a member's score in a ranked set, or with `None` removes the member."""

    key: Key
    member: str
    score: float | None


class Creation(NamedTuple):
    """A document to create at version 1, unless it already exists."""

    key: Key
    body: bytes
    due: int | None = None


class Write(NamedTuple):
    """Everything that one atomic commit writes."""

    key: Key
    base: Document | None
    """The document that this replaces, compared by commit id. `None` if there must be none."""
    body: bytes | None
    """`None` deletes the document with its log, idempotency keys and due time."""
    due: int | None = None
    """When `lease_due` should next offer the key, in epoch milliseconds. `None` is never."""
    entry: bytes | None = None
    """An entry for the log. A document must log every commit, or none."""
    idempotency_key: bytes = b""
    """A short digest of the request. A later write with the same key is `Repeated`."""
    keep_from: int = 0
    """Drops the log entries and idempotency keys of versions before this one."""
    notify: bool = False
    """Whether to tell the other processes that listen to the key."""
    creations: tuple[Creation, ...] = ()
    """Other documents to create, which must be in the key's shard."""
    rankings: tuple[Ranking, ...] = ()
    """Changes to ranked sets, which must be in the key's shard."""


class Committed(NamedTuple):
    document: Document | None
    """`None` after a deletion."""


class Conflict(NamedTuple):
    """The base is out of date, and nothing changed."""

    document: Document | None


class Repeated(NamedTuple):
    """An earlier commit had this idempotency key. This is checked before `Conflict`."""

    version: int


class Notice(NamedTuple):
    """The news of a commit, which is sent to the processes that listen to its key."""

    base_commit_id: bytes
    document: Document
    entry: bytes | None

    @classmethod
    def of(cls, write: Write, document: Document) -> "Notice":
        return cls(write.base.commit_id if write.base else b"", document, write.entry)


class Memory(NamedTuple):
    """The memory of one Redis master, in bytes."""

    used: int
    limit: int
    """The master's `maxmemory`, or else its machine's memory, or 0 if it reports neither."""


Listener = Callable[[Notice | None], None]
"""Gets each notice, or `None` after a deletion or a possible gap. It must not raise."""


class Store(Protocol):
    """Every coroutine may raise `StoreError`, and may be cancelled without harm to other calls."""

    partly_down: bool
    """Whether the last `lease_due` reached some shards, but not all."""
    on_reconnect: list[Callable[[], None]]
    """Hooks that run on each new connection to a master, before any call uses it."""

    def keys_on_other_masters(self, key: Key) -> list[Key]:
        """Returns a key of the same kind for each master of a Cluster that does not hold `key`."""

    async def load(self, key: Key) -> Document | None: ...

    async def commit(self, write: Write) -> Committed | Conflict | Repeated:
        """Applies the whole write or none of it. A write that is sent twice is applied once."""

    async def read_log(self, key: Key, start: int, limit: int) -> list[Entry]:
        """Returns up to `limit` log entries in order, from version `start` on."""

    async def amend_log(self, key: Key, entry: Entry) -> None:
        """Replaces the body of the entry with this version and commit id, if it is still kept."""

    async def find_request(self, key: Key, idempotency_key: bytes) -> int | None:
        """Returns the version that the commit with this idempotency key made, if any."""

    async def lease_due(self, now: int, until: int, limit: int) -> list[Key]:
        """Returns up to about `limit` keys that are due by `now`, and makes them due at `until`.

        The caller must commit each key's next due time, or else the key is returned again.
        """

    async def rank(self, rankings: Sequence[Ranking]) -> None:
        """Changes ranked sets in any shards, not atomically. An empty set takes no room."""

    async def ranked(
        self, key: Key, limit: int, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        """Returns members with their scores, highest score first, and then highest member first.

        The page starts after `after`, whether or not that member is still in the set.
        """

    async def rank_of(self, key: Key, member: str) -> int | None:
        """Returns how many members `ranked` lists before this one, or `None` if it is absent."""

    async def count(self, key: Key) -> int:
        """Returns the size of a ranked set."""

    async def listen(self, key: Key, listener: Listener) -> None:
        """Sets the key's only listener, which hears of commits made after this returns.

        A notice is only a hint: it can be lost, late, or an echo of this process's own commit.
        """

    def unlisten(self, key: Key) -> None: ...

    async def memory(self) -> list[Memory]:
        """Returns the memory of each Redis master that reports it."""

    async def close(self) -> None: ...


def new_commit_id() -> bytes:
    return os.urandom(COMMIT_ID_BYTES)


def check_rankings(rankings: Sequence[Ranking]) -> None:
    if any(score is not None and math.isnan(score) for _, _, score in rankings):
        raise ValueError("a score must be a number")


def check_write(write: Write) -> None:
    """Raises `ValueError` for a write that Redis could apply only in part."""
    if not write.creations and not write.rankings:
        return
    check_rankings(write.rankings)
    family = write.key.id.partition(".")[0]
    for key, _, _ in (*write.creations, *write.rankings):
        if key.id.partition(".")[0] != family:
            raise ValueError(f"{key} is not in the shard of {write.key}")
