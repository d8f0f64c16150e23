"""The records of ended games: reading and sharing them, settling them, and their expiry."""

import re
import secrets
from collections.abc import Awaitable, Callable
from functools import cached_property

from landlord.clock import millis
from landlord.documents import Documents
from landlord.errors import RefusedError, invalid, not_permitted
from landlord.formats.v1.table_pb2 import StoredRecord
from landlord.infrastructure import Infrastructure
from landlord.rules import Game, Seat
from landlord.store import Key
from landlord.tables.core import games
from landlord.tables.identity import OPERATOR, TableId, same_code, table_id_of, table_of_game
from landlord.v1 import convert, errors_pb2, game_pb2, record_pb2, table_pb2

RECORD_FORMAT_VERSION = 1
_RECORD = "record"
SERIES = "series"
_SHARE_CODE = re.compile("([0-9a-f]{20})([0-9a-f]{8})[0-9a-f]{16}([0-3]?)")
"""Matches the two parts of a game's id, a secret, and the seat of the player who shared it."""


def record_key(game_id: str) -> Key:
    return Key(_RECORD, game_id)


def series_key(table_id: str) -> Key:
    return Key(SERIES, table_id)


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
        played = self.stored.game
        return games.replay(list(games.decode(played.moves)), self.opening, played)

    def position_after(self, steps: int) -> Game:
        """Returns the game after this many steps, which must be fewer than all of them."""
        game = self.opening
        for step in self.game.history[:steps]:
            game = game.apply(step.seat, step.exactly)
        return game

    def seat_of(self, player_id: str) -> Seat | None:
        player_ids = [player.player_id for player in self.stored.players]
        return Seat(player_ids.index(player_id)) if player_id in player_ids else None

    @property
    def is_practice(self) -> bool:
        """Whether the game was played on from another, or had a move taken back."""
        return self.stored.game.HasField("practice")

    @cached_property
    def bots_failed(self) -> bool:
        """Whether a timeout move replaced a house bot's move. Such a game earns nothing."""
        return any(move.actor == games.BOT_FAILED for move in games.decode(self.stored.game.moves))

    @property
    def was_given_up(self) -> bool:
        """Whether this is a ladder game that its player left. It is void, but counts as lost."""
        is_abandoned = self.stored.game.ending == game_pb2.ENDING_ABANDONED
        return is_abandoned and self.stored.mode == table_pb2.MODE_LADDER

    def was_absent(self, seat: int) -> bool:
        """Returns whether the player was away at the end, or only ever timed out."""
        actors = {move.actor for move in games.decode(self.stored.game.moves) if move.seat == seat}
        never_came = game_pb2.ACTOR_TIMEOUT in actors and game_pb2.ACTOR_PLAYER not in actors
        return self.stored.away[seat] or never_came

    def outline(self) -> record_pb2.RecordOutline:
        view = self.game.view(None)
        return record_pb2.RecordOutline(
            deal_start=view.deal_start, trick_starts=view.trick_starts, handicap=view.handicap
        )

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
            aside=convert.cards_to_proto(sorted(game.deal.aside)),
            first_bidder=game.deal.first_bidder,
            landlord=game.landlord,
            wild=convert.rank_to_proto(game.wild),
            shown_seats=game.shown_before_deal,
            purses=stored.game.purses,
            steps=map(convert.step_to_proto, game.history),
            actors=[
                game_pb2.ACTOR_TIMEOUT if move.actor == games.BOT_FAILED else move.actor
                for move in games.decode(stored.game.moves)
            ],
            ending=stored.game.ending,
            outcome=convert.outcome_to_proto(game.outcome) if game.outcome else None,
            practice=stored.game.practice if self.is_practice else None,
        )
        for hand in game.deal.hands:
            record.hands.add(cards=convert.cards_to_proto(sorted(hand)))
        if len(stored.game.move_times) == len(record.steps):
            record.step_seconds.extend(time / 1000 for time in stored.game.move_times)
        # A positive time is a connection, and a negative one a disconnection.
        changes = [(seat, t) for seat, state in enumerate(stored.seats) for t in state.connections]
        for seat, time in sorted(changes, key=lambda change: abs(change[1])):
            record.connections.add(seat=seat, connected=time > 0).time.FromMilliseconds(abs(time))
        record.start_time.FromMilliseconds(stored.game.started_at)
        record.end_time.FromMilliseconds(stored.ended_at)
        return record


RemoveName = Callable[[TableId, str], Awaitable[None]]
Effect = Callable[[EndedGame], Awaitable[None]]
"""Something done for an ended game. It must be idempotent, and safe to run twice at once."""


