"""Converts a request's fields to the rules' types, and refuses bad ones with the cause."""

from collections.abc import Iterable

from landlord.errors import RefusedError, invalid
from landlord.rules import LARGEST, STANDARD, Choice, Declaration, Hand, Layout, Rules
from landlord.rules.layout import layout_for
from landlord.v1 import convert, errors_pb2, game_pb2, play_pb2, rules_pb2


def read_rules(message: rules_pb2.Rules) -> Rules:
    try:
        return convert.rules_from_proto(message)
    except ValueError as error:
        raise invalid(f"rules: {error}") from None


def read_players(numbers: Iterable[int]) -> set[int]:
    """Returns the numbers of players that a listing asks for: by default, the classic game's."""
    try:
        return {layout_for(number).players for number in numbers} or {STANDARD.players}
    except ValueError as error:
        raise invalid(str(error)) from None


def read_choice(number: int, allowed: tuple[Choice, ...] = tuple(Choice)) -> Choice:
    try:
        choice = convert.choice_from_proto(number)
    except ValueError as error:
        raise invalid(str(error)) from None
    if choice not in allowed:
        names = ", ".join(f"CHOICE_{one.name}" for one in allowed)
        raise invalid(f"this call's choice is one of {names}")
    return choice


def read_cards(
    message: rules_pb2.CardsInput | play_pb2.PlayRequest | game_pb2.Move, layout: Layout = LARGEST
) -> Hand:
    try:
        if message.HasField("cards"):
            return convert.cards_from_proto(message.cards.cards, layout)
        if message.HasField("text"):
            return convert.cards_from_text(message.text, layout)
    except ValueError as error:
        raise RefusedError(errors_pb2.ERROR_REASON_INVALID_CARDS, str(error)) from None
    raise invalid("cards are required, as cards or as text")


def read_play(
    message: rules_pb2.CardsInput | play_pb2.PlayRequest | game_pb2.Move,
    layout: Layout = LARGEST,
) -> Hand | Declaration:
    """Returns the cards, with the play that they are meant as if the message names it."""
    try:
        cards = (
            convert.play_from_text(message.text, layout)
            if message.text
            else read_cards(message, layout)
        )
    except ValueError as error:
        raise RefusedError(errors_pb2.ERROR_REASON_INVALID_CARDS, str(error)) from None
    try:
        return convert.read_as(cards, message.reading)
    except ValueError as error:
        raise invalid(str(error)) from None


def read_move(message: game_pb2.Move) -> Choice | Hand | Declaration:
    match message.WhichOneof("move"):
        case None:
            raise invalid("a move needs a choice, cards or text")
        case "choice":
            return read_choice(message.choice)
    return read_play(message)
