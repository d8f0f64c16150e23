"""Deduces which cards the other seats may have, from the cards played and the hands shown."""

from typing import NamedTuple

from landlord.rules import Play, Rank, Seat, View, count_cards
from landlord.rules.packed import READINGS, SHAPES, UNIT, plays_from, ranks_with
from landlord_clients.ai.heuristics.decomposition import hand_size
from landlord_clients.ai.views import acting_seat, are_partners

_HIGHEST_SOLO = READINGS[UNIT[Rank.RED_JOKER]]
"""Only bombs beat this play, so its replies are a list of a hand's bombs."""


class OtherHand(NamedTuple):
    """What is known of another seat's hand: it has `size` cards, which are all among `cards`.

    `cards` is packed counts. For a hidden hand, it includes any cards that are set aside.
    """

    view: View
    seat: Seat
    cards: int
    size: int
    to_win: int
    """How many cards the seat must still play to win. A handicap makes this less than `size`."""
    known: bool
    """Whether the view proves that the hand is exactly `cards`."""

    @property
    def is_partner(self) -> bool:
        return are_partners(self.view, self.view.seat, self.seat)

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

    def wins_with(self, size: int) -> bool:
        """Returns whether the seat has this many cards, and would win by playing them."""
        return self.to_win <= size <= self.size

    def goes_out_on(self, play: Play) -> bool:
        """Returns whether the seat is known to win by beating this play."""
        largest_bomb = 4 * self.view.rules.layout.decks
        if not self.known or self.to_win > max(play.size, largest_bomb):
            return False
        spare = self.size - self.to_win
        return any(hand_size(self.cards - reply.counts) <= spare for reply in self.replies(play))

    def replies(self, play: Play) -> list[Play]:
        return plays_from(self.cards, play, self.view.rules, self.view.wild)


def other_hands(view: View) -> list[OtherHand]:
    """Returns the hands of the other seats, in the order in which they play after this seat."""
    layout, to_win = view.rules.layout, view.cards_to_win
    played = sum(step.move.counts for step in view.history if isinstance(step.move, Play))
    unseen = layout.deck_counts - count_cards(view.hand + view.played_earlier) - played
    if view.open_hands:
        unseen = count_cards(view.unseen())
    shown = {
        other.seat: count_cards(other.cards)
        for other in view.shown_hands
        if other.seat != view.seat
    }
    hidden = unseen - sum(shown.values())
    return [
        OtherHand(
            view,
            seat,
            shown.get(seat, hidden),
            view.cards_left[seat],
            to_win[seat],
            seat in shown or hand_size(hidden) == view.cards_left[seat],
        )
        for seat in layout.seats_from(acting_seat(view))[1:]
    ]


def rival_hands(view: View) -> list[OtherHand]:
    """Returns the hands of the seat's opponents."""
    return [other for other in other_hands(view) if not other.is_partner]


def _can_fill_run(naturals: int, wilds: int, above: Rank, width: int, length: int) -> bool:
    """Returns whether `wilds` wild cards can complete a run whose top rank is above `above`."""
    gaps = [max(width - (naturals // unit & 15), 0) for unit in UNIT.values()]
    highest = Rank.TWO if length == 1 else Rank.ACE
    ends = range(above - Rank.THREE + 2, highest - Rank.THREE + 2)
    return any(sum(gaps[end - length : end]) <= wilds for end in ends)
