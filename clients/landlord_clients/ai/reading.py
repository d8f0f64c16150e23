"""What every bot reads from a view."""

import zlib

from landlord.rules import Choice, Play, Seat, Step, View, count_cards


def acting_seat(view: View) -> Seat:
    """The view's seat. Raises `ValueError` unless it has a move to make."""
    if view.seat is None or view.seat not in view.to_act:
        raise ValueError("the view is not that of a seat whose turn it is")
    return view.seat


def are_partners(view: View, seat: int | None, other: int | None) -> bool:
    return None not in (seat, other) and view.landlord not in (seat, other)


def card_play(view: View) -> list[Step]:
    """The plays and passes so far."""
    return [s for s in view.history if isinstance(s.move, Play) or s.move is Choice.PASS]


def seed_of(view: View) -> int:
    """A seed for a bot's chance choices, so that the same view always gets the same move."""
    played = [step.move.counts if isinstance(step.move, Play) else 0 for step in view.history]
    return zlib.crc32(repr((count_cards(view.hand), played)).encode())
