"""Six-digit room numbers. Each is a document that holds a private table's invite code."""

import hmac
import re
import unicodedata

from landlord.documents import Documents
from landlord.errors import RefusedError, limit_reached
from landlord.formats.v1.table_pb2 import StoredRoomNumber
from landlord.infrastructure import Infrastructure
from landlord.tables.core import lifecycle
from landlord.tables.identity import Caller, table_id_of
from landlord.tables.repository import TableRepository
from landlord.tables.snapshot import Snapshot
from landlord.tables.wrong_numbers import WrongNumbers
from landlord.v1 import errors_pb2

_KIND = "room-number"
_FIRST, _COUNT = 100_000, 900_000
"""A number never starts with 0, which people and programs tend to drop."""

_MAX_TYPED_LENGTH = 64
_TRIES = 30
_RECHECK_MS = 60_000


def _parse(code: str) -> str | None:
    """Returns the six digits, or `None` if this is no room number. It reads full-width digits."""
    # Normalising takes quadratic time on a long run of accents.
    if len(code) > _MAX_TYPED_LENGTH:
        return None
    digits = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", code))
    return digits if re.fullmatch("[0-9]{6}", digits) else None


class RoomNumbers:
    def __init__(self, infra: Infrastructure, repository: TableRepository) -> None:
        self._repository = repository
        self._numbers = Documents(
            infra.store, _KIND, StoredRoomNumber, lambda _: infra.clock() + _RECHECK_MS
        )
        self._wrong = WrongNumbers(infra)
        infra.timers.handle(_KIND, self._on_due)

    async def reserve(self, invite_code: str) -> str:
        """Returns a free number for the table. It follows from the code, so a retry finds it."""
        for attempt in range(_TRIES):
            digest = hmac.digest(invite_code.encode(), b"room number %d" % attempt, "sha256")
            draft = await self._numbers.read_or_blank(str(_FIRST + int.from_bytes(digest) % _COUNT))
            if not draft.base:
                draft.stored.invite_code = invite_code
                await draft.save()
            if (stored := await self._numbers.get(draft.id)) and stored.invite_code == invite_code:
                return draft.id
        raise limit_reached(
            "no room number is free: use the invite code instead",
            errors_pb2.ERROR_DETAIL_NO_ROOM_NUMBER_FREE,
        )

    async def resolve(self, caller: Caller, code: str) -> str:
        """Returns the invite code that a room number stands for, or any other code as it is.

        Refuses a number unless its table has a free seat, or the caller's own.
        """
        if not (number := _parse(code)):
            return code
        await self._wrong.count(caller)
        stored = await self._numbers.get(number)
        found = await self._table(number, stored) if stored else None
        if not (found and (caller.player_id in found.players or lifecycle.free_seats(found.table))):
            raise RefusedError(
                errors_pb2.ERROR_REASON_TABLE_NOT_FOUND, "no table with that number has a free seat"
            )
        await self._wrong.forgive(caller)
        return found.table.terms.invite_code

    async def _table(self, number: str, stored: StoredRoomNumber) -> Snapshot | None:
        """Returns the table that has this number, unless it has closed."""
        found = await self._repository.find(table_id_of(stored.invite_code))
        is_used = found and not found.is_closed and found.table.terms.room_number == number
        return found if is_used else None

    async def _on_due(self, number: str) -> None:
        """Frees the number once its table has closed."""
        if draft := await self._numbers.read(number):
            await (draft.save() if await self._table(number, draft.stored) else draft.delete())
