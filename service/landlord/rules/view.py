"""What one seat, or a spectator, can see of a game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from landlord.rules.bidding import bidding_choices
from landlord.rules.cards import Hand, Rank, Seat, without
from landlord.rules.legal import legal_plays
from landlord.rules.moves import DOUBLES, SHOWS, Choice, Move, Phase, Step
from landlord.rules.options import Rules
from landlord.rules.plays import Play
from landlord.rules.score import Outcome, capped, wild_bomb_factors


class ShownHand(NamedTuple):
    """A hand that its player chose to play face up."""

    seat: Seat
    factor: int
    """The stake factor: 5 if shown before the deal, 2 after the kitty. Only the largest applies.

    It is 1 for a hand that is merely known, in a view from `position_view`.
    """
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
    """Every public step. After a redeal, it starts with the declines of each earlier deal."""
    to_act: tuple[Seat, ...]
    """The seats that must move: all the peasants at once while they double."""
    landlord: Seat | None
    kitty: Hand
    """Empty until the landlord is known."""
    bid: int
    """The highest bid: 0 before any, and 1 after a call."""
    robs: int
    doubles: tuple[bool | None, ...]
    """Whether each seat doubled. An entry is `None` if the choice is not made yet, or is secret."""
    bombs: int
    """How many bombs and rockets have raised the stake."""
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
    aside: Hand = ()
    """The cards set aside in the game for two. A table shows them once the game has ended."""
    played_earlier: Hand = ()
    """The cards that are known to have gone before `history`, in a view from `position_view`."""

    @property
    def handicap(self) -> int:
        """The peasant wins on having this many cards left, or fewer. Only two players have one."""
        return self.rules.layout.handicap_after(self.robs)

    @property
    def cards_to_win(self) -> tuple[int, ...]:
        """How many cards each seat must still play to win. The handicap needs a landlord."""
        if self.landlord is None or not self.handicap:
            return self.cards_left
        return tuple(
            left if seat == self.landlord else max(left - self.handicap, 0)
            for seat, left in enumerate(self.cards_left)
        )

    @property
    def deal_start(self) -> int:
        """The index in `history` at which the current deal starts."""
        return self.redeals * self.rules.players

    @property
    def trick_starts(self) -> tuple[int, ...]:
        """The index in `history` of each play that opened a trick."""
        return trick_starts(self.history)

    @property
    def multiplier(self) -> int:
        """The product of the factors so far that apply to every peasant."""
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
        """Returns the unplayed cards that are not in this hand.

        They include a hidden kitty, and the cards set aside.
        """
        if self.open_hands is not None:
            return without(sorted(sum(self.open_hands, ())), self.hand)
        left = Counter(self.rules.layout.deck)
        played = [card for step in self.history for card in step.cards]
        left.subtract([*self.hand, *self.played_earlier, *played])
        return tuple(left.elements())

    def kitty_held(self) -> Hand:
        """Returns the kitty's cards that everyone knows are still in the landlord's hand."""
        played = [card for s in self.history if s.seat == self.landlord for card in s.cards]
        return without(self.kitty, played)


def trick_starts(steps: Sequence[Step]) -> tuple[int, ...]:
    """Returns the index of each step that opens a trick.

    That is the first play, and each play by the seat that also made the play before it.
    """
    starts, last_player = [], None
    for index, (seat, _, cards) in enumerate(steps):
        if cards:
            if last_player is None or last_player == seat:
                starts.append(index)
            last_player = seat
    return tuple(starts)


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
