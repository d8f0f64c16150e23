"""What the engine stores. Every document is a protobuf message that carries its version."""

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
    """Read a document, refusing one that this release could misread and then overwrite."""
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
