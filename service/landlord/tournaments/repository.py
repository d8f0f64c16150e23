"""Tournaments in the store: one document each, with another for each deal that is scored."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager
from weakref import WeakValueDictionary

from landlord.clock import millis
from landlord.errors import RefusedError, invalid
from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.modes_pb2 import StoredDealResult, StoredTournament
from landlord.settings import DAY
from landlord.store import Change, Conflict, Creation, Document, Key, Repeated
from landlord.subscriptions import Subscriber, Subscription
from landlord.tables import Runtime, table_id_of
from landlord.tournaments import rounds, seeds
from landlord.tournaments.entrants import no_such_tournament
from landlord.v1 import tournament_pb2
from landlord.v1.tournament_pb2 import DealResult

TOURNAMENT = "tournament"
TABLE_CHECK_MS = 60_000
"""A running tournament in which nothing has happened for this long checks on its tables."""
_RECEIPT_COMMITS = 2000
_ID = re.compile("[0-9a-f]{20}")

Edit = Callable[[StoredTournament], list[DealResult] | None]
"""Changes the tournament or refuses. Returns any deals that it has scored."""


def find_tournament_id(tournament_id: str, code: str = "") -> str:
    """The tournament that a request names. As with a table, the id is a hash of the code."""
    if not tournament_id and not code:
        raise invalid("tournament_id is required")
    found = table_id_of(code) if code else tournament_id
    if tournament_id not in ("", found) or not _ID.fullmatch(found):
        raise no_such_tournament()
    return found


class TournamentRepository:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._retention = millis(runtime.settings.record_retention)
        self._subscriptions = runtime.subscriptions
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, tournament_id: str) -> StoredTournament | None:
        document = await self._store.load(Key(TOURNAMENT, tournament_id))
        return _parse(document) if document else None

    def subscribe(
        self, tournament_id: str, subscriber: Subscriber
    ) -> AbstractAsyncContextManager[Subscription]:
        return self._subscriptions.subscribe(Key(TOURNAMENT, tournament_id), subscriber)

    async def create(self, stored: StoredTournament) -> None:
        """Store a new tournament, unless one has its id."""
        key = Key(TOURNAMENT, stored.tournament.tournament_id)
        await self._store.commit(Change(key, None, stored.SerializeToString(), self._due(stored)))

    async def change(
        self, tournament_id: str, edit: Edit, receipt: bytes = b""
    ) -> StoredTournament | None:
        """Apply the edit once for each receipt. Gives the tournament afterwards, if it exists."""
        key = Key(TOURNAMENT, tournament_id)
        # Calls on one replica take turns, where they would otherwise all conflict and retry.
        async with self._locks.setdefault(tournament_id, asyncio.Lock()):
            document = await self._store.load(key)
            while document:
                stored = _parse(document)
                try:
                    scored = edit(stored) or ()
                except RefusedError:
                    if receipt and await self._store.find_receipt(key, receipt):
                        return await self.find(tournament_id)
                    raise
                change = Change(
                    key,
                    document,
                    stored.SerializeToString(),
                    self._due(stored),
                    receipt=receipt,
                    keep_from=max(document.version - _RECEIPT_COMMITS, 0),
                    creations=tuple(_creation(tournament_id, deal) for deal in scored),
                )
                result = await self._subscriptions.commit(change)
                if not isinstance(result, Conflict):
                    return (
                        await self.find(tournament_id) if isinstance(result, Repeated) else stored
                    )
                document = result.document
        return None

    async def deal_results(self, tournament_id: str, numbers: Iterable[int]) -> list[DealResult]:
        keys = [_deal_key(tournament_id, number) for number in numbers]
        repository = await asyncio.gather(*map(self._store.load, keys))
        return [parse_stored(StoredDealResult, found.body).result for found in repository if found]

    def is_expired(self, stored: StoredTournament) -> bool:
        return rounds.is_over(stored) and not stored.trios and self._expiry(stored) <= self._clock()

    async def delete(self, stored: StoredTournament) -> None:
        """The tournament goes last, so that its due time outlives a crash on the way."""
        tournament = stored.tournament
        numbers = range(1, tournament.deals_scored + 1)
        await asyncio.gather(
            *(self._erase(_deal_key(tournament.tournament_id, n)) for n in numbers)
        )
        await self._erase(Key(TOURNAMENT, tournament.tournament_id))

    async def _erase(self, key: Key) -> None:
        if document := await self._store.load(key):
            await self._store.commit(Change(key, document, None))

    def _due(self, stored: StoredTournament) -> int:
        now, status = self._clock(), stored.tournament.status
        if stored.listed_as != status or rounds.finished_deals(stored):
            return now
        if status == tournament_pb2.TOURNAMENT_STATUS_REGISTERING:
            return registration_end(stored)
        if status == tournament_pb2.TOURNAMENT_STATUS_RUNNING:
            pause = TABLE_CHECK_MS
            if rounds.is_solo(stored):
                # It may wait for months, and ever more seldom asks whether its table still stands.
                started_at = stored.tournament.start_time.ToMilliseconds()
                pause = max(pause, now - max(stored.played_at, started_at))
            return min([trio.opens_at or now + pause for trio in stored.trios])
        return now if stored.trios else self._expiry(stored)

    def _expiry(self, stored: StoredTournament) -> int:
        return stored.tournament.end_time.ToMilliseconds() + self._retention


def registration_end(stored: StoredTournament) -> int:
    tournament = stored.tournament
    if tournament.HasField("start_time"):
        return tournament.start_time.ToMilliseconds()
    return tournament.create_time.ToMilliseconds() + millis(DAY)


def _parse(document: Document) -> StoredTournament:
    stored = parse_stored(StoredTournament, document.body)
    if stored.format_version < 3:
        seeds.migrate_from_format_2(stored)
    stored.format_version = FORMAT_VERSION
    return stored


def _deal_key(tournament_id: str, number: int) -> Key:
    return Key("deal-result", f"{tournament_id}.{number}")


def _creation(tournament_id: str, result: DealResult) -> Creation:
    stored = StoredDealResult(format_version=FORMAT_VERSION, result=result)
    return Creation(_deal_key(tournament_id, result.deal_number), stored.SerializeToString())
