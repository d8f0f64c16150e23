"""Checks the moves that the server acknowledged against the server's game records.

A *receipt* is the server's acknowledgement of a move. It gives the move's step number in the game.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from landlord.v1.game_pb2 import ACTOR_PLAYER
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.table_pb2 import GetViewRequest, GetViewResponse
from landlord_clients.load._stats import LoadStats
from landlord_clients.sdk import Client, LandlordError

OUTAGES = {"UNREACHABLE", "STORE_UNAVAILABLE", "DRAINING"}
"""The error reasons which mean that the server is not available."""


class SeatMove(NamedTuple):
    """A seat's move: the number of a choice, or the text of a play."""

    seat: int
    move: int | str


@dataclass(slots=True)
class GameReceipts:
    """The receipts for one game's moves. Each is stored as a step number and a move."""

    player: Client
    table_id: str
    receipts: list[tuple[int, SeatMove]] = field(default_factory=list)
    unanswered: int = 0
    """The number of moves that were sent, but neither acknowledged nor refused."""
    ended: bool = False


def discrepancies(game: GameReceipts, record: GameRecord) -> tuple[int, int]:
    """Returns how many moves were lost, and how many were doubled.

    A move is lost if it has a receipt but is not in the record. A move is doubled if it is in the
    record but has no receipt, unless an unanswered call can explain it.
    """
    steps = {
        (number, SeatMove(step.seat, step.play.text or step.choice))
        for number, (step, actor) in enumerate(zip(record.steps, record.actors, strict=True), 1)
        if actor == ACTOR_PLAYER
    }
    matched = len(steps.intersection(game.receipts))
    return len(game.receipts) - matched, max(len(steps) - matched - game.unanswered, 0)


async def audit(game_id: str, game: GameReceipts) -> LoadStats:
    """Compares a game's receipts with its record, and returns the counts."""
    stats = LoadStats()
    try:
        record = await _find_record(game_id, game)
    except LandlordError as error:
        stats.errors[f"audit: {error.reason}"] = 1
        record = None
    if record is None:
        stats.counts["unaudited_moves"] = len(game.receipts)
    else:
        stats.counts["audited_moves"] = len(game.receipts)
        stats.counts["lost_moves"], stats.counts["doubled_moves"] = discrepancies(game, record)
    return stats


async def _find_record(game_id: str, game: GameReceipts) -> GameRecord | None:
    """Returns the game's record, or `None` if the game is still in progress.

    Returns an empty record if the server has lost the game.
    """
    if not game.ended:
        with _ignore_missing():
            request = GetViewRequest(table_id=game.table_id)
            view = (await game.player.call(request, GetViewResponse)).view
            if view.game_id == game_id and not view.ending:
                return None
    with _ignore_missing():
        return await game.player.record(game_id)
    return GameRecord()


@contextmanager
def _ignore_missing() -> Iterator[None]:
    try:
        yield
    except LandlordError as error:
        # TOKEN_INVALID means that the store has lost the player, and so their games too.
        if error.reason not in ("TABLE_NOT_FOUND", "RECORD_NOT_FOUND", "TOKEN_INVALID"):
            raise
