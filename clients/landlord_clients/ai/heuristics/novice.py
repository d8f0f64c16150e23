"""`novice`: sheds its low cards in few plays. It counts no cards and plans no ending."""

from landlord.rules import Choice, Move, Phase, View, count_cards, legal_plays
from landlord_clients.ai.heuristics.bids import bid_or_double
from landlord_clients.ai.heuristics.splitting import split
from landlord_clients.ai.reading import acting_seat, are_partners

_NEARLY_OUT = 3


def choose(view: View) -> Move:
    seat = acting_seat(view)
    if view.phase is not Phase.PLAYING:
        return bid_or_double(view)
    hand = count_cards(view.hand)
    plays = legal_plays(view.hand, view.to_beat, view.rules)
    for play in plays:
        if play.counts == hand:
            return play
    if are_partners(view, seat, view.last_player):
        return Choice.PASS

    bombs = [play for play in plays if play.is_bomb]
    plain = [play for play in plays if not any(bomb.rank in play.ranks for bomb in bombs)]
    if view.last_player is None:
        return min(
            plain or bombs,
            key=lambda play: (split(hand - play.counts).plays, play.rank, play.counts),
        )
    pressed = view.cards_left[view.last_player] <= _NEARLY_OUT
    most_plays = split(hand).plays
    for play in plain:
        if pressed or split(hand - play.counts).plays <= most_plays:
            return play
    return bombs[0] if bombs and pressed else Choice.PASS
