"""Tracks who is online. Each replica adds the players whom it hears from to one ranked set."""

from collections.abc import Callable, Iterable

from landlord.clock import millis
from landlord.store import Key, Ranking
from landlord.tables import Runtime

_ONLINE_SECONDS, _LEAST_SECONDS = 30, 6
_AT_ONCE = 500


class Online:
    key = Key("online", "all")
    """The players, by when they were last heard from."""

    def __init__(self, runtime: Runtime, streaming: Callable[[], Iterable[str]]) -> None:
        self._store = runtime.store
        self._clock = runtime.clock
        self._streaming = streaming
        seconds = min(_ONLINE_SECONDS, max(runtime.settings.table_retention, _LEAST_SECONDS))
        self._lifetime = millis(seconds)
        self._callers: set[str] = set()
        self._written_at: dict[str, int] = {}

    def note_call(self, player_id: str) -> None:
        self._callers.add(player_id)

    async def count(self) -> int:
        return await self._store.count(self.key)

    async def publish(self) -> None:
        """Writes this replica's players whose entries are old, and removes the players who left."""
        now, callers, self._callers = self._clock(), self._callers, set()
        fresh = {one: at for one, at in self._written_at.items() if now - at < self._lifetime / 3}
        stale = list(callers.union(self._streaming()) - fresh.keys())
        for start in range(0, len(stale), _AT_ONCE):
            some = stale[start : start + _AT_ONCE]
            await self._store.rank([Ranking(self.key, player_id, now) for player_id in some])
        self._written_at = fresh | dict.fromkeys(stale, now)
        while gone := await self._store.ranked(self.key, _AT_ONCE, ("", now - self._lifetime)):
            await self._store.rank([Ranking(self.key, player_id, None) for player_id, _ in gone])

    async def forget(self, player_id: str) -> None:
        self._callers.discard(player_id)
        await self._store.rank([Ranking(self.key, player_id, None)])
