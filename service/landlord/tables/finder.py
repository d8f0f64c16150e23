"""Seats a player at the public table that is most likely to start soon."""

import secrets
from hashlib import sha256

from landlord.documents import Documents
from landlord.errors import RefusedError, invalid
from landlord.formats.v1.table_pb2 import StoredNextTable
from landlord.rules import STANDARD, Rules
from landlord.tables.core.plan import TablePlan
from landlord.tables.core.table import ALL_AIDS
from landlord.tables.identity import Caller, TableId, invite_code, table_id_of
from landlord.tables.runtime import Runtime
from landlord.tables.snapshot import Snapshot
from landlord.v1 import convert, errors_pb2
from landlord.v1.open_tables import best_first

_NEXT_TABLE = "gathering"
_NEXT_TABLE_LIFETIME_MS = 10_000
_TABLES_CONSIDERED = 100
_NO_SEAT_REASONS = (
    errors_pb2.ERROR_REASON_TABLE_FULL,
    errors_pb2.ERROR_REASON_TABLE_CLOSED,
    errors_pb2.ERROR_REASON_TABLE_NOT_FOUND,
)


class TableFinder:
    """Players who find no table share a stored code for the next, so only one is created."""

    def __init__(self, runtime: Runtime) -> None:
        self._next_tables = Documents(
            runtime.store,
            _NEXT_TABLE,
            StoredNextTable,
            lambda _: runtime.clock() + _NEXT_TABLE_LIFETIME_MS,
        )
        self._tables = runtime.tables
        runtime.timers.handle(_NEXT_TABLE, self._forget)

    async def find(
        self, caller: Caller, request_id: str, rules: Rules | None, show_hand: bool
    ) -> Snapshot:
        if show_hand and not (rules and rules.show_hands):
            raise invalid("show_hand needs rules that have show_hands")
        tables, idempotency_key = self._tables, caller.idempotency_key("find", request_id)
        for table in await tables.indexes.tables_of(caller.player_id):
            if await tables.repository.has_applied(table.id, idempotency_key):
                return table
        async with tables.within_table_limit(caller.player_id, TableId("")):
            page, _ = await tables.indexes.open_tables(_TABLES_CONSIDERED, "")
            suitable = [
                table.stored.table
                for table in page
                if _rules_match(table.table.terms.rules, rules)
                and caller.player_id not in table.players
            ]
            for listed in best_first(suitable):
                if seated := await self._sit(
                    caller, idempotency_key, TableId(listed.table_id), show_hand
                ):
                    return seated
            return await self._sit_at_next_table(
                caller, idempotency_key, rules or STANDARD, show_hand
            )

    async def _sit_at_next_table(
        self, caller: Caller, idempotency_key: bytes, rules: Rules, show_hand: bool
    ) -> Snapshot:
        self._tables.require_allowed("public_tables")
        terms = convert.rules_to_proto(rules).SerializeToString(deterministic=True)
        while True:
            next_table = await self._next_tables.read_or_blank(sha256(terms).hexdigest()[:20])
            if code := next_table.stored.invite_code:
                table = await self._tables.find(table_id_of(code))
                if table is None or caller.player_id not in table.players:
                    plan = TablePlan(
                        invite_code=code, occupants=[caller.occupant()], rules=rules, aids=ALL_AIDS
                    )
                    table = table or await self._tables.open(plan)
                    if seated := await self._sit(caller, idempotency_key, table.id, show_hand):
                        return seated
            next_table.stored.invite_code = invite_code(secrets.token_bytes(32), b"gathering")
            await next_table.save()

    async def _sit(
        self, caller: Caller, idempotency_key: bytes, table_id: TableId, show_hand: bool
    ) -> Snapshot | None:
        try:
            return await self._tables.sit(caller, idempotency_key, table_id, False, show_hand)
        except RefusedError as error:
            if error.reason not in _NO_SEAT_REASONS:
                raise
            return None

    async def _forget(self, name: str) -> None:
        if next_table := await self._next_tables.read(name):
            await next_table.delete()


def _rules_match(rules: Rules, wanted: Rules | None) -> bool:
    """Returns whether a table suits. A client that names no rules gets the classic game."""
    return rules == wanted if wanted else rules.players == STANDARD.players and not rules.variants
