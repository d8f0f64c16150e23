"""The stored formats. Every document is a protobuf message that carries its format version."""

from typing import Protocol, TypeVar

from landlord.errors import RefusedError
from landlord.formats.upgrades import upgrade
from landlord.v1 import errors_pb2

FORMAT_VERSION = 3


class _Stored(Protocol):
    format_version: int

    def ParseFromString(self, serialized: bytes, /) -> int: ...
    def SerializeToString(self) -> bytes: ...


S = TypeVar("S", bound=_Stored)


def parse_stored(message_type: type[S], body: bytes) -> S:
    """Parses a document. Refuses a later format, which this release could misread and overwrite."""
    stored = message_type()
    stored.ParseFromString(body)
    if stored.format_version > FORMAT_VERSION:
        raise RefusedError(
            errors_pb2.ERROR_REASON_NEWER_FORMAT,
            f"this was stored in format {stored.format_version}, and this server reads up to "
            f"{FORMAT_VERSION}: upgrade the server",
        )
    upgrade(stored)
    return stored
