"""What a spectator can work out by counting cards."""

from collections import Counter

from landlord.rules import legal_plays


def unplaced_cards(view):
    """Returns the cards that the seat has not seen, less those that everyone knows a seat holds."""
    placed = Counter(card for shown in view.shown_hands for card in shown.cards)
    if view.landlord not in (view.seat, *(shown.seat for shown in view.shown_hands)):
        placed.update(view.kitty_held())
    return list((Counter(view.unseen()) - placed).elements())


def might_have_a_play(view):
    """Returns whether, as far as a spectator knows, the seat could beat the last play."""
    if any(shown.seat == view.seat for shown in view.shown_hands):
        return bool(legal_plays(view.hand, view.to_beat, view.rules, view.wild))
    known = view.kitty_held() if view.seat == view.landlord else ()
    cards = [*view.hand, *unplaced_cards(view)]
    return any(
        play.size + len(without(known, play.ranks)) <= len(view.hand)
        for play in legal_plays(cards, view.to_beat, view.rules, view.wild)
    )


def without(cards, ranks):
    """Returns the ranks of the cards that remain after one card of each given rank is removed."""
    left = [card.rank for card in cards]
    for rank in ranks:
        if rank in left:
            left.remove(rank)
    return left
