"""Renders a tournament for one player. It reveals nothing about a deal that is not scored."""

import asyncio

from landlord.formats.v1.modes_pb2 import Group, StoredTournament
from landlord.tables import Runtime, Snapshot
from landlord.tournaments import entrants, rounds
from landlord.v1 import tournament_pb2 as api

AWAITED_AFTER_MS = 10_000
"""Only a wait this long is shown, since whose turn it is says a little about the deal."""


class TournamentViews:
    def __init__(self, runtime: Runtime) -> None:
        self._tables = runtime.tables
        self._clock = runtime.clock

    async def view(self, stored: StoredTournament, player_id: str, number: int) -> api.Tournament:
        """Returns the player's view. `number` is their entrant number, or 0."""
        view = api.Tournament(entrant_count=len(stored.entrants))
        view.MergeFrom(stored.tournament)
        is_organiser = entrants.is_organiser(stored, player_id)
        # Other entrants get no code, or they could use it to bring in new guests.
        if is_organiser or (number and (view.private or stored.entrants[number - 1].invited)):
            view.invite_code = stored.invite_code
        if number:
            view.entry.CopyFrom(await self._entry(stored, number))
        if is_organiser:
            awaited = await self.awaited(stored, AWAITED_AFTER_MS)
            view.awaited.extend(one for one in awaited if one.entrant.player_id != player_id)
        return view

    async def awaited(self, stored: StoredTournament, for_ms: int) -> list[api.AwaitedEntrant]:
        """Returns the players who have kept a table without clocks waiting for `for_ms`."""
        if rounds.has_clocks(stored):
            return []
        ids = [rounds.table_of(stored, group) for group in rounds.busy_groups(stored)]
        tables = await asyncio.gather(*map(self._tables.find, ids))
        since = self._clock() - for_ms
        return [one for table in tables if table for one in _on_turn(table, since)]

    async def _entry(self, stored: StoredTournament, number: int) -> api.TournamentEntry:
        entrant = stored.entrants[number - 1]
        entry = api.TournamentEntry(
            entrant_number=number,
            absent=entrant.away or entrant.withdrawn,
            withdrawn=entrant.withdrawn,
            removed=entrant.removed,
        )
        if stored.tournament.status != api.TOURNAMENT_STATUS_RUNNING:
            return entry
        deal_number = rounds.last_deal_of_round(stored) + 1
        if group := rounds.group_of(stored, number):
            deal_number = await self._locate(stored, group, entry)
        if deal_number <= rounds.last_deal(stored):
            entry.deal_number = deal_number
        return entry

    async def _locate(
        self, stored: StoredTournament, group: Group, entry: api.TournamentEntry
    ) -> int:
        """Fills in the entry's table, and returns its deal number. The table knows both first."""
        table = await self._tables.find(rounds.table_of(stored, group))
        if table is None and group.opens_at:
            entry.deal_time.FromMilliseconds(group.opens_at)
        elif table and not (table.is_closed or entry.withdrawn):
            entry.table_id = table.id
        return group.deal_number + bool(table and table.is_closed)


def _on_turn(table: Snapshot, since: int) -> list[api.AwaitedEntrant]:
    began, awaited = table.stored.turn_started_at, []
    for seat in table.game.to_act if table.game and began <= since else ():
        state = table.stored.table.seats[seat]
        if state.occupant.player_id and not (state.away or state.autoplay):
            awaited.append(api.AwaitedEntrant(entrant=state.occupant))
            awaited[-1].turn_time.FromMilliseconds(began)
    return awaited
