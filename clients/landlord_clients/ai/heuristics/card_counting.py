"""Deduces which cards the other seats may have, from the cards played and the hands shown."""

from typing import NamedTuple

from landlord.rules import SEATS, Play, Rank, Seat, View, count_cards
from landlord.rules.packed import READINGS, SHAPES, UNIT, plays_from, ranks_with
from landlord_clients.ai.views import are_partners

_HIGHEST_SOLO = READINGS[UNIT[Rank.RED_JOKER]]
"""Only bombs beat this play, so its replies are a list of a hand's bombs."""


class OtherHand(NamedTuple):
    """What is known of another seat's hand: it has `size` cards, which are all among `cards`.

    `cards` is packed counts.
    """

    view: View
    seat: Seat
    cards: int
    size: int
    known: bool
    """Whether shown hands prove that the hand is exactly `cards`."""

    def can_beat_in_kind(self, play: Play) -> bool:
        """Returns whether the hand may hold a higher play of the same kind."""
        if play.is_bomb or play.size > self.size:
            return False
        wild = self.view.wild
        if self.known:
            return any(not reply.is_bomb for reply in self.replies(play))
        wilds = self.cards // UNIT[wild] & 15 if wild else 0
        width, length = SHAPES[play.kind].width, play.rank - play.stands_for[0] + 1
        if wild and wilds and play.size > 1:
            return _can_fill_run(self.cards - wilds * UNIT[wild], wilds, play.rank, width, length)
        tops = ranks_with(self.cards, width)
        if length > 1:
            tops &= UNIT[Rank.TWO] - 1
            for _ in range(length - 1):
                tops &= tops << 4
        return tops >= 16 * UNIT[play.rank]

    def can_bomb(self, play: Play) -> bool:
        """Returns whether the hand may hold a bomb or rocket that beats the play."""
        bombs = plays_from(self.cards, _HIGHEST_SOLO, self.view.rules, self.view.wild)
        return any(bomb.size <= self.size and bomb.beats(play) for bomb in bombs)

    def goes_out_on(self, play: Play) -> bool:
        """Returns whether the seat is known to win by beating this play with its whole hand."""
        fits = self.known and self.size in (2, 4, play.size)
        return fits and any(reply.counts == self.cards for reply in self.replies(play))

    def replies(self, play: Play) -> list[Play]:
        return plays_from(self.cards, play, self.view.rules, self.view.wild)


def other_hands(view: View) -> tuple[list[OtherHand], OtherHand | None]:
    """Returns the hands of the seat's opponents, and its partner's hand if it has a partner."""
    played = sum(step.move.counts for step in view.history if isinstance(step.move, Play))
    unseen = view.rules.layout.deck_counts - count_cards(view.hand) - played
    if view.open_hands:
        unseen = count_cards(view.unseen())
    shown = {
        other.seat: count_cards(other.cards)
        for other in view.shown_hands
        if other.seat != view.seat
    }
    # If one of the other two hands is shown, the remaining cards are the third hand.
    hidden = unseen - sum(shown.values())
    others = [
        OtherHand(view, seat, shown.get(seat, hidden), view.cards_left[seat], bool(shown))
        for seat in SEATS
        if seat != view.seat
    ]
    partner = next((other for other in others if are_partners(view, view.seat, other.seat)), None)
    return [other for other in others if other is not partner], partner


def _can_fill_run(naturals: int, wilds: int, above: Rank, width: int, length: int) -> bool:
    """Returns whether `wilds` wild cards can complete a run whose top rank is above `above`."""
    gaps = [max(width - (naturals // unit & 15), 0) for unit in UNIT.values()]
    highest = Rank.TWO if length == 1 else Rank.ACE
    ends = range(above - Rank.THREE + 2, highest - Rank.THREE + 2)
    return any(sum(gaps[end - length : end]) <= wilds for end in ends)
