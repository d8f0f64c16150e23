"""Reads a document's log from a cursor, and checks that the cursor is still in that log."""

from typing import NamedTuple, Self

from landlord.store import Document, Entry, Key, Store


class Cursor(NamedTuple):
    """A position in a log. It holds the commit id too, since versions repeat after a failover."""

    version: int = 0
    """0 is the start of the log."""
    commit_id: bytes = b""

    @classmethod
    def at(cls, commit: Document | Entry | None) -> Self:
        return cls(commit.version, commit.commit_id) if commit else cls()

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Returns the cursor that `format_cursor` wrote, or `None` for any other text."""
        version, _, commit_id = text.partition("-")
        try:
            return cls(int(version, 16), bytes.fromhex(commit_id))
        except ValueError:
            return None


class LogTail(NamedTuple):
    entries: list[Entry]
    is_complete: bool
    """False if entries are missing, because the log was trimmed or a failover rewrote it."""


def format_cursor(document: Document) -> str:
    return f"{document.version:x}-{document.commit_id.hex()}"


async def read_after(store: Store, key: Key, cursor: Cursor, limit: int) -> LogTail:
    """Returns the next entries. If the cursor's own entry is gone, they start at its version."""
    if not cursor.version:
        entries = await store.read_log(key, 1, limit)
        return LogTail(entries, not entries or entries[0].version == 1)
    entries = await store.read_log(key, cursor.version, limit + 1)
    if entries and Cursor.at(entries[0]) == cursor:
        return LogTail(entries[1:], True)
    return LogTail(entries, False)


async def read_between(store: Store, key: Key, cursor: Cursor, end: Cursor) -> LogTail:
    """Returns the entries after `cursor`, up to and including `end`."""
    if cursor == end:
        return LogTail([], True)
    count = max(end.version - cursor.version, 0)
    entries, is_complete = await read_after(store, key, cursor, count)
    return LogTail(entries, is_complete and bool(entries) and Cursor.at(entries[-1]) == end)
