"""From the bytes of a file, however it was saved, to a record that has been checked."""

import codecs
import re

from landlord.rules import Game
from landlord.v1 import convert
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._checking import FieldError, RecordError, replay
from landlord.v1.records._json import parse_json
from landlord.v1.records._parsing import parse_text

MAX_RECORD_BYTES = 1 << 20

_CODE_FENCE = re.compile("^```.*", re.MULTILINE)
"""Left around a record that was copied from a chat."""

# UTF-32 first, since its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def read_record(content: bytes | str) -> GameRecord:
    """Read a record in either format, check it as `replay` does, and fill in what it leaves out.

    Raises `RecordError`, with the line and the cause.
    """
    if len(content) > MAX_RECORD_BYTES:
        raise RecordError(f"this is too large: a record takes at most {MAX_RECORD_BYTES >> 20} MiB")
    text = _decode(content) if isinstance(content, bytes) else content
    text = re.sub("\r\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a")
    text = _CODE_FENCE.sub("", text)
    if not text.strip():
        raise RecordError("this is not a game record: it is empty")
    parse = parse_json if text.lstrip().startswith("{") else parse_text
    lines: dict[str, int] = {}
    try:
        record = parse(text, lines)
        _fill_in(record, replay(record)[-1])
    except FieldError as error:
        line = lines.get(error.path) or lines.get(error.path.partition(".")[0])
        raise RecordError(str(error), line) from None
    return record


def _decode(content: bytes) -> str:
    failures = []
    for encoding in _likely_encodings(content):
        try:
            return content.decode(encoding)
        except UnicodeDecodeError as error:
            failures.append(content[: error.start].decode(encoding).count("\n") + 1)
    raise RecordError("this is not text in UTF-8, UTF-16 or GB18030: save it as UTF-8", failures[0])


def _likely_encodings(content: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return [encoding]
    # A record is mostly ASCII, so UTF-16 shows itself by where its zero bytes fall.
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if max(even, odd) > len(content) // 4:
        return ["utf-16-be" if even > odd else "utf-16-le"]
    return ["utf-8", "gb18030"]


def _fill_in(record: GameRecord, game: Game) -> None:
    """Add the suits, kinds and payments, which follow from the rest."""
    del record.hands[:], record.kitty[:], record.steps[:]
    for hand in game.deal.hands:
        record.hands.add(cards=convert.cards_to_proto(sorted(hand)))
    record.kitty.extend(convert.cards_to_proto(sorted(game.deal.kitty)))
    record.steps.extend(map(convert.step_to_proto, game.history))
    record.rules.CopyFrom(convert.rules_to_proto(game.rules))
    if game.outcome:
        record.outcome.CopyFrom(convert.outcome_to_proto(game.outcome))
