"""Validates the terms that an organiser asks for, and fills in the defaults."""

from google.protobuf.timestamp_pb2 import Timestamp

from landlord.clock import millis
from landlord.errors import invalid
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.rules import STANDARD
from landlord.settings import DAY
from landlord.tables import house_bot
from landlord.tables.core.lifecycle import require_clocks
from landlord.v1 import bot_pb2, convert
from landlord.v1.tournament_pb2 import TournamentTerms

MAX_PLAYERS = 300
_MIN_TABLES, _USUAL_TABLES = 2, 3
"""With two tables, every hand has another to be compared with."""
_BREAK_MS = 10_000
_MAX_BREAK_MS = 600_000
_MAX_START_DAYS = 30


def resolve_terms(asked: TournamentTerms, private: bool) -> TournamentTerms:
    try:
        rules = convert.rules_from_proto(asked.rules)
    except ValueError as error:
        raise invalid(f"rules: {error}") from None
    require_clocks(rules, private, "tournament")
    max_players = _count(asked, "max_players", MAX_PLAYERS, 1, MAX_PLAYERS)
    fewest = _MIN_TABLES * rules.players
    usual_field = min(max(max_players, fewest), _USUAL_TABLES * rules.players)
    level = asked.house_level if asked.HasField("house_level") else bot_pb2.BOT_LEVEL_SKILLED
    terms = TournamentTerms(
        rules=convert.rules_to_proto(rules),
        rounds=_count(asked, "rounds", 3, 1, 100),
        deals_per_round=_count(asked, "deals_per_round", 2, 1, 10),
        min_entrants=_count(asked, "min_entrants", usual_field, fewest, 30),
        max_players=max_players,
        house_level=house_bot(level).house_level,
    )
    pause = _BREAK_MS if rules.bid_time else 0
    if asked.HasField("break_time"):
        pause = asked.break_time.seconds * 1000 + asked.break_time.nanos // 1_000_000
        if not 0 <= pause <= _MAX_BREAK_MS:
            raise invalid(f"break_time must be from 0 to 600 seconds, not {pause / 1000:g}")
    terms.break_time.FromMilliseconds(pause)
    return terms


def table_size(stored: StoredTournament) -> int:
    """Returns how many seats each of the tournament's tables has."""
    return stored.tournament.terms.rules.players or STANDARD.players


def resolve_start(asked: Timestamp, now: int) -> int:
    at = asked.seconds * 1000 + asked.nanos // 1_000_000
    if not now < at <= now + millis(_MAX_START_DAYS * DAY):
        raise invalid(f"start_time must be within the next {_MAX_START_DAYS} days")
    return at


def _count(asked: TournamentTerms, name: str, default: int, least: int, most: int) -> int:
    given = {field.name: value for field, value in asked.ListFields()}
    count: int = given.get(name, default)
    if not least <= count <= most:
        raise invalid(f"{name} must be from {least} to {most}, not {count}")
    return count
