"""Converts between the API's messages and the values of `landlord.rules`.

Every `*_from_proto` raises `ValueError`, with the cause, if the message is not valid.
"""

from landlord.v1.convert._changes import apply_change
from landlord.v1.convert._moves import (
    cards_from_proto,
    cards_from_text,
    cards_to_proto,
    choice_from_proto,
    choice_to_proto,
    move_from_proto,
    move_to_proto,
    play_from_proto,
    play_from_text,
    play_to_proto,
    rank_to_proto,
    read_as,
    refusal_of,
    step_from_proto,
    step_to_proto,
    wild_from_proto,
)
from landlord.v1.convert._outcomes import outcome_from_proto, outcome_to_proto
from landlord.v1.convert._positions import impossibility_to_proto
from landlord.v1.convert._rules import rules_from_bytes, rules_from_proto, rules_to_proto
from landlord.v1.convert._views import view_from_proto, view_to_proto

__all__ = [
    "apply_change",
    "cards_from_proto",
    "cards_from_text",
    "cards_to_proto",
    "choice_from_proto",
    "choice_to_proto",
    "impossibility_to_proto",
    "move_from_proto",
    "move_to_proto",
    "outcome_from_proto",
    "outcome_to_proto",
    "play_from_proto",
    "play_from_text",
    "play_to_proto",
    "rank_to_proto",
    "read_as",
    "refusal_of",
    "rules_from_bytes",
    "rules_from_proto",
    "rules_to_proto",
    "step_from_proto",
    "step_to_proto",
    "view_from_proto",
    "view_to_proto",
    "wild_from_proto",
]
