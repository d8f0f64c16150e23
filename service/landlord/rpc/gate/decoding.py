"""Decodes requests. Each type has a size limit, which bounds the time that decoding takes."""

import re
from functools import cache
from typing import Any, NamedTuple, TypeVar

from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message

from landlord.errors import invalid
from landlord.rules import LARGEST

M = TypeVar("M", bound=Message)

_MAX_LIST_LENGTH = LARGEST.max_hand_size
"""No list in a request is longer than the landlord's hand."""
_SPARE_VALUES = 16
_SMALLEST_LIMIT, _BYTES_PER_VALUE = 16 * 1024, 64
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def decode(message_type: type[M], body: bytes, *, as_json: bool = False) -> M:
    """Returns the request, or raises `RefusedError`. Call it only after `Gate.admit`.

    JSON with an unknown name is refused: a misspelt `private` must not make a public table.
    """
    max_bytes, max_values = bounds(message_type.DESCRIPTOR)
    try:
        if len(body) > max_bytes:
            raise ValueError(f"it is over {max_bytes:,} bytes")
        if not as_json:
            return message_type.FromString(body)
        if not body.lstrip().startswith(b"{"):
            raise ValueError("it must be a JSON object")
        # JSON is slow to parse, so first count its values by the commas and brackets outside
        # strings.
        if sum(map(_STRING.sub(b"", body).count, b",[{")) > max_values:
            raise ValueError(f"it has over {max_values:,} values")
        return json_format.Parse(body, message_type())
    except (ValueError, DecodeError, json_format.ParseError) as error:
        cause = str(error).partition("\n")[0].encode(errors="replace").decode()
        name = message_type.DESCRIPTOR.name
        raise invalid(f"the request is not a valid {name}: {cause}") from None


class Bounds(NamedTuple):
    max_bytes: int
    max_values: int


@cache
def bounds(descriptor: Any) -> Bounds:
    values = _count_values(descriptor) + _SPARE_VALUES
    return Bounds(max(_SMALLEST_LIMIT, values * _BYTES_PER_VALUE), values)


def _count_values(descriptor: Any) -> int:
    return 1 + sum(
        (_MAX_LIST_LENGTH if field.is_repeated else 1)
        * (_count_values(field.message_type) if field.message_type else 1)
        for field in descriptor.fields
    )
