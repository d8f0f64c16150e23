"""Typed documents: reading, editing and committing the protobuf messages of one kind.

Writes are optimistic. A commit fails if the document has changed since it was read, and the
writer then reads it again and repeats its edit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from landlord.formats import FORMAT_VERSION, S, parse_stored
from landlord.store import Committed, Creation, Document, Key, Ranking, Store, StoreError, Write
from landlord.subscriptions import Subscriptions

_MAX_ATTEMPTS = 200


def attempts() -> Iterator[int]:
    """Counts the attempts of a retry loop. Raises `StoreError` if the loop does not end."""
    yield from range(_MAX_ATTEMPTS)
    raise StoreError("the document keeps changing, because other calls write it")


@dataclass
class Documents(Generic[S]):
    """The documents of one kind, by id."""

    store: Store
    kind: str
    message_type: type[S]
    due: Callable[[S], int | None] = lambda _: None
    """Returns when the kind's timer handler should next run for a document that is being saved."""
    subscriptions: Subscriptions | None = None
    """If this is set, the document's subscribers are notified of each commit."""

    def key(self, id: str) -> Key:
        return Key(self.kind, id)

    async def read_or_blank(self, id: str) -> "Draft[S]":
        """Returns a draft of the document, which is blank if there is none."""
        return Draft(self, id, await self.store.load(self.key(id)))

    async def read(self, id: str) -> "Draft[S] | None":
        """Returns a draft of the document, or `None` if there is none."""
        draft = await self.read_or_blank(id)
        return draft if draft.base else None

    async def get(self, id: str) -> S | None:
        """Returns the document's message, for a caller that will not write it."""
        draft = await self.read(id)
        return draft.stored if draft else None

    async def create(self, id: str, stored: S, due: int | None = None) -> bool:
        """Stores a new document. Returns False if the id is taken."""
        return await Draft(self, id, None, stored).save(due=due)

    async def update(self, id: str, edit: Callable[[S], None]) -> S | None:
        """Edits the document, retrying until a commit succeeds. Returns `None` if there is none.

        An edit that changes nothing is not committed.
        """
        for _ in attempts():
            if not (draft := await self.read(id)):
                return None
            before = (stored := draft.stored).SerializeToString()
            edit(stored)
            if stored.SerializeToString() == before or await draft.save():
                break
        return stored

    async def delete(self, id: str) -> None:
        for _ in attempts():
            if not (draft := await self.read(id)) or await draft.delete():
                return


class Draft(Generic[S]):
    """A copy of a document. Edit its message, `stored`, in place, and then call `save`."""

    def __init__(
        self, documents: Documents[S], id: str, base: Document | None, stored: S | None = None
    ) -> None:
        self.documents, self.id = documents, id
        self.base = base
        """The committed document that this draft replaces, or `None` if there is none."""
        self.stored = stored or parse_stored(documents.message_type, base.body if base else b"")

    @property
    def version(self) -> int:
        return self.base.version if self.base else 0

    async def save(
        self,
        *rankings: Ranking,
        due: int | None = None,
        entry: bytes | None = None,
        idempotency_key: bytes = b"",
        keep_from: int = 0,
        creations: Sequence[Creation] = (),
    ) -> bool:
        """Commits the draft. Returns False if the document has changed since it was read.

        `Write` explains the arguments. Without `due`, `Documents.due` gives the due time.
        """
        self.stored.format_version = FORMAT_VERSION
        body, due = self.stored.SerializeToString(), due or self.documents.due(self.stored)
        write = Write(
            self.documents.key(self.id), self.base, body, due, entry, idempotency_key, keep_from
        )
        return await self._commit(write._replace(creations=(*creations,), rankings=rankings))

    async def delete(self, *rankings: Ranking) -> bool:
        """Deletes the document. Returns False if it has changed since it was read."""
        key = self.documents.key(self.id)
        return await self._commit(Write(key, self.base, None, rankings=rankings))

    async def _commit(self, write: Write) -> bool:
        result = await (self.documents.subscriptions or self.documents.store).commit(write)
        if isinstance(result, Committed):
            self.base = result.document
        return isinstance(result, Committed)
