"""The bot `novice`, which plays its low cards first, in as few turns as it can.

It does not plan ahead, except that it sees a short forced win.
"""

from landlord.rules import Choice, Move, Phase, Play, View, count_cards, legal_plays
from landlord.rules.packed import UNIT, holds
from landlord_clients.ai.heuristics.bids import bid_or_double
from landlord_clients.ai.heuristics.card_counting import OtherHand, rival_hands
from landlord_clients.ai.heuristics.decomposition import decompose, shortlist
from landlord_clients.ai.heuristics.forced_wins import find_forced_win
from landlord_clients.ai.views import acting_seat, are_partners

_FEW_CARDS_LEFT = 3
"""When a rival needs this many cards or fewer to win, the bot beats the rival's play if it can."""
_MAX_TURNS_TO_PROVE = 3
"""A forced win is looked for only if the hand can be played in this many turns."""


def rank_moves(view: View) -> list[Move]:
    """Returns every legal move, starting with the move that `choose` makes."""
    best = choose(view)
    return [best, *(move for move in view.legal_moves() if move != best)]


def choose(view: View) -> Move:
    seat = acting_seat(view)
    if view.phase is not Phase.PLAYING:
        return bid_or_double(view)
    hand, to_win = count_cards(view.hand), view.cards_to_win
    plays = legal_plays(view.hand, view.to_beat, view.rules, view.wild)
    for play in plays:
        if play.size >= to_win[seat]:
            return play
    plays_needed = decompose(view, hand).plays
    if plays_needed <= _MAX_TURNS_TO_PROVE and (winning := find_forced_win(view, plays)):
        return winning
    if are_partners(view, seat, view.last_player):
        return Choice.PASS

    def turns_after(play: Play) -> int:
        return decompose(view, hand - play.counts).plays

    # A bomb is played whole, with every card of its rank.
    bombs = [p for p in plays if p.is_bomb and not holds(hand - p.counts, UNIT[p.rank])]
    bomb_ranks = {rank for bomb in bombs if not bomb.wild for rank in bomb.ranks}
    plain = [play for play in plays if not play.is_bomb and bomb_ranks.isdisjoint(play.ranks)]
    plain = shortlist(view, hand, plain)
    if view.handicap and seat == view.landlord:
        plain = _guarding(rival_hands(view)[0], plain)
    if view.last_player is None:
        rivals = rival_hands(view)
        plain = [p for p in plain if not any(other.goes_out_on(p) for other in rivals)] or plain
        if plain and any(rival.to_win == 1 for rival in rivals):
            plain = [play for play in plain if play.size > 1] or [max(plain, key=lambda p: p.rank)]
        return min(plain or bombs, key=lambda p: (turns_after(p), p.rank, p.counts))
    # Without a shuffle, a rival's last cards are often a bomb or two.
    urgent = to_win[view.last_player] <= _FEW_CARDS_LEFT + 4 * view.rules.no_shuffle
    for play in sorted(plain, key=lambda play: (bool(play.wild), play.rank)):
        # A wild card is spent only if it saves a turn.
        if urgent or turns_after(play) + bool(play.wild) <= plays_needed:
            return play
    return bombs[0] if bombs and urgent else Choice.PASS


def _guarding(peasant: OtherHand, plays: list[Play]) -> list[Play]:
    """Returns the plays that the peasant cannot beat to win, or else the highest play."""
    safe = [p for p in plays if not (peasant.wins_with(p.size) and peasant.can_beat_in_kind(p))]
    return safe or sorted(plays, key=lambda play: play.rank)[-1:]
