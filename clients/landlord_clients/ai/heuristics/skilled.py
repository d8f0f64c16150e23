"""The bot `skilled`, which scores each move by the cost of the cards that remain after it.

The module `costs` defines the cost. The bot also counts cards, helps its partners and plans its
last plays.
"""

from math import inf
from typing import NamedTuple

from landlord.rules import Choice, Kind, Move, Phase, Play, Rank, View, count_cards
from landlord.rules.packed import plays_from
from landlord_clients.ai.heuristics.bids import bid_or_double
from landlord_clients.ai.heuristics.card_counting import OtherHand, other_hands
from landlord_clients.ai.heuristics.decomposition import decompose, shortlist
from landlord_clients.ai.heuristics.forced_wins import can_go_out, is_highest_of_kind
from landlord_clients.ai.views import acting_seat, are_partners

_LAST_PLAY_BONUS, _FORCED_WIN_BONUS, _LIKELY_WIN_BONUS = 1000, 200, 100


class _BombTiming(NamedTuple):
    """When to beat a rival's play with a bomb. The costs are those of the cards that remain."""

    low_cost: float
    """Bomb if the cost is below this."""
    nearly_out: int
    """Also bomb if the rival needs this many cards or fewer, unless the cost is `hopeless`."""
    hopeless: float


_BOMB_TIMING = {
    1: (_BombTiming(1, 4, 2.5), _BombTiming(-0.5, 8, 2.5)),
    2: (_BombTiming(-0.5, 16, inf), _BombTiming(-1.5, 16, inf)),
}
"""By the number of decks: the timing with a shuffle, and without one.

With two decks or no shuffle, a rival can finish in a few large plays.
"""


class _Situation(NamedTuple):
    """The facts about a turn that the scoring functions share."""

    view: View
    hand: int
    rivals: list[OtherHand]
    following: OtherHand
    """The hand of the seat that plays next."""
    to_win: tuple[int, ...]

    def cost_after(self, play: Play) -> float:
        return decompose(self.view, self.hand - play.counts).cost


def choose(view: View) -> Move:
    return rank_moves(view)[0]


def rank_moves(view: View) -> list[Move]:
    """Returns every legal move, best first."""
    acting_seat(view)
    if view.phase is not Phase.PLAYING:
        best = bid_or_double(view)
        return [best, *(choice for choice in view.choices() if choice is not best)]
    hand = count_cards(view.hand)
    plays = plays_from(hand, view.to_beat, view.rules, view.wild)
    if not plays:
        return [Choice.PASS]
    others = other_hands(view)
    rivals = [other for other in others if not other.is_partner]
    situation = _Situation(view, hand, rivals, others[0], view.cards_to_win)
    score = _score_reply if view.to_beat else _score_lead
    scores: dict[Move, float] = {
        play: _ending_bonus(situation, play) + score(situation, play)
        for play in shortlist(view, hand, plays)
    }
    if view.to_beat:
        scores[Choice.PASS] = 0
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return ranked + [play for play in plays if play not in scores]


def _ending_bonus(situation: _Situation, play: Play) -> float:
    """Returns a large bonus for a play that should win, and a penalty for a lead that loses."""
    following = situation.following
    if play.size >= situation.to_win[acting_seat(situation.view)]:
        return _LAST_PLAY_BONUS
    if following.is_partner and following.goes_out_on(play):
        return _FORCED_WIN_BONUS
    if any(rival.goes_out_on(play) for rival in situation.rivals):
        return -_LIKELY_WIN_BONUS * (situation.view.to_beat is None)
    if not can_go_out(situation.rivals, situation.hand, play, is_highest_of_kind):
        return 0
    if can_go_out(situation.rivals, situation.hand, play):
        # The game is won anyway, so a bomb raises the stake at no risk.
        return _FORCED_WIN_BONUS + 10 * play.raises_stake(situation.view.rules)
    # Under `no_shuffle`, a rival who could have a bomb probably has one.
    return 0 if situation.view.rules.no_shuffle else _LIKELY_WIN_BONUS


def _score_lead(situation: _Situation, play: Play) -> float:
    score = -situation.cost_after(play) - 0.03 * play.rank
    score += 0.3 * (play.kind > Kind.PAIR and not play.is_bomb)
    if play.kind in (Kind.SOLO, Kind.PAIR):
        nearly_out = any(
            rival.wins_with(play.size) and rival.can_beat_in_kind(play)
            for rival in situation.rivals
        )
        if situation.following.is_partner and situation.following.wins_with(play.size):
            score += (8 if play.size == 1 else 1) - 0.3 * (play.rank - Rank.THREE)
        elif nearly_out:
            score += (0.35 * (play.rank - Rank.RED_JOKER) - 2) / play.size**2
    return score


def _score_reply(situation: _Situation, play: Play) -> float:
    """Returns how much better than a pass this reply is."""
    view, following = situation.view, situation.following
    assert view.to_beat and view.last_player is not None
    cost_after = situation.cost_after(play)
    cost_saved = decompose(view, situation.hand).cost - cost_after
    leader_needs = situation.to_win[view.last_player]
    must_block = (
        not following.is_partner
        and not play.is_bomb
        and following.to_win == 1
        and following.wins_with(play.size)
    )
    if are_partners(view, view.seat, view.last_player):
        if (
            is_highest_of_kind(situation.rivals, view.to_beat)
            or play.is_bomb
            or _landlord_has_passed(view)
        ):
            return -1
        if must_block:
            return float(play.rank)
        if leader_needs <= 2 or play.kind > Kind.PAIR:
            return -1
        return cost_saved - 0.4
    if must_block:
        return float(play.rank)
    if play.is_bomb:
        low_cost, nearly_out, hopeless = _BOMB_TIMING[view.rules.layout.decks][
            view.rules.no_shuffle
        ]
        urgent = cost_after < low_cost or (leader_needs <= nearly_out and cost_after < hopeless)
        return cost_saved + 2.0 * urgent - 0.01 * play.tier
    pressure = 4 if leader_needs <= 2 else 1.6 if leader_needs <= 6 else 0.8
    return cost_saved + pressure + 0.4 * is_highest_of_kind(situation.rivals, play)


def _landlord_has_passed(view: View) -> bool:
    """Returns whether the landlord has had its turn since the play that this seat must beat."""
    assert view.landlord is not None and view.last_player is not None
    order = view.rules.layout.seats_from(view.last_player)
    return order.index(view.landlord) < order.index(acting_seat(view))
