"""The contents of a store as small items, which backups use for both kinds of store."""

from typing import NamedTuple

from landlord.store.protocol import Document, Entry, Key, Ranking

UNFINISHED_RESTORE = Key("restore", "unfinished")
"""A document that exists while a restore runs, since Redis cannot do one in a transaction."""


class DocumentItem(NamedTuple):
    key: Key
    document: Document
    due: int | None


class LogItem(NamedTuple):
    key: Key
    entry: Entry


class IdempotencyItem(NamedTuple):
    key: Key
    digest: bytes
    version: int


Item = DocumentItem | LogItem | IdempotencyItem | Ranking
"""A document comes first, then its idempotency keys and its log. The group may come twice."""
