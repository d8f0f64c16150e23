"""Converts a bot's answer into a move, and explains the failure when there is no move."""

import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

from landlord.rules import (
    Card,
    Choice,
    Declaration,
    Move,
    Play,
    View,
    format_cards,
    parse_play,
    resolve_play,
)

Bot = Callable[[View], Move]
Chooser = Callable[[View], object]
"""A function like a bot, except that its answer is unchecked. `as_move` converts it to a move."""

_CHOICES = {choice.value: choice for choice in Choice}
_PACKAGE_FOLDER = str(Path(__file__).parent)
_MAX_QUOTE_LENGTH = 200


class BotError(ValueError):
    """A bot gave no valid move. The message says everything, so no traceback is needed."""

    name = "the agent"

    def __str__(self) -> str:
        return f"{self.name} {self.args[0]}"


def quoted(answer: object) -> str:
    """Returns the `repr` of an answer, shortened if it is long."""
    text = repr(answer)
    return text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[:_MAX_QUOTE_LENGTH]}…"


def as_move(answer: object, view: View) -> Move:
    """Converts a `Move`, cards or text into a move. Raises `BotError` with the cause."""
    if isinstance(answer, Choice | Play):
        return answer
    if isinstance(answer, str) and (choice := _CHOICES.get(answer.strip().lower())):
        return choice
    try:
        parsed = parse_play(answer) if isinstance(answer, str) else answer
        if isinstance(parsed, Declaration):
            return resolve_play(parsed, view.to_beat, view.rules, view.wild)
        cards = tuple(parsed) if isinstance(parsed, Iterable) else (None,)
        if all(isinstance(card, Card) for card in cards):
            return resolve_play(cards, view.to_beat, view.rules, view.wild)
    except ValueError as error:
        raise BotError(f"answered {quoted(answer)}: {error}") from None
    raise BotError(f"answered {quoted(answer)}, which is neither a play nor a choice")


def describe(view: View) -> str:
    """Returns a few lines of text that say what a seat sees, for error messages."""
    role = "" if view.landlord is None else "a peasant, "
    if view.landlord == view.seat:
        role = "the landlord, "
    beat = view.to_beat and f"{view.to_beat.declared}, from seat {view.last_player}"
    facts = {
        "hand": format_cards(view.hand),
        "to beat": beat,
        "wild": view.wild and view.wild.letter,
        "landlord": view.kitty and f"seat {view.landlord}, with {format_cards(view.kitty)}",
        "cards left": ", ".join(
            f"{left} for seat {seat}" for seat, left in enumerate(view.cards_left)
        ),
        "handicap": view.handicap,
        **{f"seat {shown.seat} shows": format_cards(shown.cards) for shown in view.shown_hands},
        "moves": ", ".join(f"{step.seat}: {_move_text(step.move)}" for step in view.history),
    }
    lines = [f"  {label + ':':<12}{fact}" for label, fact in facts.items() if fact]
    return "\n".join([f"Seat {view.seat}, {role}{view.phase.name.lower()}:", *lines])


def _move_text(move: Move) -> str:
    return move.declared if isinstance(move, Play) else str(move)


def note_position(error: BaseException, view: View) -> None:
    """Adds the view's description to the error as a note, unless the error already has it."""
    if (position := describe(view)) not in getattr(error, "__notes__", ()):
        error.add_note(position)


def user_traceback(error: BaseException) -> str:
    """Returns the traceback starting at the user's code, or "" if it has no user's code."""
    trace = error.__traceback__
    while trace and _is_internal(trace.tb_frame.f_code.co_filename):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace)).rstrip() if trace else ""


def _is_internal(file: str) -> bool:
    return file.startswith(_PACKAGE_FOLDER) or "importlib" in file
