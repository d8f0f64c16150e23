"""Each player's history: a ranked set of game ids, ordered by when the games ended."""

import asyncio

from landlord.documents import Documents
from landlord.formats.v1.lobby_pb2 import StoredRatedGame
from landlord.pagination import read_page
from landlord.players import ratings
from landlord.store import Key, Ranking, Store
from landlord.tables import EndedGame, Runtime
from landlord.v1 import game_pb2, player_pb2, table_pb2

_BATCH_SIZE = 200


def history_key(player_id: str) -> Key:
    return Key("history", player_id)


def rated_games(store: Store) -> Documents[StoredRatedGame]:
    return Documents(store, "rated-game", StoredRatedGame)


def outcome_of(ended: EndedGame) -> game_pb2.Outcome | None:
    return ended.stored.outcome if ended.stored.HasField("outcome") else None


def has_won(outcome: game_pb2.Outcome, seat: int) -> bool:
    return (seat == outcome.landlord) == outcome.landlord_won


class History:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._records = runtime.tables.records

    async def page(
        self, player_id: str, size: int, token: str
    ) -> tuple[list[player_pb2.GameSummary], str]:
        page, token = await read_page(self._store, history_key(player_id), size, token)
        games = await asyncio.gather(*(self._summary(player_id, game_id) for game_id, _ in page))
        return [game for game in games if game], token

    async def erase(self, player_id: str) -> None:
        """Removes the player's name from each record, and then the record from the history."""
        key = history_key(player_id)
        while page := await self._store.ranked(key, _BATCH_SIZE):
            await asyncio.gather(*(self._records.remove_name(game, player_id) for game, _ in page))
            await self._store.rank([Ranking(key, game_id, None) for game_id, _ in page])

    async def _summary(self, player_id: str, game_id: str) -> player_pb2.GameSummary | None:
        ended = await self._records.find(game_id)
        if ended is None:
            return None
        stored, outcome = ended.stored, outcome_of(ended)
        seat = [player.player_id for player in stored.players].index(player_id)
        summary = player_pb2.GameSummary(
            game_id=game_id,
            mode=stored.mode,
            contest_id=stored.contest_id,
            players=stored.players,
            seat=seat,
            ending=stored.game.ending,
            outcome=outcome,
            won=outcome is not None and has_won(outcome, seat),
            room_id=stored.room_id,
            given_up=ended.was_given_up,
            practice=ended.is_practice,
        )
        summary.end_time.FromMilliseconds(stored.ended_at)
        if stored.currency:
            summary.coin_change = outcome.scores[seat] - stored.fee if outcome else 0
        is_rated = stored.mode == table_pb2.MODE_RATED
        if is_rated and (rated := await rated_games(self._store).get(game_id)):
            summary.rating_change.CopyFrom(ratings.change_to_proto(rated, seat))
        return summary
