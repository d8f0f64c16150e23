"""Tables that an operator makes. A match's document lets its id open one table, once."""

import asyncio
import secrets
from collections.abc import Sequence
from hashlib import sha256

from landlord.clock import millis
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredMatch
from landlord.lobby.accounts import Accounts, hash_operator_id
from landlord.lobby.profiles import Profiles, as_caller
from landlord.lobby.receipts import operator_receipt
from landlord.rules import SEATS, Rules
from landlord.store import Change, Key
from landlord.tables import Core, TableId, TablePlan, house_bot, invite_code, table_id_of
from landlord.timers import LEASE_MS
from landlord.v1 import admin_pb2, convert, errors_pb2, table_pb2

MATCH = "match"


class Matches:
    def __init__(self, core: Core, profiles: Profiles, accounts: Accounts) -> None:
        self._store = core.store
        self._clock = core.clock
        self._tables = core.tables
        self._retention = millis(core.settings.record_retention)
        self._recheck = millis(core.settings.table_retention)
        self._profiles = profiles
        self._accounts = accounts
        core.timers.handle(MATCH, self._attend)

    async def create(self, request: admin_pb2.CreateMatchRequest, rules: Rules) -> str:
        """Open the table, unless this match has had one. Gives its invite code."""
        key, fingerprint = _key_of(request), _fingerprint(request, rules)
        if not request.private and None in (rules.bid_time, rules.double_time, rules.play_time):
            raise invalid("only a private table may have no clock")
        while not (document := await self._store.load(key)):
            stored = StoredMatch(
                format_version=FORMAT_VERSION,
                match_id=request.match_id,
                fingerprint=fingerprint,
                invite_code=invite_code(secrets.token_bytes(32), b"match"),
                occupants=await self._occupants(request.seats),
                rules=convert.rules_to_proto(rules),
                private=request.private,
                aids=request.aids,
            )
            due = self._clock() + LEASE_MS
            await self._store.commit(Change(key, None, stored.SerializeToString(), due))
        stored = parse_stored(StoredMatch, document.body)
        if stored.fingerprint != fingerprint:
            field = "match_id" if request.match_id else "request_id"
            raise RefusedError(
                errors_pb2.ERROR_REASON_ALREADY_EXISTS,
                f"that {field} already names a match with other seats or options",
            )
        if not stored.opened_at:
            await self._attend(key.id)
        return stored.invite_code

    async def table_of(self, match_id: str) -> TableId:
        key = Key(MATCH, hash_operator_id("match_id", match_id))
        document = await self._store.load(key)
        if document is None:
            raise RefusedError(errors_pb2.ERROR_REASON_NOT_FOUND, "no match has that match_id")
        stored = parse_stored(StoredMatch, document.body)
        if not stored.opened_at:
            await self._attend(key.id)
        return table_id_of(stored.invite_code)

    async def _attend(self, name: str) -> None:
        """Open the table, and later forget the match: once its result has left the feed."""
        key = Key(MATCH, name)
        document = await self._store.load(key)
        if document is None:
            return
        stored, now = parse_stored(StoredMatch, document.body), self._clock()
        if not stored.opened_at:
            await self._tables.open(_plan(stored))
            stored.opened_at = now
            stored.ClearField("occupants")
            stored.ClearField("rules")
        elif not stored.closed_by:
            if not await self._tables.ledger.find(table_id_of(stored.invite_code)):
                stored.closed_by = now
        elif stored.closed_by + self._retention <= now:
            await self._store.commit(Change(key, document, None))
            return
        due = stored.closed_by + self._retention if stored.closed_by else now + self._recheck
        await self._store.commit(Change(key, document, stored.SerializeToString(), due))

    async def _occupants(
        self, seats: Sequence[admin_pb2.SeatAssignment]
    ) -> list[table_pb2.Occupant]:
        if len(seats) != len(SEATS):
            raise invalid(f"a match has {len(SEATS)} seats, not {len(seats)}")
        occupants = await asyncio.gather(*map(self._occupant, SEATS, seats))
        players = [occupant.player_id for occupant in occupants if occupant.player_id]
        if not players:
            raise invalid("a match needs at least one player beside its house bots")
        if len(set(players)) < len(players):
            raise invalid("a player can have only one of the seats")
        return occupants

    async def _occupant(self, number: int, seat: admin_pb2.SeatAssignment) -> table_pb2.Occupant:
        try:
            match seat.WhichOneof("occupant"):
                case "bot_level":
                    return house_bot(seat.bot_level)
                case "user_id":
                    player_id = await self._accounts.player_id_of(seat.user_id)
                case "player_id":
                    player_id = seat.player_id
                case _:
                    raise invalid("it needs a user_id, a player_id or a bot_level")
            return as_caller((await self._profiles.load(player_id)).stored).occupant()
        except RefusedError as error:
            raise RefusedError(error.reason, f"seat {number}: {error}") from None


def _key_of(request: admin_pb2.CreateMatchRequest) -> Key:
    receipt = operator_receipt("match", request.request_id)
    if request.match_id:
        return Key(MATCH, hash_operator_id("match_id", request.match_id))
    return Key(MATCH, (receipt or secrets.token_bytes(16)).hex())


def _fingerprint(request: admin_pb2.CreateMatchRequest, rules: Rules) -> bytes:
    asked = admin_pb2.CreateMatchRequest(
        seats=request.seats,
        rules=convert.rules_to_proto(rules),
        private=request.private,
        aids=request.aids,
    )
    return sha256(asked.SerializeToString(deterministic=True)).digest()[:16]


def _plan(stored: StoredMatch) -> TablePlan:
    return TablePlan(
        invite_code=stored.invite_code,
        occupants=stored.occupants,
        rules=convert.rules_from_proto(stored.rules),
        private=stored.private,
        aids=stored.aids,
        single_game=True,
        match_id=stored.match_id,
    )
