"""Finding tables: the open ones, and those at which a player sits.

The indexes live in other shards than the tables, so they follow a commit rather than join it.
A reader therefore checks each table, and drops what a crash has left behind. What a crash has left
out is written by the call's retry, or by the next join.
"""

import asyncio

from landlord.errors import invalid
from landlord.store import Key, Ranking, Store
from landlord.tables.identity import TableId
from landlord.tables.ledger import Ledger
from landlord.tables.snapshot import Snapshot
from landlord.v1 import table_pb2

_OPEN = Key("open-tables", "all")
_DEFAULT_PAGE = 20
_LARGEST_PAGE = 100


class Listing:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store = store
        self._ledger = ledger

    async def follow(
        self, base: Snapshot | None, snapshot: Snapshot, *, afresh: bool = False
    ) -> None:
        """Write what changed. Without a base, or `afresh`, write what may have been missed too."""
        before, after = _indexes(base) if base else set(), _indexes(snapshot)
        made_at = snapshot.stored.table.create_time.ToMilliseconds()
        rankings = [
            Ranking(key, snapshot.id, made_at) for key in (after if afresh else after - before)
        ]
        rankings += [Ranking(key, snapshot.id, None) for key in before - after]
        if rankings:
            await self._store.rank(rankings)

    async def remove(self, snapshot: Snapshot) -> None:
        keys = [_OPEN, *(_seated(player) for player in snapshot.players if player)]
        await self._store.rank([Ranking(key, snapshot.id, None) for key in keys])

    async def open_tables(self, page_size: int, page_token: str) -> tuple[list[Snapshot], str]:
        if page_size < 0:
            raise invalid(f"page_size must not be negative, and is {page_size}")
        size = min(page_size or _DEFAULT_PAGE, _LARGEST_PAGE)
        page = await self._store.ranked(_OPEN, size + 1, _parse_token(page_token))
        token = "{}-{:.0f}".format(*page[size - 1]) if len(page) > size else ""
        return await self._verified(_OPEN, page[:size]), token

    async def tables_of(self, player_id: str) -> list[Snapshot]:
        key = _seated(player_id)
        count = await self._store.count(key)
        return await self._verified(key, await self._store.ranked(key, count) if count else [])

    async def sits_at_as_many_as(self, player_id: str, limit: int) -> bool:
        if await self._store.count(_seated(player_id)) < limit:
            return False
        return len(await self.tables_of(player_id)) >= limit

    async def _verified(self, key: Key, page: list[tuple[str, float]]) -> list[Snapshot]:
        found = await asyncio.gather(*(self._ledger.find(TableId(member)) for member, _ in page))
        listed = {table.id: table for table in found if table and key in _indexes(table)}
        if stale := [Ranking(key, member, None) for member, _ in page if member not in listed]:
            await self._store.rank(stale)
        return list(listed.values())


def _seated(player_id: str) -> Key:
    return Key("seated", player_id)


def _indexes(snapshot: Snapshot) -> set[Key]:
    """The indexes in which the table belongs."""
    stored = snapshot.stored
    if snapshot.is_closed:
        return set()
    playing = stored.single_game or stored.table.status == table_pb2.TABLE_STATUS_PLAYING
    keys = {
        _seated(player)
        for player, secrets in zip(snapshot.players, stored.secrets, strict=True)
        if player and (playing or not secrets.left)
    }
    if stored.table.status == table_pb2.TABLE_STATUS_WAITING and not stored.table.private:
        keys.add(_OPEN)
    return keys


def _parse_token(token: str) -> tuple[str, float] | None:
    if not token:
        return None
    table_id, _, made_at = token.partition("-")
    if not (token.isascii() and table_id.isalnum() and made_at.isdigit() and len(token) < 40):
        raise invalid("page_token is not one that this call returned")
    return table_id, float(made_at)
