"""What a spectator can work out by counting cards."""

from landlord.rules import legal_plays


def might_have_a_play(view):
    """Returns whether, as far as a spectator knows, the seat could beat the last play."""
    if any(shown.seat == view.seat for shown in view.shown_hands):
        return bool(legal_plays(view.hand, view.to_beat, view.rules, view.wild))
    placed = {*view.kitty_held(), *(card for shown in view.shown_hands for card in shown.cards)}
    known = [card for card in view.hand if card in placed]
    cards = [*view.hand, *(card for card in view.unseen() if card not in placed)]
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
