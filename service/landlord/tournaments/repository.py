"""Stores tournaments: one document for each, and another for each deal that is scored."""

import asyncio
import re
from collections.abc import Callable, Iterable
from weakref import WeakValueDictionary

from landlord.clock import millis
from landlord.documents import Documents, attempts
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION
from landlord.formats.v1.modes_pb2 import StoredDealResult, StoredTournament
from landlord.settings import DAY
from landlord.store import Creation
from landlord.tables import Runtime, table_id_of
from landlord.tournaments import rounds
from landlord.tournaments.entrants import no_such_tournament
from landlord.v1 import tournament_pb2
from landlord.v1.tournament_pb2 import DealResult

TOURNAMENT = "tournament"
TABLE_CHECK_MS = 60_000
"""A running tournament checks its tables after this long without a change."""
_IDEMPOTENCY_COMMITS = 2000
_ID = re.compile("[0-9a-f]{20}")

Edit = Callable[[StoredTournament], list[DealResult] | None]
"""Changes the tournament or refuses. Returns the deals that it has scored, if any."""


def find_tournament_id(tournament_id: str, code: str = "") -> str:
    """Returns the id from a request's id or code. As with a table, it is a hash of the code."""
    if not tournament_id and not code:
        raise invalid("tournament_id is required")
    found = table_id_of(code) if code else tournament_id
    if tournament_id not in ("", found) or not _ID.fullmatch(found):
        raise no_such_tournament()
    return found


class TournamentRepository:
    def __init__(self, runtime: Runtime) -> None:
        store = self._store = runtime.store
        self.documents = Documents(
            store, TOURNAMENT, StoredTournament, self._due, runtime.subscriptions
        )
        self._deals = Documents(store, "deal-result", StoredDealResult)
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, tournament_id: str) -> StoredTournament | None:
        return await self.documents.get(tournament_id)

    async def change(
        self, tournament_id: str, edit: Edit, idempotency_key: bytes = b""
    ) -> StoredTournament | None:
        """Applies the edit once for each request. Returns the tournament, if it exists."""
        key = self.documents.key(tournament_id)
        # Calls on one replica take turns, where they would otherwise all conflict and retry.
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            for _ in attempts():
                if not (draft := await self.documents.read(tournament_id)):
                    return None
                refusal, keep_from = None, max(draft.version - _IDEMPOTENCY_COMMITS, 0)
                try:
                    deals = [self._creation(draft.id, one) for one in edit(draft.stored) or ()]
                    if await draft.save(
                        idempotency_key=idempotency_key, keep_from=keep_from, creations=deals
                    ):
                        return draft.stored
                except RefusedError as error:
                    refusal = error
                # A retry can fail just because its first attempt succeeded.
                if idempotency_key and await self._store.find_request(key, idempotency_key):
                    break
                if refusal:
                    raise refusal
        return await self.find(tournament_id)

    async def deal_results(self, tournament_id: str, numbers: Iterable[int]) -> list[DealResult]:
        found = await asyncio.gather(*(self._deals.get(f"{tournament_id}.{n}") for n in numbers))
        return [stored.result for stored in found if stored]

    def is_expired(self, stored: StoredTournament) -> bool:
        is_cleaned_up = rounds.is_over(stored) and not stored.groups
        return is_cleaned_up and self._expiry(stored) <= self._clock()

    async def delete(self, stored: StoredTournament) -> None:
        """Deletes the deals, and last the tournament, whose timer retries this after a crash."""
        tournament_id, deals = stored.tournament.tournament_id, stored.tournament.deals_scored
        await asyncio.gather(
            *(self._deals.delete(f"{tournament_id}.{n + 1}") for n in range(deals))
        )
        await self.documents.delete(tournament_id)

    def _creation(self, tournament_id: str, result: DealResult) -> Creation:
        body = StoredDealResult(format_version=FORMAT_VERSION, result=result).SerializeToString()
        return Creation(self._deals.key(f"{tournament_id}.{result.deal_number}"), body)

    def _due(self, stored: StoredTournament) -> int:
        now, status = self._clock(), stored.tournament.status
        if stored.listed_as != status or rounds.finished_deals(stored):
            return now
        if status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING:
            return registration_end(stored)
        if status == tournament_pb2.TOURNAMENT_STATUS_RUNNING:
            pause = TABLE_CHECK_MS
            if rounds.is_solo(stored):
                # A solo tournament may wait for months, so the checks become rarer.
                started_at = stored.tournament.start_time.ToMilliseconds()
                pause = max(pause, now - max(stored.played_at, started_at))
            return min([group.opens_at or now + pause for group in stored.groups])
        return now if stored.groups else self._expiry(stored)

    def _expiry(self, stored: StoredTournament) -> int:
        return stored.tournament.end_time.ToMilliseconds() + self._retention


def registration_end(stored: StoredTournament) -> int:
    tournament = stored.tournament
    if tournament.HasField("start_time"):
        return tournament.start_time.ToMilliseconds()
    return tournament.create_time.ToMilliseconds() + millis(DAY)
