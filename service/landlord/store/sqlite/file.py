"""Opens the database: private to its user, locked to one process, and of a known format."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from landlord.store.protocol import StoreError, StoreInUseError

FILE_NAME = "landlord.sqlite3"
LOCK_NAME = "landlord.lock"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"LWar")


def connect(directory: Path | None, *, synced: bool) -> sqlite3.Connection:
    """Opens or creates the database in `directory`. With `None`, it is in memory."""
    path = _private_file(directory, FILE_NAME) if directory else ":memory:"
    with translating_errors(directory, path), ExitStack() as on_failure:
        database = sqlite3.connect(path, timeout=0, check_same_thread=False)
        on_failure.callback(database.close)
        if directory:
            _lock(database, _private_file(directory, LOCK_NAME))
        _prepare(database, path, synced)
        on_failure.pop_all()
        return database


@contextmanager
def translating_errors(directory: Path | None, path: Path | str) -> Iterator[None]:
    """Turns SQLite's errors into a `StoreError` with advice."""
    try:
        yield
    except sqlite3.Error as error:
        code = error.sqlite_errorcode & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise StoreInUseError(
                f"another process is using the data directory {directory}: the embedded store "
                "serves one engine process, so stop that one, choose another directory with "
                "--data, or share games through --redis"
            ) from None
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _corrupt(path) from None
        raise StoreError(f"cannot use {path}: {error}") from None


def _private_file(directory: Path, name: str) -> Path:
    path = directory / name
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing any descriptor of a file drops the process's lock on it, so never reopen one.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
        if path.stat().st_mode & 0o077 and path.is_file():
            path.chmod(0o600)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(
            f"cannot use {directory} as the data directory ({reason}): choose another with --data"
        ) from None
    return path


def _lock(database: sqlite3.Connection, path: Path) -> None:
    """Locks the directory with a separate file, so that a backup can still read the data.

    The lock lasts until the connection closes or its process dies, so no lock is ever stale.
    """
    database.execute("ATTACH ? AS lock", (str(path),))
    database.execute("PRAGMA lock.locking_mode = EXCLUSIVE")
    database.execute("PRAGMA lock.journal_mode = MEMORY")
    database.execute("PRAGMA lock.user_version = 1")
    # A backup holds the data's own lock for a moment as it begins and ends.
    database.execute("PRAGMA busy_timeout = 1000")


def check(database: sqlite3.Connection, path: Path | str) -> bool:
    """Refuses a file that this release cannot read. Returns whether it has tables yet."""
    [owner] = database.execute("PRAGMA application_id").fetchone()
    [version] = database.execute("PRAGMA user_version").fetchone()
    [tables] = database.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if tables and owner != APPLICATION_ID:
        raise StoreError(f"{path} belongs to another program: choose another directory with --data")
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{path} is in format {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade Landlord War, or choose another directory with --data"
        )
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise _corrupt(path)
    return bool(tables)


def _prepare(database: sqlite3.Connection, path: Path | str, synced: bool) -> None:
    has_tables = check(database, path)
    database.execute("PRAGMA main.journal_mode = WAL")
    # Unsynced, a commit still outlives the process, though not a power cut.
    database.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
    database.execute("PRAGMA fullfsync = ON")
    database.execute("PRAGMA foreign_keys = ON")
    if not has_tables:
        schema = files(__package__).joinpath("schema.sql").read_text()
        database.executescript(
            f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
        )


def _corrupt(path: Path | str) -> StoreError:
    return StoreError(f"{path} is corrupt: restore it from a backup, or move it away to start anew")
