"""The state of a table. It is immutable: a command returns a new table."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from landlord.errors import RefusedError
from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import Game, Rules, Seat
from landlord.settings import Settings
from landlord.v1 import bot_pb2, coins_pb2, errors_pb2, game_pb2, table_pb2

WAITING = table_pb2.TABLE_STATUS_WAITING
SHUFFLING = table_pb2.TABLE_STATUS_SHUFFLING
PLAYING = table_pb2.TABLE_STATUS_PLAYING
BETWEEN_GAMES = table_pb2.TABLE_STATUS_BETWEEN_GAMES
CLOSED = table_pb2.TABLE_STATUS_CLOSED
REMOVED_BY_HOST = (
    "the host has removed you from this table",
    errors_pb2.ERROR_DETAIL_REMOVED_BY_HOST,
)
_KEPT_FORMER_PLAYERS = 12


class Moment(NamedTuple):
    """The inputs that a command gets from outside. Times are milliseconds since the epoch."""

    now: int
    resumed_at: int
    """When the service's last outage ended."""
    reconnected_at: int
    """When the store last could have lost writes, as in a restart or a failover."""
    rolled_back_at: int
    """When the store was last found to have lost writes."""
    settings: Settings
    random_bytes: Callable[[int], bytes]


class Aids(NamedTuple):
    hints: bool = False
    card_counter: bool = False
    emotes: bool = False

    @classmethod
    def of(cls, message: table_pb2.Aids) -> Self:
        return cls(message.hints, message.card_counter, message.emotes)

    def to_proto(self) -> table_pb2.Aids:
        return table_pb2.Aids(**self._asdict())


ALL_AIDS, NO_AIDS = Aids(True, True, True), Aids()


class Perks(NamedTuple):
    """What the operator has attached to a player's account, which goes with them to a table."""

    data: str = ""
    card_counter: bool = False


class Terms(NamedTuple):
    """The settings that are fixed when a table is created."""

    table_id: str
    invite_code: str
    watch_code: str
    mode: table_pb2.Mode.ValueType
    rules: Rules
    private: bool
    aids: Aids
    counts: bool
    """Whether the result counts for a rating, the ladder, a tournament or a stake."""
    contest_id: str
    match_id: str
    made_at: int
    wait: int
    """How many milliseconds the first deal waits for every player; 0 if it does not."""
    room_id: str
    currency: coins_pb2.Currency.ValueType
    fee: int
    room_number: str
    rating_effects: tuple[table_pb2.RatingEffect.ValueType, ...]

    @property
    def is_friendly(self) -> bool:
        """Whether the table is private and nothing is at stake, so its players may decide."""
        return self.private and not self.counts


class SeatState(NamedTuple):
    """The state of one seat, including the parts that other seats cannot see."""

    player_id: str = ""
    name: str = ""
    bot: bool = False
    house_level: bot_pb2.BotLevel.ValueType = bot_pb2.BOT_LEVEL_UNSPECIFIED
    score: int = 0
    ready: bool = False
    autoplay: bool = False
    away: bool = False
    """The player left, kept timing out or was handed to a bot. A house bot plays the seat."""
    left: bool = False
    disconnected: bool = False
    """The player has gone silent, and the table waits for them. Never set with `away`."""
    seen_at: int = 0
    timeouts: int = 0
    nonce: bytes = b""
    dealt_in: bool = False
    show_hand: bool = False
    """The player has asked to play the next deal face up."""
    purse: int | None = None
    agrees_to_end: bool = False
    barred: bool = False
    """The player was removed, and may not take the seat back."""
    connections: tuple[int, ...] = ()
    """The times at which the player connected (positive) and disconnected (negative)."""
    perks: Perks = Perks()

    @classmethod
    def of(cls, occupant: table_pb2.Occupant, **fields: Any) -> Self:
        return cls(occupant.player_id, occupant.name, occupant.bot, occupant.house_level, **fields)

    @property
    def is_empty(self) -> bool:
        return not (self.player_id or self.house_level)

    def to_proto(self) -> table_pb2.Seat:
        """Returns the public part of the state."""
        seat = table_pb2.Seat(
            autoplay=self.autoplay,
            away=self.away or self.disconnected,
            ready=self.ready,
            score=self.score,
            show_hand=self.show_hand,
            purse=self.purse,
            agrees_to_end=self.agrees_to_end,
            data=self.perks.data,
            disconnected=self.disconnected,
        )
        if not self.is_empty:
            who = seat.occupant
            who.player_id, who.name, who.bot, who.house_level = self[:4]
        return seat


class FormerPlayer(NamedTuple):
    player_id: str
    departure: table_pb2.Departure.ValueType
    seat: int
    score: int


class Turn(NamedTuple):
    """The current decision, or the wait for nonces. `Turn(number)` has no clock yet."""

    number: int = 0
    started_at: int = 0
    deadline: int = 0
    house_moves_at: int = 0
    stalled_at: int = 0
    """When a house bot's move began to wait for the bot service, or 0."""


