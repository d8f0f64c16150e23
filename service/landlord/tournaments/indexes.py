"""Indexes of tournaments: the public ones, and each player's.

An index is in another shard than the tournament, so it is written after the commit. A reader
therefore checks each tournament, and repairs any entry that a crash has left wrong.
"""

import asyncio
from collections.abc import Iterable

from landlord import pacing
from landlord.formats.v1.modes_pb2 import StoredTournament
from landlord.pagination import read_all, read_page
from landlord.store import Key, Ranking, Store
from landlord.tournaments import entrants, rounds
from landlord.tournaments.repository import TournamentRepository

PUBLIC_INDEX = Key("public-tournaments", "all")
_FIRST_PAGE = 20
_BATCH = 400
_NOT_OVER = 1 << 44
"""Added to the creation time, to rank a tournament before all those that are over."""


def player_index(player_id: str) -> Key:
    return Key("tournaments-of", player_id)


class TournamentIndexes:
    def __init__(self, store: Store, repository: TournamentRepository) -> None:
        self._store = store
        self._repository = repository

    async def update(self, stored: StoredTournament) -> None:
        """Updates the tournament's entry in every index in which it belongs."""
        await self._rank(stored, await self._indexes_of(stored), _score(stored))

    async def update_player(self, stored: StoredTournament, player_id: str) -> None:
        key = player_index(player_id)
        await self._rank(stored, [key], _score(stored) if _belongs(stored, key) else None)

    async def remove(self, stored: StoredTournament) -> None:
        await self._rank(stored, {PUBLIC_INDEX, *await self._indexes_of(stored)}, None)

    async def page(
        self, key: Key, player_id: str, size: int, token: str, *, unfinished: bool
    ) -> tuple[list[StoredTournament], str]:
        page, token = await read_page(self._store, key, size, token)
        wanted = [entry for entry in page if entry[1] >= _NOT_OVER or not unfinished]
        found = await self._load_and_repair(key, player_id, wanted)
        found = [stored for stored in found if not (unfinished and rounds.is_over(stored))]
        return found, token if wanted == page else ""

    async def unfinished(self, player_id: str) -> list[StoredTournament]:
        key = player_index(player_id)
        page = await self._store.ranked(key, _FIRST_PAGE)
        if len(page) == _FIRST_PAGE and page[-1][1] >= _NOT_OVER:
            page = await read_all(self._store, key)
        page = [entry for entry in page if entry[1] >= _NOT_OVER]
        found = await self._load_and_repair(key, player_id, page)
        return [stored for stored in found if not rounds.is_over(stored)]

    async def ids_of(self, player_id: str) -> list[str]:
        return [member for member, _ in await read_all(self._store, player_index(player_id))]

    async def forget(self, player_id: str, tournament_id: str) -> None:
        await self._store.rank([Ranking(player_index(player_id), tournament_id, None)])

    async def _rank(self, stored: StoredTournament, keys: Iterable[Key], score: int | None) -> None:
        member = stored.tournament.tournament_id
        async for batch in pacing.slices([Ranking(key, member, score) for key in keys], _BATCH):
            await self._store.rank(batch)

    async def _indexes_of(self, stored: StoredTournament) -> set[Key]:
        players = [entrant.occupant for entrant in await self._repository.entrants(stored)]
        # A deleted player, whose name is empty, has no index.
        keys = {
            player_index(one.player_id)
            for one in (stored.tournament.organiser, *players)
            if one.player_id and one.name
        }
        return keys | {PUBLIC_INDEX} if _belongs(stored, PUBLIC_INDEX) else keys

    async def _load_and_repair(
        self, key: Key, player_id: str, page: list[tuple[str, float]]
    ) -> list[StoredTournament]:
        found = await asyncio.gather(*(self._repository.find(one, player_id) for one, _ in page))
        listed, repairs = [], []
        for (member, score), stored in zip(page, found, strict=True):
            right = _score(stored) if stored and _belongs(stored, key) else None
            if stored and right:
                listed.append(stored)
            if right != score:
                repairs.append(Ranking(key, member, right))
        if repairs:
            await self._store.rank(repairs)
        return listed


def _belongs(stored: StoredTournament, key: Key) -> bool:
    if key != PUBLIC_INDEX:
        return entrants.is_organiser(stored, key.id) or entrants.number_of(stored, key.id) > 0
    tournament = stored.tournament
    is_orphan = not (tournament.organiser.name or tournament.round)
    return not (tournament.private or is_orphan)


def _score(stored: StoredTournament) -> int:
    lift = 0 if rounds.is_over(stored) else _NOT_OVER
    return stored.tournament.create_time.ToMilliseconds() + lift
