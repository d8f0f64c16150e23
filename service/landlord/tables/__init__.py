"""Tables, from their creation to their deletion, and the records of their games.

The rest of the engine calls `service`. `core` holds the rules of a table, `repository` loads and
commits it, `house` moves for bots, and `watching` makes each viewer's view.
"""

from landlord.tables.core import games
from landlord.tables.core.plan import Board, Position, TablePlan
from landlord.tables.core.table import ALL_AIDS, Aids, Perks
from landlord.tables.house.advice import Advisor, RankMoves
from landlord.tables.identity import (
    Caller,
    TableId,
    house_bot,
    invite_code,
    table_id_of,
)
from landlord.tables.records import EndedGame, Records
from landlord.tables.runtime import Runtime
from landlord.tables.service import Tables
from landlord.tables.snapshot import Snapshot

__all__ = [
    "ALL_AIDS",
    "Advisor",
    "Aids",
    "Board",
    "Caller",
    "EndedGame",
    "Perks",
    "Position",
    "RankMoves",
    "Records",
    "Runtime",
    "Snapshot",
    "TableId",
    "TablePlan",
    "Tables",
    "games",
    "house_bot",
    "invite_code",
    "table_id_of",
]
