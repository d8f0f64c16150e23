"""The embedded store: one SQLite file, held by one engine process."""

from landlord.store.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
