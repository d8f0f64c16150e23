"""Counts and lists who is where: the rooms' players, the live tables, and everyone online."""

import asyncio
import re
from collections.abc import Iterable
from typing import NamedTuple

from landlord.coins import Coins, Wallet
from landlord.errors import invalid
from landlord.matchmaking.grouping import QueueEntry
from landlord.matchmaking.rooms import QUEUES, Room, Rooms
from landlord.matchmaking.tickets import waiting_key
from landlord.pagination import page_size, read_page
from landlord.players.online import Online
from landlord.players.profiles import Profiles, to_proto
from landlord.tables import Runtime
from landlord.v1 import admin_pb2, lobby_pb2

_FRESH_MS = 1000
_ROOM_TOKEN = re.compile("w([0-9]{1,9})|t(.*)|")
"""Matches a place in a room's queue, or a page token of its tables."""


class Headcount(NamedTuple):
    waiting: int
    playing: int


class _Whereabouts(NamedTuple):
    player_id: str
    room_id: str = ""
    table_id: str = ""


class Census:
    def __init__(
        self, runtime: Runtime, rooms: Rooms, profiles: Profiles, coins: Coins, online: Online
    ) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._indexes = runtime.tables.indexes
        self._rooms = rooms
        self._profiles = profiles
        self._coins = coins
        self._online = online
        self._counts: dict[str, Headcount] = {}
        self._counted_at = 0

    async def rooms(self, player_id: str | None) -> lobby_pb2.ListRoomsResponse:
        """Returns the rooms that suit the player, or with `None` every room."""
        wallet = await self._coins.wallet(player_id) if player_id else None
        rooms = await self._rooms.coin_rooms()
        rooms = [one for one in rooms if not wallet or one.terms.currency == wallet.currency]
        queues = [one for one in QUEUES.values() if self._runtime.settings.allows(one.kind)]
        listed = await asyncio.gather(*(self._status(room, wallet) for room in rooms + queues))
        return lobby_pb2.ListRoomsResponse(
            rooms=listed[: len(rooms)],
            queues=listed[len(rooms) :],
            wallet=self._coins.to_proto(wallet) if wallet else None,
        )

    async def totals(self) -> dict[str, tuple[int, int]]:
        """Returns the live tables and the players online by room id, and under "" in all."""
        totals = {"": (await self._indexes.count_live(""), await self._online.count())}
        for room in (*QUEUES.values(), *await self._rooms.coin_rooms()):
            tables = await self._indexes.count_live(room.terms.room_id)
            totals[room.terms.room_id] = tables, sum(await self._headcount(room))
        return totals

    async def live_tables(
        self, request: admin_pb2.ListLiveTablesRequest
    ) -> admin_pb2.ListLiveTablesResponse:
        room_id = request.room_id
        page, token = await self._indexes.live(room_id, request.page_size, request.page_token)
        # A deleted room is still listed until its last game ends.
        if not (total := await self._indexes.count_live(room_id)) and room_id:
            await self._rooms.load(room_id)
        return admin_pb2.ListLiveTablesResponse(
            tables=[one.stored.table for one in page], next_page_token=token, total_size=total
        )

    async def online_players(
        self, request: admin_pb2.ListOnlinePlayersRequest
    ) -> admin_pb2.ListOnlinePlayersResponse:
        size, token = page_size(request.page_size), request.page_token
        if request.room_id:
            room = await self._rooms.load(request.room_id)
            page, token = await self._in_room(room, size, token)
            total = sum(await self._count(room))
        else:
            await self._online.publish()
            members, token = await read_page(self._store, self._online.key, size, token)
            page = await asyncio.gather(*(self._locate(player) for player, _ in members))
            total = await self._online.count()
        return admin_pb2.ListOnlinePlayersResponse(
            players=await self._described(page), next_page_token=token, total_size=total
        )

    async def _status(self, room: Room, wallet: Wallet | None) -> lobby_pb2.RoomStatus:
        waiting, playing = await self._headcount(room)
        status = lobby_pb2.RoomStatus(
            room=room.terms, waiting=waiting, playing=playing, queue=room.queue
        )
        if wallet:
            # A table's hold ends with its game, so only the tournaments' holds are subtracted.
            at_tables = sum(wallet.stored.holds[game].amount for game in wallet.games)
            status.coins_needed = max(room.terms.min_coins - wallet.available - at_tables, 0)
            status.too_many_coins = room.is_too_rich(wallet)
        return status

    async def _headcount(self, room: Room) -> Headcount:
        """Returns a recent count, since every player in the lobby asks for the same."""
        if not 0 <= (now := self._runtime.clock()) - self._counted_at < _FRESH_MS:
            self._counts, self._counted_at = {}, now
        if (found := self._counts.get(room.key)) is None:
            found = self._counts[room.key] = await self._count(room)
        return found

    async def _count(self, room: Room) -> Headcount:
        waiting = await self._store.count(waiting_key(room.key))
        return Headcount(waiting, await self._indexes.count_players(room.terms.room_id))

    async def _in_room(self, room: Room, size: int, token: str) -> tuple[list[_Whereabouts], str]:
        if not (match := _ROOM_TOKEN.fullmatch(token)):
            raise invalid("page_token is not one that this call returned")
        room_id, page = room.terms.room_id, []
        if match[2] is None:
            start = int(match[1] or 0)
            waiting = (await self._store.ranked(waiting_key(room.key), start + size))[start:]
            page = [_Whereabouts(QueueEntry.of(member).player_id, room_id) for member, _ in waiting]
            if len(page) == size:
                return page, f"w{start + size}"
        count = max((size - len(page)) // room.rules.players, 1)
        tables, token = await self._indexes.live(room_id, count, match[2] or "")
        page += [_Whereabouts(one, room_id, table.id) for table in tables for one in table.players]
        return page, token and f"t{token}"

    async def _locate(self, player_id: str) -> _Whereabouts:
        for table in await self._indexes.tables_of(player_id):
            return _Whereabouts(player_id, table.table.terms.room_id, table.id)
        return _Whereabouts(player_id)

    async def _described(self, page: Iterable[_Whereabouts]) -> list[admin_pb2.OnlinePlayer]:
        """Adds each player's profile. House bots and deleted players are left out."""
        found = await asyncio.gather(*(self._profiles.find(one.player_id) for one in page))
        return [
            admin_pb2.OnlinePlayer(
                player=to_proto(profile.stored),
                user_id=profile.stored.user_id,
                room_id=one.room_id,
                table_id=one.table_id,
            )
            for one, profile in zip(page, found, strict=True)
            if profile
        ]
