"""Finding each record in the text of a file: JSON Lines, a JSON array, or one record."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

from landlord.v1.records._checking import RecordError
from landlord.v1.records._json import json_fault
from landlord.v1.records._reading import MAX_RECORD_BYTES, too_large, without_comments

_ARRAY = re.compile(r"\[(?!\s*[^\W\d])")
"""A text record starts with a bracket too, but a tag's name follows it."""
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_MAY_START_A_COMMENT = (";", "#", "/", "`", "\ufeff", "\x1a")


class Entry(NamedTuple):
    """One record's text, and where it stands in its file."""

    text: str
    line: int | None = None
    """Where it starts, unless it is the whole file."""
    number: int | None = None
    """Its place among the games, where it may share its line with others."""

    def locate(self, error: RecordError) -> RecordError:
        """A fault in the text, as a fault in the file."""
        line = self.line + (error.line or 1) - 1 if self.line else error.line
        return RecordError(f"game {self.number}: " * bool(self.number) + error.cause, line)


def split_records(lines: Iterable[str]) -> Iterator[Entry]:
    """Tell the file's form from its start, and yield its records. A long line may come in parts."""
    lines, head, said, size = _uncommented(lines), [], list[str](), 0
    for line in lines:
        head.append(line)
        if not line.isspace():
            said.append(line.strip())
        if len(said) == 1 and _ARRAY.match(said[0]):
            return _json_values(chain(head, lines), in_array=True)
        if 0 < len(said) <= 2 and said[0].startswith("{"):
            # A whole object on the first line, or a broken one and then another.
            if said[0].endswith("}") or (len(said) == 2 and said[1].startswith("{")):
                return _json_lines(chain(head, lines))
            if len(said) == 2 and said[0] == "{":
                return _json_values(chain(head, lines), in_array=False)
        if (size := size + len(line)) > MAX_RECORD_BYTES:
            raise too_large(len(head) if len(line) > MAX_RECORD_BYTES else None)
    return iter([Entry("".join(head))])


def _uncommented(lines: Iterable[str]) -> Iterator[str]:
    """The same lines, with those that are comments made blank."""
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


def _json_lines(lines: Iterable[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_RECORD_BYTES:
            raise too_large(number)
        if (bare := line.strip()).startswith("{"):
            yield Entry(bare, number)
        elif bare:
            raise _no_record(number)


def _json_values(lines: Iterator[str], in_array: bool) -> Iterator[Entry]:
    """The objects of an array, or indented ones that follow each other, as `jq` prints them."""
    window = _Window(lines)
    if in_array:
        window.skip_gap()
        window.take(1)
    for number in count(1):
        if (first := window.skip_gap()) != "{":
            break
        entry = Entry("", window.line, number if in_array else None)
        try:
            text = window.take_value()
        except RecordError as error:
            raise entry.locate(error) from None
        yield entry._replace(text=text)
    if in_array and first == "]":
        window.take(1)
        if window.skip_gap():
            raise RecordError("this is not JSON: there is more after the array", window.line)
    elif first:
        raise _no_record(window.line)
    elif in_array:
        raise RecordError(f"the array is cut short after game {number - 1}", window.line)


class _Window:
    """Enough of the text ahead to hold any one record."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._text, self._at = lines, "", 0
        self._is_whole = False
        self.line = 1

    def skip_gap(self) -> str:
        """Pass spaces and commas. Returns the next character, or "" at the end."""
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
        """One JSON value. Raises `RecordError`, with its line counted from the value's start."""
        try:
            _, end = json.JSONDecoder().raw_decode(self._text, self._at)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and error.pos - self._at >= MAX_RECORD_BYTES:
                raise too_large() from None
            raise json_fault(error, self._at) from None
        return self.take(end - self._at)

    def _fill(self) -> None:
        parts, size = list[str](), len(self._text) - self._at
        if self._is_whole or size > MAX_RECORD_BYTES:
            return
        for line in self._lines:
            parts.append(line)
            if (size := size + len(line)) > 2 * MAX_RECORD_BYTES:
                break
        else:
            self._is_whole = True
        self._text, self._at = "".join([self._text[self._at :], *parts]), 0


def _no_record(line: int) -> RecordError:
    return RecordError("this is not a game record, which starts with {", line)
