"""`skilled`: keeps its hand light, counts cards, plays for its partner and plans its ending."""

from typing import NamedTuple

from landlord.rules import (
    SEATS,
    Choice,
    Kind,
    Move,
    Phase,
    Play,
    Rank,
    View,
    count_cards,
    next_seat,
)
from landlord.rules.cards import DECK_COUNTS, UNIT, ranks_with
from landlord.rules.legal import plays_from
from landlord.rules.plays import SHAPES
from landlord_clients.ai.heuristics.bids import bid_or_double
from landlord_clients.ai.heuristics.splitting import split
from landlord_clients.ai.reading import acting_seat, are_partners


class _Table(NamedTuple):
    view: View
    hand: int
    unseen: int
    rival_sizes: list[int]
    next_is_partner: bool
    next_size: int


def choose(view: View) -> Move:
    return rank_moves(view)[0]


def rank_moves(view: View) -> list[Move]:
    """Every legal move, best first."""
    seat = acting_seat(view)
    if view.phase is not Phase.PLAYING:
        best = bid_or_double(view)
        return [best, *(choice for choice in view.choices() if choice is not best)]
    hand = count_cards(view.hand)
    plays = plays_from(hand, view.to_beat, view.rules)
    if not plays:
        return [Choice.PASS]
    played = sum(step.move.counts for step in view.history if isinstance(step.move, Play))
    rivals = [other for other in SEATS if other != seat and not are_partners(view, seat, other)]
    table = _Table(
        view,
        hand,
        count_cards(view.unseen()) if view.open_hands else DECK_COUNTS - hand - played,
        [view.cards_left[rival] for rival in rivals],
        next_seat(seat) not in rivals,
        view.cards_left[next_seat(seat)],
    )
    merit = _merit_of_reply if view.to_beat else _merit_of_lead
    merits: dict[Move, float] = {play: _ending(table, play) + merit(table, play) for play in plays}
    if view.to_beat:
        merits[Choice.PASS] = 0
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _is_boss(table: _Table, play: Play) -> bool:
    """Whether nothing short of a bomb can beat this play."""
    if play.is_bomb or play.size > max(table.rival_sizes):
        return True
    tops = ranks_with(table.unseen, SHAPES[play.kind].width)
    if length := play.rank - play.ranks[0]:
        tops &= UNIT[Rank.TWO] - 1
        for _ in range(length):
            tops &= tops << 4
    return tops < 16 * UNIT[play.rank]


def _runs_out(table: _Table, hand: int, losers: int = 1) -> bool:
    """Whether, on lead, this hand goes out with at most `losers` plays that can be beaten."""
    plays = split(hand).plays
    if plays <= losers:
        return True
    return plays <= 4 and any(
        _is_boss(table, play)
        and split(hand - play.counts).plays < plays
        and _runs_out(table, hand - play.counts, losers)
        for play in plays_from(hand, None, table.view.rules)
    )


def _ending(table: _Table, play: Play) -> float:
    """A large bonus for going out, or for keeping the lead until the last play."""
    if play.counts == table.hand:
        return 1000
    return 100 if _is_boss(table, play) and _runs_out(table, table.hand - play.counts) else 0


def _merit_of_lead(table: _Table, play: Play) -> float:
    merit = -split(table.hand - play.counts).burden - 0.03 * play.rank
    merit += 0.3 * (play.kind > Kind.PAIR and not play.is_bomb)
    if play.kind in (Kind.SOLO, Kind.PAIR):
        if table.next_is_partner and table.next_size == play.size:
            merit += (8 if play.size == 1 else 1) - 0.3 * (play.rank - Rank.THREE)
        elif play.size in table.rival_sizes and not _is_boss(table, play):
            merit += (0.35 * (play.rank - Rank.RED_JOKER) - 2) / play.size**2
    return merit


def _merit_of_reply(table: _Table, play: Play) -> float:
    """How much better than a pass this reply is."""
    view = table.view
    assert view.to_beat and view.last_player is not None
    after = split(table.hand - play.counts)
    relief = split(table.hand).burden - after.burden
    guards = not table.next_is_partner and play.kind is Kind.SOLO and table.next_size == 1
    if are_partners(view, view.seat, view.last_player):
        if _is_boss(table, view.to_beat) or play.is_bomb or table.next_is_partner:
            return -1
        if guards:
            return float(play.rank)
        if view.cards_left[view.last_player] <= 2 or play.kind > Kind.PAIR:
            return -1
        return relief - 0.4
    if guards:
        return float(play.rank)
    leader_size = view.cards_left[view.last_player]
    if play.is_bomb:
        worth = 2.0 if after.burden < 1 or (leader_size <= 4 and after.burden < 2.5) else 0.0
        return relief + worth
    pressure = 4 if leader_size <= 2 else 1.6 if leader_size <= 6 else 0.8
    return relief + pressure + 0.4 * _is_boss(table, play)
