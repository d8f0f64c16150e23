"""Summarises a file of records: who played whom, when, and for what. It keeps no moves."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from landlord.v1 import record_pb2, table_pb2
from landlord.v1.record_pb2 import GameRecord

_POOL_SECONDS = 3600


@dataclass(eq=False)
class Pool:
    """The tables of one room, tournament or queue in one hour, whose players could have met."""

    seats: int = 0
    """How many seats players took. House bots do not count."""
    meetings: int = 0
    """How many ordered pairs of players shared a table."""


@dataclass(eq=False)
class Player:
    player_id: str
    user_id: str
    name: str
    games: list["Game"] = field(default_factory=list, repr=False)
    pools: Counter[Pool] = field(default_factory=Counter, repr=False)
    """How many tables the player sat at in each pool."""


class Game(NamedTuple):
    number: int
    """The record's place in the file, counting from 1."""
    game_id: str
    players: tuple[Player | None, ...]
    """By seat. A house bot is `None`."""
    landlord: int
    scores: tuple[int, ...]
    base_stake: int
    is_meeting: bool
    """Whether the server seated these players together, and this is their first game there."""

    def is_landlord(self, player: Player) -> bool:
        return self.players[self.landlord] is player

    def opposes(self, one: Player, other: Player) -> bool:
        """Returns whether both played, on opposite sides."""
        is_shared = one in self.players and other in self.players
        return is_shared and (self.is_landlord(one) or self.is_landlord(other))

    def landlord_won(self) -> bool:
        return self.scores[self.landlord] > 0

    def paid(self, payer: Player, payee: Player) -> int:
        """Returns what one of two opponents paid the other. It is negative if the payer won."""
        if self.is_landlord(payer):
            return self.scores[self.players.index(payee)]
        return -self.scores[self.players.index(payer)]


class Census:
    """The games that were played out, by player. A game that is in the file twice counts once."""

    def __init__(self, records: Iterable[GameRecord]) -> None:
        self.players: dict[tuple[str, str], Player] = {}
        self.games: dict[str, Game] = {}
        self._pools: dict[Hashable, Pool] = {}
        self._tables: set[Hashable] = set()
        for number, record in enumerate(records, 1):
            is_played = record.outcome.scores and record.origin != record_pb2.ORIGIN_POSITION
            if is_played and (key := record.game_id or str(number)) not in self.games:
                self.games[key] = self._add(number, record)

    def _add(self, number: int, record: GameRecord) -> Game:
        by_seat: list[Player | None] = []
        for seat in range(len(record.players)):
            player = self._player(record, seat)
            by_seat.append(None if player in by_seat else player)
        players = [player for player in by_seat if player]
        game = Game(
            number,
            record.game_id,
            tuple(by_seat),
            record.landlord,
            tuple(record.outcome.scores),
            record.rules.base_stake or 1,
            self._is_meeting(record, players),
        )
        for player in players:
            player.games.append(game)
        if game.is_meeting:
            hour = record.start_time.seconds // _POOL_SECONDS
            key = record.mode, record.room_id, record.contest_id, len(by_seat), hour
            pool = self._pools.setdefault(key, Pool())
            pool.seats += len(players)
            pool.meetings += len(players) * (len(players) - 1)
            for player in players:
                player.pools[pool] += 1
        return game

    def _is_meeting(self, record: GameRecord, players: list[Player]) -> bool:
        # Friends may choose each other at a leisure table, so meeting there is no sign.
        if record.mode == table_pb2.MODE_LEISURE and not (record.match_id or record.room_id):
            return False
        # A tournament opens a table for each deal, but keeps a round's players together.
        table = record.contest_id if record.mode == table_pb2.MODE_TOURNAMENT else record.table_id
        is_new = not table or (table, *players) not in self._tables
        self._tables.add((table, *players))
        return is_new

    def _player(self, record: GameRecord, seat: int) -> Player | None:
        """Returns the seat's player, who is known by user id, or else player id, or else name."""
        occupant, user_id = record.players[seat], record.user_ids[seat] if record.user_ids else ""
        known_by = ("user", user_id), ("player", occupant.player_id), ("name", occupant.name)
        key = next((one for one in known_by if one[1]), None)
        if key is None or occupant.house_level:
            return None
        if not (player := self.players.get(key)):
            player = self.players[key] = Player(occupant.player_id, user_id, "")
        player.player_id, player.name = occupant.player_id, occupant.name
        return player
