"""Opens the tables that an operator asks for. A match id opens one table, exactly once."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256

from landlord.clock import millis
from landlord.documents import Documents, Draft, attempts
from landlord.errors import RefusedError, invalid, not_found
from landlord.formats.v1.lobby_pb2 import StoredMatch
from landlord.players import bans
from landlord.players.accounts import Accounts, hash_operator_id
from landlord.players.idempotency import operator_request_key
from landlord.players.names import clean_name
from landlord.players.profiles import Profiles, as_caller
from landlord.results.purses import MATCH, MAX_PURSE, Purses
from landlord.rules import Rules
from landlord.settings import HOUR
from landlord.store import Key
from landlord.tables import (
    ALL_AIDS,
    Aids,
    Runtime,
    TableId,
    TablePlan,
    house_bot,
    invite_code,
    table_id_of,
)
from landlord.tables.core import lifecycle, series
from landlord.timers import LEASE_MS
from landlord.v1 import admin_pb2, convert, errors_pb2, table_pb2


def games_key(table_id: str) -> Key:
    """Returns the key of the ranked set that lists a match's games by their number."""
    return Key("match-games", table_id)


class Matches:
    def __init__(
        self, runtime: Runtime, profiles: Profiles, accounts: Accounts, purses: Purses
    ) -> None:
        self._matches = Documents(runtime.store, MATCH, StoredMatch, self._due)
        self._clock = runtime.clock
        self._tables = runtime.tables
        self._retention = millis(runtime.settings.record_retention)
        self._recheck = millis(runtime.settings.table_retention)
        self._profiles = profiles
        self._accounts = accounts
        self._wait = millis(runtime.settings.match_wait)
        self._name_length = runtime.settings.max_name_length
        self._purses = purses
        runtime.timers.handle(MATCH, self._on_due)

    async def create(self, request: admin_pb2.CreateMatchRequest, rules: Rules) -> str:
        """Opens the match's table, unless that has been done. Returns its invite code."""
        name, fingerprint = _document_id(request), _fingerprint(request, rules)
        lifecycle.require_clocks(rules, request.private)
        series.require_length(request.games)
        purses, wait = _purses(request.seats), self._wait_of(request)
        for _ in attempts():
            if not (draft := await self._matches.read(name)):
                stored = StoredMatch(
                    match_id=request.match_id,
                    fingerprint=fingerprint,
                    invite_code=invite_code(secrets.token_bytes(32), b"match"),
                    occupants=await self._occupants(request.seats, rules),
                    rules=convert.rules_to_proto(rules),
                    private=request.private,
                    aids=request.aids,
                    chosen_aids=request.chosen_aids,
                    games=request.games,
                    purses=purses,
                    wait=wait,
                    needs_purses=bool(purses),
                )
                await self._matches.create(name, stored)
            elif draft.stored.fingerprint != fingerprint:
                field = "match_id" if request.match_id else "request_id"
                raise RefusedError(
                    errors_pb2.ERROR_REASON_ALREADY_EXISTS,
                    f"that {field} already names a match with other seats or options",
                )
            elif draft.stored.opened_at:
                code = draft.stored.invite_code
                break
            else:
                await self._open(draft)
        return code

    async def table_of(self, match_id: str) -> TableId:
        name = hash_operator_id("match_id", match_id)
        while stored := await self._matches.get(name):
            if stored.opened_at:
                return table_id_of(stored.invite_code)
            await self._on_due(name)
        raise not_found("no match has that match_id")

    async def _open(self, draft: Draft[StoredMatch]) -> None:
        """Takes the purses, or else opens the table. A refused match is deleted, to free its id."""
        stored = draft.stored
        if stored.needs_purses:
            try:
                await self._purses.take(draft.id, stored)
            except RefusedError:
                # The deletion fails if another replica has found the purses free meanwhile.
                if await draft.delete():
                    raise
                return
            stored.needs_purses = False
        else:
            await self._tables.open(_plan(stored))
            stored.opened_at = self._clock()
            stored.ClearField("occupants")
            stored.ClearField("rules")
        await draft.save()

    async def _on_due(self, name: str) -> None:
        """Opens the table, and deletes the match once its result has left the feed."""
        if not (draft := await self._matches.read(name)):
            return
        stored = draft.stored
        if not stored.opened_at:
            with suppress(RefusedError):
                await self._open(draft)
        elif stored.closed_by and self._due(stored) <= self._clock():
            await draft.delete()
        else:
            if not (stored.closed_by or await self._tables.find(table_id_of(stored.invite_code))):
                stored.closed_by = self._clock()
            await draft.save()

    def _due(self, stored: StoredMatch) -> int:
        if stored.closed_by:
            return stored.closed_by + self._retention
        return self._clock() + (self._recheck if stored.opened_at else LEASE_MS)

    def _wait_of(self, request: admin_pb2.CreateMatchRequest) -> int:
        if not request.HasField("wait_time"):
            return self._wait
        seconds = request.wait_time.seconds + request.wait_time.nanos / 1e9
        if not 0 <= seconds <= HOUR:
            raise invalid(f"wait_time is from 0 to {HOUR:,.0f} seconds, not {seconds:,g}")
        return millis(seconds)

    async def _occupants(
        self, seats: Sequence[admin_pb2.SeatAssignment], rules: Rules
    ) -> list[table_pb2.Occupant]:
        if len(seats) != rules.players:
            raise invalid(f"with these rules, a match has {rules.players} seats, not {len(seats)}")
        occupants = await asyncio.gather(*map(self._occupant, rules.layout.seats, seats))
        players = [occupant.player_id for occupant in occupants if occupant.player_id]
        if not players:
            raise invalid("a match needs at least one player beside its house bots")
        if len(set(players)) < len(players):
            raise invalid("a player can have only one of the seats")
        return occupants

    async def _occupant(self, number: int, seat: admin_pb2.SeatAssignment) -> table_pb2.Occupant:
        try:
            if seat.bot_name and not seat.HasField("bot_level"):
                raise invalid("bot_name is for a seat with a bot_level")
            match seat.WhichOneof("occupant"):
                case "bot_level":
                    return house_bot(seat.bot_level, clean_name(seat.bot_name, self._name_length))
                case "user_id":
                    player_id = await self._accounts.player_id_of(seat.user_id)
                case "player_id":
                    player_id = seat.player_id
                case _:
                    raise invalid("it needs a user_id, a player_id or a bot_level")
            player = (await self._profiles.load(player_id)).stored
            if ban := bans.in_force(player, self._clock()):
                raise bans.refusal(ban, "the player is")
            return as_caller(player).occupant()
        except RefusedError as error:
            raise RefusedError(error.reason, f"seat {number}: {error}", ban=error.ban) from None


