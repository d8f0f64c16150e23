"""Helpers that replay, under our rules, the same game that another package plays."""

import random
from collections import Counter

from douzero.env.env import deck

from landlord.rules import Deal, Game, allocate_cards, format_cards, parse_cards
from landlord_clients.ai.adapters.external_views import PAPERS_RULES
from landlord_clients.ai.arena.pairs import skip_bidding, view_without_first

POSITIONS = "landlord", "landlord_down", "landlord_up"


def douzero_deal(seed):
    cards = random.Random(seed).sample(deck, 54)
    parts = cards[:20], cards[20:37], cards[37:], cards[:3]
    return dict(zip([*POSITIONS, "three_landlord_cards"], map(sorted, parts), strict=True))


def mirrored(hands, kitty, landlord=0):
    """A game of these hands by role, and a function that gives the view of the seat to move."""
    dealt = ["".join((Counter(hands[0]) - Counter(kitty)).elements()), *hands[1:], kitty]
    *by_role, kitty = allocate_cards(list(map(parse_cards, dealt)))
    deal = Deal(tuple(by_role[(seat - landlord) % 3] for seat in range(3)), kitty, landlord)
    game = skip_bidding(Game.from_deal(deal, PAPERS_RULES))
    return game, lambda game: view_without_first(3, game, game.to_act[0])


class Spy:
    """An agent of any kind, which keeps what it was given last."""

    def __init__(self, answer):
        self._answer = answer

    def __call__(self, given):
        self.given = given
        return self._answer(given)

    act = eval_step = __call__


def seen_alike(one, other, kitty=True):
    def facts(view):
        cards = view.hand, view.unseen(), view.kitty_held() if kitty else ()
        steps = [step[:2] for step in view.history]
        turn = view.seat, view.to_beat, view.last_player, view.legal_moves()
        return *map(format_cards, cards), steps, turn, view.cards_left, view.bombs

    return facts(one) == facts(other)
