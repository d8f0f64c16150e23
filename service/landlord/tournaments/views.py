"""Renders a tournament for one player. It reveals nothing about a deal that is not scored."""

import asyncio
import re

from landlord.errors import invalid
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.pagination import page_size
from landlord.tables import Runtime, Snapshot, TableId
from landlord.tables.identity import OPERATOR
from landlord.tournaments import cuts, entrants, rounds, scoring
from landlord.tournaments.knockout.tables import KnockoutTables
from landlord.tournaments.roster import Roster
from landlord.tournaments.terms import is_knockout
from landlord.v1 import tournament_pb2 as api

AWAITED_AFTER_MS = 10_000
"""Only a wait this long is shown, since whose turn it is says a little about the deal."""


class TournamentViews:
    def __init__(self, runtime: Runtime, roster: Roster, knockout_tables: KnockoutTables) -> None:
        self._roster = roster
        self._knockout_tables = knockout_tables
        self._tables = runtime.tables
        self._clock = runtime.clock

    async def view(self, stored: StoredTournament, player_id: str, number: int) -> api.Tournament:
        """Returns the player's view. `number` is what `entrants.number_of` gives for them."""
        view = api.Tournament(entrant_count=entrants.count(stored))
        view.MergeFrom(stored.tournament)
        is_organiser = entrants.is_organiser(stored, player_id)
        # Other entrants get no code, or they could use it to bring in new guests.
        all_have_it = view.private and view.organiser.player_id != OPERATOR.player_id
        if is_organiser or (number and (all_have_it or stored.entrants[number - 1].invited)):
            view.invite_code = stored.invite_code
        if stored.round_sizes:
            view.knockout.entrants = stored.round_sizes[-1]
            view.knockout.cut = cuts.cut(stored, stored.round_sizes[-1])
            view.knockout.tables_playing = await self._knockout_tables.count_playing(
                view.tournament_id
            )
        view.removed = entrants.is_removed(stored, player_id, number)
        if number:
            view.entry.CopyFrom(await self._entry(stored, number))
        if is_organiser:
            awaited = await self.awaited(stored, AWAITED_AFTER_MS)
            view.awaited.extend(one for one in awaited if one.entrant.player_id != player_id)
        return view

    async def standings(
        self, stored: StoredTournament, size: int, token: str
    ) -> tuple[list[api.Standing], str]:
        """Returns a page of the standings, and the token of the next page."""
        if is_knockout(stored):
            return await self._roster.standings(stored, size, token)
        rows, first = scoring.standings(stored), read_offset(token)
        last = first + page_size(size, len(rows), len(rows))
        return rows[first:last], str(last) if last < len(rows) else ""

    async def awaited(self, stored: StoredTournament, for_ms: int) -> list[api.AwaitedEntrant]:
        """Returns the players who have kept a table without clocks waiting for `for_ms`."""
        if rounds.has_clocks(stored):
            return []
        ids = [rounds.table_of(stored, group) for group in rounds.busy_groups(stored)]
        tables = await asyncio.gather(*map(self._tables.find, ids))
        since = self._clock() - for_ms
        awaited = [one for table in tables if table for one in _on_turn(table, since)]
        return sorted(awaited, key=lambda one: not one.disconnected)

    async def _entry(self, stored: StoredTournament, number: int) -> api.TournamentEntry:
        entrant = stored.entrants[number - 1]
        entry = api.TournamentEntry(
            entrant_number=entrant.number or number,
            absent=entrant.away or entrant.withdrawn,
            withdrawn=entrant.withdrawn,
            removed=entrant.removed,
            prize=stored.prizes.get(entrant.occupant.player_id, 0),
        )
        entry.may_withdraw = entrants.is_registering(stored)
        if stored.round_sizes:
            entry.place, entry.score = await self._roster.place_of(stored, entrant), entrant.score
            entry.knocked_out = cuts.is_out(stored, entrant)
        if stored.tournament.status != api.TOURNAMENT_STATUS_RUNNING or entry.knocked_out:
            return entry
        deal_number = rounds.last_deal_of_round(stored) + 1
        if group := rounds.group_of(stored, number):
            has_ended = await self._locate(rounds.table_of(stored, group), group.opens_at, entry)
            deal_number = group.deal_number + has_ended
        elif table_id := cuts.next_table(stored, entrant):
            has_ended = await self._locate(table_id, entrant.opens_at, entry)
            deal_number = entrant.deals_played + 1 + has_ended
        if deal_number <= rounds.last_deal(stored):
            entry.deal_number = deal_number
        # A knockout's rounds are not counted until its first is drawn.
        entry.may_withdraw = not entry.withdrawn and bool(
            entry.deal_number or not stored.tournament.round
        )
        return entry

    async def _locate(self, table_id: TableId, opens_at: int, entry: api.TournamentEntry) -> bool:
        """Fills in the entry's table, and returns whether it has closed. The table knows first."""
        table = await self._tables.find(table_id)
        if table is None and opens_at:
            entry.deal_time.FromMilliseconds(opens_at)
        elif table and not (table.is_closed or entry.withdrawn):
            entry.table_id = table.id
        return bool(table and table.is_closed)


def read_offset(page_token: str) -> int:
    """Returns how many items the earlier pages had."""
    if not re.fullmatch("[0-9]{0,4}", page_token):
        raise invalid("page_token is not one that this call returned")
    return int(page_token or 0)


def _on_turn(table: Snapshot, since: int) -> list[api.AwaitedEntrant]:
    began, awaited = table.stored.turn_started_at, []
    for seat in table.game.to_act if table.game and began <= since else ():
        state = table.table.seats[seat]
        if state.player_id and not (state.away or state.autoplay):
            awaited.append(api.AwaitedEntrant(entrant=state.to_proto().occupant))
            awaited[-1].disconnected = not any(time > 0 for time in state.connections[-1:])
            awaited[-1].turn_time.FromMilliseconds(began)
    return awaited
