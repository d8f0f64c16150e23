"""Limits wrong room numbers. The counts are in the store, so more replicas allow no more."""

import asyncio
from hashlib import sha256
from weakref import WeakValueDictionary

from landlord.clock import millis
from landlord.documents import Documents, attempts
from landlord.errors import limit_reached
from landlord.formats.v1.table_pb2 import StoredWrongNumbers
from landlord.infrastructure import Infrastructure
from landlord.settings import HOUR
from landlord.tables.identity import Caller
from landlord.v1 import errors_pb2

_KIND = "wrong-numbers"
_PLAYERS_BEHIND_AN_ADDRESS = 5


class WrongNumbers:
    def __init__(self, infra: Infrastructure) -> None:
        self._clock = infra.clock
        self._per_hour = infra.settings.wrong_numbers_per_hour
        self._documents = Documents(infra.store, _KIND, StoredWrongNumbers)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        infra.timers.handle(_KIND, self._on_due)

    async def count(self, caller: Caller) -> None:
        """Counts a guess, or refuses it. Call it before the lookup, so a burst gains nothing."""
        limits = self._limits(caller)
        # Both are read first, so a caller who is over a limit causes no write.
        for name, cost in limits:
            self._later((await self._documents.read_or_blank(name)).stored, cost)
        for name, cost in limits:
            await self._add(name, cost)

    async def forgive(self, caller: Caller) -> None:
        """Takes back the count of a guess that was right."""
        await asyncio.gather(*(self._add(name, -cost) for name, cost in self._limits(caller)))

    def _limits(self, caller: Caller) -> list[tuple[str, int]]:
        """Returns the ids of the caller's documents, and the milliseconds a guess adds to each."""
        counts = {
            f"player {caller.player_id}": self._per_hour,
            f"address {caller.address}": self._per_hour * _PLAYERS_BEHIND_AN_ADDRESS,
        }
        return [
            (sha256(who.encode()).hexdigest()[:20], millis(HOUR) // count)
            for who, count in counts.items()
        ]

    def _later(self, stored: StoredWrongNumbers, cost: int) -> int:
        """Returns `clear_at` after adding the cost. Refuses if that is over an hour away."""
        now = self._clock()
        clear_at = max(stored.clear_at, now) + cost
        if cost > 0 and clear_at - now > millis(HOUR):
            raise limit_reached(
                "too many wrong room numbers: wait a few minutes, or use the invite code",
                errors_pb2.ERROR_DETAIL_TOO_MANY_WRONG_NUMBERS,
            )
        return clear_at

    async def _add(self, name: str, cost: int) -> None:
        # Calls on one replica take turns, where they would otherwise all conflict and retry.
        async with self._locks.setdefault(name, asyncio.Lock()):
            for _ in attempts():
                draft = await self._documents.read_or_blank(name)
                draft.stored.clear_at = self._later(draft.stored, cost)
                if await draft.save(due=draft.stored.clear_at):
                    return

    async def _on_due(self, name: str) -> None:
        draft = await self._documents.read(name)
        if draft and draft.stored.clear_at <= self._clock():
            await draft.delete()
