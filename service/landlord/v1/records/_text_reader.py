"""Parses the text format."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from google.protobuf.timestamp_pb2 import Timestamp

from landlord.rules import LARGEST, STANDARD, Choice, Layout, Rules, parse_cards, parse_play
from landlord.rules.wild import wild_rank
from landlord.v1 import bot_pb2, cards_pb2, convert, game_pb2, table_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records import _text_writer
from landlord.v1.records._validation import MAX_STEPS, RecordError, check_version, quoted

T = TypeVar("T")

_TAG = re.compile(r'\[\s*(\w+)\s*["“](.*)["”]\s*\]')
_MOVE = re.compile(r"([0-9]) ?: ?([^{}]+)(?:\{([^{}]*)\})?")
_CHOICES = {choice.value: choice for choice in Choice}
_MAX_LINE_LENGTH = 4096
_FIELD_PATHS = {
    "format": "format_version",
    "rules": "rules",
    "origin": "origin",
    "seed": "proof.seed",
    "redeals": "proof.redeals",
    "kitty": "kitty",
    "aside": "aside",
    "first": "first_bidder",
    "landlord": "landlord",
    "wild": "wild",
    "shown": "shown_seats",
    "purses": "purses",
    "givenmoves": "practice",
    "ending": "ending",
    "scores": "outcome",
    **{f"hand{seat}": f"hands.{seat}" for seat in LARGEST.seats},
    **{f"nonce{seat}": "proof.nonces" for seat in LARGEST.seats},
}


class _Tags:
    """A file's tags. Unknown tags are ignored, because a later release may add some."""

    def __init__(self) -> None:
        self.found: dict[str, tuple[str, int]] = {}

    def add(self, name: str, value: str, line: int) -> None:
        if name.lower() in self.found:
            cause = f"the tag {quoted(name)} comes a second time: a file holds one game"
            raise RecordError(cause, line)
        self.found[name.lower()] = value, line

    def get(self, name: str, read: Callable[[str], T]) -> T | None:
        value, line = self.found.get(name.lower(), ("", 0))
        try:
            return read(value) if value.strip() else None
        except ValueError as error:
            raise RecordError(f"{name}: {error}", line) from None

    def require(self, name: str, read: Callable[[str], T]) -> T:
        value = self.get(name, read)
        if value is None:
            raise RecordError(f'the tag [{name} "…"] is missing')
        return value


def parse_text(text: str, lines: dict[str, int]) -> GameRecord:
    """Parses a record without validating it, and stores each field's line number in `lines`."""
    tags, moves = _Tags(), []
    for number, padded in enumerate(text.split("\n"), 1):
        line = padded.strip()
        if len(line) > _MAX_LINE_LENGTH:
            raise RecordError(f"a line takes at most {_MAX_LINE_LENGTH:,} characters", number)
        if tag := _TAG.fullmatch(line):
            tags.add(tag[1], tag[2], number)
        elif line and not line.startswith(";"):
            moves.append((line, number))
    if not tags.found:
        raise RecordError('this is not a game record, which starts with [Format "1"]', 1)
    lines.update(
        {_FIELD_PATHS[name]: line for name, (_, line) in tags.found.items() if name in _FIELD_PATHS}
    )
    if version := tags.get("Format", _number):
        check_version(version)
    if len(moves) > MAX_STEPS:
        raise RecordError(f"no game has more than {MAX_STEPS:,} moves", moves[MAX_STEPS][1])
    rules, steps = tags.get("Rules", parse_rules), []
    layout = (rules or STANDARD).layout
    _check_hand_tags(tags, layout)
    for index, (line, number) in enumerate(moves):
        lines[f"steps.{index}"] = number
        try:
            steps.append(_step(line, layout))
        except ValueError as error:
            raise RecordError(str(error), number) from None
    record = _record_from_tags(tags, rules)
    for step, actor in steps:
        record.steps.append(step)
        record.actors.append(actor or _text_writer.default_actor(record.players[step.seat]))
    return record


def _check_hand_tags(tags: _Tags, layout: Layout) -> None:
    """Refuses a hand beyond the last seat, which usually means that `Rules` lacks `players`."""
    if spare := tags.found.get(f"hand{layout.players}"):
        cause = f"there is no seat {layout.players}: the Rules tag means players={layout.players}"
        raise RecordError(cause, spare[1])


def _record_from_tags(tags: _Tags, rules: Rules | None) -> GameRecord:
    seats = (rules or STANDARD).layout.seats
    game_id = tags.get("Game", _normalize) or ""
    record = GameRecord(
        format_version=tags.require("Format", _number),
        game_id=game_id,
        table_id=game_id.partition(".")[0],
        mode=tags.get("Mode", _one_of(_text_writer.MODES)) or table_pb2.MODE_UNSPECIFIED,
        contest_id=tags.get("Contest", _normalize) or "",
        start_time=tags.get("Start", read_time),
        end_time=tags.get("End", read_time),
        players=[_player(tags, seat) for seat in seats],
        rules=convert.rules_to_proto(rules) if rules else None,
        origin=tags.require("Origin", _one_of(_text_writer.ORIGINS)),
        hands=[cards_pb2.Cards(cards=tags.require(f"Hand{seat}", _cards)) for seat in seats],
        kitty=tags.get("Kitty", _cards),
        aside=tags.get("Aside", _cards),
        first_bidder=tags.require("First", _number),
        landlord=tags.get("Landlord", _number),
        wild=convert.rank_to_proto(tags.get("Wild", wild_rank)),
        shown_seats=tags.get("Shown", _numbers),
        purses=tags.get("Purses", _purses),
        ending=tags.require("Ending", _one_of(_text_writer.ENDINGS)),
        outcome=tags.get("Scores", partial(_outcome, len(seats))),
        practice=_practice(tags),
    )
    if seed := tags.get("Seed", _bytes):
        record.proof.seed, record.proof.commitment = seed, tags.require("Commitment", _bytes)
        record.proof.nonces.extend(tags.get(f"Nonce{seat}", _bytes) or b"" for seat in seats)
        record.proof.redeals = tags.get("Redeals", _number) or 0
    return record


