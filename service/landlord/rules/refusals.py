"""Builds the error for each kind of illegal move. Messages use only what the mover can see."""

from collections.abc import Sequence

from landlord.rules.cards import Card, Hand, Seat
from landlord.rules.kinds import Kind
from landlord.rules.moves import (
    DOUBLING_CHOICES,
    Choice,
    Declaration,
    IllegalMoveError,
    Phase,
    Reason,
)
from landlord.rules.notation import format_cards
from landlord.rules.options import Rules
from landlord.rules.plays import Play, classify


def out_of_turn(to_act: Sequence[Seat]) -> IllegalMoveError:
    if not to_act:
        return IllegalMoveError(Reason.GAME_OVER, "the game is over")
    seats = " and ".join(f"seat {seat}" for seat in to_act)
    return IllegalMoveError(Reason.NOT_YOUR_TURN, f"it is not your turn: waiting for {seats}")


def wrong_choice(
    choice: Choice | None, phase: Phase, allowed: Sequence[Choice]
) -> IllegalMoveError:
    """Returns the error for a move that is not allowed now. `choice` is `None` for early cards."""
    if phase is Phase.PLAYING and choice is Choice.PASS:
        return IllegalMoveError(Reason.MUST_LEAD, "you must lead, and may not pass")
    is_bid = choice not in (None, Choice.PASS, *DOUBLING_CHOICES)
    reason = Reason.BID_NOT_ALLOWED if is_bid and phase is Phase.BIDDING else Reason.WRONG_PHASE
    offer = [*(["play cards"] if phase is Phase.PLAYING else []), *map(str, allowed)]
    return IllegalMoveError(
        reason, f"'{choice or 'play cards'}' is not a move now: choose from {', '.join(offer)}"
    )


def not_held(card: Card, hand: Hand) -> IllegalMoveError:
    held = sum(own.rank == card.rank and card.suit in (None, own.suit) for own in hand)
    message = f"you hold only {held} of {card}" if held else f"you do not hold {card}"
    return IllegalMoveError(Reason.CARDS_NOT_HELD, message)


def not_a_play(cards: Hand, rules: Rules) -> IllegalMoveError:
    message = f"{format_cards(cards)} is not a play" if cards else "a play needs at least one card"
    if play := classify(cards, Rules(four_with_pair=True)):
        if rules.players in play.players:
            message += ": a four carries a pair only under the rule four_with_pair"
        else:
            message += f" in the game for {rules.players} players"
    return IllegalMoveError(Reason.NOT_A_PLAY, message)


def not_that_reading(declared: Declaration) -> IllegalMoveError:
    cards, kind = format_cards(declared.cards), declared.kind.name.lower().replace("_", " ")
    return IllegalMoveError(
        Reason.NOT_A_PLAY, f"{cards} cannot be read as {kind} of rank {declared.rank.letter}"
    )


def ambiguous(cards: Hand, plays: Sequence[Play]) -> IllegalMoveError:
    meant = ", ".join("".join(rank.letter for rank in play.stands_for) for play in plays)
    message = f"{format_cards(cards)} is ambiguous: say which it stands for, of {meant}"
    return IllegalMoveError(Reason.AMBIGUOUS, message, tuple(plays))


def cannot_beat(play: Play, to_beat: Play) -> IllegalMoveError:
    if play.kind is Kind.BOMB or (play.kind, play.size) == (to_beat.kind, to_beat.size):
        return IllegalMoveError(
            Reason.TOO_LOW, f"{play.declared} is too low to beat {to_beat.declared}"
        )
    return IllegalMoveError(
        Reason.WRONG_KIND,
        f"wrong kind: {play.declared} ({_describe(play)}) "
        f"cannot follow {to_beat.declared} ({_describe(to_beat)})",
    )


def _describe(play: Play) -> str:
    name = play.kind.name.lower().replace("_", " ")
    return f"{name} of {play.size}" if Kind.CHAIN <= play.kind <= Kind.AIRPLANE_PAIRS else name
