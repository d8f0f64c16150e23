"""Keeps each review as long as its game's record, and reviews a player's recent games."""

import asyncio
from collections.abc import Sequence

from landlord import pacing
from landlord.cache import Cache
from landlord.clock import millis
from landlord.coach import reviews
from landlord.coach.weaknesses import ReviewedGame, is_counted
from landlord.documents import Documents, Draft
from landlord.errors import RefusedError, not_permitted
from landlord.formats.v1.coach_pb2 import StoredReview
from landlord.pagination import read_all
from landlord.players.history import history_key
from landlord.players.profiles import Profiles
from landlord.rules import Seat
from landlord.tables import EndedGame, Runtime
from landlord.v1 import coach_pb2, errors_pb2, record_pb2

RECENT_GAMES, MAX_RECENT_GAMES = 50, 100
_REVIEW = "review"
_MAX_GAMES_SEARCHED = 300
"""How far back a history is searched for games that count, so that a call's cost has a limit."""
_GAMES_PER_SLICE = 10
_FAILURE_KEPT_MS = 60_000


class KeptReviews:
    """A review is made when it is first needed, so a player who never asks costs nothing."""

    def __init__(self, runtime: Runtime, profiles: Profiles) -> None:
        self._documents = Documents(runtime.store, _REVIEW, StoredReview, self._expiry)
        self._retention = millis(runtime.settings.record_retention)
        self._store, self._clock = runtime.store, runtime.clock
        self._background = runtime.background
        self._advisor, self._records = runtime.advisor, runtime.tables.records
        self._profiles = profiles
        self._catching_up: set[str] = set()
        """The players whose missing reviews this replica is making."""
        self._stalled = Cache[bool](_FAILURE_KEPT_MS)
        self._one_game_at_a_time = asyncio.Lock()
        """Makes players take turns, so that a long history does not hold up a short one."""
        runtime.timers.handle(_REVIEW, self._documents.delete)

    async def review(self, ended: EndedGame, player_id: str, *, explain: bool) -> record_pb2.Review:
        """Returns the player's review of a game, after making and keeping what is missing."""
        seat = ended.seat_of(player_id)
        if seat is None:
            raise not_permitted(
                "only those who played a game can review it", errors_pb2.ERROR_DETAIL_NOT_YOUR_GAME
            )
        draft = await self._made(ended, seat, background=False)
        review = draft.stored.review
        if explain and not draft.stored.explained:
            await reviews.explain_mistakes(self._advisor, ended, review)
            draft.stored.explained = True
            await self._keep(draft, player_id)
        elif not explain:
            for move in (one for one in review.moves if one.HasField("better")):
                move.ClearField("explanation")
                move.better.ClearField("explanation")
        return reviews.with_costliest(review)

    async def find(self, ended: EndedGame, seat: Seat) -> record_pb2.Review | None:
        """Returns the seat's review, without its `costliest`, if it is kept."""
        stored = await self._documents.get(_review_id(ended, seat))
        return stored.review if stored else None

    async def recent(
        self, player_id: str, count: int = RECENT_GAMES
    ) -> tuple[list[ReviewedGame], coach_pb2.ReviewProgress]:
        """Returns the reviewed ones of the player's latest games that count, oldest first.

        It starts to review the others, at the bots' lowest priority.
        """
        history = await self._store.ranked(history_key(player_id), _MAX_GAMES_SEARCHED)
        found: list[tuple[EndedGame, record_pb2.Review | None]] = []
        async for some in pacing.slices(history, _GAMES_PER_SLICE):
            counted = await self._counted([game_id for game_id, _ in some], player_id)
            kept = await asyncio.gather(*(self.find(*one) for one in counted))
            found += zip([ended for ended, _ in counted], kept, strict=True)
            if len(found) >= count:
                break
        reviewed = [ReviewedGame(ended, review) for ended, review in found[:count] if review]
        missing = [ended.game_id for ended, review in found[:count] if not review]
        if missing and player_id not in self._catching_up:
            self._catching_up.add(player_id)
            self._background.start(self._catch_up(player_id, missing))
        stalled = bool(missing and self._stalled.get(player_id))
        return reviewed[::-1], coach_pb2.ReviewProgress(
            reviewed=len(reviewed), pending=len(missing), stalled=stalled
        )

    async def forget(self, player_id: str) -> None:
        """Deletes the player's reviews. Call it before the history, which lists them, goes."""
        for game_id, _ in await read_all(self._store, history_key(player_id)):
            ended = await self._records.find(game_id)
            if ended and (seat := ended.seat_of(player_id)) is not None:
                await self._documents.delete(_review_id(ended, seat))

    async def _counted(
        self, game_ids: Sequence[str], player_id: str
    ) -> list[tuple[EndedGame, Seat]]:
        """Returns the games that count for the player's report, each with the player's seat."""
        return [
            (ended, seat)
            for ended in await asyncio.gather(*map(self._records.find, game_ids))
            if ended and (seat := ended.seat_of(player_id)) is not None and is_counted(ended, seat)
        ]

    async def _catch_up(self, player_id: str, game_ids: list[str]) -> None:
        try:
            for game_id in game_ids:
                async with self._one_game_at_a_time:
                    if not await self._profiles.find(player_id):
                        return
                    try:
                        for ended, seat in await self._counted([game_id], player_id):
                            await self._made(ended, seat, background=True)
                    except RefusedError:
                        self._stalled.put(player_id, True, self._clock())
                    else:
                        self._stalled.remove(player_id)
        finally:
            self._catching_up.discard(player_id)

    async def _made(self, ended: EndedGame, seat: Seat, *, background: bool) -> Draft[StoredReview]:
        """Returns the kept review, after making it if there is none."""
        draft = await self._documents.read_or_blank(_review_id(ended, seat))
        if not draft.base:
            review = await reviews.review_game(self._advisor, ended, seat, background=background)
            del review.costliest[:]
            draft.stored.review.CopyFrom(review)
            draft.stored.ended_at = ended.stored.ended_at
            await self._keep(draft, ended.stored.players[seat].player_id)
        return draft

    async def _keep(self, draft: Draft[StoredReview], player_id: str) -> None:
        """Saves the review. If another call has saved one meanwhile, that one is as good."""
        if await draft.save() and not await self._profiles.find(player_id):
            # The player was deleted while the bots were working.
            await self._documents.delete(draft.id)

    def _expiry(self, stored: StoredReview) -> int:
        return stored.ended_at + self._retention


def _review_id(ended: EndedGame, seat: Seat) -> str:
    # The table's id comes first, which puts the review in its record's shard.
    return f"{ended.game_id}.{seat}"