class Table(NamedTuple):
    terms: Terms
    seats: tuple[SeatState, ...]
    status: table_pb2.TableStatus.ValueType = WAITING
    withheld: bool = False
    games_played: int = 0
    series: table_pb2.Series | None = None
    next_start: StoredGame | None = None
    start: StoredGame | None = None
    """How `game` began: its id, seed and nonces."""
    ending: game_pb2.Ending.ValueType = game_pb2.ENDING_UNSPECIFIED
    played_by: tuple[table_pb2.Occupant, ...] = ()
    """Who played `game`, once it has ended."""
    removed: tuple[str, ...] = ()
    """The ids of the latest players whom the host removed."""
    former_players: tuple[FormerPlayer, ...] = ()
    """The latest players who lost their seats in other ways."""
    game: Game | None = None
    """The game in play, or the last one."""
    actors: tuple[game_pb2.Actor.ValueType, ...] = ()
    """Who made each step of `game`: its player, a house bot or a timeout."""
    turn: Turn = Turn()
    emote: table_pb2.Event.Emoted | None = None
    """The latest emote. It becomes an event, and is not stored."""
    sequence: int = 0
    changed_at: int = 0

    @property
    def non_move_state(self) -> tuple[object, ...]:
        """The fields that an ordinary move does not change, which are those before `game`."""
        return self[:_NON_MOVE_FIELDS]

    @property
    def game_id(self) -> str:
        return self.start.game_id if self.start else ""

    @property
    def practice(self) -> game_pb2.Practice | None:
        """Why `game` is practice, if it is."""
        return self.start.practice if self.start and self.start.HasField("practice") else None

    @property
    def seat_numbers(self) -> tuple[Seat, ...]:
        return self.terms.rules.layout.seats

    @property
    def has_fixed_seats(self) -> bool:
        """Whether a player who leaves keeps the seat, with a house bot playing it."""
        return self.terms.counts or bool(self.series and self.game)

    @property
    def may_change_seats(self) -> bool:
        return not (self.has_fixed_seats or self.status in (PLAYING, CLOSED))

    @property
    def awaits_players(self) -> bool:
        """Whether this is an operator's match that is still waiting for its players."""
        return bool(self.terms.wait) and not self.game and self.status != CLOSED

    def seat_of(self, player_id: str) -> Seat | None:
        for seat, state in enumerate(self.seats):
            if state.player_id == player_id:
                return Seat(seat)
        return None

    def require_seat(self, player_id: str) -> Seat:
        if (seat := self.seat_of(player_id)) is not None:
            return seat
        error = RefusedError(errors_pb2.ERROR_REASON_NOT_SEATED, "you have no seat at this table")
        if self.terms.private:
            error = no_such_table()
        if player_id in self.removed:
            error = RefusedError(error.reason, *REMOVED_BY_HOST)
        raise error

    def former_player(self, player_id: str) -> FormerPlayer | None:
        return next((one for one in self.former_players if one.player_id == player_id), None)

    def departure_of(self, player_id: str) -> table_pb2.Departure.ValueType:
        """Returns why the player no longer has a seat, or UNSPECIFIED if they never lost one."""
        seat = self.seat_of(player_id)
        if player_id in self.removed if seat is None else self.seats[seat].barred:
            return table_pb2.DEPARTURE_REMOVED
        former = self.former_player(player_id) if seat is None else None
        return former.departure if former else table_pb2.DEPARTURE_UNSPECIFIED

    def has_unseated(self, player_id: str) -> bool:
        """Returns whether the player lost their seat unasked. They need no code to learn why."""
        departure = self.departure_of(player_id)
        return departure not in (table_pb2.DEPARTURE_UNSPECIFIED, table_pb2.DEPARTURE_LEFT)

    def counts_cards_for(self, seat: Seat | None) -> bool:
        """Returns whether the seat, or with `None` a spectator, has the card counter."""
        if self.terms.aids.card_counter:
            return True
        is_level = self.terms.mode in (table_pb2.MODE_RATED, table_pb2.MODE_TOURNAMENT)
        return seat is not None and self.seats[seat].perks.card_counter and not is_level

    def require_open(self) -> None:
        if self.status == CLOSED:
            raise RefusedError(errors_pb2.ERROR_REASON_TABLE_CLOSED, "the table has closed")

    def with_seat(self, seat: int, state: SeatState) -> Self:
        return self._replace(seats=(*self.seats[:seat], state, *self.seats[seat + 1 :]))

    def update_seat(self, seat: int, **fields: Any) -> Self:
        return self.with_seat(seat, self.seats[seat]._replace(**fields))

    def vacate(self, seat: int, why: table_pb2.Departure.ValueType) -> Self:
        """Empties the seat, and remembers why its player lost it."""
        state, table = self.seats[seat], self.with_seat(seat, SeatState())
        if not state.player_id:
            return table
        why = table_pb2.DEPARTURE_LEFT if state.left else why
        former = [one for one in self.former_players if one.player_id != state.player_id]
        former.append(FormerPlayer(state.player_id, why, seat, state.score))
        return table._replace(former_players=tuple(former[-_KEPT_FORMER_PLAYERS:]))


_NON_MOVE_FIELDS = Table._fields.index("game")


def no_such_table() -> RefusedError:
    return RefusedError(
        errors_pb2.ERROR_REASON_TABLE_NOT_FOUND,
        "there is no such table, or it is private and needs its invite code",
    )
