"""The store, which holds all state: Redis in production, or an embedded SQLite file."""

from landlord.store.opening import open_store
from landlord.store.protocol import (
    Committed,
    Conflict,
    Creation,
    Document,
    Entry,
    Key,
    Listener,
    Memory,
    Notice,
    Ranking,
    Repeated,
    Store,
    StoreError,
    StoreInUseError,
    Write,
)

__all__ = [
    "Committed",
    "Conflict",
    "Creation",
    "Document",
    "Entry",
    "Key",
    "Listener",
    "Memory",
    "Notice",
    "Ranking",
    "Repeated",
    "Store",
    "StoreError",
    "StoreInUseError",
    "Write",
    "open_store",
]
