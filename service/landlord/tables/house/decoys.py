"""Made-up hands that hide whether a house bot had a choice.

A bot answers at once when it can only pass, so a slow pass would show that it held a higher play.
So when a seat must pass, the bot is asked about a decoy hand that has a play, and the pass waits
for that answer. It then takes as long as a real choice, however slow or busy the bot is.
"""

from dataclasses import replace
from itertools import chain
from random import Random

from landlord.rules import Card, Play, View, legal_plays, without


def decoy_for(view: View) -> View | None:
    """If the seat must pass, returns its view with a few cards swapped to give it a play.

    Returns `None` if the seat has a choice, or if everyone can see that it has none. The decoy is
    derived from the view alone, so it tells the bot nothing, and a retry gets the same one.
    """
    is_shown = view.open_hands or any(shown.seat == view.seat for shown in view.shown_hands)
    if not view.to_beat or is_shown:
        return None
    # Cards whose holder is public must stay where they are.
    public = {view.landlord: view.kitty_held()} | {s.seat: s.cards for s in view.shown_hands}
    fixed = public.pop(view.seat, ())
    swappable = list(without(view.hand, fixed))
    others = list(without(view.unseen(), chain.from_iterable(public.values())))
    random = Random(repr((view.hand, len(view.history))))
    random.shuffle(swappable)
    random.shuffle(others)
    # If no card has to be borrowed, the seat has a real choice. Both cases take the same time.
    for borrowed in range(len(others) + 1):
        cards = [*fixed, *swappable, *others[:borrowed]]
        for play in legal_plays(cards, view.to_beat, view.rules, view.wild):
            if play.size <= len(view.hand):
                hand = _play_first(play, cards)[: len(view.hand)]
                if not without(fixed, hand):
                    return replace(view, hand=tuple(sorted(hand))) if borrowed else None
    return None


def _play_first(play: Play, cards: list[Card]) -> list[Card]:
    """Returns the cards with those of the play moved to the front."""
    taken, rest = [], list(cards)
    for rank in play.ranks:
        taken.append(next(card for card in rest if card.rank == rank))
        rest.remove(taken[-1])
    return taken + rest
