"""Parses protobuf's JSON mapping quickly, by passing it to the message's constructor.

`json_format` sets each field in Python, but a constructor reads nested dicts and enum names in C.
Only a few keys and values must be converted first. This module accepts only the usual spellings of
JSON values, and its errors are not meant for users.
"""

import json
import re
from base64 import b64decode
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from landlord.v1.records._text_reader import read_time

M = TypeVar("M", bound=Message)
_Convert = Callable[[Any], Any]

_KEY_END = re.compile(r'"\s*:')


def construct(kind: type[M], text: str) -> M:
    """Parses JSON into a message. Raises `ValueError` if the constructor cannot read it."""
    try:
        return kind(**_message_converter(kind.DESCRIPTOR)(_decode(text)))
    except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None


def _decode(text: str) -> Any:
    """Parses JSON, and counts its keys. Raises `ValueError` if the count suggests a duplicate."""
    objects = []

    def collect(members: dict[str, Any]) -> dict[str, Any]:
        objects.append(members)
        return members

    whole = json.loads(text, object_hook=collect)
    keys = sum(map(len, objects))
    if keys != text.count(":") and keys != len(_KEY_END.findall(text)):
        raise ValueError("the text has more keys than its objects")
    return whole


@cache
def _message_converter(message: Descriptor) -> _Convert:
    """Returns a function from a JSON object to the arguments of the message's constructor."""
    fields = {
        key: (field.name, _field_converter(field))
        for field in message.fields
        for key in (field.name, field.json_name)
    }
    plain_keys = {key for key, (name, convert) in fields.items() if key == name and not convert}
    oneofs = [{field.name for field in oneof.fields} for oneof in message.oneofs]
    exclusive_groups = [names for names in oneofs if len(names) > 1]

    def arguments(members: dict[str, Any]) -> dict[str, Any]:
        if plain_keys.issuperset(members):
            return members
        converted = {}
        for key, value in members.items():
            name, convert = fields[key]
            converted[name] = convert(value) if convert else value
        # The constructor would keep the last field of a oneof, but the JSON must be refused.
        for names in exclusive_groups:
            if len(names.intersection(converted)) > 1:
                raise ValueError("two fields of one oneof")
        if len(converted) < len(members):
            raise ValueError("two spellings of one field")
        return converted

    return arguments


def _field_converter(field: FieldDescriptor) -> _Convert | None:
    """Returns a function that converts the field's JSON, or `None` if it needs no conversion."""
    convert: _Convert
    if message := field.message_type:
        if all(
            part.name == part.json_name and not _field_converter(part) for part in message.fields
        ):
            return None
        convert = _WELL_KNOWN.get(message.full_name) or _message_converter(message)
    elif field.type == FieldDescriptor.TYPE_BYTES:
        convert = partial(b64decode, validate=True)
    elif field.cpp_type == FieldDescriptor.CPPTYPE_INT64:
        convert = partial(int, base=10)
    elif field.type == FieldDescriptor.TYPE_BOOL:
        convert = partial(_require_type, bool)
    elif field.is_repeated:
        return partial(_require_type, list)
    else:
        return None
    return partial(_convert_list, convert) if field.is_repeated else convert


def _convert_list(convert: _Convert, items: object) -> list[Any]:
    return list(map(convert, _require_type(list, items)))


def _require_type(kind: type, value: object) -> Any:
    """Checks a type. The constructor would accept a number as a bool, and a string as a list."""
    if type(value) is not kind:
        raise TypeError(f"this is not a {kind.__name__}")
    return value


@lru_cache(maxsize=64)
def _duration(text: str) -> Duration:
    duration = Duration()
    duration.FromJsonString(text)
    return duration


_WELL_KNOWN: dict[str, _Convert] = {
    "google.protobuf.Duration": _duration,
    "google.protobuf.Timestamp": read_time,
}
