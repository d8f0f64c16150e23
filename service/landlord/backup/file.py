"""Reads and writes the backup file, which protos/landlord/formats/v1/backup.proto describes."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, BufferedWriter
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import DecodeError

from landlord.backup import atomic_file
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.backup_pb2 import BackupItem
from landlord.store import Document, Entry, Key, Ranking
from landlord.store.contents import DocumentItem, IdempotencyItem, Item, LogItem

_TITLE = b"Landlord War backup "
_MAX_ITEM_BYTES = 64 << 20
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, DecodeError)


class BackupError(Exception):
    """A backup or a restore is refused, and has changed nothing."""


@contextmanager
def writing(path: Path) -> Iterator[Callable[[Item], None]]:
    """Yields a function that adds an item to a new backup, which only its owner can read."""
    if path.exists() and path.stat().st_size and _version(path) is None:
        raise BackupError(f"{path} exists and is not a backup: choose another name")
    if not path.parent.is_dir():
        raise BackupError(f"there is no directory {path.parent}")
    try:
        with (
            atomic_file.replacing(path) as raw,
            BufferedWriter(gzip.GzipFile("", "wb", 3, raw), 1 << 16) as file,
        ):

            def write(item: Item) -> None:
                body = _encode(item).SerializeToString()
                file.write(len(body).to_bytes(4) + body)

            file.write(b"%s%d\n" % (_TITLE, FORMAT_VERSION))
            yield write
            file.write(bytes(4))
    except OSError as error:
        raise BackupError(f"cannot write {path}: {error.strerror or error}") from None


def read(path: Path) -> Iterator[Item]:
    """Yields a backup's items. Damage may raise only at the end, so read them all before use."""
    version = _version(path)
    if version is None:
        raise BackupError(f"{path} is not a backup as `landlord backup` wrote it, or is damaged")
    if version > FORMAT_VERSION:
        raise BackupError(
            f"{path} is in format {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade Landlord War"
        )
    try:
        with BufferedReader(gzip.open(path), 1 << 16) as file:
            file.readline()
            while size := int.from_bytes(_exactly(file, 4)):
                yield _decode(BackupItem.FromString(_exactly(file, size)))
            if file.read(1):
                raise BackupError(f"{path} goes on after the end of its backup")
    except _DAMAGE:
        raise BackupError(f"{path} is damaged or cut off") from None


def _version(path: Path) -> int | None:
    try:
        with gzip.open(path) as file:
            title = re.fullmatch(_TITLE + rb"([0-9]+)\n", file.readline(len(_TITLE) + 8))
    except _DAMAGE:
        return None
    return int(title[1]) if title else None


def _exactly(file: BinaryIO, size: int) -> bytes:
    if size > _MAX_ITEM_BYTES or len(data := file.read(size)) < size:
        raise EOFError
    return data


def _encode(item: Item) -> BackupItem:
    out = BackupItem(kind=item.key.kind, id=item.key.id)
    match item:
        case DocumentItem(_, document, due):
            out.part, (out.version, out.commit_id, out.body) = BackupItem.PART_DOCUMENT, document
            if due is not None:
                out.due = due
        case LogItem(_, entry):
            out.part, (out.version, out.commit_id, out.body) = BackupItem.PART_ENTRY, entry
        case IdempotencyItem(_, digest, version):
            out.part, out.body, out.version = BackupItem.PART_IDEMPOTENCY_KEY, digest, version
        case Ranking(_, member, score):
            out.part, out.member, out.score = BackupItem.PART_RANKING, member, score or 0
    return out


def _decode(item: BackupItem) -> Item:
    key = Key(item.kind, item.id)
    match item.part:
        case BackupItem.PART_DOCUMENT:
            due = item.due if item.HasField("due") else None
            return DocumentItem(key, Document(item.version, item.commit_id, item.body), due)
        case BackupItem.PART_ENTRY:
            return LogItem(key, Entry(item.version, item.commit_id, item.body))
        case BackupItem.PART_IDEMPOTENCY_KEY:
            return IdempotencyItem(key, item.body, item.version)
        case BackupItem.PART_RANKING:
            return Ranking(key, item.member, item.score)
    raise DecodeError