class Records:
    """Stores records. The commit that ends a game creates one, and a timer then settles it."""

    def __init__(self, infra: Infrastructure, remove_from_table: RemoveName) -> None:
        self._documents = Documents(infra.store, _RECORD, StoredRecord, self._due)
        self._clock = infra.clock
        self._retention = millis(infra.settings.record_retention)
        self._remove_name_from_table = remove_from_table
        self.on_ended: list[Effect] = []
        """Effects that settle a game. They run again when a withheld game is released."""
        self.on_expired: list[Effect] = []
        """Effects that run just before a record is deleted."""
        infra.timers.handle(_RECORD, self._on_due)

    async def find(self, game_id: str) -> EndedGame | None:
        """Returns the game, without checking who may see it."""
        stored = await self._documents.get(game_id) if table_of_game(game_id) else None
        return EndedGame(stored) if stored else None

    async def read(self, player_id: str, game_id: str, invite_code: str = "") -> EndedGame:
        """Returns the game, or refuses if this player may not see it."""
        if not game_id:
            raise invalid("game_id is required")
        ended = await self.find(game_id)
        if ended is None or not _may_read(ended, player_id, invite_code):
            raise _no_such_record()
        if ended.stored.withheld:
            raise RefusedError(
                errors_pb2.ERROR_REASON_WITHHELD,
                "the record is withheld until every table has finished this deal",
            )
        return ended

    async def share(self, player_id: str, game_id: str) -> str:
        """Returns a code with which anyone can read this game. Only its players may ask."""

        def give_code(stored: StoredRecord) -> None:
            stored.share_code = stored.share_code or game_id.replace(".", "") + secrets.token_hex(8)

        if (seat := (await self.read(player_id, game_id)).seat_of(player_id)) is None:
            raise not_permitted(
                "only those who played a game can share it", errors_pb2.ERROR_DETAIL_NOT_YOUR_GAME
            )
        await self._documents.update(game_id, give_code)
        code = (await self.read(player_id, game_id)).stored.share_code
        return f"{code}{seat}"

    async def read_shared(self, code: str) -> tuple[EndedGame, int | None]:
        """Returns a shared game, and the sharer's seat if the code has one."""
        if not code:
            raise invalid("share_code is required")
        match = _SHARE_CODE.fullmatch(code := code.strip().lower())
        if not (match and (ended := await self.find(f"{match[1]}.{match[2]}"))):
            raise _no_such_record()
        is_issued = secrets.compare_digest(code[: match.start(3)], ended.stored.share_code)
        seat = int(match[3]) if match[3] else None
        if not is_issued or (seat or 0) >= len(ended.stored.players):
            raise _no_such_record()
        return ended, seat

    async def release(self, game_id: str) -> None:
        def open_up(stored: StoredRecord) -> None:
            if stored.withheld:
                stored.withheld = stored.settled = False

        await self._documents.update(game_id, open_up)

    async def remove_name(self, game_id: str, player_id: str) -> None:
        """Removes a deleted player's name from the record and from its table."""

        def blank(stored: StoredRecord) -> None:
            for player in stored.players:
                if player.player_id == player_id:
                    player.name = ""

        await self._documents.update(game_id, blank)
        if table_id := table_of_game(game_id):
            await self._remove_name_from_table(table_id, player_id)

    async def settle(self, game_id: str) -> None:
        """Returns once the game's effects have been applied."""
        ended = await self.find(game_id)
        if ended and not ended.stored.settled:
            await self._on_due(game_id)

    async def _on_due(self, game_id: str) -> None:
        if not (draft := await self._documents.read(game_id)):
            return
        ended = EndedGame(stored := draft.stored)
        if not stored.settled:
            await self.settle(stored.previous_game_id)
            for effect in self.on_ended:
                await effect(ended)
            stored.settled = True
        elif (expiry := self._due(stored)) and expiry <= self._clock():
            for effect in self.on_expired:
                await effect(ended)
            await draft.delete()
            return
        await draft.save()

    def _due(self, stored: StoredRecord) -> int | None:
        if not stored.settled:
            return self._clock()
        return None if stored.withheld else stored.ended_at + self._retention


def _no_such_record() -> RefusedError:
    return RefusedError(
        errors_pb2.ERROR_REASON_RECORD_NOT_FOUND,
        "there is no such record: the game has not ended, is private, or has expired",
    )


def _may_read(ended: EndedGame, player_id: str, invite_code: str) -> bool:
    return (
        not ended.stored.private
        or player_id == OPERATOR.player_id
        or any(player.player_id == player_id for player in ended.stored.players)
        or table_id_of(invite_code) == ended.table_id
        or (ended.stored.watch_code != "" and same_code(invite_code, ended.stored.watch_code))
    )
