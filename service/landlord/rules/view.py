"""What one seat, or a spectator, can see of a game."""

from dataclasses import dataclass

from landlord.rules.bidding import bidding_choices
from landlord.rules.cards import DECK, Hand, Seat
from landlord.rules.legal import legal_plays
from landlord.rules.moves import DOUBLING_CHOICES, Choice, Move, Phase, Step
from landlord.rules.options import Rules
from landlord.rules.plays import Play
from landlord.rules.score import Outcome, capped


@dataclass(frozen=True, kw_only=True)
class View:
    """All that a seat may know. A bot is a function from this to a `Move`."""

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
    """Every public step, starting with the three declines of each deal that was thrown in."""
    to_act: tuple[Seat, ...]
    """Who must move: both peasants at once while they double."""
    landlord: Seat | None
    kitty: Hand
    """Empty until the landlord is known."""
    bid: int
    """The highest bid: 0 before any, and 1 after a call."""
    robs: int
    doubles: tuple[bool | None, ...]
    """By seat; `None` while a choice is not made, or is still secret."""
    bombs: int
    to_beat: Play | None
    last_player: Seat | None
    """Who made `to_beat`."""
    open_hands: tuple[Hand, ...] | None
    """Every seat's cards, in a game played face up."""
    outcome: Outcome | None

    @property
    def multiplier(self) -> int:
        """The factors so far that both peasants share."""
        doubled = self.landlord is not None and bool(self.doubles[self.landlord])
        return capped(max(self.bid, 1) << self.robs + self.bombs + doubled, self.rules)

    def choices(self) -> tuple[Choice, ...]:
        """The moves without cards that this seat may make now."""
        if self.seat not in self.to_act:
            return ()
        return choices_in(self.phase, self.rules, self.bid, self.to_beat)

    def legal_moves(self) -> list[Move]:
        """Everything this seat may do now: its plays, then its choices."""
        if self.phase is Phase.PLAYING and self.seat in self.to_act:
            return [*legal_plays(self.hand, self.to_beat, self.rules), *self.choices()]
        return list(self.choices())

    def timeout_move(self) -> Move:
        """Decline, do not double, pass, or lead the lowest solo. It must be this seat's turn."""
        choices = self.choices()
        return choices[0] if choices else self.legal_moves()[0]

    def unseen(self) -> Hand:
        """The cards that are neither in this hand nor played, the hidden kitty included."""
        held = DECK if self.open_hands is None else sorted(sum(self.open_hands, ()))
        gone = {*self.hand, *(card for step in self.history for card in step.cards)}
        return tuple(card for card in held if card not in gone)

    def kitty_held(self) -> Hand:
        """The kitty's cards that everyone knows are still in the landlord's hand."""
        played = {card for step in self.history for card in step.cards}
        return tuple(card for card in self.kitty if card not in played)


def seated(public: View, seat: Seat, hand: Hand, doubles: tuple[bool | None, ...]) -> View:
    """A spectator's view with one seat's secrets. Much quicker than `dataclasses.replace`."""
    view = object.__new__(View)
    view.__dict__.update(public.__dict__, seat=seat, hand=hand, doubles=doubles)
    return view


def choices_in(phase: Phase, rules: Rules, bid: int, to_beat: Play | None) -> tuple[Choice, ...]:
    if phase is Phase.PLAYING:
        return (Choice.PASS,) if to_beat else ()
    return DOUBLING_CHOICES if phase is Phase.DOUBLING else bidding_choices(rules, bid)
