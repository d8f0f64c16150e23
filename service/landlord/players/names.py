"""Validates and repairs names. Any script is allowed, but no invisible or control characters."""

import re
import secrets
import unicodedata
from typing import NamedTuple

from landlord.errors import RefusedError, invalid
from landlord.v1 import errors_pb2

_MAX_MARKS_IN_A_ROW = 6
_MAX_CODE_POINTS_PER_LETTER = 4
# Zero-width joiners, which Persian, Indic scripts and emoji need between two non-ASCII characters.
_JOINERS = "\u200c\u200d"
_SELECTOR = re.compile("[\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Characters that draw nothing, although Unicode classes them as letters, marks or symbols.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc\U00016fe4\U0001d159"
# Ranges for emoji and ideographs, some of which may be newer than this Python's Unicode tables.
_RESERVED_RANGES = re.compile("[\U0001f000-\U0001faff\U00020000-\U0002fffd\U00030000-\U0003fffd]")

# Cyrillic and Greek letters that are drawn like the Latin letters in a house bot's name.
_LOOKALIKES = str.maketrans(
    "АВСЕІКМОРЅТХасԁеікорѕхΑΒΕΙΚΜΝΟΡΤΧαικνορ", "ABCEIKMOPSTXacdeikopsxABEIKMNOPTXaikvop"
)
_HOUSE_BOT_NAME = re.compile(
    "(n[o0]v[il1]ce|sk[il1]{3}ed|expert|master|新手|熟手|高手|大[师師])"
    r"(b[o0]t|[机機]器人)(\d*|[a-z])"
)
"""Matches a house bot's name as our clients show it, with any number or letter after it."""


class _Problem(NamedTuple):
    at: int
    cause: str


def clean_name(text: str, max_length: int) -> str:
    """Returns the name in NFC with its spaces tidied, or "" if blank. Refuses a bad name."""
    if len(text) > max_length * _MAX_CODE_POINTS_PER_LETTER:
        raise _too_long(max_length)
    name = _normalised(text)
    if len(name) > max_length:
        raise _too_long(max_length)
    if problem := _first_problem(name):
        raise _refusal(problem.cause, errors_pb2.ERROR_DETAIL_NAME_BAD_CHARACTER)
    return name


def player_name(text: str, max_length: int, *, required: bool) -> str:
    """Returns the name as `clean_name` does, and also refuses a house bot's name."""
    name = clean_name(text, max_length)
    if required and not name:
        raise _refusal(
            "a name is required: it cannot be only spaces", errors_pb2.ERROR_DETAIL_NAME_BLANK
        )
    if looks_like_house_bot(name):
        raise _refusal(
            "that name is kept for the server's own bots", errors_pb2.ERROR_DETAIL_NAME_RESERVED
        )
    return name


def looks_like_house_bot(name: str) -> bool:
    """Returns whether this is a house bot's name, in any case, width, spacing or accents."""
    plain = unicodedata.normalize("NFKD", name).translate(_LOOKALIKES).casefold()
    return bool(_HOUSE_BOT_NAME.fullmatch("".join(filter(str.isalnum, plain))))


def repaired_name(text: str, max_length: int) -> str:
    """Returns the name without the characters that `clean_name` would refuse. It may be "".

    An operator's users chose their nicknames elsewhere, and cannot correct them here.
    """
    # This removes what is bad even between two non-ASCII letters. The rest depends on its
    # neighbours.
    visible = "".join(char for char in text if char.isspace() or _is_visible("字", char, "字"))
    name = _without_problems(" ".join(visible.split())[: max_length * _MAX_CODE_POINTS_PER_LETTER])
    return _without_problems(name[:max_length])


def require_one_line(text: str, what: str) -> None:
    """Refuses an operator's text that has a control character or a line break."""
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in text):
        raise invalid(f"{what} is one line, without control characters")


def random_name(kind: str, max_length: int) -> str:
    return f"{kind} {secrets.randbelow(9000) + 1000}"[-max_length:].strip()


def _normalised(text: str) -> str:
    spaced = "".join(" " if unicodedata.category(char) == "Zs" else char for char in text)
    return unicodedata.normalize("NFC", " ".join(filter(None, spaced.split(" "))))


def _without_problems(name: str) -> str:
    while problem := _first_problem(name := _normalised(name)):
        name = name[: problem.at] + name[problem.at + 1 :]
    return name


def _first_problem(name: str) -> _Problem | None:
    marks, padded = 0, f" {name} "
    for at, char in enumerate(name):
        before, after = padded[at], padded[at + 2]
        if not _is_visible(before, char, after):
            cause = f"a name may not have the control or invisible character {_code(char)}"
            return _Problem(at, cause)
        marks = marks + 1 if unicodedata.category(char)[0] == "M" or char in _JOINERS else 0
        if marks and before == " ":
            return _Problem(at, f"the mark {_code(char)} in the name has no letter to sit on")
        if marks > _MAX_MARKS_IN_A_ROW:
            cause = f"a name may not pile more than {_MAX_MARKS_IN_A_ROW} marks on a letter"
            return _Problem(at, cause)
    return None


def _is_visible(before: str, char: str, after: str) -> bool:
    if char in _JOINERS:
        return not any(other.isascii() or other in _JOINERS for other in (before, after))
    if _SELECTOR.match(char):
        is_keycap = after == "\u20e3"
        return not _SELECTOR.match(before) and (is_keycap or not before.isascii())
    category = unicodedata.category(char)
    if category == "Cn":
        return bool(_RESERVED_RANGES.match(char))
    return category[0] != "C" and category not in ("Zl", "Zp") and char not in _BLANKS


def _code(char: str) -> str:
    return f"U+{ord(char):04X}"


def _too_long(max_length: int) -> RefusedError:
    return _refusal(
        f"a name has at most {max_length} characters",
        errors_pb2.ERROR_DETAIL_NAME_TOO_LONG,
        max_length,
    )


def _refusal(
    message: str, detail: errors_pb2.ErrorDetail.ValueType, limit: int = 0
) -> RefusedError:
    return RefusedError(errors_pb2.ERROR_REASON_INVALID_NAME, message, detail, limit)
