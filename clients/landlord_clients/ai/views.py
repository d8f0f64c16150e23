"""Facts that every bot reads from a view, and the check that a view is possible."""

import zlib

from landlord.rules import Choice, Phase, Play, Seat, Step, View, count_cards


def acting_seat(view: View) -> Seat:
    """Returns the view's seat. Raises `ValueError` unless it is that seat's turn."""
    if view.seat is None or view.seat not in view.to_act:
        raise ValueError("the view is not that of a seat whose turn it is")
    return view.seat


def check_view(view: View) -> None:
    """Raises `ValueError` for a view that cannot occur in a game.

    Compiled code does not check its input, so call this before passing a view to it.
    """
    seat = acting_seat(view)
    if view.phase > Phase.PLAYING:
        raise ValueError("the view's game is over")
    layout = view.rules.layout
    if not all(0 < left <= layout.max_hand_size for left in view.cards_left):
        raise ValueError(f"each of a view's cards_left is from 1 to {layout.max_hand_size}")
    if len(view.hand) != view.cards_left[seat]:
        raise ValueError("the view's hand is not of the size that cards_left gives")
    if not (0 <= view.bid <= 3 and 0 <= view.robs <= layout.max_robs and 0 <= view.bombs <= 14):
        raise ValueError("the view's bid, robs or bombs are out of range")
    if not all(view.cards_to_win):
        raise ValueError("the view's peasant has reached the handicap, so the game is over")
    if (view.landlord is None) != (view.phase is Phase.BIDDING):
        raise ValueError("a view has a landlord exactly when the bidding is over")
    if (view.to_beat is None) != (view.last_player is None) or view.last_player == seat:
        raise ValueError("a view's to_beat and last_player go together, and are another seat's")
    if len(view.kitty) not in (0, layout.kitty_size):
        raise ValueError(f"a kitty has {layout.kitty_size} cards")
    if view.wild not in (None, *layout.wild_ranks):
        raise ValueError("the view's wild rank is not in the deck")
    if bool(view.wild) != (view.rules.wild_cards and view.landlord is not None):
        raise ValueError("a view has a wild rank exactly when wild_cards is on and the bids are in")
    plays = [
        move for move in (view.to_beat, *(s.move for s in view.history)) if isinstance(move, Play)
    ]
    if any(play.wild not in (None, view.wild) for play in plays):
        raise ValueError("a play's wild rank is not the view's")
    if any(not play.wild and layout.players not in play.players for play in plays):
        raise ValueError(f"the view has a play that the game for {layout.players} does not have")
    if len({one.seat for one in view.shown_hands}) < len(view.shown_hands):
        raise ValueError("a seat is in the view's shown_hands twice")
    if any(one.factor not in (1, 2, 5) for one in view.shown_hands):
        raise ValueError("a shown hand's factor is 1, 2 or 5")
    shown = {seat: view.hand} | {
        one.seat: one.cards for one in view.shown_hands if one.seat != seat
    }
    if any(len(cards) != view.cards_left[holder] for holder, cards in shown.items()):
        raise ValueError("the view's shown_hands do not match its cards_left")
    held = sum(shown.values(), ())
    if view.open_hands is not None:
        sizes = tuple(map(len, view.open_hands))
        if sizes != view.cards_left or sorted(view.open_hands[seat]) != sorted(view.hand):
            raise ValueError("the view's open_hands do not match its hand and cards_left")
        held = sum(view.open_hands, ())
    played = [*view.played_earlier, *(card for step in view.history for card in step.cards)]
    layout.count([*held, *played])
    missing = len(layout.deck) - layout.aside_size - len(played) - sum(view.cards_left)
    # A position with hidden hands may use the cards that a deal would set aside.
    if missing < (0 if view.kitty else -layout.aside_size):
        raise ValueError("the view has more cards, held and played, than a deck")
    if len(shown) > 1 and view.kitty and missing:
        raise ValueError("a view with shown_hands has a whole deck, held and played")


def unplaced_cards(view: View) -> int:
    """Returns how many of the unseen cards have in fact gone. Only a set position has any."""
    if view.kitty or view.open_hands is not None:
        return 0
    layout, played = view.rules.layout, sum(len(step.cards) for step in view.history)
    placed = sum(view.cards_left) + played + len(view.played_earlier) + layout.aside_size
    return max(len(layout.deck) - placed, 0)


def are_partners(view: View, seat: int | None, other: int | None) -> bool:
    """Returns whether both seats are peasants."""
    return None not in (seat, other) and view.landlord not in (seat, other)


def double_factor(view: View, seat: int) -> int:
    """Returns what this seat's own double multiplies its stake by: 1, 2 or 4."""
    return 4 if view.super_doubles[seat] else 2 if view.doubles[seat] else 1


def card_play_steps(view: View) -> list[Step]:
    """Returns the plays and passes so far, without the bids and doubles."""
    return [s for s in view.history if isinstance(s.move, Play) or s.move is Choice.PASS]


def seed_of(view: View) -> int:
    """Returns a seed for a bot's random choices, so that the same view gets the same move."""
    played = [step.move.counts if isinstance(step.move, Play) else 0 for step in view.history]
    return zlib.crc32(repr((count_cards(view.hand), played)).encode())
