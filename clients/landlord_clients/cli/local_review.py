"""Reviews saved games without a server. The engine's review code and the bots run in-process."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

from landlord.coach import reviews, weaknesses
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.rpc.process.bot_client import BotClient
from landlord.rules import Seat
from landlord.tables import Advisor, EndedGame, games
from landlord.v1 import game_pb2, records
from landlord.v1.coach_pb2 import Weaknesses
from landlord.v1.record_pb2 import GameRecord, Review
from landlord_clients.ai.cores import limit_blas_threads
from landlord_clients.ai.scheduler import BotScheduler
from landlord_clients.ai.service import serving
from landlord_clients.cli.errors import CommandError

_BOT_TIMEOUT_SECONDS = 60


def review_record(record: GameRecord, seat: int) -> Review:
    """Returns the explained review of one seat's moves. Raises `CommandError` if it fails."""

    async def review() -> Review:
        ended = _as_ended(record)
        async with _advisor() as advisor:
            made = await reviews.review_game(advisor, ended, Seat(seat))
            await reviews.explain_mistakes(advisor, ended, made)
        return reviews.with_costliest(made)

    return asyncio.run(review())


def summarise_records(
    played: Iterable[tuple[GameRecord, int]], on_reviewed: Callable[[int], None]
) -> Weaknesses:
    """Returns the report on some seats of some games. `on_reviewed` gets the count so far.

    Raises `CommandError` if a review fails.
    """

    async def review_all() -> list[weaknesses.ReviewedGame]:
        reviewed = []
        async with _advisor() as advisor:
            for record, seat in played:
                if weaknesses.is_counted(ended := _as_ended(record), seat):
                    review = await reviews.review_game(advisor, ended, Seat(seat))
                    # A new `EndedGame` lets go of the replayed positions, which are large.
                    reviewed.append(weaknesses.ReviewedGame(EndedGame(ended.stored), review))
                    on_reviewed(len(reviewed))
        return reviewed

    # Games without times stay in the order of the file.
    return weaknesses.summarise(
        sorted(asyncio.run(review_all()), key=lambda game: game.ended.stored.ended_at)
    )


@asynccontextmanager
async def _advisor() -> AsyncIterator[Advisor]:
    limit_blas_threads()
    scheduler, bots = BotScheduler(), BotClient(_BOT_TIMEOUT_SECONDS, restarts=False)
    # Wait for the bots here. Their first load compiles them, which can exceed a move's timeout.
    await asyncio.wrap_future(scheduler.start_loading())
    async with serving(scheduler, "127.0.0.1", 0) as address:
        bots.connect(address)
        try:
            yield Advisor(bots.rank_moves)
        except (RefusedError, ValueError) as error:
            raise CommandError(f"cannot review this game: {error}") from None
        finally:
            await bots.close()


def _as_ended(record: GameRecord) -> EndedGame:
    """Converts a record to the engine's `EndedGame`."""
    positions = records.replay(record)
    actors = record.actors or [game_pb2.ACTOR_PLAYER] * len(record.steps)
    stored = StoredRecord(
        rules=record.rules,
        mode=record.mode,
        outcome=record.outcome if record.HasField("outcome") else None,
        ended_at=record.end_time.ToMilliseconds(),
    )
    stored.game.game_id, stored.game.origin = record.game_id, record.origin
    stored.game.moves = b"".join(map(games.encode, positions[-1].history, actors))
    if record.HasField("practice"):
        stored.game.practice.CopyFrom(record.practice)
    ended = EndedGame(stored)
    # `EndedGame` would rebuild these from a seed, but a record of given cards has no seed.
    ended.opening, ended.game = positions[0], positions[-1]
    return ended
