"""The JSON format: `GameRecord` in protobuf's JSON mapping."""

import json
import re
from collections.abc import Iterator
from typing import Any

from google.protobuf import json_format

from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._checking import FieldError, RecordError, check_version
from landlord.v1.records._text import printable

_FIELDS = {
    name: field for field in GameRecord.DESCRIPTOR.fields for name in (field.name, field.json_name)
}
_PUNCTUATION = re.compile(r"[\s,:]*")
_LONGEST_CAUSE = 200
_MOST_ITEMS = 2001


def to_json(record: GameRecord) -> str:
    """The record as JSON, with a line for each move."""
    members = []
    for key, value in json_format.MessageToDict(record).items():
        if key in ("players", "hands", "steps"):
            items = ",\n".join(f"    {_one_line(item)}" for item in value)
            members.append(f'  "{key}": [\n{items}\n  ]')
        else:
            members.append(f'  "{key}": {_one_line(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def _one_line(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))


def parse_json(text: str, lines: dict[str, int]) -> GameRecord:
    """Read the claims, and note in `lines` where each stands."""
    try:
        whole = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise RecordError(f"this is not JSON: {error.msg}", error.lineno) from None
    except RecursionError:
        raise RecordError("this is not a game record: it is nested too deeply") from None
    except ValueError as error:
        raise RecordError(f"this is not a game record: {str(error)[:_LONGEST_CAUSE]}") from None
    start = text.index("{")
    if isinstance(whole.get("record"), dict):
        # A whole response, as grpcurl prints it.
        start = next(at for key, _, at in _members(text, start) if key == "record")
    record, parts = GameRecord(), []
    for key, value, at in _members(text, start):
        if field := _FIELDS.get(str(key)):
            lines[field.name] = text.count("\n", 0, at) + 1
            if field.is_repeated and isinstance(value, list) and len(value) < _MOST_ITEMS:
                for index, item, item_at in _members(text, at):
                    lines[f"{field.name}.{index}"] = text.count("\n", 0, item_at) + 1
                    parts.append((f"{field.name}.{index}", {key: [item]}))
            else:
                parts.append((field.name, {key: value}))
        elif key in ("formatversion", "FORMATVERSION"):
            cause = "the case of this JSON was changed, which loses its seed: export it again"
            raise RecordError(cause, text.count("\n", 0, at) + 1)
    for path, part in sorted(parts, key=lambda part: part[0] != "format_version"):
        record.MergeFrom(_parse_part(path, part))
        check_version(record.format_version)
    return record


def _parse_part(path: str, part: dict[Any, Any]) -> GameRecord:
    try:
        return json_format.ParseDict(part, GameRecord(), ignore_unknown_fields=True)
    except (json_format.Error, ValueError, TypeError, OverflowError) as error:
        raise FieldError(path, printable(str(error)[:_LONGEST_CAUSE])) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key!r} appears twice in one object")
        members[key] = value
    return members


def _members(text: str, start: int) -> Iterator[tuple[str | int, Any, int]]:
    """The key or index, value and offset of each member of the valid object or array at `start`."""
    decode = json.JSONDecoder().raw_decode
    index, at = 0, _next_token(text, start + 1)
    while text[at] not in "]}":
        key: str | int = index
        if text[start] == "{":
            key, end = decode(text, at)
            at = _next_token(text, end)
        value, end = decode(text, at)
        yield key, value, at
        index, at = index + 1, _next_token(text, end)


def _next_token(text: str, at: int) -> int:
    skipped = _PUNCTUATION.match(text, at)
    return skipped.end() if skipped else at