def _purses(seats: Sequence[admin_pb2.SeatAssignment]) -> list[int]:
    for number, seat in enumerate(seats):
        if seat.HasField("purse") and not 0 < seat.purse <= MAX_PURSE:
            raise invalid(f"seat {number}: a purse is from 1 to 10^15, not {seat.purse:,}")
    return [seat.purse for seat in seats] if any(seat.purse for seat in seats) else []


def _document_id(request: admin_pb2.CreateMatchRequest) -> str:
    idempotency_key = operator_request_key("match", request.request_id)
    if request.match_id:
        return hash_operator_id("match_id", request.match_id)
    return (idempotency_key or secrets.token_bytes(16)).hex()


def _fingerprint(request: admin_pb2.CreateMatchRequest, rules: Rules) -> bytes:
    asked = admin_pb2.CreateMatchRequest(
        seats=request.seats,
        rules=convert.rules_to_proto(rules),
        private=request.private,
        aids=request.aids,
        games=request.games,
        wait_time=request.wait_time if request.HasField("wait_time") else None,
        chosen_aids=request.chosen_aids if request.chosen_aids.ByteSize() else None,
    )
    return sha256(asked.SerializeToString(deterministic=True)).digest()[:16]


def _plan(stored: StoredMatch) -> TablePlan:
    return TablePlan(
        invite_code=stored.invite_code,
        occupants=stored.occupants,
        rules=convert.rules_from_proto(stored.rules),
        private=stored.private,
        aids=ALL_AIDS if stored.aids else Aids.of(stored.chosen_aids),
        counts=True,
        games=stored.games,
        purses=stored.purses,
        wait=stored.wait,
        match_id=stored.match_id,
    )
