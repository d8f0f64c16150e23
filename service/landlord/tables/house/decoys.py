"""Made-up hands that hide whether a house bot had a choice.

A bot answers at once when it can only pass, so a slow pass would show that it held a higher play.
So when a seat must pass, the bot is asked about a decoy hand that has a play, and the pass waits
for that answer. It then takes as long as a real choice, however slow or busy the bot is.
"""

from dataclasses import replace
from random import Random

from landlord.rules import Card, Play, View, legal_plays


def decoy_for(view: View) -> View | None:
    """If the seat must pass, returns its view with a few cards swapped to give it a play.

    Returns `None` if the seat has a choice, or if everyone can see that it has none. The decoy is
    derived from the view alone, so it tells the bot nothing, and a retry gets the same one.
    """
    is_shown = view.open_hands or any(shown.seat == view.seat for shown in view.shown_hands)
    if not view.to_beat or is_shown:
        return None
    # Cards whose holder is public must stay where they are.
    placed = {*view.kitty_held(), *(card for shown in view.shown_hands for card in shown.cards)}
    own = [card for card in view.hand if card not in placed]
    others = [card for card in view.unseen() if card not in placed]
    random = Random(repr((view.hand, len(view.history))))
    random.shuffle(own)
    random.shuffle(others)
    kept = [card for card in view.hand if card in placed]
    # A seat with a choice does the same work up to here, so the timing is the same.
    for borrowed in range(len(others) + 1):
        cards = [*kept, *own, *others[:borrowed]]
        for play in legal_plays(cards, view.to_beat, view.rules, view.wild):
            if play.size <= len(view.hand):
                hand = _play_first(play, cards)[: len(view.hand)]
                if {*kept} <= {*hand}:
                    return replace(view, hand=tuple(sorted(hand))) if borrowed else None
    return None


def _play_first(play: Play, cards: list[Card]) -> list[Card]:
    """Returns the cards with those of the play moved to the front."""
    taken, rest = [], list(cards)
    for rank in play.ranks:
        taken.append(next(card for card in rest if card.rank == rank))
        rest.remove(taken[-1])
    return taken + rest
