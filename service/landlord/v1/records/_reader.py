"""Reads one record in any format and encoding, validates it, and fills in derived fields."""

import json
import re

from landlord.rules import Game
from landlord.v1 import cards_pb2, convert
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._caches import hand_bytes, outcome_message, rules_message
from landlord.v1.records._fast_json import parse_complete_json
from landlord.v1.records._json import parse_json
from landlord.v1.records._text_reader import parse_text
from landlord.v1.records._validation import FieldError, RecordError, fast_replay, quoted, replay

MAX_RECORD_BYTES = 1 << 20

_CODE_FENCE = re.compile("^```.*", re.MULTILINE)
"""A Markdown code fence, which may surround a record that was copied from a chat."""

_COMMENT = re.compile(r"^[ \t]*(;|#|//).*|\A\s*/\*(?s:.*?)\*/", re.MULTILINE)
"""A comment line, or a block comment at the top. JSON has no comments, but people add them."""


def read_record(content: bytes | str, encoding: str | None = None) -> GameRecord:
    """Reads a record in either format, checks it as `replay` does, and fills in what it omits.

    Bytes are in UTF-8, UTF-16 or UTF-32, unless `encoding` names another, such as `"gbk"`. Raises
    `RecordError`, with the line and the cause.
    """
    if len(content) > MAX_RECORD_BYTES:
        raise too_large_error()
    text = _decode(content, encoding) if isinstance(content, bytes) else content
    if parsed := parse_complete_json(text):
        record, steps = parsed
        # An invalid record is read again below, to find the cause and the line.
        if game := fast_replay(record, steps):
            _fill_in_except_steps(record, game)
            return record
    text = without_comments(text)
    if not text.strip():
        raise RecordError("this is not a game record: it is empty")
    if re.match(r"\s*\[\s*\{", text):
        raise RecordError("this is an array of records, which read_records reads")
    parse = parse_json if text.lstrip().startswith("{") else parse_text
    lines: dict[str, int] = {}
    try:
        record = parse(text, lines)
        fill_in(record, replay(record)[-1])
    except FieldError as error:
        line = lines.get(error.path) or lines.get(error.path.partition(".")[0])
        raise RecordError(str(error), line) from None
    return record


def without_comments(text: str) -> str:
    """Removes comments and code fences, without changing any line's number."""
    text = re.sub("\r\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a")
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), _CODE_FENCE.sub("", text))


def too_large_error(line: int | None = None) -> RecordError:
    cause = f"this is too large: a record takes at most {MAX_RECORD_BYTES >> 20} MiB"
    return RecordError(cause, line)


def decoding_error(encoding: str | None, line: int) -> RecordError:
    if encoding:
        return RecordError(f"this is not text in {encoding}", line)
    return RecordError(
        "this is not text in UTF-8, UTF-16 or UTF-32. If it is in a legacy code page, which a "
        "file cannot show, name that with --encoding, such as gbk, big5 or cp1252",
        line,
    )


def unknown_encoding_error(encoding: str | None) -> RecordError:
    return RecordError(f"{quoted(encoding or '')} is not a text encoding")


def _decode(content: bytes, encoding: str | None) -> str:
    try:
        return content.decode(encoding or json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise decoding_error(encoding, content.count(b"\n", 0, error.start) + 1) from None
    except (LookupError, ValueError):
        raise unknown_encoding_error(encoding) from None


def fill_in(record: GameRecord, game: Game) -> None:
    """Adds the fields that follow from the game, such as suits, kinds of play and payments."""
    del record.steps[:]
    record.steps.extend(map(convert.step_to_proto, game.history))
    _fill_in_except_steps(record, game)


def _fill_in_except_steps(record: GameRecord, game: Game) -> None:
    hands = [hand_bytes(tuple(hand)) for hand in game.deal.hands]
    if hands != [hand.SerializeToString() for hand in record.hands]:
        del record.hands[:]
        record.hands.extend(map(cards_pb2.Cards.FromString, hands))
    del record.kitty[:], record.aside[:]
    record.kitty.extend(convert.cards_to_proto(sorted(game.deal.kitty)))
    record.aside.extend(convert.cards_to_proto(sorted(game.deal.aside)))
    record.rules.CopyFrom(rules_message(game.rules))
    record.wild = convert.rank_to_proto(game.wild)
    record.shown_seats[:] = game.shown_before_deal
    if game.outcome:
        record.outcome.CopyFrom(outcome_message(game.outcome))
