"""What a player can do about the other seats: add or remove a bot, and remove a person."""

from landlord.v1 import table_pb2
from landlord_clients.sdk import Table, Tournament
from landlord_clients.terminal.commands import parse_numbered
from landlord_clients.terminal.words import narration, terms
from landlord_clients.terminal.words.language import _
from landlord_clients.terminal.words.refusals import Refused


class Seating:
    """The seats of one table. Its methods raise `Refused` or `LandlordError`.

    `tournament` is the table's tournament, if it has one. The caller keeps its state up to date.
    """

    def __init__(self, table: Table, tournament: Tournament | None = None) -> None:
        self._table = table
        self._tournament = tournament
        self._listed: list[str] = []
        """The ids of the players whom `list_removable` last listed."""

    @property
    def awaited_name(self) -> str:
        """The name of an absent player whose seat this player may hand to a bot, or `""`."""
        if entrant := self._awaited_entrant():
            return terms.name(entrant)
        seat = self._disconnected_seat()
        return "" if seat is None else narration.names_at(self._table.view)[seat]

    async def add_bot(self, level: str) -> None:
        """Seats a bot in a free seat, or else hands it the seat of `awaited_name`."""
        if self._tournament and (entrant := self._awaited_entrant()):
            await self._tournament.hand_to_bot(entrant.player_id)
        else:
            await self._table.add_bot(level, seat=self._disconnected_seat())

    async def remove_bot(self) -> None:
        seats = self._table.view.table.seats
        if not (bots := [number for number, seat in enumerate(seats) if seat.occupant.house_level]):
            raise Refused(_("No house bot sits here."))
        await self._table.remove_bot(bots[-1])

    @property
    def removable(self) -> list[int]:
        """The seats of the people whom this player, as a private table's host, may remove now."""
        view, table = self._table.view, self._table.view.table
        idle = table_pb2.TABLE_STATUS_WAITING, table_pb2.TABLE_STATUS_BETWEEN_GAMES
        may_change = table.status in idle and table.private and not table.series.sheet
        if not (may_change and view.HasField("seat") and view.invite_code):
            return []
        people = [number for number, seat in enumerate(table.seats) if seat.occupant.player_id]
        is_host = all(table.seats[number].away for number in people if number < view.seat)
        return [number for number in people if is_host and number > view.seat]

    def list_removable(self) -> list[str]:
        """Returns the names that `remove_person` picks from."""
        if not (seats := self.removable):
            raise Refused(_("Only a private table's host can remove a person, between games."))
        view = self._table.view
        self._listed = [view.table.seats[seat].occupant.player_id for seat in seats]
        return [narration.names_at(view)[seat] for seat in seats]

    async def remove_person(self, typed_number: str) -> None:
        if not self._listed:
            self.list_removable()
        await self._table.remove_player(parse_numbered(self._listed, typed_number))
        self._listed = []

    def _awaited_entrant(self) -> table_pb2.Occupant | None:
        """Returns a no-show who keeps a table waiting. Only the organiser is told of one."""
        awaited = self._tournament.state.awaited if self._tournament else ()
        return next((one.entrant for one in awaited if one.disconnected), None)

    def _disconnected_seat(self) -> int | None:
        """Returns a seat that may go to a bot, unless a bot would rather take a free seat."""
        view, seats = self._table.view, self._table.view.table.seats
        if not (view.may_hand_to_bot and all(seat.HasField("occupant") for seat in seats)):
            return None
        return next((number for number, seat in enumerate(seats) if seat.disconnected), None)
