"""Finding tournaments: the public ones, and each player's.

The lists live in other shards than the tournaments, so they follow a commit rather than join it.
A reader therefore checks each tournament, and mends what a crash has left behind.
"""

import asyncio
from collections.abc import Iterable

from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.lobby.pages import read_page
from landlord.lobby.tournaments.documents import Documents
from landlord.lobby.tournaments.entrants import members
from landlord.store import Key, Ranking, Store

PUBLIC = Key("public-tournaments", "all")
_FIRST_LOOK = 20
_NOT_OVER = 1 << 44
"""Added to the time of making, it puts a tournament before all those that are over."""


def list_of(player_id: str) -> Key:
    return Key("tournaments-of", player_id)


class Lists:
    def __init__(self, store: Store, documents: Documents) -> None:
        self._store = store
        self._documents = documents

    async def follow(self, stored: StoredTournament, keys: Iterable[Key] = ()) -> None:
        """Bring these lists up to date, or else all in which the tournament belongs."""
        member = stored.tournament.tournament_id
        scores = _scores(stored)
        await self._store.rank([Ranking(key, member, scores.get(key)) for key in keys or scores])

    async def remove(self, stored: StoredTournament) -> None:
        member = stored.tournament.tournament_id
        await self._store.rank([Ranking(key, member, None) for key in _scores(stored)])

    async def page(self, key: Key, size: int, token: str) -> tuple[list[StoredTournament], str]:
        page, token = await read_page(self._store, key, size, token)
        return await self._verified(key, page), token

    async def not_over(self, player_id: str) -> list[StoredTournament]:
        key = list_of(player_id)
        page = await self._store.ranked(key, _FIRST_LOOK)
        if len(page) == _FIRST_LOOK and page[-1][1] >= _NOT_OVER:
            page = await self._whole(key)
        found = await self._verified(key, [entry for entry in page if entry[1] >= _NOT_OVER])
        return [stored for stored in found if not stored.tournament.HasField("end_time")]

    async def forget(self, player_id: str) -> None:
        key = list_of(player_id)
        await self._store.rank([Ranking(key, member, None) for member, _ in await self._whole(key)])

    async def _whole(self, key: Key) -> list[tuple[str, float]]:
        count = await self._store.count(key)
        return await self._store.ranked(key, count) if count else []

    async def _verified(self, key: Key, page: list[tuple[str, float]]) -> list[StoredTournament]:
        found = await asyncio.gather(*(self._documents.find(member) for member, _ in page))
        listed, repairs = [], []
        for (member, score), stored in zip(page, found, strict=True):
            right = _scores(stored).get(key) if stored else None
            if stored and right:
                listed.append(stored)
            if right != score:
                repairs.append(Ranking(key, member, right))
        if repairs:
            await self._store.rank(repairs)
        return listed


def _scores(stored: StoredTournament) -> dict[Key, int]:
    """The lists in which the tournament belongs, with its score in them."""
    tournament = stored.tournament
    keys = [*map(list_of, members(stored)), *([] if tournament.private else [PUBLIC])]
    lift = 0 if tournament.HasField("end_time") else _NOT_OVER
    return dict.fromkeys(keys, tournament.create_time.ToMilliseconds() + lift)
