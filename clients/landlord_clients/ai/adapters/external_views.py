"""Builds a `View` from what another engine tells an agent, so that our bots can play there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from landlord.rules import (
    DECK,
    JOKERS,
    SEATS,
    Card,
    Choice,
    Hand,
    Kind,
    Phase,
    Play,
    Rank,
    Rules,
    Step,
    Tier,
    View,
    allocate_cards,
    classify,
    count_cards,
)
from landlord_clients.ai.adapters.external_agents import Ranks, card_ranks, move_ranks
from landlord_clients.ai.answers import Bot, BotError, as_move, describe

PAPERS_RULES = Rules(spring=False, four_with_pair=True, doubling=False)
"""The rules of the research papers, which RLCard and DouZero implement."""
_LENIENT_RULES = Rules(four_with_pair=True)


def rebuild_view(
    hand: Iterable[Rank],
    turns: Sequence[Sequence[Rank]],
    kitty_held: Iterable[Rank],
    rules: Rules = PAPERS_RULES,
) -> View:
    """Returns the view of the seat that moves after `turns`, which start with the landlord's."""
    own, *played = allocate_cards([tuple(map(Card, ranks)) for ranks in (hand, *turns)])
    steps = [Step(SEATS[at % 3], read_move(cards), cards) for at, cards in enumerate(played)]
    seat = SEATS[len(steps) % 3]
    last = next((step for step in reversed(steps[-2:]) if step.cards), None)
    by_seat = [sum(played[role::3], ()) for role in SEATS]
    gone = {*own, *sum(by_seat, ())}
    with_landlord = [card for card in DECK if card not in gone] if seat else list(own)
    return View(
        rules=rules,
        seat=seat,
        phase=Phase.PLAYING,
        hand=tuple(sorted(own)),
        cards_left=tuple(size - len(by_seat[role]) for role, size in enumerate((20, 17, 17))),
        first_bidder=SEATS[0],
        redeals=0,
        history=tuple(steps),
        to_act=(seat,),
        landlord=SEATS[0],
        kitty=_rebuild_kitty(Counter(kitty_held), by_seat[0], with_landlord),
        bid=1,
        robs=0,
        doubles=(None, None, None),
        bombs=sum(isinstance(step.move, Play) and step.move.is_bomb for step in steps),
        to_beat=last.move if last and isinstance(last.move, Play) else None,
        last_player=last.seat if last else None,
        open_hands=None,
        outcome=None,
    )


def read_move(cards: Hand) -> Play | Choice:
    """Returns the move that another engine's cards make, even if our rules have no such play."""
    if not cards:
        return Choice.PASS
    if play := classify(cards, _LENIENT_RULES):
        return play
    ranks, counts = card_ranks(cards), count_cards(cards)
    if ranks[-2:] == JOKERS:
        # Our rules do not allow both jokers as kickers. To classify the play, replace one joker
        # with an unused rank. That is safe, because kickers never decide what a play beats.
        spare = next(rank for rank in Rank if rank not in ranks)
        if play := classify(map(Card, (*ranks[:-1], spare)), _LENIENT_RULES):
            in_order = *(rank for rank in play.ranks if rank != spare), Rank.RED_JOKER
            return replace(play, counts=counts, ranks=in_order)
    # Any other play, such as consecutive fours, is read as a play that only a bomb can beat.
    return Play(counts, Kind.FOUR_SOLOS, Rank.TWO, ranks, len(cards), Tier.PLAIN, (len(SEATS),))


def _rebuild_kitty(held: Counter[Rank], played: Hand, with_landlord: list[Card]) -> Hand:
    """Returns three cards that could have been the kitty.

    An agent is told only which of the kitty's ranks the landlord still has. So the result may be
    any three cards that fit those ranks and the cards played.
    """
    left = [
        card
        for rank, copies in held.items()
        for card in [card for card in with_landlord if card.rank == rank][:copies]
    ]
    spent = sorted(played, key=lambda card: card.rank not in held)
    # RLCard removes every copy of a rank from the kitty when one copy is played.
    copies = [
        card for card in with_landlord if card.rank in card_ranks(played) and card not in left
    ]
    return tuple(sorted([*left, *spent, *copies][:3]))


def choose_ranks(bot: Bot, view: View) -> Ranks:
    """Asks the bot for its move, and returns the ranks played.

    Raises `BotError` if the move is illegal, because the other engine may not check.
    """
    move = as_move(bot(view), view)
    if move not in view.legal_moves():
        raise BotError(f"tried {move}, which is illegal here.\n{describe(view)}")
    return move_ranks(move)