def _practice(tags: _Tags) -> game_pb2.Practice | None:
    practice = game_pb2.Practice(
        source_game_id=tags.get("Source", _normalize) or "",
        given_steps=tags.get("GivenMoves", _number) or 0,
        take_backs=tags.get("TakeBacks", _number) or 0,
    )
    return practice if tags.get("Practice", _one_of({1: _text_writer.PRACTICE})) else None


def _player(tags: _Tags, seat: int) -> table_pb2.Occupant:
    level = tags.get(f"Bot{seat}", _one_of({0: _text_writer.PROGRAM, **_text_writer.LEVELS}))
    return table_pb2.Occupant(
        name=tags.get(f"Name{seat}", _name) or "",
        player_id=tags.get(f"Player{seat}", _normalize) or "",
        bot=level is not None,
        house_level=level or bot_pb2.BOT_LEVEL_UNSPECIFIED,
    )


def _step(line: str, layout: Layout) -> tuple[game_pb2.Step, Any]:
    found = _MOVE.fullmatch(_normalize(line.partition(";")[0]))
    if not found:
        raise ValueError(
            f'{quoted(line)} is neither a tag, such as [First "0"], nor a move, such as 0: 3336'
        )
    seat, move = layout.seat(int(found[1])), found[2].strip()
    actor = _one_of(_text_writer.ACTORS)(found[3]) if found[3] else None
    if choice := _CHOICES.get(move):
        return game_pb2.Step(seat=seat, choice=convert.choice_to_proto(choice)), actor
    try:
        return game_pb2.Step(seat=seat, play=_play(move)), actor
    except ValueError as error:
        raise ValueError(f"{quoted(move)} is not a move: {error}") from None


def _normalize(text: str) -> str:
    """Removes differences of case, spacing and character width."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _name(text: str) -> str:
    try:
        name: str = json.loads(f'"{text}"', strict=False)
        name.encode()
    except ValueError:
        raise ValueError('write a quote as \\" and a backslash as \\\\') from None
    return name


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", _normalize(text)):
        raise ValueError(f"{quoted(text)} is not a whole number")
    return int(_normalize(text))


def _numbers(text: str) -> list[int]:
    return [_number(word) for word in _normalize(text).replace(",", " ").split()]


def _purses(text: str) -> list[int]:
    purses = _normalize(text).split()
    if not all(re.fullmatch("[0-9]{1,18}", purse) for purse in purses):
        raise ValueError(f"{quoted(text)} is not a purse for each seat, such as 500 0 2000")
    return [int(purse) for purse in purses]


def _play(text: str) -> cards_pb2.Play:
    move = convert.move_to_proto(parse_play(text))
    return cards_pb2.Play(cards=move.cards.cards, kind=move.reading.kind, rank=move.reading.rank)


def _bytes(text: str) -> bytes:
    try:
        return bytes.fromhex(_normalize(text))
    except ValueError:
        raise ValueError(f"{quoted(text)} is not bytes in hexadecimal") from None


def _cards(text: str) -> list[cards_pb2.Card]:
    return convert.cards_to_proto(parse_cards(text))


def read_time(text: str) -> Timestamp:
    time = Timestamp()
    try:
        time.FromDatetime(datetime.fromisoformat(_normalize(text).upper()))
        time.ToDatetime()
    except (ValueError, OverflowError):
        raise ValueError(f"{quoted(text)} is not a time, such as 2030-01-31 19:05:00Z") from None
    return time


def _outcome(players: int, text: str) -> game_pb2.Outcome:
    scores = _normalize(text).replace("−", "-").replace(",", " ").split()
    if len(scores) != players or not all(re.fullmatch("[+-]?[0-9]{1,18}", s) for s in scores):
        raise ValueError(f"{quoted(text)} is not a score for each of {players} seats")
    return game_pb2.Outcome(scores=map(int, scores))


def _one_of(words: dict[int, str]) -> Callable[[str], Any]:
    def read(text: str) -> int:
        for number, word in words.items():
            if word == _normalize(text):
                return number
        raise ValueError(f"{quoted(text)} is not one of: {', '.join(words.values())}")

    return read


def parse_rules(text: str) -> Rules:
    """Parses a `Rules` tag's text, such as `spring=off wild_cards=on`. Raises `ValueError`."""
    standard, options = asdict(Rules()), {}
    for word in [] if _normalize(text) == "standard" else _normalize(text).split():
        name, _, value = word.partition("=")
        if name not in standard:
            raise ValueError(f"{quoted(name)} is not an option: there are {', '.join(standard)}")
        options[name] = _option(name, value, standard[name])
    return Rules(**options)


def _option(name: str, value: str, standard: object) -> Any:
    if isinstance(standard, bool):
        if value not in ("on", "off"):
            raise ValueError(f"write {name}=on or {name}=off")
        return value == "on"
    if isinstance(standard, str):
        return _text_writer.printable(value[:40])
    if value == "none":
        return None
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,9})?", value):
        raise ValueError(f"{name} takes a number, not {quoted(value)}")
    return float(value) if isinstance(standard, float) or "." in value else int(value)
