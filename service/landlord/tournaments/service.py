"""The operations on tournaments that the API offers."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import Protocol
from weakref import WeakValueDictionary

from landlord import pacing
from landlord.coins import Coins
from landlord.errors import invalid, limit_reached, not_open, not_permitted, switched_off
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.formats.v1.modes_pb2 import StoredEntrant, StoredTournament
from landlord.pagination import page_size
from landlord.players import bans, ratings
from landlord.players.accounts import Accounts
from landlord.players.names import clean_name
from landlord.players.profiles import Profiles, as_caller
from landlord.tables import Caller, Runtime, TableId, table_id_of
from landlord.tables.identity import OPERATOR
from landlord.tournaments import entrants, rounds
from landlord.tournaments.director import Director
from landlord.tournaments.fees import Fees
from landlord.tournaments.indexes import PUBLIC_INDEX, TournamentIndexes, player_index
from landlord.tournaments.knockout.director import KnockoutDirector
from landlord.tournaments.repository import TournamentRepository, find_tournament_id
from landlord.tournaments.terms import is_for_coins, is_knockout, resolve_start, resolve_terms
from landlord.tournaments.views import AWAITED_AFTER_MS, TournamentViews, read_offset
from landlord.tournaments.watching import TournamentStreams
from landlord.v1 import errors_pb2
from landlord.v1 import tournament_pb2 as api

_OPERATOR_NAME = "Operator"
_LEAVING_AT_ONCE = 8
"""How many players a replica lets leave a tournament at once, since a knockout lists them."""

_Command = Callable[[StoredTournament, str, int], None]
"""Edits a tournament, given the caller's id and the time."""


class _Request(Protocol):
    request_id: str
    tournament_id: str


