"""Writes the text format: tags, as in chess's PGN, and then one move on each line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import zip_longest

from landlord.rules import Choice, Rules, format_cards, trick_starts
from landlord.v1 import bot_pb2, cards_pb2, convert, game_pb2, record_pb2, table_pb2
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.records._validation import format_scores

PROGRAM = "program"
"""The `Bot` tag of a player who signed in as a bot. A house bot's tag is its level."""
PRACTICE = "yes"
"""The `Practice` tag of a game that counts for nothing. Other games have no such tag."""


def _words(values: Iterable[tuple[str, int]], prefix: str) -> dict[int, str]:
    """Returns the text format's word for each number of an enum."""
    named = ((number, name.removeprefix(prefix)) for name, number in values if number)
    return {number: name.lower().replace("_", " ") for number, name in named}


MODES = _words(table_pb2.Mode.items(), "MODE_")
ORIGINS = _words(record_pb2.Origin.items(), "ORIGIN_")
ENDINGS = _words(game_pb2.Ending.items(), "ENDING_")
LEVELS = _words(bot_pb2.BotLevel.items(), "BOT_LEVEL_")
ACTORS = _words(game_pb2.Actor.items(), "ACTOR_")


def to_text(record: GameRecord) -> str:
    """Returns the record as text, without suits or move times, which never affect a play."""
    tags = [f"[{name} {dump_json(str(value))}]" for name, value in _tags(record) if value != ""]
    return "\n".join([*tags, "", *_moves(record)]) + "\n"


def dump_json(value: object, separators: tuple[str, str] | None = None) -> str:
    return printable(json.dumps(value, ensure_ascii=False, separators=separators))


def printable(text: str) -> str:
    """Escapes, as JSON does, any character that could break a line or control a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def default_actor(player: table_pb2.Occupant) -> game_pb2.Actor.ValueType:
    return game_pb2.ACTOR_HOUSE if player.house_level else game_pb2.ACTOR_PLAYER


def _tags(record: GameRecord) -> Iterator[tuple[str, object]]:
    yield "Format", record.format_version
    yield "Game", record.game_id
    yield "Mode", MODES.get(record.mode, "")
    yield "Contest", record.contest_id
    if record.HasField("practice"):
        yield "Practice", PRACTICE
        yield "Source", record.practice.source_game_id
        yield "GivenMoves", record.practice.given_steps or ""
        yield "TakeBacks", record.practice.take_backs or ""
    for name, field in (("Start", "start_time"), ("End", "end_time")):
        if record.HasField(field):  # type: ignore[arg-type]
            yield name, f"{getattr(record, field).ToDatetime():%Y-%m-%d %H:%M:%S}Z"
    for seat, player in enumerate(record.players):
        yield f"Name{seat}", player.name
        yield f"Player{seat}", player.player_id
        yield f"Bot{seat}", LEVELS.get(player.house_level, PROGRAM) if player.bot else ""
    yield "Rules", format_rules(convert.rules_from_proto(record.rules))
    yield "Purses", " ".join(map(str, record.purses))
    yield "Origin", ORIGINS.get(record.origin, "")
    yield "Commitment", record.proof.commitment.hex()
    yield "Seed", record.proof.seed.hex()
    for seat, nonce in enumerate(record.proof.nonces):
        yield f"Nonce{seat}", nonce.hex()
    yield "Redeals", record.proof.redeals or ""
    for seat, hand in enumerate(record.hands):
        yield f"Hand{seat}", _ranks(hand.cards)
    yield "Kitty", _ranks(record.kitty)
    yield "Aside", _ranks(record.aside)
    yield "Shown", " ".join(map(str, record.shown_seats))
    yield "First", record.first_bidder
    yield "Landlord", record.landlord if record.HasField("landlord") else ""
    yield "Wild", wild.letter if (wild := convert.wild_from_proto(record.wild)) else ""
    yield "Ending", ENDINGS.get(record.ending, "")
    yield "Scores", format_scores(record.outcome.scores)


def _ranks(cards: Iterable[cards_pb2.Card]) -> str:
    return format_cards(convert.cards_from_proto(list(cards)))


def format_rules(rules: Rules) -> str:
    """Returns the options that differ from the defaults. The defaults never change."""
    standard = asdict(Rules())
    changed = [
        f"{name}={_option(value)}"
        for name, value in asdict(rules).items()
        if value != standard[name]
    ]
    return " ".join(changed) or "standard"


def _option(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else str(value).removesuffix(".0")


def _moves(record: GameRecord) -> Iterator[str]:
    """Yields a line for each move, and a blank line before each lead."""
    steps = [convert.step_from_proto(step) for step in record.steps]
    leads = set(trick_starts(steps)) - {0}
    for index, ((seat, move, _), actor) in enumerate(
        zip_longest(steps, record.actors[: len(steps)])
    ):
        if index in leads:
            yield ""
        unusual = actor in ACTORS and actor != default_actor(record.players[seat])
        text = move if isinstance(move, Choice) else move.declared
        yield f"{seat}: {text}" + (f" {{{ACTORS[actor]}}}" if unusual else "")
