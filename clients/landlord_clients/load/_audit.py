"""The moves that the server acknowledged, held against its records."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from landlord.v1.game_pb2 import ACTOR_PLAYER
from landlord.v1.record_pb2 import GameRecord
from landlord.v1.table_pb2 import GetViewRequest, GetViewResponse
from landlord_clients.load._tally import Tally
from landlord_clients.sdk import Client, LandlordError

OUTAGES = {"UNREACHABLE", "STORE_UNAVAILABLE", "DRAINING"}


class Made(NamedTuple):
    """A seat's move: the number of a choice, or the text of a play."""

    seat: int
    move: int | str


@dataclass(slots=True)
class Ledger:
    """What the seats of one game were told."""

    player: Client
    table_id: str
    receipts: list[tuple[int, Made]] = field(default_factory=list)
    in_doubt: int = 0
    """Moves that were sent, and neither acknowledged nor refused."""
    ended: bool = False


def discrepancies(ledger: Ledger, record: GameRecord) -> tuple[int, int]:
    """The receipts without a step of their own, and the players' steps without a receipt."""
    steps = {
        (number, Made(step.seat, step.play.text or step.choice))
        for number, (step, actor) in enumerate(zip(record.steps, record.actors, strict=True), 1)
        if actor == ACTOR_PLAYER
    }
    matched = len(steps.intersection(ledger.receipts))
    return len(ledger.receipts) - matched, max(len(steps) - matched - ledger.in_doubt, 0)


async def audit(game_id: str, ledger: Ledger) -> Tally:
    tally = Tally()
    try:
        record = await _find_record(game_id, ledger)
    except LandlordError as error:
        tally.errors[f"audit: {error.reason}"] = 1
        record = None
    if record is None:
        tally.counts["unaudited_moves"] = len(ledger.receipts)
    else:
        tally.counts["audited_moves"] = len(ledger.receipts)
        tally.counts["lost_moves"], tally.counts["doubled_moves"] = discrepancies(ledger, record)
    return tally


async def _find_record(game_id: str, ledger: Ledger) -> GameRecord | None:
    """`None` while the game is on, and an empty record if the server has lost the game."""
    if not ledger.ended:
        with _unless_missing():
            request = GetViewRequest(table_id=ledger.table_id)
            view = (await ledger.player.call(request, GetViewResponse)).view
            if view.game_id == game_id and not view.ending:
                return None
    with _unless_missing():
        return await ledger.player.record(game_id)
    return GameRecord()


@contextmanager
def _unless_missing() -> Iterator[None]:
    try:
        yield
    except LandlordError as error:
        # A store that has forgotten the player has forgotten their games too.
        if error.reason not in ("TABLE_NOT_FOUND", "RECORD_NOT_FOUND", "TOKEN_INVALID"):
            raise
