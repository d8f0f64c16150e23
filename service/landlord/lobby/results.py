"""What a game's end does to statistics, histories, ratings and the feed: each exactly once."""

import asyncio
from collections.abc import Sequence

from landlord.formats import FORMAT_VERSION, parse_stored
from landlord.formats.v1.lobby_pb2 import StoredPlayer, StoredRatedGame
from landlord.lobby import ratings
from landlord.lobby.feed import Feed
from landlord.lobby.history import has_won, history_key, outcome_of, rated_game_key
from landlord.lobby.players import Players
from landlord.lobby.profiles import Profile
from landlord.store import Change, Conflict, Ranking
from landlord.tables import Core, EndedGame
from landlord.v1 import admin_pb2, game_pb2, record_pb2, table_pb2


class Results:
    def __init__(self, core: Core, players: Players, feed: Feed) -> None:
        self._store = core.store
        self._players = players
        self._profiles = players.profiles
        self._feed = feed

    async def settle(self, ended: EndedGame) -> None:
        if ended.stored.withheld:
            return
        player_ids = [player.player_id for player in ended.stored.players]
        profiles = await asyncio.gather(*map(self._profiles.find, player_ids))
        outcome, rated = outcome_of(ended), None
        if outcome and ended.stored.mode == table_pb2.MODE_RATED:
            rated = await self._fix_ratings(ended, outcome, profiles)
        await asyncio.gather(
            self._feed.add(_result(ended, profiles)),
            *(self._count(ended, seat, profile, rated) for seat, profile in enumerate(profiles)),
        )

    async def expire(self, ended: EndedGame) -> None:
        keys = [history_key(seat.player_id) for seat in ended.stored.players if seat.player_id]
        await self._store.rank([Ranking(key, ended.game_id, None) for key in keys])
        if ended.stored.mode == table_pb2.MODE_RATED:
            key = rated_game_key(ended.game_id)
            if document := await self._store.load(key):
                await self._store.commit(Change(key, document, None))

    async def _fix_ratings(
        self, ended: EndedGame, outcome: game_pb2.Outcome, profiles: Sequence[Profile | None]
    ) -> StoredRatedGame:
        """The first answer stands, since a later run may see players whom it has changed."""
        before = [
            ratings.house_skill(occupant.house_level)
            if occupant.house_level
            else ratings.skill_of(profile.stored if profile else None)
            for occupant, profile in zip(ended.stored.players, profiles, strict=True)
        ]
        after = ratings.rate(before, outcome.landlord, outcome.landlord_won)
        rated = StoredRatedGame(format_version=FORMAT_VERSION, before=before, after=after)
        change = Change(rated_game_key(ended.game_id), None, rated.SerializeToString())
        result = await self._store.commit(change)
        if isinstance(result, Conflict) and result.document:
            return parse_stored(StoredRatedGame, result.document.body)
        return rated

    async def _count(
        self, ended: EndedGame, seat: int, profile: Profile | None, rated: StoredRatedGame | None
    ) -> None:
        """The commit that counts a game also puts it in the history, which shows it is counted."""
        ended_at = ended.stored.ended_at
        while profile:
            stored, history = profile.stored, history_key(profile.stored.player_id)
            may_be_counted = ended_at <= stored.counted_through
            if may_be_counted and await self._store.place(history, ended.game_id) is not None:
                break
            stored.counted_through = max(stored.counted_through, ended_at)
            stored.seen_at = max(stored.seen_at, ended_at)
            _tally(stored, ended, seat)
            if rated:
                ratings.apply(stored, rated.before[seat], rated.after[seat])
            if await self._profiles.save(profile, Ranking(history, ended.game_id, ended_at)):
                break
            profile = await self._profiles.find(stored.player_id)
        if profile and profile.stored.unranked:
            await self._players.attend(profile.stored.player_id)


def _tally(stored: StoredPlayer, ended: EndedGame, seat: int) -> None:
    outcome = outcome_of(ended)
    if outcome and ended.stored.game.origin != record_pb2.ORIGIN_POSITION:
        tally = stored.as_landlord if seat == outcome.landlord else stored.as_peasant
        tally.games += 1
        tally.wins += has_won(outcome, seat)


def _result(ended: EndedGame, profiles: Sequence[Profile | None]) -> admin_pb2.GameResult:
    stored, outcome = ended.stored, outcome_of(ended)
    result = admin_pb2.GameResult(
        game_id=ended.game_id,
        table_id=ended.table_id,
        match_id=stored.match_id,
        mode=stored.mode,
        contest_id=stored.contest_id,
        ending=stored.game.ending,
        outcome=outcome,
    )
    result.end_time.FromMilliseconds(stored.ended_at)
    for seat, profile in enumerate(profiles):
        result.seats.add(
            occupant=stored.players[seat],
            user_id=profile.stored.user_id if profile else "",
            score=outcome.scores[seat] if outcome else 0,
            away=stored.away[seat],
        )
    return result
