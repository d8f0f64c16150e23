"""Splits a file's text into records. The file is JSON Lines, a JSON array, or one record."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

from landlord.v1.records._json import json_error
from landlord.v1.records._reader import MAX_RECORD_BYTES, too_large_error, without_comments
from landlord.v1.records._validation import RecordError

_ARRAY = re.compile(r"\[(?!\s*[^\W\d])")
"""The start of a JSON array. A text record also starts with `[`, but a letter follows it."""
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_MAY_START_A_COMMENT = (";", "#", "/", "`", "\ufeff", "\x1a")


class RecordText(NamedTuple):
    """One record's text, and its position in its file."""

    text: str
    line: int | None = None
    """The line on which the record starts, or `None` if it is the whole file."""
    number: int | None = None
    """The record's number in an array, where several records may share a line."""

    def locate(self, error: RecordError) -> RecordError:
        """Returns the error with its line counted from the start of the file, not the record."""
        line = self.line + (error.line or 1) - 1 if self.line else error.line
        return RecordError(f"game {self.number}: " * bool(self.number) + error.cause, line)


def split_records(lines: Iterable[str]) -> Iterator[RecordText]:
    """Detects the file's format and yields its records. A long line may be passed in parts."""
    lines, head, nonblank, size = _uncommented(lines), [], list[str](), 0
    for line in lines:
        head.append(line)
        if not line.isspace():
            nonblank.append(line.strip())
        if len(nonblank) == 1 and _ARRAY.match(nonblank[0]):
            return _json_values(chain(head, lines), in_array=True)
        if 0 < len(nonblank) <= 2 and nonblank[0].startswith("{"):
            # It is JSON Lines if the first line ends an object, or the second line starts one.
            if nonblank[0].endswith("}") or (len(nonblank) == 2 and nonblank[1].startswith("{")):
                return _json_lines(chain(head, lines))
            if len(nonblank) == 2 and nonblank[0] == "{":
                return _json_values(chain(head, lines), in_array=False)
        if (size := size + len(line)) > MAX_RECORD_BYTES:
            raise too_large_error(len(head) if len(line) > MAX_RECORD_BYTES else None)
    return iter([RecordText("".join(head))])


def _uncommented(lines: Iterable[str]) -> Iterator[str]:
    """Yields the lines, with comments replaced by blank lines."""
    starts_line, at_top, in_block = True, True, False
    for line in lines:
        kept = line
        if in_block or (at_top and line.lstrip().startswith("/*")):
            _, closed, kept = line.partition("*/")
            in_block = not closed
        elif starts_line and line.lstrip().startswith(_MAY_START_A_COMMENT):
            kept = without_comments(line)
        yield kept.rstrip("\x1a") or "\n"
        starts_line, at_top = line.endswith("\n"), at_top and not kept.strip()


def _json_lines(lines: Iterable[str]) -> Iterator[RecordText]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_RECORD_BYTES:
            raise too_large_error(number)
        if (bare := line.strip()).startswith("{"):
            yield RecordText(bare, number)
        elif bare:
            raise _not_a_record_error(number)


def _json_values(lines: Iterator[str], in_array: bool) -> Iterator[RecordText]:
    """Yields the objects of an array, or consecutive indented objects as `jq` prints them."""
    buffer = _ReadBuffer(lines)
    if in_array:
        buffer.skip_separators()
        buffer.take(1)
    for number in count(1):
        if (first := buffer.skip_separators()) != "{":
            break
        record_text = RecordText("", buffer.line, number if in_array else None)
        try:
            text = buffer.take_value()
        except RecordError as error:
            raise record_text.locate(error) from None
        yield record_text._replace(text=text)
    if in_array and first == "]":
        buffer.take(1)
        if buffer.skip_separators():
            raise RecordError("this is not JSON: there is more after the array", buffer.line)
    elif first:
        raise _not_a_record_error(buffer.line)
    elif in_array:
        raise RecordError(f"the array is cut short after game {number - 1}", buffer.line)


class _ReadBuffer:
    """Reads ahead in the text, far enough to contain any one record."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._text, self._at = lines, "", 0
        self._at_end = False
        self.line = 1

    def skip_separators(self) -> str:
        """Skips spaces and commas. Returns the next character, or "" at the end."""
        while True:
            self._fill()
            gap = _BETWEEN_RECORDS.match(self._text, self._at)
            if not (gap and self.take(len(gap[0]))):
                return self._text[self._at : self._at + 1]

    def take(self, size: int) -> str:
        taken = self._text[self._at : self._at + size]
        self._at += size
        self.line += taken.count("\n")
        return taken

    def take_value(self) -> str:
        """Returns one JSON value's text. A `RecordError` counts lines from the value's start."""
        try:
            _, end = json.JSONDecoder().raw_decode(self._text, self._at)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and error.pos - self._at >= MAX_RECORD_BYTES:
                raise too_large_error() from None
            raise json_error(error, self._at) from None
        return self.take(end - self._at)

    def _fill(self) -> None:
        parts, size = list[str](), len(self._text) - self._at
        if self._at_end or size > MAX_RECORD_BYTES:
            return
        for line in self._lines:
            parts.append(line)
            if (size := size + len(line)) > 2 * MAX_RECORD_BYTES:
                break
        else:
            self._at_end = True
        self._text, self._at = "".join([self._text[self._at :], *parts]), 0


def _not_a_record_error(line: int) -> RecordError:
    return RecordError("this is not a game record, which starts with {", line)
