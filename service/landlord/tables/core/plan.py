"""The description from which a table is created."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import Hand, Rules
from landlord.tables.core.table import NO_AIDS, Aids, Perks
from landlord.v1 import coins_pb2, table_pb2


class Board(NamedTuple):
    """A deal that several tables share. It takes no nonces, and is void if all decline."""

    seed: bytes


class Position(NamedTuple):
    """An endgame, played face up."""

    hands: Sequence[Hand]
    landlord: int
    leader: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TablePlan:
    invite_code: str = field(repr=False)
    """The table's id is a hash of this, so opening the same plan twice makes one table."""
    occupants: Sequence[table_pb2.Occupant]
    """By seat, from seat 0. A table that counts needs every seat filled."""
    away: Collection[int] = ()
    """Seats that a house bot plays from the start, until their players come."""
    showing: Collection[int] = ()
    """Seats that play the first game face up, which needs the rule `show_hands`."""
    mode: table_pb2.Mode.ValueType = table_pb2.MODE_LEISURE
    rules: Rules = field(default_factory=Rules)
    private: bool = False
    aids: Aids = NO_AIDS
    counts: bool = False
    """Whether the result counts. Then seats are fixed, and no weaker bot may stand in."""
    games: int = 0
    """The length of a series, or 0. A table that counts plays one game if this is 0."""
    purses: Sequence[int] = ()
    """The coins that each seat may win or lose, with 0 for no limit."""
    wait: int = 0
    """Milliseconds to wait for every player to come. After that the game is void."""
    withheld: bool = False
    """Whether to hide the game from spectators, and its scores, until `Tables.release`."""
    contest_id: str = ""
    match_id: str = ""
    room_id: str = ""
    currency: coins_pb2.Currency.ValueType = coins_pb2.CURRENCY_UNSPECIFIED
    fee: int = 0
    room_number: str = ""
    rating_effects: Sequence[table_pb2.RatingEffect.ValueType] = ()
    """By seat, for a rated game. The players are told before the deal, and settlement obeys it."""
    perks: Sequence[Perks] = ()
    """By seat. `Tables.open` fills this in."""
    start: Board | Position | StoredGame | None = field(default=None, repr=False)
    """The first game's cards, or a practice game with its given moves. `None` draws a new seed."""
