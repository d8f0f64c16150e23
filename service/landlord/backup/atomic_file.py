"""Writes a file under a temporary name and then renames it, so it appears whole or not at all."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
    descriptor, temporary = tempfile.mkstemp(_SUFFIX, f"{path.name}.", path.parent)
    try:
        with open(descriptor, "wb") as file:
            _lock(file)
            yield file
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _lock(file: BinaryIO) -> None:
    """Marks the file as in use until it is closed. Raises `OSError` if another process has."""
    # Windows needs no lock, since it deletes no file that is open.
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
