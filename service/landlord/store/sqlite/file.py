"""Opens the database: private to its user, locked to one process, and of a known format."""

import sqlite3
from contextlib import ExitStack, suppress
from importlib.resources import files
from pathlib import Path

from landlord.store.protocol import StoreError, StoreInUseError

FILE_NAME = "landlord.sqlite3"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"LWar")


def connect(directory: Path | None) -> sqlite3.Connection:
    """Open the database in `directory`, making both if need be; with `None`, one in memory."""
    path = _private_file(directory) if directory else ":memory:"
    try:
        with ExitStack() as on_failure:
            database = sqlite3.connect(path, timeout=0, check_same_thread=False)
            on_failure.callback(database.close)
            _prepare(database, path)
            on_failure.pop_all()
            return database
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
        raise StoreError(f"cannot open {path}: {error}") from None


def _private_file(directory: Path) -> Path:
    path = directory / FILE_NAME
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


def _prepare(database: sqlite3.Connection, path: Path | str) -> None:
    # The lock lasts until the connection closes or its process dies, so none is ever stale.
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.executescript("BEGIN EXCLUSIVE; COMMIT")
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
    # A commit is written to the log before it returns, so it outlives the process. It is synced
    # only at checkpoints: a power cut can lose the last commits, but never half of one.
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA foreign_keys = ON")
    if not tables:
        schema = files(__package__).joinpath("schema.sql").read_text()
        database.executescript(
            f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
        )


def _corrupt(path: Path | str) -> StoreError:
    return StoreError(f"{path} is corrupt: restore it from a backup, or move it away to start anew")
