"""The operations on tournaments that the API offers."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import Protocol
from weakref import WeakValueDictionary

from landlord import pacing
from landlord.errors import invalid, limit_reached, not_open, switched_off
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.pagination import page_size
from landlord.players import ratings
from landlord.players.names import clean_name
from landlord.players.profiles import Profiles
from landlord.tables import Caller, Runtime, TableId, table_id_of
from landlord.tournaments import entrants, rounds
from landlord.tournaments.director import Director
from landlord.tournaments.indexes import PUBLIC_INDEX, TournamentIndexes, player_index
from landlord.tournaments.repository import TournamentRepository, find_tournament_id
from landlord.tournaments.terms import resolve_start, resolve_terms
from landlord.tournaments.views import AWAITED_AFTER_MS, TournamentViews
from landlord.tournaments.watching import TournamentStreams
from landlord.v1 import tournament_pb2 as api

_Command = Callable[[StoredTournament, str, int], None]
"""Edits a tournament, given the caller's id and the time."""


class _Request(Protocol):
    request_id: str
    tournament_id: str


class Tournaments:
    """Any method may raise `StoreError`, or `RefusedError` after changing nothing."""

    def __init__(self, runtime: Runtime, profiles: Profiles) -> None:
        self._profiles = profiles
        self._tables = runtime.tables
        self._settings = runtime.settings
        self._clock = runtime.clock
        self._repository = TournamentRepository(runtime)
        self._indexes = TournamentIndexes(runtime.store, self._repository)
        self._views = TournamentViews(runtime)
        self._director = Director(runtime, self._repository, self._indexes, self._views)
        self.streams = TournamentStreams(runtime.subscriptions, self._views)
        self._entering: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self, caller: Caller, request: api.CreateTournamentRequest
    ) -> StoredTournament:
        if not self._settings.allows("tournaments"):
            raise switched_off("players may not make tournaments on this server")
        code = caller.new_code("tournament", request.request_id)
        tournament_id = table_id_of(code)
        if await self._repository.find(tournament_id) is None:
            stored = self._new(caller, request, code)
            async with self._within_limits(caller.player_id, stored):
                await self._repository.documents.create(tournament_id, stored)
                await self._director.advance(tournament_id)
        return await self.get(caller.player_id, tournament_id)

    async def join(self, caller: Caller, request: api.JoinTournamentRequest) -> StoredTournament:
        player_id, invited = caller.player_id, bool(request.invite_code)
        seen = await self.get(player_id, request.tournament_id, request.invite_code)
        known = not invited and ratings.is_known((await self._profiles.load(player_id)).stored)
        request.tournament_id = seen.tournament.tournament_id

        def join(stored: StoredTournament, _: str, now: int) -> None:
            entrants.join(stored, caller.occupant(), now, invited=invited, known=known)

        async with self._within_limits(player_id, seen):
            stored = await self.act(caller, request, "join", join)
            await self._indexes.update_player(stored, player_id)
        return stored

    async def leave(self, caller: Caller, request: api.LeaveTournamentRequest) -> None:
        stored = await self.act(caller, request, "leave", entrants.leave)
        await self._finish_leaving(stored, caller.player_id)

    async def remove(self, caller: Caller, request: api.RemoveEntrantRequest) -> StoredTournament:
        remove = partial(entrants.remove, entrant_id=request.player_id)
        stored = await self.act(caller, request, "remove", remove)
        await self._finish_leaving(stored, request.player_id)
        return stored

    async def hand_to_bot(
        self, caller: Caller, request: api.HandSeatToBotRequest
    ) -> StoredTournament:
        stored = await self.get(caller.player_id, request.tournament_id)
        entrants.require_organiser(stored, caller.player_id)
        entrant = entrants.require_entrant(stored, request.player_id)
        awaited = await self._views.awaited(stored, AWAITED_AFTER_MS)
        if any(one.entrant.player_id == request.player_id for one in awaited):
            await self._director.hand_to_bot(request.tournament_id, request.player_id)
        elif not entrant.away:
            raise not_open("no table without clocks has been waiting for that player")
        return await self.get(caller.player_id, request.tournament_id)

    async def act(
        self, caller: Caller, request: _Request, action: str, command: _Command
    ) -> StoredTournament:
        """Runs a command of `entrants` for the caller once, however often the request is sent."""
        idempotency_key = caller.idempotency_key(action, request.request_id)
        stored = await self._repository.change(
            find_tournament_id(request.tournament_id),
            lambda stored: command(stored, caller.player_id, self._clock()),
            idempotency_key,
        )
        if stored is None:
            raise entrants.no_such_tournament()
        if stored.listed_as != stored.tournament.status:
            # The timers would do this in a moment, but the answer should name the first table.
            await self._director.advance(request.tournament_id)
        return stored

    async def get(self, player_id: str, tournament_id: str, code: str = "") -> StoredTournament:
        """Returns the tournament, or refuses if this player may not see it."""
        stored = await self._repository.find(find_tournament_id(tournament_id, code))
        if stored is None:
            raise entrants.no_such_tournament()
        entrants.require_access(stored, player_id, bool(code))
        return stored

    async def page(
        self, player_id: str, request: api.ListTournamentsRequest
    ) -> tuple[list[StoredTournament], str]:
        key = player_index(player_id) if request.mine else PUBLIC_INDEX
        return await self._indexes.page(key, request.page_size, request.page_token)

    async def deal_results(
        self, player_id: str, request: api.ListDealResultsRequest
    ) -> tuple[list[api.DealResult], str]:
        stored = await self.get(player_id, request.tournament_id, request.invite_code)
        if not re.fullmatch("[0-9]{0,4}", request.page_token):
            raise invalid("page_token is not one that this call returned")
        after, scored = int(request.page_token or 0), stored.tournament.deals_scored
        last = min(after + page_size(request.page_size, largest=50), scored)
        deals = await self._repository.deal_results(
            stored.tournament.tournament_id, range(after + 1, last + 1)
        )
        for deal in deals:
            await pacing.pause()
            for seat in (seat for table in deal.tables for seat in table.seats):
                seat.entrant.CopyFrom(stored.entrants[seat.entrant_number - 1].occupant)
        return deals, str(last) if last < scored else ""

    async def view(self, stored: StoredTournament, player_id: str) -> api.Tournament:
        return await self._views.view(stored, player_id, entrants.number_of(stored, player_id))

    async def rename(self, player_id: str, name: str) -> None:
        for stored in await self._indexes.unfinished(player_id):
            await self._repository.change(
                stored.tournament.tournament_id, lambda it: entrants.rename(it, player_id, name)
            )

    async def forget(self, player_id: str) -> None:
        """Withdraws a deleted player. Their results stay, without their name, until they expire."""
        for tournament_id in await self._indexes.ids_of(player_id):
            stored = await self._repository.change(
                tournament_id, lambda stored: entrants.forget(stored, player_id, self._clock())
            )
            if stored:
                # Withheld games are in no history yet, so the deletion would not find them there.
                games = [game for deal in stored.pending for game in rounds.game_ids(deal)]
                await asyncio.gather(
                    *(self._tables.records.remove_name(g, player_id) for g in games)
                )
                await self._director.leave_for_player(stored, player_id)
            await self._indexes.forget(player_id, tournament_id)

    async def expel(self, player_id: str) -> None:
        """Removes a banned player from every tournament that is not over."""
        for tournament_id in await self._indexes.ids_of(player_id):
            if stored := await self._repository.change(
                tournament_id, lambda stored: entrants.expel(stored, player_id, self._clock())
            ):
                await self._finish_leaving(stored, player_id)

    async def _finish_leaving(self, stored: StoredTournament, player_id: str) -> None:
        await self._indexes.update_player(stored, player_id)
        number = entrants.number_of(stored, player_id)
        if number and stored.entrants[number - 1].withdrawn:
            await self._director.leave_for_player(stored, player_id)

    def _new(
        self, caller: Caller, request: api.CreateTournamentRequest, code: str
    ) -> StoredTournament:
        now = self._clock()
        tournament = api.Tournament(
            tournament_id=table_id_of(code),
            name=clean_name(request.name, self._settings.max_name_length) or caller.name,
            organiser=caller.occupant(),
            private=request.private,
            open_to_all=request.open_to_all,
            terms=resolve_terms(request.terms, request.private),
            status=api.TOURNAMENT_STATUS_REGISTERING,
        )
        tournament.create_time.FromMilliseconds(now)
        if request.HasField("start_time"):
            tournament.start_time.FromMilliseconds(resolve_start(request.start_time, now))
        stored = StoredTournament(
            tournament=tournament,
            invite_code=code,
            secret=secrets.token_bytes(32),
        )
        if request.join:
            entrants.join(stored, caller.occupant(), now, invited=True, known=False)
        return stored

    @asynccontextmanager
    async def _within_limits(self, player_id: str, wanted: StoredTournament) -> AsyncIterator[None]:
        """Refuses a player who is in too many tournaments. A solo one counts only as a table."""
        limit = self._settings.tournaments_per_player
        tournament_id = wanted.tournament.tournament_id
        async with self._entering.setdefault(player_id, asyncio.Lock()):
            mine = await self._indexes.unfinished(player_id)
            is_new = all(one.tournament.tournament_id != tournament_id for one in mine)
            counted = sum(not rounds.is_solo(one) for one in mine)
            if is_new and counted >= limit and not rounds.is_solo(wanted):
                raise limit_reached(
                    f"you have a part in {limit} tournaments that are not over, which is the limit"
                )
            may_be_solo = is_new and not rounds.has_clocks(wanted)
            async with (
                self._tables.within_table_limit(player_id, TableId(""))
                if may_be_solo
                else nullcontext()
            ):
                yield
