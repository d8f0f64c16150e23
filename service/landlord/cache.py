"""A cache that forgets old entries in bulk, so that a lookup does no bookkeeping."""

from math import inf
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """Keeps two generations of entries. When the newer is old or full, the older is dropped."""

    def __init__(self, generation_ms: int, max_size: float = inf) -> None:
        self._generation_ms, self._max_size = generation_ms, max_size
        self._began_at = 0
        self._newer: dict[str, V] = {}
        self._older: dict[str, V] = {}

    def get(self, key: str) -> V | None:
        return self._newer.get(key) or self._older.get(key)

    def put(self, key: str, value: V, now: int) -> None:
        if now - self._began_at > self._generation_ms or 2 * len(self._newer) >= self._max_size:
            self._older, self._newer, self._began_at = self._newer, {}, now
        self._newer[key] = value

    def remove(self, key: str) -> None:
        self._newer.pop(key, None)
        self._older.pop(key, None)

    def clear(self) -> None:
        self._newer, self._older = {}, {}