class Tournaments:
    """Any method may raise `StoreError`, or `RefusedError` after changing nothing."""

    def __init__(
        self, runtime: Runtime, profiles: Profiles, accounts: Accounts, coins: Coins
    ) -> None:
        self._profiles = profiles
        self._accounts = accounts
        self._tables = runtime.tables
        self._settings = runtime.settings
        self._clock = runtime.clock
        repository = self._repository = TournamentRepository(runtime)
        self._indexes = TournamentIndexes(runtime.store, repository)
        self._knockouts = KnockoutDirector(runtime, repository)
        self._fees = Fees(repository, coins)
        views = self._views = TournamentViews(runtime, repository.roster, self._knockouts.tables)
        self._director = Director(
            runtime, repository, self._indexes, views, self._knockouts, self._fees
        )
        self.standings = views.standings
        self.streams = TournamentStreams(runtime.subscriptions, views, repository.roster)
        self._entering: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._exits: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def create(
        self, caller: Caller, request: api.CreateTournamentRequest
    ) -> StoredTournament:
        organiser = caller
        if caller is OPERATOR:
            if request.join:
                raise invalid("the admin key cannot play: enter a user with JoinTournament")
            # The key is the secret from which a retry gets the same invite code.
            secret = (self._settings.admin_key or "").encode()
            organiser = caller._replace(name=_OPERATOR_NAME, secret=secret)
        elif not self._settings.allows("tournaments"):
            raise switched_off("players may not make tournaments on this server")
        elif is_for_coins(request.terms):
            raise not_permitted("only the operator may set an entry fee or prizes")
        code = organiser.new_code("tournament", request.request_id)
        tournament_id = table_id_of(code)
        if await self._repository.find(tournament_id) is None:
            stored = self._new(organiser, request, code)
            async with self._within_limits(caller, stored):
                await self._repository.create(stored)
                await self._director.advance(tournament_id)
        return await self.get(caller.player_id, tournament_id)

    async def join(self, caller: Caller, request: api.JoinTournamentRequest) -> api.Tournament:
        """Enters the caller, or the operator's user. Returns that player's view."""
        player = await self._player(caller, request.user_id)
        if ban := bans.in_force(player, self._clock()):
            raise bans.refusal(ban, "the player is")
        seen = await self.get(caller.player_id, request.tournament_id, request.invite_code)
        tournament_id, player_id = seen.tournament.tournament_id, player.player_id
        if is_for_coins(seen.tournament.terms) and not player.user_id:
            raise not_permitted(
                "a guest cannot enter a tournament that has a fee or prizes",
                errors_pb2.ERROR_DETAIL_ACCOUNTS_ONLY,
            )
        new = StoredEntrant(
            occupant=as_caller(player).occupant(), invited=bool(request.invite_code)
        )
        key = caller.idempotency_key(f"join{request.user_id}", request.request_id)

        def join(stored: StoredTournament) -> None:
            entrants.join(stored, new, self._clock(), known=ratings.is_known(player))

        async with self._within_limits(caller, seen), self._fees.holding(seen, player_id):
            stored = await self._repository.change(tournament_id, join, key, player_id)
            stored = await self._follow_up(stored, player_id)
        return await self.view(stored, player_id)

    async def leave(self, caller: Caller, request: api.LeaveTournamentRequest) -> None:
        player_id = (await self._player(caller, request.user_id)).player_id

        def leave(stored: StoredTournament, caller_id: str, now: int) -> None:
            entrants.require_access(stored, caller_id)
            entrants.leave(stored, player_id, now)

        async with self._exits.setdefault(
            request.tournament_id, asyncio.Semaphore(_LEAVING_AT_ONCE)
        ):
            stored = await self.act(caller, request, f"leave{request.user_id}", leave, player_id)
            await self._finish_leaving(stored, player_id)

    async def remove(self, caller: Caller, request: api.RemoveEntrantRequest) -> StoredTournament:
        remove = partial(entrants.remove, entrant_id=request.player_id)
        stored = await self.act(caller, request, "remove", remove, request.player_id)
        await self._finish_leaving(stored, request.player_id)
        return await self.get(caller.player_id, request.tournament_id)

    async def hand_to_bot(
        self, caller: Caller, request: api.HandSeatToBotRequest
    ) -> StoredTournament:
        stored = await self.get(caller.player_id, request.tournament_id)
        entrants.require_organiser(stored, caller.player_id)
        if is_knockout(stored):
            raise not_open("a knockout has clocks, so no table waits for long")
        entrant = entrants.require_entrant(stored, request.player_id)
        awaited = await self._views.awaited(stored, AWAITED_AFTER_MS)
        if any(one.entrant.player_id == request.player_id for one in awaited):
            await self._director.hand_to_bot(request.tournament_id, request.player_id)
        elif not entrant.away:
            raise not_open(
                "no table without clocks has been waiting for that player",
                errors_pb2.ERROR_DETAIL_PLAYER_PRESENT,
            )
        return await self.get(caller.player_id, request.tournament_id)

    async def act(
        self, caller: Caller, request: _Request, action: str, command: _Command, about: str = ""
    ) -> StoredTournament:
        """Runs a command of `entrants` for the caller once, however often the request is sent.

        `about` is the id of the player whom the command concerns, if that is not the caller.
        """
        idempotency_key = caller.idempotency_key(action, request.request_id)
        stored = await self._repository.change(
            find_tournament_id(request.tournament_id),
            lambda stored: command(stored, caller.player_id, self._clock()),
            idempotency_key,
            about or caller.player_id,
        )
        return await self._follow_up(stored)

    async def get(self, player_id: str, tournament_id: str, code: str = "") -> StoredTournament:
        """Returns the tournament, or refuses if this player may not see it."""
        stored = await self._repository.find(find_tournament_id(tournament_id, code), player_id)
        if stored is None:
            raise entrants.no_such_tournament()
        entrants.require_access(stored, player_id, bool(code))
        return stored

    async def page(
        self, player_id: str, request: api.ListTournamentsRequest
    ) -> tuple[list[StoredTournament], str]:
        key = player_index(player_id) if request.mine else PUBLIC_INDEX
        return await self._indexes.page(
            key, player_id, request.page_size, request.page_token, unfinished=request.unfinished
        )

    async def names(self, tournament_ids: Iterable[str]) -> dict[str, str]:
        """Returns the names of these tournaments by id, without checking who may see them."""
        found = await asyncio.gather(*map(self._repository.find, set(tournament_ids)))
        return {one.tournament.tournament_id: one.tournament.name for one in found if one}

    async def deal_results(
        self, player_id: str, request: api.ListDealResultsRequest
    ) -> tuple[list[api.DealResult], str]:
        stored = await self.get(player_id, request.tournament_id, request.invite_code)
        size = page_size(request.page_size, largest=50)
        if is_knockout(stored):
            return await self._knockouts.deal_results(stored, size, request.page_token)
        after, scored = read_offset(request.page_token), stored.tournament.deals_scored
        last = min(after + size, scored)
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
        rename = partial(entrants.rename, player_id=player_id, name=name)
        for stored in await self._indexes.unfinished(player_id):
            await self._repository.change(stored.tournament.tournament_id, rename, b"", player_id)

    async def forget(self, player_id: str) -> None:
        """Withdraws a deleted player. Their results stay, without their name, until they expire."""
        forget = partial(entrants.forget, player_id=player_id, now=self._clock())
        for tournament_id in await self._indexes.ids_of(player_id):
            if stored := await self._repository.change(tournament_id, forget, b"", player_id):
                await self._fees.update(stored, player_id)
                # Withheld games are in no history yet, so the deletion would not find them there.
                games = [game for deal in stored.pending for game in rounds.game_ids(deal)]
                await asyncio.gather(
                    *(self._tables.records.remove_name(g, player_id) for g in games)
                )
                await self._director.leave_for_player(stored, player_id)
            await self._indexes.forget(player_id, tournament_id)

    async def expel(self, player_id: str) -> None:
        """Removes a banned player from every tournament that is not over."""
        expel = partial(entrants.expel, player_id=player_id, now=self._clock())
        for tournament_id in await self._indexes.ids_of(player_id):
            if stored := await self._repository.change(tournament_id, expel, b"", player_id):
                await self._finish_leaving(stored, player_id)

    async def _player(self, caller: Caller, user_id: str) -> StoredPlayer:
        """Returns the player whom a call is for: the caller, or else the operator's user."""
        if caller is not OPERATOR:
            if user_id:
                raise not_permitted("only the admin key may name a user_id")
            return (await self._profiles.load(caller.player_id)).stored
        return (await self._profiles.load(await self._accounts.player_id_of(user_id))).stored

    async def _follow_up(
        self, stored: StoredTournament | None, entered_id: str = ""
    ) -> StoredTournament:
        """Does now what the timers would do in a moment, so that the answer names the first table.

        A knockout is left to the timers, since it may have a thousand tables to seat.
        """
        if stored is None:
            raise entrants.no_such_tournament()
        if entered_id:
            await self._indexes.update_player(stored, entered_id)
        if stored.listed_as != stored.tournament.status and not is_knockout(stored):
            await self._director.advance(stored.tournament.tournament_id)
        return stored

    async def _finish_leaving(self, stored: StoredTournament, player_id: str) -> None:
        await self._repository.delete_leavers(stored)
        await self._fees.update(stored, player_id)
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
            new = StoredEntrant(occupant=caller.occupant(), invited=True)
            entrants.join(stored, new, now, known=False)
        return stored

    @asynccontextmanager
    async def _within_limits(self, caller: Caller, wanted: StoredTournament) -> AsyncIterator[None]:
        """Refuses a player who is in too many tournaments. A solo one counts only as a table."""
        if caller is OPERATOR:
            yield
            return
        player_id, limit = caller.player_id, self._settings.tournaments_per_player
        tournament_id = wanted.tournament.tournament_id
        async with self._entering.setdefault(player_id, asyncio.Lock()):
            mine = await self._indexes.unfinished(player_id)
            is_new = all(one.tournament.tournament_id != tournament_id for one in mine)
            counted = sum(not rounds.is_solo(one) for one in mine)
            if is_new and counted >= limit and not rounds.is_solo(wanted):
                raise limit_reached(
                    f"you have a part in {limit} tournaments that are not over, which is the limit",
                    errors_pb2.ERROR_DETAIL_TOO_MANY_TOURNAMENTS,
                    limit,
                )
            may_be_solo = is_new and not rounds.has_clocks(wanted)
            async with (
                self._tables.within_table_limit(player_id, TableId(""))
                if may_be_solo
                else nullcontext()
            ):
                yield
