"""Converts cards, plays, moves and steps."""

from collections.abc import Iterable, Sequence
from typing import cast

from landlord.rules import (
    DECK,
    LARGEST,
    STANDARD,
    Card,
    Choice,
    Declaration,
    Hand,
    IllegalMoveError,
    Kind,
    Layout,
    Move,
    Play,
    Rank,
    Rules,
    Step,
    Suit,
    parse_cards,
    parse_play,
)
from landlord.rules.wild import readings_in_any_game, wild_rank
from landlord.v1 import cards_pb2, errors_pb2, game_pb2

_CARDS = {(int(c.rank), int(c.suit or 0)): c for c in (*DECK, *(Card(rank) for rank in Rank))}
_CARD_MESSAGES = {
    card: cards_pb2.Card(
        rank=cast(cards_pb2.Rank.ValueType, rank), suit=cast(cards_pb2.Suit.ValueType, suit)
    )
    for (rank, suit), card in _CARDS.items()
}
_SUITLESS_CARDS = {rank: _CARD_MESSAGES[Card(rank)] for rank in Rank}
_LETTERS = {rank: rank.letter for rank in Rank}
_CHOICE_NUMBERS = {choice: game_pb2.Choice.Value(f"CHOICE_{choice.name}") for choice in Choice}
_CHOICES = {int(number): choice for choice, number in _CHOICE_NUMBERS.items()}
_MAX_TEXT_LENGTH = 256


def cards_to_proto(cards: Iterable[Card]) -> list[cards_pb2.Card]:
    """Returns shared messages for the cards. Copy them into another message; never edit them."""
    return [_CARD_MESSAGES[card] for card in cards]


def cards_from_proto(messages: Sequence[cards_pb2.Card], layout: Layout = LARGEST) -> Hand:
    """Returns the cards, which must all be in the layout's deck."""
    if len(messages) > len(layout.deck):
        raise ValueError(f"the deck has {len(layout.deck)} cards, not {len(messages):,}")
    try:
        cards = tuple([_CARDS[message.rank, message.suit] for message in messages])
    except KeyError as unknown:
        raise ValueError(_invalid_card_message(*unknown.args[0])) from None
    return layout.check(cards)


def cards_from_text(text: str, layout: Layout = LARGEST) -> Hand:
    """Like `parse_cards`, but also checks the text's length and that the deck has the cards."""
    return layout.check(parse_cards(_check_length(text)))


def play_from_text(text: str, layout: Layout = LARGEST) -> Hand | Declaration:
    """Parses a play as `parse_play` does, with the same checks as `cards_from_text`."""
    move = parse_play(_check_length(text))
    layout.check(move.cards if isinstance(move, Declaration) else move)
    return move


def _check_length(text: str) -> str:
    if len(text) > _MAX_TEXT_LENGTH:
        raise ValueError(f"cards as text take at most {_MAX_TEXT_LENGTH} characters")
    return text


def _invalid_card_message(rank: int, suit: int) -> str:
    if rank not in set(Rank):
        return f"a card needs a rank from 3 to 17, not {rank}"
    return "a joker has no suit" if suit in set(Suit) else f"{suit} is not a suit"


def choice_to_proto(choice: Choice) -> game_pb2.Choice.ValueType:
    return _CHOICE_NUMBERS[choice]


def choice_from_proto(number: int) -> Choice:
    if number not in _CHOICES:
        raise ValueError(f"{number} is not a choice" if number else "a choice is required")
    return _CHOICES[number]


def rank_to_proto(rank: Rank | None) -> cards_pb2.Rank.ValueType:
    return cast(cards_pb2.Rank.ValueType, rank or 0)


def wild_from_proto(number: int, rules: Rules = STANDARD) -> Rank | None:
    return wild_rank(cast(Rank, number) or None, rules)


def play_to_proto(play: Play, cards: Hand = ()) -> cards_pb2.Play:
    """Returns the play's message, with the suits of `cards` if they are given."""
    ranks, wild = play.ranks, play.wild
    message = cards_pb2.Play(
        kind=cast(cards_pb2.PlayKind.ValueType, play.kind),
        rank=rank_to_proto(play.rank),
        cards=cards_to_proto(cards) if cards else [_SUITLESS_CARDS[rank] for rank in ranks],
        text="".join([_LETTERS[rank] for rank in ranks]),
    )
    if wild:
        message.wild = rank_to_proto(wild)
        message.stands_for.extend(cast("Sequence[cards_pb2.Rank.ValueType]", play.stands_for))
        message.tier = cast(cards_pb2.Tier.ValueType, play.tier)
    return message


