"""Settles an ended game: updates statistics, histories, ratings and the feed, exactly once."""

import asyncio
from collections.abc import Sequence

from landlord.documents import attempts
from landlord.formats.v1.lobby_pb2 import StoredPlayer, StoredRatedGame
from landlord.players import ratings
from landlord.players.history import has_won, history_key, outcome_of, rated_games
from landlord.players.profiles import Profile
from landlord.players.service import Players
from landlord.results.feed import ResultFeed
from landlord.results.matches import games_key
from landlord.store import Ranking
from landlord.tables import EndedGame, Runtime
from landlord.v1 import admin_pb2, game_pb2, record_pb2, table_pb2


class Settlement:
    def __init__(self, runtime: Runtime, players: Players, feed: ResultFeed) -> None:
        self._store = runtime.store
        self._players = players
        self._profiles = players.profiles
        self._records = runtime.tables.records
        self._feed = feed
        self._rated_games = rated_games(runtime.store)

    async def settle(self, ended: EndedGame) -> None:
        player_ids = [player.player_id for player in ended.stored.players]
        found = await asyncio.gather(*map(self._profiles.read, player_ids))
        profiles = [one if one and not one.stored.deleted_at else None for one in found]
        if not ended.stored.withheld:
            outcome, rated = outcome_of(ended), None
            if outcome and ended.stored.mode == table_pb2.MODE_RATED and not ended.bots_failed:
                rated = await self._store_rating_changes(ended, outcome, profiles)
            if ended.stored.match_id:
                entry = Ranking(games_key(ended.table_id), ended.game_id, ended.stored.game_number)
                await self._store.rank([entry])
            user_ids = [profile.stored.user_id if profile else "" for profile in found]
            counting = asyncio.gather(
                *(self._count(ended, seat, one, rated) for seat, one in enumerate(profiles))
            )
            profiles, _ = await asyncio.gather(counting, self._add_to_feed(ended, user_ids))
        # A player who was deleted during the game still has their name on its record.
        for player, profile in zip(ended.stored.players, profiles, strict=True):
            if player.player_id and player.name and profile is None:
                await self._records.remove_name(ended.game_id, player.player_id)

    async def _add_to_feed(self, ended: EndedGame, user_ids: Sequence[str]) -> None:
        if not ended.is_practice:
            await self._feed.add(result_of_game(ended, user_ids))

    async def expire(self, ended: EndedGame) -> None:
        keys = [history_key(seat.player_id) for seat in ended.stored.players if seat.player_id]
        keys += [games_key(ended.table_id)] if ended.stored.match_id else []
        await self._store.rank([Ranking(key, ended.game_id, None) for key in keys])
        if ended.stored.mode == table_pb2.MODE_RATED:
            await self._rated_games.delete(ended.game_id)

    async def _store_rating_changes(
        self, ended: EndedGame, outcome: game_pb2.Outcome, profiles: Sequence[Profile | None]
    ) -> StoredRatedGame:
        """Returns the game's rating changes. They are stored, so that a retry uses the same."""
        players = [profile.stored if profile else None for profile in profiles]
        rated = ratings.rate_game(
            ended.stored.players, players, outcome, ended.stored.rating_effects
        )
        for seat, player in enumerate(players):
            if player:
                ratings.preview(rated, seat, player, ended.stored.away[seat])
        if await self._rated_games.create(ended.game_id, rated):
            return rated
        return await self._rated_games.get(ended.game_id) or rated

    async def _count(
        self, ended: EndedGame, seat: int, profile: Profile | None, rated: StoredRatedGame | None
    ) -> Profile | None:
        """Counts the game for one player, and returns the player unless they are deleted.

        The same commit adds the game to the player's history, which is how a retry knows to skip
        it.
        """
        ended_at = ended.stored.ended_at
        for _ in attempts():
            if not profile:
                return None
            stored, history = profile.stored, history_key(profile.stored.player_id)
            if await self._store.rank_of(history, ended.game_id) is not None:
                break
            stored.seen_at = max(stored.seen_at, ended_at)
            _tally(stored, ended, seat)
            if rated:
                ratings.apply(stored, rated, seat, ended.stored.away[seat])
            if await profile.save(Ranking(history, ended.game_id, ended_at)):
                break
            profile = await self._profiles.find(stored.player_id)
        if profile and profile.stored.needs_ranking:
            await self._players.apply_pending(profile.stored.player_id)
        return profile


def _tally(stored: StoredPlayer, ended: EndedGame, seat: int) -> None:
    outcome = outcome_of(ended)
    is_puzzle = ended.stored.game.origin == record_pb2.ORIGIN_POSITION
    if not outcome or is_puzzle or ended.is_practice or ended.bots_failed:
        return
    # Outside tournaments an absent player's game counts, or leaving would avoid a loss.
    if not (ended.stored.mode == table_pb2.MODE_TOURNAMENT and ended.was_absent(seat)):
        tally = stored.as_landlord if seat == outcome.landlord else stored.as_peasant
        tally.games += 1
        tally.wins += has_won(outcome, seat)


def result_of_game(ended: EndedGame, user_ids: Sequence[str]) -> admin_pb2.GameResult:
    stored, outcome = ended.stored, outcome_of(ended)
    result = admin_pb2.GameResult(
        game_id=ended.game_id,
        table_id=ended.table_id,
        match_id=stored.match_id,
        mode=stored.mode,
        contest_id=stored.contest_id,
        ending=stored.game.ending,
        outcome=outcome,
        game_number=stored.game_number,
        room_id=stored.room_id,
        currency=stored.currency,
        fee=stored.fee,
    )
    result.end_time.FromMilliseconds(stored.ended_at)
    for seat, purse in enumerate(stored.game.purses or [0] * len(user_ids)):
        score = outcome.scores[seat] if outcome else 0
        result.seats.add(
            occupant=stored.players[seat],
            user_id=user_ids[seat],
            score=score,
            away=stored.away[seat],
            purse=purse + score if purse else None,
        )
    return result
