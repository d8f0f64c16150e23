"""Indexes of tables: the live ones, each room's, the open ones, and each player's.

An index is in another shard than the table, so it is written after the commit, and that write can
be lost or reordered. Three things repair it: a reader removes wrong entries, whoever removes an
entry checks the table again, and a waiting table rewrites its entries every few seconds.

A table's log still holds a player's name after they leave. To erase that name when the player is
deleted, each player also has an index of former tables. Each table has the reverse index, of its
former players, so that its entries can be removed when the table is deleted.
"""

import asyncio
from collections.abc import Iterable

from landlord.pagination import read_all, read_page
from landlord.rules import LARGEST
from landlord.store import Key, Ranking, Store
from landlord.tables.core import lifecycle
from landlord.tables.identity import TableId, room_key
from landlord.tables.repository import TableRepository
from landlord.tables.snapshot import Snapshot

_OPEN_TABLES_KEY = Key("open-tables", "all")
_SEATED = "seated"


class TableIndexes:
    def __init__(self, store: Store, repository: TableRepository) -> None:
        self._store = store
        self._repository = repository

    async def update(
        self, base: Snapshot | None, snapshot: Snapshot, *, rewrite: bool = False
    ) -> None:
        """Writes the entries that changed, or all of them with `rewrite` or without a `base`."""
        before, after = _indexes_of(base) if base else set(), _indexes_of(snapshot)
        await self._add(snapshot, after if rewrite else after - before)
        if gone := before - after:
            await self._remove_from(snapshot.id, gone)

    async def remove(self, snapshot: Snapshot) -> None:
        keys = [_OPEN_TABLES_KEY, *(_seated_key(player) for player in snapshot.players if player)]
        keys += _live_keys(snapshot, len(snapshot.players))
        await self._store.rank([Ranking(key, snapshot.id, None) for key in keys])
        former = await read_all(self._store, _former_players_key(snapshot.id))
        await self.forget(snapshot.id, [player for player, _ in former])

    async def former_tables_of(self, player_id: str) -> list[TableId]:
        """Returns the tables that the player once sat at, and that are not deleted yet."""
        return [
            TableId(table_id)
            for table_id, _ in await read_all(self._store, _former_tables_key(player_id))
        ]

    async def forget(self, table_id: TableId, player_ids: list[str]) -> None:
        """Removes the table from these players' former tables."""
        if player_ids:
            players_key = _former_players_key(table_id)
            await self._store.rank(
                [Ranking(_former_tables_key(p), table_id, None) for p in player_ids]
            )
            await self._store.rank([Ranking(players_key, player, None) for player in player_ids])

    async def open_tables(self, page_size: int, page_token: str) -> tuple[list[Snapshot], str]:
        page, token = await read_page(self._store, _OPEN_TABLES_KEY, page_size, page_token)
        return await self._load_and_repair(_OPEN_TABLES_KEY, page), token

    async def live(self, room_id: str, size: int, token: str) -> tuple[list[Snapshot], str]:
        """Returns a page of the tables that have not closed: a room's, or with "" all."""
        page, token = await read_page(self._store, _live_key(room_id), size, token)
        return await self._load_and_repair(_live_key(room_id), page), token

    async def count_live(self, room_id: str) -> int:
        return await self._store.count(_live_key(room_id))

    async def count_players(self, room_id: str) -> int:
        """Returns how many players sit at the room's tables."""
        keys = (_player_count_key(room_id, count) for count in range(1, LARGEST.players + 1))
        return sum(await asyncio.gather(*map(self._store.count, keys)))

    async def tables_of(self, player_id: str) -> list[Snapshot]:
        key = _seated_key(player_id)
        return await self._load_and_repair(key, await read_all(self._store, key))

    async def has_reached_limit(self, player_id: str, limit: int) -> bool:
        if await self._store.count(_seated_key(player_id)) < limit:
            return False
        return len(await self.tables_of(player_id)) >= limit

    async def _load_and_repair(self, key: Key, page: list[tuple[str, float]]) -> list[Snapshot]:
        members = [TableId(member) for member, _ in page]
        found = await asyncio.gather(*map(self._repository.find, members))
        listed = {table.id: table for table in found if table and key in _indexes_of(table)}
        await asyncio.gather(*(self._remove_from(stale, {key}) for stale in {*members} - {*listed}))
        return list(listed.values())

    async def _add(self, snapshot: Snapshot, keys: Iterable[Key]) -> None:
        if rankings := [Ranking(key, snapshot.id, snapshot.table.terms.made_at) for key in keys]:
            await self._store.rank(rankings)

    async def _remove_from(self, table_id: TableId, keys: set[Key]) -> None:
        # The table joins the former tables first, so that it is never in neither of the two
        # indexes.
        if players := [key.id for key in keys if key.kind == _SEATED]:
            await self._store.rank(
                [Ranking(_former_players_key(table_id), player, 0) for player in players]
                + [Ranking(_former_tables_key(player), table_id, 0) for player in players]
            )
        await self._store.rank([Ranking(key, table_id, None) for key in keys])
        if latest := await self._repository.find(table_id):
            await self._add(latest, keys & _indexes_of(latest))
        else:
            await self.forget(table_id, players)


def _seated_key(player_id: str) -> Key:
    return Key(_SEATED, player_id)


def _live_key(room_id: str) -> Key:
    return Key("room-tables", room_key(room_id)) if room_id else Key("live-tables", "all")


def _player_count_key(room_id: str, count: int) -> Key:
    """Returns the index of the room's tables that have at least `count` players.

    A table with two players is in two of these, so their sizes add up to the room's players.
    """
    return Key("room-players", f"{room_key(room_id)}.{count}")


def _live_keys(snapshot: Snapshot, players: int) -> set[Key]:
    room_id = snapshot.table.terms.room_id
    counts = range(1, players + 1) if room_id else ()
    return {_live_key(""), _live_key(room_id), *(_player_count_key(room_id, n) for n in counts)}


def _former_tables_key(player_id: str) -> Key:
    return Key("former-tables", player_id)


def _former_players_key(table_id: str) -> Key:
    return Key("former-players", table_id)


def _indexes_of(snapshot: Snapshot) -> set[Key]:
    """Returns the indexes in which the table belongs."""
    table = snapshot.table
    if snapshot.is_closed:
        return set()
    keeps_seats = snapshot.is_playing or table.has_fixed_seats
    players = [state.player_id for state in table.seats if keeps_seats or not state.left]
    keys = {_seated_key(player) for player in players if player}
    keys |= _live_keys(snapshot, len(keys))
    return (
        keys | {_OPEN_TABLES_KEY}
        if not table.terms.private and lifecycle.free_seats(table)
        else keys
    )
