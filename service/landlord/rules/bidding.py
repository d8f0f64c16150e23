"""The auction for the landlord's seat, by call and rob or by points."""

from typing import NamedTuple

from landlord.rules.cards import Seat
from landlord.rules.moves import Choice
from landlord.rules.options import Rules

_BIDS = (Choice.BID_1, Choice.BID_2, Choice.BID_3)


class Auction(NamedTuple):
    """The bidding on one deal so far."""

    waiting: tuple[Seat, ...]
    """The seats still to be asked, in order."""
    leader: Seat | None = None
    """The seat that becomes the landlord unless another seat outbids it."""
    bid: int = 0
    robs: int = 0

    @classmethod
    def opened_by(cls, seat: Seat, rules: Rules) -> "Auction":
        """Returns a new auction in which `seat` speaks first."""
        return cls(rules.layout.seats_from(seat))

    def after(self, choice: Choice, rules: Rules) -> "Auction":
        """Returns the auction after the next waiting seat has made `choice`."""
        seat, waiting = self.waiting[0], self.waiting[1:]
        if choice is Choice.DECLINE:
            return Auction(waiting, self.leader, self.bid, self.robs)
        if choice is Choice.ROB:
            robs_back = rules.caller_may_rob_back and not self.robs
            robs_in_turn = self.robs + 1 < rules.layout.max_handicap
            if (robs_back or robs_in_turn) and self.leader is not None:
                waiting += (self.leader,)
            return Auction(waiting, seat, self.bid, self.robs + 1)
        bid = 1 if choice is Choice.CALL else _BIDS.index(choice) + 1
        return Auction(() if bid == 3 else waiting, seat, bid)


def bidding_choices(rules: Rules, bid: int) -> tuple[Choice, ...]:
    """Returns the choices that a bidder has when the highest bid so far is `bid`."""
    if rules.bidding == "points":
        return (Choice.DECLINE, *_BIDS[bid:])
    return (Choice.DECLINE, Choice.ROB if bid else Choice.CALL)
