"""Validates the terms that an organiser asks for, and fills in the defaults."""

from google.protobuf.timestamp_pb2 import Timestamp

from landlord.clock import millis
from landlord.errors import invalid
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.rules import STANDARD
from landlord.settings import DAY
from landlord.tables import house_bot
from landlord.tables.core.lifecycle import require_clocks
from landlord.v1 import bot_pb2, convert, errors_pb2
from landlord.v1.tournament_pb2 import TOURNAMENT_FORMAT_KNOCKOUT, Prize, TournamentTerms

_MAX_DUPLICATE_PLAYERS, _MAX_KNOCKOUT_PLAYERS = 300, 3000
_MAX_COINS = 10**12
_MAX_PRIZES, _MAX_PRIZE_PLACES = 20, 300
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
    most = _MAX_KNOCKOUT_PLAYERS if asked.format else _MAX_DUPLICATE_PLAYERS
    max_players = _count(asked, "max_players", most, 1, most)
    fewest = _MIN_TABLES * rules.players
    usual_field = min(max(max_players, fewest), _USUAL_TABLES * rules.players)
    level = asked.house_level if asked.HasField("house_level") else bot_pb2.BOT_LEVEL_SKILLED
    terms = TournamentTerms(
        rules=convert.rules_to_proto(rules),
        deals_per_round=_count(asked, "deals_per_round", 2, 1, 10),
        min_entrants=_count(asked, "min_entrants", usual_field, fewest, 30),
        max_players=max_players,
        house_level=house_bot(level).house_level,
        format=asked.format,
        entry_fee=_count(asked, "entry_fee", 0, 0, _MAX_COINS),
        prizes=_prizes(asked),
    )
    if asked.format == TOURNAMENT_FORMAT_KNOCKOUT:
        if asked.HasField("rounds"):
            raise invalid("a knockout's rounds follow from its entrants: leave rounds out")
        if None in (rules.bid_time, rules.double_time, rules.play_time):
            raise invalid("a knockout must have clocks", errors_pb2.ERROR_DETAIL_CLOCKS_REQUIRED)
        terms.advance_percent = _count(asked, "advance_percent", 50, 10, 75)
    elif asked.format:
        raise invalid(f"{asked.format} is not a tournament format")
    elif asked.HasField("advance_percent"):
        raise invalid("only a knockout has an advance_percent")
    else:
        terms.rounds = _count(asked, "rounds", 3, 1, 100)
    pause = _BREAK_MS if rules.bid_time else 0
    if asked.HasField("break_time"):
        pause = asked.break_time.seconds * 1000 + asked.break_time.nanos // 1_000_000
        if not 0 <= pause <= _MAX_BREAK_MS:
            raise invalid(f"break_time must be from 0 to 600 seconds, not {pause / 1000:g}")
    terms.break_time.FromMilliseconds(pause)
    return terms


def is_knockout(stored: StoredTournament) -> bool:
    return stored.tournament.terms.format == TOURNAMENT_FORMAT_KNOCKOUT


def is_for_coins(terms: TournamentTerms) -> bool:
    return bool(terms.entry_fee or terms.prizes)


def table_size(stored: StoredTournament) -> int:
    """Returns how many seats each of the tournament's tables has."""
    return stored.tournament.terms.rules.players or STANDARD.players


def resolve_start(asked: Timestamp, now: int) -> int:
    at = asked.seconds * 1000 + asked.nanos // 1_000_000
    if not now < at <= now + millis(_MAX_START_DAYS * DAY):
        raise invalid(
            f"start_time must be within the next {_MAX_START_DAYS} days",
            errors_pb2.ERROR_DETAIL_BAD_START_TIME,
            _MAX_START_DAYS,
        )
    return at


def _prizes(asked: TournamentTerms) -> list[Prize]:
    if len(asked.prizes) > _MAX_PRIZES:
        raise invalid(f"prizes takes up to {_MAX_PRIZES} items, not {len(asked.prizes)}")
    prizes = [
        Prize(
            coins=_count(prize, "coins", 0, 1, _MAX_COINS),
            places=_count(prize, "places", 1, 1, _MAX_PRIZE_PLACES),
        )
        for prize in asked.prizes
    ]
    if (places := sum(prize.places for prize in prizes)) > _MAX_PRIZE_PLACES:
        raise invalid(f"up to {_MAX_PRIZE_PLACES} places can have prizes, not {places}")
    return prizes


def _count(asked: TournamentTerms | Prize, name: str, default: int, least: int, most: int) -> int:
    given = {field.name: value for field, value in asked.ListFields()}
    count: int = given.get(name, default)
    if not least <= count <= most:
        raise invalid(f"{name} must be from {least} to {most:,}, not {count:,}")
    return count
