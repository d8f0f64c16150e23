"""Counts the proven games of players rated in format 1, which did not tell them from others.

That format's leaderboard lists the players who are still to be migrated.
"""

import asyncio
from collections.abc import AsyncIterator

from landlord.documents import attempts
from landlord.formats.v1.lobby_pb2 import StoredPlayer, StoredRatedGame
from landlord.pagination import read_all
from landlord.players import ratings
from landlord.players.history import history_key, rated_games
from landlord.players.service import Players
from landlord.store import Key, Ranking
from landlord.tables import EndedGame, Runtime
from landlord.v1 import table_pb2

# The board of all players is emptied last, since it is the list of work.
_OLD_BOARDS = [Key("leaderboard", name) for name in ("people", "bots", "all")]
_PAGE_SIZE = 20


async def migrate(runtime: Runtime, players: Players) -> None:
    """Returns when every player is migrated. No game may be settled before then."""
    while page := await runtime.store.ranked(_OLD_BOARDS[-1], _PAGE_SIZE):
        await asyncio.gather(*(_migrate_player(runtime, players, one) for one, _ in page))
        for board in _OLD_BOARDS:
            await runtime.store.rank([Ranking(board, player_id, None) for player_id, _ in page])


async def _migrate_player(runtime: Runtime, players: Players, player_id: str) -> None:
    for _ in attempts():
        profile = await players.profiles.find(player_id)
        if not profile or not profile.stored.rated_games or profile.stored.HasField("proven_skill"):
            break
        await _recount(runtime, players, profile.stored)
        await profile.save()
    await players.apply_pending(player_id)


async def _recount(runtime: Runtime, players: Players, stored: StoredPlayer) -> None:
    async def was_known(occupant: table_pb2.Occupant) -> bool:
        return bool(occupant.house_level) or any(await players.profiles.user_ids([occupant]))

    skill, games = stored.skill, stored.rated_games
    # On a server without guests every game was proven, whether or not it is still kept.
    if runtime.settings.guests:
        skill, games = ratings.skill_of(None), 0
        async for ended, rated in _kept_games(runtime, stored.player_id):
            others = list(ended.stored.players)
            seat = [other.player_id for other in others].index(stored.player_id)
            del others[seat]
            if not ended.bots_failed and all([await was_known(one) for one in others]):
                skill = ratings.with_change(skill, rated.before[seat], rated.after[seat])
                games += not ended.stored.away[seat]
    stored.proven_skill.CopyFrom(skill)
    stored.proven_games, stored.needs_ranking = games, True
    if ratings.is_established(stored):
        stored.skill.CopyFrom(stored.proven_skill)


async def _kept_games(
    runtime: Runtime, player_id: str
) -> AsyncIterator[tuple[EndedGame, StoredRatedGame]]:
    for game_id, _ in await read_all(runtime.store, history_key(player_id)):
        rated = await rated_games(runtime.store).get(game_id)
        if rated and (ended := await runtime.tables.records.find(game_id)):
            yield ended, rated
