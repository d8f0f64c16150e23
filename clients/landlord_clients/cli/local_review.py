"""Reviews a saved game without a server. The engine's review code and the bots run in-process."""

import asyncio

from landlord.challenges import review_game
from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.rpc.process.bot_client import BotClient
from landlord.tables import Advisor, EndedGame, games
from landlord.v1 import game_pb2, records
from landlord.v1.record_pb2 import GameRecord, Review
from landlord_clients.ai.cores import limit_blas_threads
from landlord_clients.ai.scheduler import BotScheduler
from landlord_clients.ai.service import serving
from landlord_clients.cli.errors import CommandError

_BOT_TIMEOUT_SECONDS = 60


def review_record(record: GameRecord, seat: int) -> Review:
    """Returns the review of one seat's moves. Raises `CommandError` if the review fails."""
    limit_blas_threads()
    try:
        return asyncio.run(_review(record, seat))
    except (RefusedError, ValueError) as error:
        raise CommandError(f"cannot review this game: {error}") from None


async def _review(record: GameRecord, seat: int) -> Review:
    scheduler, bots = BotScheduler(), BotClient(_BOT_TIMEOUT_SECONDS, restarts=False)
    # Wait for the bots here. Their first load compiles them, which can exceed a move's timeout.
    await asyncio.wrap_future(scheduler.start_loading())
    async with serving(scheduler, "127.0.0.1", 0) as address:
        bots.connect(address)
        try:
            return await review_game(Advisor(bots.rank_moves), _as_ended(record), str(seat))
        finally:
            await bots.close()


def _as_ended(record: GameRecord) -> EndedGame:
    """Converts a record to the engine's `EndedGame`. Each seat's number is its player's id."""
    positions = records.replay(record)
    actors = record.actors or [game_pb2.ACTOR_PLAYER] * len(record.steps)
    stored = StoredRecord(rules=record.rules, mode=record.mode)
    for seat in range(len(record.players)):
        stored.players.add(player_id=str(seat))
    stored.game.game_id, stored.game.origin = record.game_id, record.origin
    stored.game.moves = b"".join(map(games.encode, positions[-1].history, actors))
    ended = EndedGame(stored)
    # `EndedGame` would rebuild these from a seed, but a record of given cards has no seed.
    ended.opening, ended.game = positions[0], positions[-1]
    return ended
