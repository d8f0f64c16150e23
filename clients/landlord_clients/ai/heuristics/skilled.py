"""The bot `skilled`, which scores each move by the cost of the cards that remain after it.

`decomposition` defines the cost. The bot also counts cards, helps its partner and plans its last
plays.
"""

from typing import NamedTuple

from landlord.rules import Choice, Kind, Move, Phase, Play, Rank, View, count_cards, next_seat
from landlord.rules.packed import plays_from
from landlord_clients.ai.heuristics.bids import bid_or_double
from landlord_clients.ai.heuristics.card_counting import OtherHand, other_hands
from landlord_clients.ai.heuristics.decomposition import (
    Decomposition,
    decompose_with_wilds,
    shortlist,
)
from landlord_clients.ai.heuristics.forced_wins import can_go_out, is_highest_of_kind
from landlord_clients.ai.views import acting_seat, are_partners

_LAST_PLAY_BONUS, _FORCED_WIN_BONUS, _LIKELY_WIN_BONUS = 1000, 200, 100


class _Situation(NamedTuple):
    """The facts about a turn that the scoring functions share."""

    view: View
    hand: int
    rivals: list[OtherHand]
    partner: OtherHand | None
    next_is_partner: bool
    next_hand_size: int

    def decompose(self, hand: int) -> Decomposition:
        return decompose_with_wilds(hand, self.view.wild)


def choose(view: View) -> Move:
    return rank_moves(view)[0]


def rank_moves(view: View) -> list[Move]:
    """Returns every legal move, best first."""
    seat = acting_seat(view)
    if view.phase is not Phase.PLAYING:
        best = bid_or_double(view)
        return [best, *(choice for choice in view.choices() if choice is not best)]
    hand = count_cards(view.hand)
    plays = plays_from(hand, view.to_beat, view.rules, view.wild)
    if not plays:
        return [Choice.PASS]
    following = next_seat(seat)
    situation = _Situation(
        view,
        hand,
        *other_hands(view),
        are_partners(view, seat, following),
        view.cards_left[following],
    )
    score = _score_reply if view.to_beat else _score_lead
    scores: dict[Move, float] = {
        play: _ending_bonus(situation, play) + score(situation, play)
        for play in shortlist(plays, hand, view.wild)
    }
    if view.to_beat:
        scores[Choice.PASS] = 0
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return ranked + [play for play in plays if play not in scores]


def _ending_bonus(situation: _Situation, play: Play) -> float:
    """Returns a large bonus for a play that should win, and a penalty for a lead that loses."""
    rest = situation.hand - play.counts
    if not rest:
        return _LAST_PLAY_BONUS
    if situation.partner and situation.next_is_partner and situation.partner.goes_out_on(play):
        return _FORCED_WIN_BONUS
    if any(rival.goes_out_on(play) for rival in situation.rivals):
        return -_LIKELY_WIN_BONUS * (situation.view.to_beat is None)
    if not can_go_out(situation.rivals, situation.hand, play, is_highest_of_kind):
        return 0
    if can_go_out(situation.rivals, situation.hand, play):
        # The game is won anyway, so a bomb raises the stake at no risk.
        return _FORCED_WIN_BONUS + 10 * play.is_bomb
    # Under `no_shuffle`, a rival who could have a bomb probably has one.
    return 0 if situation.view.rules.no_shuffle else _LIKELY_WIN_BONUS


def _score_lead(situation: _Situation, play: Play) -> float:
    score = -situation.decompose(situation.hand - play.counts).cost - 0.03 * play.rank
    score += 0.3 * (play.kind > Kind.PAIR and not play.is_bomb)
    if play.kind in (Kind.SOLO, Kind.PAIR):
        nearly_out = any(
            rival.size == play.size and rival.can_beat_in_kind(play) for rival in situation.rivals
        )
        if situation.next_is_partner and situation.next_hand_size == play.size:
            score += (8 if play.size == 1 else 1) - 0.3 * (play.rank - Rank.THREE)
        elif nearly_out:
            score += (0.35 * (play.rank - Rank.RED_JOKER) - 2) / play.size**2
    return score


def _score_reply(situation: _Situation, play: Play) -> float:
    """Returns how much better than a pass this reply is."""
    view = situation.view
    assert view.to_beat and view.last_player is not None
    after = situation.decompose(situation.hand - play.counts)
    cost_saved = situation.decompose(situation.hand).cost - after.cost
    must_block = (
        not situation.next_is_partner and play.kind is Kind.SOLO and situation.next_hand_size == 1
    )
    if are_partners(view, view.seat, view.last_player):
        if (
            is_highest_of_kind(situation.rivals, view.to_beat)
            or play.is_bomb
            or situation.next_is_partner
        ):
            return -1
        if must_block:
            return float(play.rank)
        if view.cards_left[view.last_player] <= 2 or play.kind > Kind.PAIR:
            return -1
        return cost_saved - 0.4
    if must_block:
        return float(play.rank)
    leader_size = view.cards_left[view.last_player]
    if play.is_bomb:
        # Under `no_shuffle`, every hand has a low cost, and a rival can finish in a few turns.
        low_cost, nearly_out = (-0.5, 8) if view.rules.no_shuffle else (1, 4)
        urgent = after.cost < low_cost or (leader_size <= nearly_out and after.cost < 2.5)
        return cost_saved + 2.0 * urgent - 0.01 * play.tier
    pressure = 4 if leader_size <= 2 else 1.6 if leader_size <= 6 else 0.8
    return cost_saved + pressure + 0.4 * is_highest_of_kind(situation.rivals, play)
