"""Players rated in format 1, which did not tell proven games from others.

Their kept games are looked through once. That format's leaderboard lists who is still to do.
"""

import asyncio

from landlord.formats.v1.lobby_pb2 import StoredPlayer
from landlord.players import ratings
from landlord.players.history import History
from landlord.players.profiles import Profile
from landlord.players.service import Players
from landlord.store import Key, Ranking, StoreError
from landlord.tables import Runtime
from landlord.v1 import table_pb2

_OLD_BOARDS = [Key("leaderboard", name) for name in ("people", "bots", "all")]
_AT_ONCE = 20
_RETRY_SECONDS = 1


class Veterans:
    def __init__(self, runtime: Runtime, players: Players, history: History) -> None:
        self._runtime = runtime
        self._players = players
        self._profiles = players.profiles
        self._history = history
        self._ranking: asyncio.Task[None] | None = None

    async def look(self) -> None:
        """Start on any that there are."""
        if await self._runtime.store.count(_OLD_BOARDS[-1]):
            self._ranking = self._runtime.background.start(self._rank_all())

    async def ranked(self) -> None:
        """Wait until the leaderboards have them all."""
        if self._ranking:
            await asyncio.wait([self._ranking])

    async def credit(self, profile: Profile | None) -> Profile | None:
        """The player, with any games of format 1 accounted for."""
        while (
            profile and profile.stored.rated_games and not profile.stored.HasField("proven_skill")
        ):
            await self._recount(profile.stored)
            await profile.save()
            profile = await self._profiles.find(profile.stored.player_id)
        return profile

    async def _rank_all(self) -> None:
        store = self._runtime.store
        while True:
            try:
                if not (page := await store.ranked(_OLD_BOARDS[-1], _AT_ONCE)):
                    return
                await asyncio.gather(*(self._rank(player_id) for player_id, _ in page))
                for board in _OLD_BOARDS:
                    await store.rank([Ranking(board, player_id, None) for player_id, _ in page])
            except StoreError:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _rank(self, player_id: str) -> None:
        if await self.credit(await self._profiles.find(player_id)):
            await self._players.apply_pending(player_id)

    async def _recount(self, stored: StoredPlayer) -> None:
        skill, games = stored.skill, stored.rated_games
        # On a server without guests every game was proven, whether or not it is still kept.
        if self._runtime.settings.guests:
            skill, games = ratings.skill_of(None), 0
            async for ended, rated in self._history.rated_games(stored.player_id):
                others = list(ended.stored.players)
                seat = [other.player_id for other in others].index(stored.player_id)
                del others[seat]
                if not ended.bots_failed and all([await self._was_known(one) for one in others]):
                    skill = ratings.with_change(skill, rated.before[seat], rated.after[seat])
                    games += not ended.stored.away[seat]
        stored.proven_skill.CopyFrom(skill)
        stored.proven_games, stored.needs_ranking = games, True
        if ratings.is_established(stored):
            stored.skill.CopyFrom(stored.proven_skill)

    async def _was_known(self, occupant: table_pb2.Occupant) -> bool:
        profile = await self._profiles.read(occupant.player_id)
        return bool(occupant.house_level or (profile and profile.stored.user_id))
