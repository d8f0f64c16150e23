"""What a store does. It knows no game: documents, logs, due times, ranked sets and notices."""

import math
import os
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

COMMIT_ID_BYTES = 8

Durability = Literal["auto", "none", "replica", "aof", "aof+replica"]
"""What a commit waits for before it is acknowledged. `auto` needs at least a sync."""


class StoreError(Exception):
    """The store failed. A commit may or may not have landed. The message holds no password."""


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
    """Random, so it names one state even when versions repeat."""
    body: bytes

    def undoes(self, earlier: "Document") -> bool:
        """Whether the store has lost writes, if it returned `earlier` first and then this.

        It holds only for a document that is not deleted and made again.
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
    """A document to make at version 1, unless it exists."""

    key: Key
    body: bytes
    due: int | None = None


class Change(NamedTuple):
    """One atomic commit."""

    key: Key
    base: Document | None
    """The document that this replaces, compared by commit id. `None` if there must be none."""
    body: bytes | None
    """`None` deletes the document with its log, receipts and due time."""
    due: int | None = None
    """When `lease_due` should next offer the key, in epoch milliseconds. `None` is never."""
    entry: bytes | None = None
    """Appended to the log. A document logs every commit, or none."""
    receipt: bytes = b""
    """A short digest of the request. A later change with the same one is `Repeated`."""
    keep_from: int = 0
    """Drops the entries and receipts of earlier versions."""
    notify: bool = False
    """Whether to tell the other processes that listen to the key."""
    creations: tuple[Creation, ...] = ()
    """In the key's shard."""
    rankings: tuple[Ranking, ...] = ()
    """In the key's shard."""


class Committed(NamedTuple):
    document: Document | None
    """`None` after a deletion."""


class Conflict(NamedTuple):
    """The base is out of date, and nothing changed."""

    document: Document | None


class Repeated(NamedTuple):
    """An earlier commit had this receipt, and nothing changed. This comes before `Conflict`."""

    version: int


class Notice(NamedTuple):
    """A commit by another process."""

    base_commit_id: bytes
    document: Document
    entry: bytes | None

    @classmethod
    def of(cls, change: Change, document: Document) -> "Notice":
        return cls(change.base.commit_id if change.base else b"", document, change.entry)


class Memory(NamedTuple):
    """One Redis master's, in bytes."""

    used: int
    limit: int
    """Its `maxmemory`, or else all of its machine's; 0 if it tells neither."""


Listener = Callable[[Notice | None], None]
"""Gets `None` after a deletion, and whenever notices may have been missed. Must not raise."""


class Store(Protocol):
    """Every coroutine may raise `StoreError`, and may be cancelled without harm to other calls."""

    partly_down: bool
    """Whether the last `lease_due` reached some shards, but not all."""
    on_reconnect: list[Callable[[], None]]
    """Each is called on a new connection to a master, before any call uses it."""

    def keys_on_other_masters(self, key: Key) -> list[Key]:
        """Returns a key of the same kind for each master of a Cluster that does not hold `key`."""

    async def load(self, key: Key) -> Document | None: ...

    async def commit(self, change: Change) -> Committed | Conflict | Repeated:
        """Apply all of the change or none. Sent twice on the wire, it recognises itself."""

    async def read_log(self, key: Key, start: int, limit: int) -> list[Entry]:
        """Up to `limit` of the entries still kept whose version is at least `start`, in order."""

    async def amend_log(self, key: Key, entry: Entry) -> None:
        """Replace the body of the entry with this version and commit id, if it is still kept."""

    async def find_receipt(self, key: Key, receipt: bytes) -> int | None:
        """The version that the commit with this receipt made."""

    async def lease_due(self, now: int, until: int, limit: int) -> list[Key]:
        """Take about `limit` keys at most that are due by `now`, and make them due at `until`.

        Whoever takes a key commits its next due time, or else the key is offered again.
        """

    async def rank(self, rankings: Sequence[Ranking]) -> None:
        """Change ranked sets in any shards, not atomically. An empty set takes no room."""

    async def ranked(
        self, key: Key, limit: int, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        """Members with their scores, by falling score and then falling member.

        The page starts after the place of `after`, whether or not that member is still there.
        """

    async def place(self, key: Key, member: str) -> int | None:
        """How many members `ranked` lists before this one."""

    async def count(self, key: Key) -> int:
        """The size of a ranked set."""

    async def listen(self, key: Key, listener: Listener) -> None:
        """Set the key's one listener. Commits made after this returns are noticed.

        A notice is only a hint: it can be lost, late, or an echo of this process's own commit.
        """

    def unlisten(self, key: Key) -> None: ...

    async def memory(self) -> list[Memory]:
        """For each master that will say. A store on disk has none."""

    async def close(self) -> None: ...


def new_commit_id() -> bytes:
    return os.urandom(COMMIT_ID_BYTES)


def check_rankings(rankings: Sequence[Ranking]) -> None:
    if any(score is not None and math.isnan(score) for _, _, score in rankings):
        raise ValueError("a score must be a number")


def check_change(change: Change) -> None:
    """Raise `ValueError` for a change that Redis could apply only in part."""
    if not change.creations and not change.rankings:
        return
    check_rankings(change.rankings)
    family = change.key.id.partition(".")[0]
    for key, _, _ in (*change.creations, *change.rankings):
        if key.id.partition(".")[0] != family:
            raise ValueError(f"{key} is not in the shard of {change.key}")
