"""Writes a file under a temporary name and then renames it, so it appears whole or not at all."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

_SUFFIX = ".landlord.part"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a private file, which replaces `path` if the block ends without an error.

    First it deletes the temporary files that killed processes have left in the same directory.
    """
    for leftover in path.parent.glob(f"*{_SUFFIX}"):
        with suppress(OSError), leftover.open("r+b") as file:
            _lock(file)
            file.close()
            leftover.unlink()
    # The file is created inside the `try`, so that an interrupt cannot leave it behind.
    temporary = path.parent / f"{path.name}.{secrets.token_hex(4)}{_SUFFIX}"
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=0o600)) as file:
            _lock(file)
            yield file
            file.flush()
            os.fsync(file)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _lock(file: BinaryIO) -> None:
    """Marks the file as in use until it is closed. Raises `OSError` if another process has."""
    # Windows needs no lock, since it deletes no file that is open.
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
