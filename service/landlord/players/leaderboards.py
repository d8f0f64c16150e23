"""The three leaderboards of rated players: everyone, people only, and bots only."""

import asyncio

from landlord.errors import invalid
from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.pagination import read_page
from landlord.players import ratings
from landlord.players.profiles import Profiles, to_proto
from landlord.store import Key, Ranking, Store
from landlord.v1 import lobby_pb2

_BOARDS = {
    lobby_pb2.LEADERBOARD_UNSPECIFIED: Key("leaders", "all"),
    lobby_pb2.LEADERBOARD_PEOPLE: Key("leaders", "people"),
    lobby_pb2.LEADERBOARD_BOTS: Key("leaders", "bots"),
}
_ESTABLISHED = 1_000_000
"""Added to an established player's rating, to rank them above all provisional players."""


class Leaderboards:
    def __init__(self, store: Store, profiles: Profiles) -> None:
        self._store = store
        self._profiles = profiles

    async def enter(self, stored: StoredPlayer) -> None:
        """Updates the player's rank. A banned or unrated player is removed."""
        if stored.HasField("ban") or not stored.HasField("skill"):
            await self.remove(stored.player_id)
            return
        board = lobby_pb2.LEADERBOARD_BOTS if stored.bot else lobby_pb2.LEADERBOARD_PEOPLE
        keys = _BOARDS[lobby_pb2.LEADERBOARD_UNSPECIFIED], _BOARDS[board]
        await self._store.rank([Ranking(key, stored.player_id, _score(stored)) for key in keys])

    async def remove(self, player_id: str) -> None:
        await self._store.rank([Ranking(key, player_id, None) for key in _BOARDS.values()])

    async def page(
        self, player_id: str, request: lobby_pb2.ListLeadersRequest
    ) -> lobby_pb2.ListLeadersResponse:
        key = _BOARDS.get(request.leaderboard)
        if key is None:
            raise invalid(f"{request.leaderboard} is not a leaderboard")
        page, token = await read_page(self._store, key, request.page_size, request.page_token)
        players = await asyncio.gather(*(self._load_and_repair(*line) for line in page))
        listed = [player for player in players if player]
        above = await self._store.rank_of(key, listed[0].player_id) if listed else 0
        return lobby_pb2.ListLeadersResponse(
            leaders=[
                lobby_pb2.Leader(rank=rank, player=to_proto(player))
                for rank, player in enumerate(listed, (above or 0) + 1)
            ],
            next_page_token=token,
            total_size=await self._store.count(key),
            me=await self._own_row(key, player_id),
        )

    async def _load_and_repair(self, player_id: str, score: float) -> StoredPlayer | None:
        """Returns a listed player, and repairs their entry if it is out of date."""
        profile = await self._profiles.find(player_id)
        if profile is None:
            await self.remove(player_id)
            return None
        is_banned = profile.stored.HasField("ban")
        if (is_banned or _score(profile.stored) != score) and not profile.stored.needs_ranking:
            profile.stored.needs_ranking = True
            await profile.save()
        return None if is_banned else profile.stored

    async def _own_row(self, key: Key, player_id: str) -> lobby_pb2.Leader | None:
        above = await self._store.rank_of(key, player_id)
        if above is None or not (profile := await self._profiles.find(player_id)):
            return None
        return lobby_pb2.Leader(rank=above + 1, player=to_proto(profile.stored))


def _score(stored: StoredPlayer) -> float:
    return stored.skill.mu + _ESTABLISHED * ratings.is_established(stored)
