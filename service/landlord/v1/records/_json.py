"""The JSON format: `GameRecord` in protobuf's JSON mapping."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any

from google.protobuf import json_format

from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._text_reader import read_time
from landlord.v1.records._text_writer import dump_json, printable
from landlord.v1.records._validation import MAX_STEPS, FieldError, RecordError, check_version

_FIELDS = {
    name: field for field in GameRecord.DESCRIPTOR.fields for name in (field.name, field.json_name)
}
_PUNCTUATION = re.compile(r"[\s,:]*")
_MAX_CAUSE_LENGTH = 200


def to_json(record: GameRecord) -> str:
    """Returns the record as JSON, with a line for each move."""
    members = []
    for key, value in json_format.MessageToDict(record).items():
        if key in ("players", "hands", "steps"):
            items = ",\n".join(f"    {dump_json(item)}" for item in value)
            members.append(f'  "{key}": [\n{items}\n  ]')
        else:
            members.append(f'  "{key}": {dump_json(value)}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def to_json_line(record: GameRecord) -> str:
    """Returns the record as one line of a JSON Lines file, including the newline."""
    return dump_json(json_format.MessageToDict(record), separators=(",", ":")) + "\n"


def parse_json(text: str, lines: dict[str, int]) -> GameRecord:
    """Parses a record without validating it, and stores each field's line number in `lines`."""
    try:
        whole = json.loads(text, object_pairs_hook=_reject_duplicate_keys)
    except (ValueError, RecursionError) as error:
        raise json_error(error) from None
    start = text.index("{")
    if isinstance(whole.get("record"), dict):
        # The text is a whole `GetRecord` response, as grpcurl prints it.
        start = next(at for key, _, at in _members(text, start) if key == "record")
    record = GameRecord()
    # The version is parsed first, so that a later format is reported instead of being misread.
    parts = sorted(_parts(text, start, lines), key=lambda part: part[0] != "format_version")
    for path, part in parts:
        record.MergeFrom(_parse_part(path, part))
        check_version(record.format_version)
    return record


def json_error(error: ValueError | RecursionError, start: int = 0) -> RecordError:
    """Rewords a JSON decoder's error for the user. Lines are counted from the offset `start`."""
    if isinstance(error, json.JSONDecodeError):
        line = error.doc.count("\n", start, error.pos) + 1
        return RecordError(f"this is not JSON: {error.msg}", line)
    cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
    return RecordError(f"this is not a game record: {cause[:_MAX_CAUSE_LENGTH]}")


def _parts(text: str, start: int, lines: dict[str, int]) -> Iterator[tuple[str, dict[Any, Any]]]:
    """Yields each field or list item with its path, so that an error can name the item's line."""
    breaks = [found.start() for found in re.finditer("\n", text)]
    for key, value, at in _members(text, start):
        line = bisect(breaks, at) + 1
        if key in ("formatversion", "FORMATVERSION"):
            raise RecordError("this JSON has lost its case, and its seed with it", line)
        if not (field := _FIELDS.get(str(key))):
            continue
        lines[field.name] = line
        if not (field.is_repeated and isinstance(value, list)):
            yield field.name, {key: value}
        elif len(value) > MAX_STEPS:
            raise RecordError(f"no game has more than {MAX_STEPS:,} {field.name}", line)
        else:
            for index, item, item_at in _members(text, at):
                lines[f"{field.name}.{index}"] = bisect(breaks, item_at) + 1
                yield f"{field.name}.{index}", {key: [item]}


def _parse_part(path: str, part: dict[Any, Any]) -> GameRecord:
    ((key, value),) = part.items()
    try:
        if path in ("start_time", "end_time"):
            part = {key: _normalize_time(value)}
        # A later release may add fields, but a game cannot be checked without all of its rules.
        return json_format.ParseDict(part, GameRecord(), ignore_unknown_fields=path != "rules")
    except (json_format.Error, ValueError, TypeError, OverflowError) as error:
        cause = str(error)
        if isinstance(error, json_format.Error) and not isinstance(value, dict | list):
            cause = f"{key} cannot be {json.dumps(value)}"
        raise FieldError(path, printable(cause[:_MAX_CAUSE_LENGTH])) from None


def _normalize_time(time: object) -> object:
    """Rewrites a time in JSON's format. Any spelling that the text format accepts is allowed."""
    return None if time is None else read_time(str(time)).ToJsonString()


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key!r} appears twice in one object")
        members[key] = value
    return members


def _members(text: str, start: int) -> Iterator[tuple[str | int, Any, int]]:
    """Yields the key or index, value and offset of each item in the object or array at `start`."""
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
