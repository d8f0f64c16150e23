"""Six-digit room numbers. Each is a document that holds a private table's invite code."""

import hmac
import re
import unicodedata

from landlord.documents import Documents
from landlord.errors import limit_reached
from landlord.formats.v1.table_pb2 import StoredRoomNumber
from landlord.infrastructure import Infrastructure
from landlord.tables.identity import TableId, table_id_of
from landlord.tables.repository import TableRepository

_KIND = "room-number"
_FIRST, _COUNT = 100_000, 900_000
"""A number never starts with 0, which people and programs tend to drop."""

_TRIES = 30
_RECHECK_MS = 60_000


def parse(code: str) -> str | None:
    """Returns the six digits, or `None` if this is no room number. It reads full-width digits."""
    digits = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", code))
    return digits if re.fullmatch("[0-9]{6}", digits) else None


class RoomNumbers:
    def __init__(self, infra: Infrastructure, repository: TableRepository) -> None:
        self._repository = repository
        self._numbers = Documents(
            infra.store, _KIND, StoredRoomNumber, lambda _: infra.clock() + _RECHECK_MS
        )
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
        raise limit_reached("no room number is free: use the invite code instead")

    async def table_of(self, number: str) -> TableId | None:
        stored = await self._numbers.get(number)
        return table_id_of(stored.invite_code) if stored else None

    async def _on_due(self, number: str) -> None:
        """Frees the number once its table has closed."""
        if draft := await self._numbers.read(number):
            table = await self._repository.find(table_id_of(draft.stored.invite_code))
            is_used = table and not table.is_closed and table.table.terms.room_number == number
            await (draft.save() if is_used else draft.delete())
