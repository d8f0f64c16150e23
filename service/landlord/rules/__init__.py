"""The rules of Dou Dizhu as a pure library: no I/O, no clock and no random source.

>>> classify(parse_cards("10 J Q K A"))
<Play chain TJQKA>
>>> [str(play) for play in legal_plays("5599BR", to_beat=classify("66"))]
['99', 'BR']
"""

from landlord.rules.cards import DECK, JOKERS, Card, Hand, Rank, Seat, Suit, without
from landlord.rules.counts import count_cards
from landlord.rules.deal import Deal, commitment, deal_cards
from landlord.rules.game import Game
from landlord.rules.hands import allocate_cards, resolve_play, take_cards
from landlord.rules.kinds import Kind
from landlord.rules.layout import LARGEST, LAYOUTS, SEATS, Layout, next_seat
from landlord.rules.legal import all_plays, legal_plays
from landlord.rules.moves import (
    DOUBLING_CHOICES,
    Choice,
    Declaration,
    IllegalMoveError,
    Move,
    Phase,
    Reason,
    Step,
    parse_play,
)
from landlord.rules.notation import format_cards, parse_cards
from landlord.rules.options import MAX_MULTIPLIER, MAX_STAKE, STANDARD, VARIANTS, Rules
from landlord.rules.plays import Play, Tier, classify
from landlord.rules.position import Impossible, ImpossiblePositionError, position_view
from landlord.rules.score import Cap, Cause, Factor, Outcome, Payment
from landlord.rules.view import ShownHand, View, trick_starts
from landlord.rules.wild import readings, wild_rank

__all__ = [
    "DECK",
    "DOUBLING_CHOICES",
    "JOKERS",
    "LARGEST",
    "LAYOUTS",
    "MAX_MULTIPLIER",
    "MAX_STAKE",
    "SEATS",
    "STANDARD",
    "VARIANTS",
    "Cap",
    "Card",
    "Cause",
    "Choice",
    "Deal",
    "Declaration",
    "Factor",
    "Game",
    "Hand",
    "IllegalMoveError",
    "Impossible",
    "ImpossiblePositionError",
    "Kind",
    "Layout",
    "Move",
    "Outcome",
    "Payment",
    "Phase",
    "Play",
    "Rank",
    "Reason",
    "Rules",
    "Seat",
    "ShownHand",
    "Step",
    "Suit",
    "Tier",
    "View",
    "all_plays",
    "allocate_cards",
    "classify",
    "commitment",
    "count_cards",
    "deal_cards",
    "format_cards",
    "legal_plays",
    "next_seat",
    "parse_cards",
    "parse_play",
    "position_view",
    "readings",
    "resolve_play",
    "take_cards",
    "trick_starts",
    "wild_rank",
    "without",
]
