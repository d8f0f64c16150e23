"""A game as it is stored: how it starts, and a compact log from which the rules rebuild it."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple, cast

from landlord.formats.v1.table_pb2 import StoredGame
from landlord.rules import DECK, Choice, Game, Hand, Rules, Step, commitment, deal_cards
from landlord.tables.plan import Board, Position
from landlord.v1 import convert, game_pb2, record_pb2

BOT_FAILED = game_pb2.ACTOR_UNSPECIFIED
"""The logged actor of a timeout move that was made because the bot service gave none."""
_SEED_BYTES = 32
_CARD_BYTES = {card: card.rank << 3 | (card.suit or 0) for card in DECK}
_CARDS = {byte: card for card, byte in _CARD_BYTES.items()}


class LoggedMove(NamedTuple):
    actor: game_pb2.Actor.ValueType
    seat: int
    move: Choice | Hand


def prepare_game(start: Board | Position | None) -> StoredGame:
    if start is None:
        return StoredGame(origin=record_pb2.ORIGIN_SEED, seed=secrets.token_bytes(_SEED_BYTES))
    if isinstance(start, Board):
        return StoredGame(origin=record_pb2.ORIGIN_BOARD, seed=start.seed)
    stored = StoredGame(origin=record_pb2.ORIGIN_POSITION)
    stored.position.landlord, stored.position.leader = start.landlord, start.leader
    for hand in start.hands:
        stored.position.hands.add(cards=convert.cards_to_proto(hand))
    return stored


def opening(stored: StoredGame, rules: Rules) -> Game:
    """The game before its first move."""
    if stored.origin == record_pb2.ORIGIN_SEED:
        return Game.from_seed(stored.seed, stored.nonces, rules)
    if stored.origin == record_pb2.ORIGIN_BOARD:
        return Game.from_deal(deal_cards(stored.seed), rules)
    position = stored.position
    hands = [convert.cards_from_proto(hand.cards) for hand in position.hands]
    return Game.from_position(
        hands, landlord=position.landlord, leader=position.leader, rules=rules
    )


def replay(stored: StoredGame, game: Game, offset: int = 0) -> Game:
    """Bring `game`, which has had the first `offset` bytes of the log, to the log's end."""
    moves = list(decode(stored.moves[offset:]))
    thrown_in = stored.ending == game_pb2.ENDING_NOBODY_CALLED
    for number, (_, seat, move) in enumerate(moves, 1):
        game = game.apply(seat, move, redeal=not (thrown_in and number == len(moves)))
    return game.void() if stored.ending else game


def encode(step: Step, actor: int) -> bytes:
    head = actor << 6 | step.seat << 4
    if isinstance(step.move, Choice):
        return bytes([head | convert.choice_to_proto(step.move)])
    return bytes([head, len(step.cards), *[_CARD_BYTES[card] for card in step.cards]])


def decode(log: bytes) -> Iterator[LoggedMove]:
    stream = iter(log)
    for head in stream:
        move: Choice | Hand
        if head & 15:
            move = convert.choice_from_proto(head & 15)
        else:
            move = tuple([_CARDS[next(stream)] for _ in range(next(stream))])
        yield LoggedMove(cast(game_pb2.Actor.ValueType, head >> 6), head >> 4 & 3, move)


def proof(stored: StoredGame, game: Game) -> game_pb2.DealProof | None:
    """The deal's secrets, for a game that has ended. A position has none."""
    if not stored.seed:
        return None
    return game_pb2.DealProof(
        commitment=commitment(stored.seed),
        seed=stored.seed,
        nonces=stored.nonces,
        redeals=game.redeals,
    )
