"""Puts the result of each ended series in the feed after its games, and later deletes it."""

from landlord.clock import millis
from landlord.documents import Documents
from landlord.formats.v1.table_pb2 import StoredSeries
from landlord.players.profiles import Profiles
from landlord.results.feed import ResultFeed
from landlord.tables import Runtime
from landlord.tables.records import SERIES
from landlord.v1 import admin_pb2


class EndedSeries:
    def __init__(self, runtime: Runtime, profiles: Profiles, feed: ResultFeed) -> None:
        self._documents = Documents(runtime.store, SERIES, StoredSeries, self._expiry)
        self._clock = runtime.clock
        self._records = runtime.tables.records
        self._retention = millis(runtime.settings.record_retention)
        self._profiles = profiles
        self._feed = feed
        runtime.timers.handle(SERIES, self.settle)

    async def find(self, table_id: str) -> admin_pb2.SeriesResult | None:
        """Returns the series' result without players' names, or `None` if it has not ended."""
        stored = await self._documents.get(table_id)
        return stored and await self._result(table_id, stored)

    async def settle(self, table_id: str) -> None:
        """Adds an ended series to the feed, or deletes the series if it has expired."""
        if not (draft := await self._documents.read(table_id)):
            return
        if not (stored := draft.stored).settled:
            await self._records.settle(stored.series.sheet[-1].game_id)
            await self._feed.add(await self._result(table_id, stored))
            stored.settled = True
        await (draft.save() if self._clock() < self._expiry(stored) else draft.delete())

    def _expiry(self, stored: StoredSeries) -> int:
        return stored.ended_at + self._retention

    async def _result(self, table_id: str, stored: StoredSeries) -> admin_pb2.SeriesResult:
        result = admin_pb2.SeriesResult(
            table_id=table_id, match_id=stored.match_id, series=stored.series
        )
        result.end_time.FromMilliseconds(stored.ended_at)
        user_ids = await self._profiles.user_ids(seat.occupant for seat in stored.seats)
        for seat, user_id in zip(stored.seats, user_ids, strict=True):
            result.seats.add(
                occupant=seat.occupant,
                user_id=user_id,
                score=seat.score,
                away=seat.away,
                purse=seat.purse if seat.HasField("purse") else None,
            )
        return result
