"""One table's life: seats, moves, clocks, house bots, watchers and the records it leaves."""

from landlord.tables.advice import Advisor, RankMoves
from landlord.tables.core import Core
from landlord.tables.identity import (
    Caller,
    TableId,
    house_bot,
    invite_code,
    table_id_of,
)
from landlord.tables.plan import Board, Position, TablePlan
from landlord.tables.records import EndedGame, Records
from landlord.tables.service import Tables
from landlord.tables.snapshot import Snapshot

__all__ = [
    "Advisor",
    "Board",
    "Caller",
    "Core",
    "EndedGame",
    "Position",
    "RankMoves",
    "Records",
    "Snapshot",
    "TableId",
    "TablePlan",
    "Tables",
    "house_bot",
    "invite_code",
    "table_id_of",
]
