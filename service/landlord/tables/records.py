"""Games that have ended: reading them, applying their effects, and letting them expire."""

from collections.abc import Awaitable, Callable
from functools import cached_property

from landlord.clock import Clock, millis
from landlord.errors import RefusedError, invalid
from landlord.formats import parse_stored
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.rules import Game
from landlord.settings import Settings
from landlord.store import Change, Committed, Key, Store
from landlord.tables import games
from landlord.tables.identity import table_id_of, table_of_game
from landlord.timers import Timers
from landlord.v1 import convert, errors_pb2, game_pb2, record_pb2

RECORD_FORMAT_VERSION = 1
_RECORD = "record"


def record_key(game_id: str) -> Key:
    return Key(_RECORD, game_id)


class EndedGame:
    """A finished or void game, with nothing hidden."""

    def __init__(self, stored: StoredRecord) -> None:
        self.stored = stored
        self.game_id = stored.game.game_id
        self.table_id = self.game_id.partition(".")[0]

    @cached_property
    def opening(self) -> Game:
        """The game before its first move."""
        return games.opening(self.stored.game, convert.rules_from_proto(self.stored.rules))

    @cached_property
    def game(self) -> Game:
        """The game after its last move."""
        return games.replay(self.stored.game, self.opening)

    def to_proto(self) -> record_pb2.GameRecord:
        stored, game = self.stored, self.game
        record = record_pb2.GameRecord(
            format_version=RECORD_FORMAT_VERSION,
            game_id=self.game_id,
            table_id=self.table_id,
            mode=stored.mode,
            contest_id=stored.contest_id,
            rules=stored.rules,
            players=stored.players,
            origin=stored.game.origin,
            proof=games.proof(stored.game, game),
            kitty=convert.cards_to_proto(sorted(game.deal.kitty)),
            first_bidder=game.deal.first_bidder,
            landlord=game.landlord,
            steps=map(convert.step_to_proto, game.history),
            actors=[
                game_pb2.ACTOR_TIMEOUT if move.actor == games.BOT_FAILED else move.actor
                for move in games.decode(stored.game.moves)
            ],
            ending=stored.game.ending,
            outcome=convert.outcome_to_proto(game.outcome) if game.outcome else None,
        )
        for hand in game.deal.hands:
            record.hands.add(cards=convert.cards_to_proto(sorted(hand)))
        record.start_time.FromMilliseconds(stored.game.started_at)
        record.end_time.FromMilliseconds(stored.ended_at)
        return record


Effect = Callable[[EndedGame], Awaitable[None]]
"""It must be idempotent: it runs again until all effects have run, and may run twice at once."""


class Records:
    """The commit that ends a game also makes its record, due at once. So no crash loses either."""

    def __init__(self, store: Store, settings: Settings, clock: Clock, timers: Timers) -> None:
        self._store = store
        self._clock = clock
        self._retention = millis(settings.record_retention)
        self.on_ended: list[Effect] = []
        """Run when a game ends. For a withheld game, again when it is released."""
        self.on_expired: list[Effect] = []
        """Run just before a record is deleted."""
        timers.handle(_RECORD, self._attend)

    async def find(self, game_id: str) -> EndedGame | None:
        """For the engine's own use: it does not ask who may see the game."""
        document = table_of_game(game_id) and await self._store.load(record_key(game_id))
        return EndedGame(parse_stored(StoredRecord, document.body)) if document else None

    async def read(self, player_id: str, game_id: str, invite_code: str = "") -> EndedGame:
        """The game, if this player may see it."""
        if not game_id:
            raise invalid("game_id is required")
        ended = await self.find(game_id)
        if ended is None or not _may_read(ended, player_id, invite_code):
            raise RefusedError(
                errors_pb2.ERROR_REASON_RECORD_NOT_FOUND,
                "there is no such record: the game has not ended, is private, or has expired",
            )
        if ended.stored.withheld:
            raise RefusedError(
                errors_pb2.ERROR_REASON_WITHHELD,
                "the record is withheld until every table has finished this deal",
            )
        return ended

    async def release(self, game_id: str) -> None:
        key = record_key(game_id)
        while document := await self._store.load(key):
            stored = parse_stored(StoredRecord, document.body)
            if not stored.withheld:
                return
            stored.withheld = stored.settled = False
            change = Change(key, document, stored.SerializeToString(), due=self._clock())
            if isinstance(await self._store.commit(change), Committed):
                return

    async def _attend(self, game_id: str) -> None:
        key = record_key(game_id)
        document = await self._store.load(key)
        if document is None:
            return
        stored = parse_stored(StoredRecord, document.body)
        ended = EndedGame(stored)
        expiry = None if stored.withheld else stored.ended_at + self._retention
        if stored.settled and expiry is not None and expiry <= self._clock():
            for effect in self.on_expired:
                await effect(ended)
            await self._store.commit(Change(key, document, None))
            return
        if not stored.settled:
            for effect in self.on_ended:
                await effect(ended)
            stored.settled = True
        await self._store.commit(Change(key, document, stored.SerializeToString(), due=expiry))


def _may_read(ended: EndedGame, player_id: str, invite_code: str) -> bool:
    return (
        not ended.stored.private
        or any(player.player_id == player_id for player in ended.stored.players)
        or table_id_of(invite_code) == ended.table_id
    )
