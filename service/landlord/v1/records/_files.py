"""Reads and writes files of many records: JSON Lines or a JSON array, optionally compressed."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice

from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._json import to_json_line
from landlord.v1.records._reader import (
    MAX_RECORD_BYTES,
    decoding_error,
    read_record,
    unknown_encoding_error,
)
from landlord.v1.records._splitter import split_records
from landlord.v1.records._validation import RecordError

_GZIP_MAGIC = b"\x1f\x8b"
_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def writing_records(path: str | os.PathLike[str]) -> Iterator[Callable[[GameRecord], object]]:
    """Overwrites the file, and yields a function that adds a record. `.gz` files are compressed."""
    compressed = os.fspath(path).lower().endswith(".gz")
    with gzip.open(path, "wb", compresslevel=6) if compressed else open(path, "wb") as file:
        yield lambda record: file.write(to_json_line(record).encode())


def read_records(
    file: str | os.PathLike[str] | io.BufferedReader, encoding: str | None = None, *, skip: int = 0
) -> Iterator[GameRecord]:
    """Yields each record of a file, checked as by `read_record`, in constant memory.

    The file is JSON Lines, a JSON array, or one record as text or JSON, and may be compressed with
    gzip. The first `skip` records are skipped without being checked. Raises `RecordError` at a bad
    record, with its line.
    """
    # The generator must be closed before the caller's file is, not later by the garbage collector.
    with closing(_lines(file, encoding)) as lines:
        for record_text in islice(split_records(lines), skip, None):
            try:
                record = read_record(record_text.text)
            except RecordError as error:
                raise record_text.locate(error) from None
            yield record


def _lines(
    file: str | os.PathLike[str] | io.BufferedReader, encoding: str | None
) -> Generator[str, None, None]:
    """Yields the file's lines. A line that is longer than any record is yielded in parts."""
    number = 1
    with ExitStack() as stack:
        raw = file if isinstance(file, io.BufferedReader) else stack.enter_context(open(file, "rb"))
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
        try:
            codec = encoding or json.detect_encoding(stream.peek(4)[:4])
            # `surrogateescape` delays a decoding error, so that we can report its line number.
            text = io.TextIOWrapper(stream, codec, "surrogateescape")
            stack.callback(text.detach)
            while line := text.readline(MAX_RECORD_BYTES + 1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise decoding_error(encoding, number)
                yield line
                number += line.endswith("\n")
        except UnicodeError:
            raise decoding_error(encoding, number) from None
        except LookupError:
            raise unknown_encoding_error(encoding) from None
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise RecordError("the compressed file is cut short or damaged here", number) from None
