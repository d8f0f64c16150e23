"""Everything that a player can do with a tournament."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.modes_pb2 import StoredTournament, Trio
from landlord.lobby.names import clean_name
from landlord.lobby.pages import page_size
from landlord.lobby.tournaments import entrants, rounds
from landlord.lobby.tournaments.director import Director
from landlord.lobby.tournaments.documents import Documents, Edit, find_tournament_id
from landlord.lobby.tournaments.lists import PUBLIC, Lists, list_of
from landlord.lobby.tournaments.terms import resolve_start, resolve_terms
from landlord.tables import Caller, Core, invite_code, seating, table_id_of
from landlord.v1 import errors_pb2
from landlord.v1 import tournament_pb2 as api


class Tournaments:
    """Every method may raise `RefusedError`, and then has changed nothing, or `StoreError`."""

    def __init__(self, core: Core) -> None:
        self._tables = core.tables
        self._settings = core.settings
        self._clock = core.clock
        self._documents = Documents(core)
        self._lists = Lists(core.store, self._documents)
        self._director = Director(core, self._documents, self._lists)
        self._entering: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self, caller: Caller, request: api.CreateTournamentRequest
    ) -> StoredTournament:
        if not self._settings.player_tables:
            raise RefusedError(
                errors_pb2.ERROR_REASON_SWITCHED_OFF,
                "players may not make tournaments on this server",
            )
        purpose = caller.receipt("tournament", request.request_id) or secrets.token_bytes(16)
        code = invite_code(caller.secret, purpose)
        tournament_id = table_id_of(code)
        if await self._documents.find(tournament_id) is None:
            stored = self._new(caller, request, code)
            async with self._room_for(caller.player_id, tournament_id):
                await self._documents.create(stored)
                await self._director.attend(tournament_id)
        return await self.look(caller.player_id, tournament_id)

    async def join(self, caller: Caller, request: api.JoinTournamentRequest) -> StoredTournament:
        seen = await self.look(caller.player_id, request.tournament_id, request.invite_code)
        tournament_id = seen.tournament.tournament_id
        async with self._room_for(caller.player_id, tournament_id):
            stored = await self._change(
                tournament_id,
                lambda stored: entrants.join(
                    stored, caller.occupant(), bool(request.invite_code), self._clock()
                ),
                caller.receipt("join", request.request_id),
            )
            await self._lists.follow(stored, [list_of(caller.player_id)])
        return stored

    async def leave(self, player_id: str, tournament_id: str, receipt: bytes = b"") -> None:
        stored = await self._change(
            tournament_id, lambda stored: entrants.leave(stored, player_id), receipt
        )
        await self._lists.follow(stored, [list_of(player_id)])
        number = entrants.number_of(stored, player_id)
        if (trio := _trio_of(stored, number)) and stored.entrants[number - 1].withdrawn:
            # The table may not have opened yet, and then opens with this seat away.
            with suppress(RefusedError):
                await self._tables.ledger.change(
                    rounds.table_of(stored, trio), lambda draft: seating.leave(draft, player_id)
                )

    async def start(self, caller: Caller, request: api.StartTournamentRequest) -> StoredTournament:
        return await self._change(
            request.tournament_id,
            lambda stored: entrants.start(stored, caller.player_id, self._clock()),
            caller.receipt("start", request.request_id),
        )

    async def cancel(
        self, caller: Caller, request: api.CancelTournamentRequest
    ) -> StoredTournament:
        return await self._change(
            request.tournament_id,
            lambda stored: entrants.cancel(stored, caller.player_id, self._clock()),
            caller.receipt("cancel", request.request_id),
        )

    async def look(self, player_id: str, tournament_id: str, code: str = "") -> StoredTournament:
        """The tournament, if this player may see it."""
        stored = await self._documents.find(find_tournament_id(tournament_id, code))
        if stored is None:
            raise entrants.no_such_tournament()
        entrants.require_access(stored, player_id, bool(code))
        return stored

    async def page(
        self, player_id: str, request: api.ListTournamentsRequest
    ) -> tuple[list[StoredTournament], str]:
        key = list_of(player_id) if request.mine else PUBLIC
        return await self._lists.page(key, request.page_size, request.page_token)

    async def deal_results(
        self, player_id: str, request: api.ListDealResultsRequest
    ) -> tuple[list[api.DealResult], str]:
        stored = await self.look(player_id, request.tournament_id, request.invite_code)
        if not re.fullmatch("[0-9]{0,4}", request.page_token):
            raise invalid("page_token is not one that this call returned")
        after, scored = int(request.page_token or 0), stored.tournament.deals_scored
        last = min(after + page_size(request.page_size, largest=50), scored)
        deals = await self._documents.deal_results(
            stored.tournament.tournament_id, range(after + 1, last + 1)
        )
        for seat in (seat for deal in deals for table in deal.tables for seat in table.seats):
            seat.entrant.CopyFrom(stored.entrants[seat.entrant_number - 1].occupant)
        return deals, str(last) if last < scored else ""

    async def view(self, stored: StoredTournament, player_id: str) -> api.Tournament:
        """What this player may know. It holds nothing of a deal that is not yet scored."""
        view = api.Tournament(entrant_count=len(stored.entrants))
        view.MergeFrom(stored.tournament)
        if player_id in entrants.members(stored):
            view.invite_code = stored.invite_code
        if number := entrants.number_of(stored, player_id):
            view.entry.CopyFrom(await self._entry(stored, number))
        return view

    async def forget(self, player_id: str) -> None:
        """Withdraw a deleted player. Their results stay, as records do, until they expire."""
        for stored in await self._lists.not_over(player_id):
            with suppress(RefusedError):
                await self.leave(player_id, stored.tournament.tournament_id)
        await self._lists.forget(player_id)

    def _new(
        self, caller: Caller, request: api.CreateTournamentRequest, code: str
    ) -> StoredTournament:
        now = self._clock()
        tournament = api.Tournament(
            tournament_id=table_id_of(code),
            name=clean_name(request.name, self._settings.max_name_length) or caller.name,
            organiser=caller.occupant(),
            private=request.private,
            terms=resolve_terms(request.terms, request.private),
            status=api.TOURNAMENT_STATUS_REGISTERING,
        )
        tournament.create_time.FromMilliseconds(now)
        if request.HasField("start_time"):
            tournament.start_time.FromMilliseconds(resolve_start(request.start_time, now))
        stored = StoredTournament(
            format_version=FORMAT_VERSION,
            tournament=tournament,
            invite_code=code,
            secret=secrets.token_bytes(32),
        )
        if request.join:
            entrants.join(stored, caller.occupant(), True, now)
        return stored

    async def _change(self, tournament_id: str, edit: Edit, receipt: bytes) -> StoredTournament:
        stored = await self._documents.change(find_tournament_id(tournament_id), edit, receipt)
        if stored is None:
            raise entrants.no_such_tournament()
        if stored.listed_as != stored.tournament.status:
            # The timers would do this in a moment, but the answer should name the first table.
            await self._director.attend(tournament_id)
        return stored

    @asynccontextmanager
    async def _room_for(self, player_id: str, tournament_id: str) -> AsyncIterator[None]:
        limit = self._settings.tournaments_per_player
        async with self._entering.setdefault(player_id, asyncio.Lock()):
            mine = [s.tournament.tournament_id for s in await self._lists.not_over(player_id)]
            if len(mine) >= limit and tournament_id not in mine:
                raise RefusedError(
                    errors_pb2.ERROR_REASON_LIMIT_REACHED,
                    f"you have a part in {limit} tournaments that are not over, which is the limit",
                )
            yield

    async def _entry(self, stored: StoredTournament, number: int) -> api.TournamentEntry:
        entrant = stored.entrants[number - 1]
        entry = api.TournamentEntry(
            entrant_number=number,
            absent=entrant.away or entrant.withdrawn,
            withdrawn=entrant.withdrawn,
        )
        if stored.tournament.status != api.TOURNAMENT_STATUS_RUNNING:
            return entry
        deal_number = rounds.last_deal_of_round(stored) + 1
        if trio := _trio_of(stored, number):
            # The table is asked, since the tournament hears of its start and end a moment late.
            table = await self._tables.ledger.find(rounds.table_of(stored, trio))
            deal_number = trio.deal_number + bool(table and table.is_closed)
            if table is None and trio.opens_at:
                entry.deal_time.FromMilliseconds(trio.opens_at)
            elif table and not (table.is_closed or entrant.withdrawn):
                entry.table_id = table.id
        terms = stored.tournament.terms
        if deal_number <= terms.rounds * terms.deals_per_round:
            entry.deal_number = deal_number
        return entry


def _trio_of(stored: StoredTournament, number: int) -> Trio | None:
    return next(
        (trio for trio in rounds.busy_trios(stored) if number in trio.entrant_numbers), None
    )
