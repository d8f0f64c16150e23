"""Stores a game as its start and a compact log of moves, and rebuilds the game from them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import (
    DECK,
    Choice,
    Declaration,
    Game,
    Hand,
    Kind,
    Rank,
    Rules,
    Step,
    commitment,
    deal_cards,
)
from landlord.tables.core.plan import Board, Position
from landlord.tables.core.table import Moment
from landlord.v1 import convert, game_pb2, record_pb2

BOT_FAILED = game_pb2.ACTOR_UNSPECIFIED
"""The actor that is logged for a timeout move made because the bot service gave no move."""
_SEED_BYTES = 32
_WILD_PLAY_CODE = 15
_CARD_BYTES = {card: card.rank << 3 | (card.suit or 0) for card in DECK}
_CARDS = {byte: card for card, byte in _CARD_BYTES.items()}


class LoggedMove(NamedTuple):
    actor: game_pb2.Actor.ValueType
    seat: int
    move: Choice | Hand | Declaration


def prepare(start: Board | Position | StoredGame | None, at: Moment) -> StoredGame:
    if isinstance(start, StoredGame):
        # Its seed is public, so it must not be replaced as one that may have leaked.
        stored = StoredGame(drawn_after=max(at.reconnected_at, at.rolled_back_at))
        stored.MergeFrom(start)
        return stored
    if start is None:
        seed = at.random_bytes(_SEED_BYTES)
        return StoredGame(origin=record_pb2.ORIGIN_SEED, seed=seed, drawn_after=at.reconnected_at)
    if isinstance(start, Board):
        return StoredGame(origin=record_pb2.ORIGIN_BOARD, seed=start.seed)
    stored = StoredGame(origin=record_pb2.ORIGIN_POSITION)
    stored.position.landlord, stored.position.leader = start.landlord, start.leader
    for hand in start.hands:
        stored.position.hands.add(cards=convert.cards_to_proto(hand))
    return stored


def opening(stored: StoredGame, rules: Rules) -> Game:
    """Returns the game before its first move."""
    if stored.origin == record_pb2.ORIGIN_SEED:
        return Game.from_seed(stored.seed, stored.nonces, rules, shown=stored.shown_seats)
    if stored.origin == record_pb2.ORIGIN_BOARD:
        return Game.from_deal(deal_cards(stored.seed, rules=rules), rules, shown=stored.shown_seats)
    position = stored.position
    hands = [convert.cards_from_proto(hand.cards) for hand in position.hands]
    return Game.from_position(
        hands, landlord=position.landlord, leader=position.leader, rules=rules
    )


def replay(moves: Sequence[LoggedMove], game: Game, stored: StoredGame) -> Game:
    """Returns the game after these moves, and after its ending if it has one."""
    thrown_in = stored.ending == game_pb2.ENDING_NOBODY_CALLED
    for number, (_, seat, move) in enumerate(moves, 1):
        game = game.apply(seat, move, redeal=not (thrown_in and number == len(moves)))
    return game.void().within(stored.purses) if stored.ending else game


def encode(step: Step, actor: int) -> bytes:
    head = actor << 6 | step.seat << 4
    if isinstance(step.move, Choice):
        return bytes([head | convert.choice_to_proto(step.move)])
    start = (head | _WILD_PLAY_CODE, step.move.kind, step.move.rank) if step.move.wild else (head,)
    return bytes([*start, len(step.cards), *[_CARD_BYTES[card] for card in step.cards]])


def decode(log: bytes) -> Iterator[LoggedMove]:
    stream = iter(log)
    for head in stream:
        move: Choice | Hand | Declaration
        if head & 15 == _WILD_PLAY_CODE:
            kind, rank = Kind(next(stream)), Rank(next(stream))
            move = Declaration(_cards(stream), kind, rank)
        elif head & 15:
            move = convert.choice_from_proto(head & 15)
        else:
            move = _cards(stream)
        yield LoggedMove(cast(game_pb2.Actor.ValueType, head >> 6), head >> 4 & 3, move)


def _cards(stream: Iterator[int]) -> Hand:
    return tuple([_CARDS[next(stream)] for _ in range(next(stream))])


def proof(stored: StoredGame, game: Game) -> game_pb2.DealProof | None:
    """Returns the seed and nonces of a game that has ended, or `None` for a given position."""
    if not stored.seed:
        return None
    return game_pb2.DealProof(
        commitment=commitment(stored.seed),
        seed=stored.seed,
        nonces=stored.nonces,
        redeals=game.redeals,
    )
