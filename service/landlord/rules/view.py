"""What one seat, or a spectator, can see of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from landlord.rules.bidding import bidding_choices
from landlord.rules.cards import DECK, Hand, Rank, Seat
from landlord.rules.legal import legal_plays
from landlord.rules.moves import DOUBLES, SHOWS, Choice, Move, Phase, Step
from landlord.rules.options import Rules
from landlord.rules.plays import Play
from landlord.rules.score import Outcome, capped, wild_bomb_factors


class ShownHand(NamedTuple):
    """A hand that its player chose to play face up."""

    seat: Seat
    factor: int
    """The stake factor: 5 if shown before the deal, 2 after the kitty. Only the largest applies."""
    cards: Hand


@dataclass(frozen=True, kw_only=True)
class View:
    """Everything that a seat may know. A bot is a function from a `View` to a `Move`."""

    rules: Rules
    seat: Seat | None
    """`None` for a spectator."""
    phase: Phase
    hand: Hand
    """This seat's cards, lowest first."""
    cards_left: tuple[int, ...]
    first_bidder: Seat
    redeals: int
    history: tuple[Step, ...]
    """Every public step. After a redeal, it starts with the three declines of each earlier deal."""
    to_act: tuple[Seat, ...]
    """The seats that must move: both peasants at once while they double."""
    landlord: Seat | None
    kitty: Hand
    """Empty until the landlord is known."""
    bid: int
    """The highest bid: 0 before any, and 1 after a call."""
    robs: int
    doubles: tuple[bool | None, ...]
    """Whether each seat doubled. An entry is `None` if the choice is not made yet, or is secret."""
    bombs: int
    to_beat: Play | None
    last_player: Seat | None
    """The seat that played `to_beat`."""
    open_hands: tuple[Hand, ...] | None
    """Every seat's cards, in a position played face up, such as a puzzle."""
    outcome: Outcome | None
    wild: Rank | None = None
    """The wild rank. It is `None` without `wild_cards`, and until the landlord is known."""
    shown_hands: tuple[ShownHand, ...] = ()
    super_doubles: tuple[bool, ...] = (False, False, False)
    """Whether each seat's double in `doubles` is a super double."""

    @property
    def multiplier(self) -> int:
        """The product of the factors so far that apply to both peasants."""
        stake = max(self.bid, 1) << self.robs
        stake *= prod(wild_bomb_factors(self.history).values()) if self.wild else 1 << self.bombs
        if self.shown_hands:
            stake *= max(shown.factor for shown in self.shown_hands)
        if self.landlord is not None and self.doubles[self.landlord]:
            stake *= 4 if self.super_doubles[self.landlord] else 2
        if self.outcome and self.outcome.spring:
            stake *= 2
        return capped(stake, self.rules)

    def choices(self) -> tuple[Choice, ...]:
        """Returns the moves without cards that this seat may make now."""
        if self.seat not in self.to_act:
            return ()
        if self.phase is Phase.DOUBLING:
            shown = any(hand.seat == self.landlord for hand in self.shown_hands)
            return doubling_choices(self.rules, shown, self.history)
        return choices_in(self.phase, self.rules, self.bid, self.to_beat)

    def legal_moves(self) -> list[Move]:
        """Returns every move that this seat may make now: its plays, and then its choices."""
        if self.phase is Phase.PLAYING and self.seat in self.to_act:
            return [*legal_plays(self.hand, self.to_beat, self.rules, self.wild), *self.choices()]
        return list(self.choices())

    def timeout_move(self) -> Move:
        """Returns the move that is made for this seat if its time runs out.

        The move declines, does not show, does not double, passes, or leads the lowest solo.
        """
        choices = self.choices()
        return choices[0] if choices else self.legal_moves()[0]

    def unseen(self) -> Hand:
        """Returns the unplayed cards that are not in this hand. They include a hidden kitty."""
        held = DECK if self.open_hands is None else sorted(sum(self.open_hands, ()))
        gone = {*self.hand, *(card for step in self.history for card in step.cards)}
        return tuple(card for card in held if card not in gone)

    def kitty_held(self) -> Hand:
        """Returns the kitty's cards that everyone knows are still in the landlord's hand."""
        played = {card for step in self.history for card in step.cards}
        return tuple(card for card in self.kitty if card not in played)


def with_secrets(public: View, **secrets: object) -> View:
    """Returns a copy of a view with some fields replaced, faster than `dataclasses.replace`."""
    view = object.__new__(View)
    view.__dict__.update(public.__dict__, **secrets)
    return view


def choices_in(phase: Phase, rules: Rules, bid: int, to_beat: Play | None) -> tuple[Choice, ...]:
    """Returns the choices during the bidding or the card play."""
    if phase is Phase.PLAYING:
        return (Choice.PASS,) if to_beat else ()
    return bidding_choices(rules, bid)


def doubling_choices(
    rules: Rules, landlord_shown: bool, history: Sequence[Step]
) -> tuple[Choice, ...]:
    """Returns the choices in the doubling phase.

    Under `show_hands`, a landlord whose hand is hidden first says whether to show it. The doubles
    come after that.
    """
    if rules.show_hands and not (landlord_shown or any(s.move is Choice.NO_SHOW for s in history)):
        return SHOWS
    return DOUBLES if rules.super_double else DOUBLES[:2]
