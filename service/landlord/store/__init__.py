"""Where all state lives: Redis in production, and SQLite embedded."""

from landlord.store.protocol import (
    Change,
    Committed,
    Conflict,
    Creation,
    Document,
    Entry,
    Key,
    Listener,
    Notice,
    Ranking,
    Repeated,
    Store,
    StoreError,
)

__all__ = [
    "Change",
    "Committed",
    "Conflict",
    "Creation",
    "Document",
    "Entry",
    "Key",
    "Listener",
    "Notice",
    "Ranking",
    "Repeated",
    "Store",
    "StoreError",
]