def play_from_proto(message: cards_pb2.Play) -> Play:
    cards, wild = cards_from_proto(message.cards), wild_from_proto(message.wild)
    plays = (
        play
        for play in readings_in_any_game(cards, wild)
        if message.kind in (0, play.kind) and message.rank in (0, play.rank)
    )
    if (play := next(plays, None)) and not play.wild:
        return play
    others = list(plays)
    if not play or any((other.kind, other.rank) != (play.kind, play.rank) for other in others):
        raise ValueError("the cards of a play are not one play of its kind and rank")
    # What a wild kicker stands for depends on the layout, which the message does not name.
    return next((other for other in others if list(other.stands_for) == message.stands_for), play)


def move_to_proto(move: Move | Declaration | Iterable[Card] | str) -> game_pb2.Move:
    if isinstance(move, Choice):
        return game_pb2.Move(choice=_CHOICE_NUMBERS[move])
    if isinstance(move, str):
        return game_pb2.Move(text=move)
    if isinstance(move, Play):
        cards = tuple(map(Card, move.ranks))
        move = Declaration(cards, move.kind, move.rank) if move.wild else cards
    if not isinstance(move, Declaration):
        return game_pb2.Move(cards=cards_pb2.Cards(cards=cards_to_proto(move)))
    message = move_to_proto(move.cards)
    message.reading.kind = cast(cards_pb2.PlayKind.ValueType, move.kind)
    message.reading.rank = rank_to_proto(move.rank)
    return message


def move_from_proto(
    message: game_pb2.Move, layout: Layout = LARGEST
) -> Choice | Hand | Declaration:
    """Returns a move for `Game.apply`. It does not check that the cards form a play."""
    match message.WhichOneof("move"):
        case "choice":
            return choice_from_proto(message.choice)
        case "cards":
            return read_as(cards_from_proto(message.cards.cards, layout), message.reading)
        case "text":
            return read_as(play_from_text(message.text, layout), message.reading)
    raise ValueError("a move needs a choice, cards or text")


def read_as(
    cards: Hand | Declaration, reading: cards_pb2.Reading | cards_pb2.Play
) -> Hand | Declaration:
    """Returns a `Declaration` of the reading's kind and rank. With neither set, returns `cards`."""
    if not (reading.kind or reading.rank):
        return cards
    if int(reading.kind) not in set(Kind) or int(reading.rank) not in set(Rank):
        raise ValueError("a reading needs both the kind and the rank of a play")
    plain = cards.cards if isinstance(cards, Declaration) else cards
    declared = Declaration(plain, Kind(reading.kind), Rank(reading.rank))
    if cards not in (plain, declared):
        raise ValueError("the text names one reading, and `reading` another")
    return declared


def step_to_proto(step: Step) -> game_pb2.Step:
    if isinstance(step.move, Choice):
        return game_pb2.Step(seat=step.seat, choice=_CHOICE_NUMBERS[step.move])
    return game_pb2.Step(seat=step.seat, play=play_to_proto(step.move, step.cards))


def step_from_proto(message: game_pb2.Step) -> Step:
    seat = LARGEST.seat(message.seat)
    if message.HasField("play"):
        return Step(seat, play_from_proto(message.play), cards_from_proto(message.play.cards))
    return Step(seat, choice_from_proto(message.choice))


def refusal_of(
    error: IllegalMoveError,
) -> tuple[errors_pb2.ErrorReason.ValueType, str, errors_pb2.Ambiguity | None]:
    """Returns an illegal move's API reason, its message, and its readings if it is ambiguous."""
    plays = [play_to_proto(play) for play in error.readings]
    reason = errors_pb2.ErrorReason.Value(f"ERROR_REASON_{error.reason.name}")
    return reason, str(error), errors_pb2.Ambiguity(readings=plays) if plays else None
