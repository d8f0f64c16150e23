"""Cards, plays, moves and steps."""

from collections.abc import Iterable, Sequence
from typing import cast

from landlord.rules import (
    DECK,
    SEATS,
    Card,
    Choice,
    Hand,
    Move,
    Play,
    Rank,
    Rules,
    Seat,
    Step,
    Suit,
    classify,
    count_cards,
    parse_cards,
)
from landlord.v1 import cards_pb2, game_pb2

_CARDS = {(int(c.rank), int(c.suit or 0)): c for c in (*DECK, *(Card(rank) for rank in Rank))}
_CARD_MESSAGES = {
    card: cards_pb2.Card(
        rank=cast(cards_pb2.Rank.ValueType, rank), suit=cast(cards_pb2.Suit.ValueType, suit)
    )
    for (rank, suit), card in _CARDS.items()
}
_CHOICE_NUMBERS = {choice: game_pb2.Choice.Value(f"CHOICE_{choice.name}") for choice in Choice}
_CHOICES = {int(number): choice for choice, number in _CHOICE_NUMBERS.items()}
_LONGEST_TEXT = 256
_WIDEST_RULES = Rules(four_with_pair=True)


def cards_to_proto(cards: Iterable[Card]) -> list[cards_pb2.Card]:
    """Messages to put in another message, which copies them. They are shared: change none."""
    return [_CARD_MESSAGES[card] for card in cards]


def cards_from_proto(messages: Sequence[cards_pb2.Card]) -> Hand:
    if len(messages) > len(DECK):
        raise ValueError(f"a deck has {len(DECK)} cards, not {len(messages):,}")
    try:
        cards = tuple([_CARDS[message.rank, message.suit] for message in messages])
    except KeyError as unknown:
        raise ValueError(_why_no_card(*unknown.args[0])) from None
    return _from_one_deck(cards)


def cards_from_text(text: str) -> Hand:
    """Like `parse_cards`, but the text must be short and one deck must have the cards."""
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"cards as text take at most {_LONGEST_TEXT} characters")
    return _from_one_deck(parse_cards(text))


def _from_one_deck(cards: Hand) -> Hand:
    if len(set(cards)) < len(cards):
        if twice := [card for card in cards if card.suit and cards.count(card) > 1]:
            raise ValueError(f"{twice[0]} is named twice")
        count_cards(cards)
    return cards


def _why_no_card(rank: int, suit: int) -> str:
    if rank not in set(Rank):
        return f"a card needs a rank from 3 to 17, not {rank}"
    return "a joker has no suit" if suit in set(Suit) else f"{suit} is not a suit"


def choice_to_proto(choice: Choice) -> game_pb2.Choice.ValueType:
    return _CHOICE_NUMBERS[choice]


def choice_from_proto(number: int) -> Choice:
    if number not in _CHOICES:
        raise ValueError(f"{number} is not a choice" if number else "a choice is required")
    return _CHOICES[number]


def play_to_proto(play: Play, cards: Hand = ()) -> cards_pb2.Play:
    """The play with these exact cards, or else with bare ranks."""
    return cards_pb2.Play(
        kind=cast(cards_pb2.PlayKind.ValueType, play.kind),
        rank=cast(cards_pb2.Rank.ValueType, play.rank),
        cards=cards_to_proto(cards or map(Card, play.ranks)),
        text=str(play),
    )


def play_from_proto(message: cards_pb2.Play) -> Play:
    play = classify(cards_from_proto(message.cards), _WIDEST_RULES)
    if play is None:
        raise ValueError("the cards of a play are not a play")
    return play


def move_to_proto(move: Move | Iterable[Card] | str) -> game_pb2.Move:
    if isinstance(move, Choice):
        return game_pb2.Move(choice=_CHOICE_NUMBERS[move])
    if isinstance(move, str):
        return game_pb2.Move(text=move)
    cards = map(Card, move.ranks) if isinstance(move, Play) else move
    return game_pb2.Move(cards=cards_pb2.Cards(cards=cards_to_proto(cards)))


def move_from_proto(message: game_pb2.Move) -> Choice | Hand:
    """A choice, or cards that may or may not be a play: either suits `Game.apply`."""
    match message.WhichOneof("move"):
        case "choice":
            return choice_from_proto(message.choice)
        case "cards":
            return cards_from_proto(message.cards.cards)
        case "text":
            return cards_from_text(message.text)
    raise ValueError("a move needs a choice, cards or text")


def step_to_proto(step: Step) -> game_pb2.Step:
    if isinstance(step.move, Choice):
        return game_pb2.Step(seat=step.seat, choice=_CHOICE_NUMBERS[step.move])
    return game_pb2.Step(seat=step.seat, play=play_to_proto(step.move, step.cards))


def step_from_proto(message: game_pb2.Step) -> Step:
    seat = seat_from_proto(message.seat)
    if message.HasField("play"):
        return Step(seat, play_from_proto(message.play), cards_from_proto(message.play.cards))
    return Step(seat, choice_from_proto(message.choice))


def seat_from_proto(number: int) -> Seat:
    if number not in SEATS:
        raise ValueError(f"seats are 0, 1 and 2, not {number}")
    return SEATS[number]
