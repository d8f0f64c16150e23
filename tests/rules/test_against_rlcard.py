"""RLCard is an independent implementation whose plays are ours with `four_with_pair`."""

import random
from types import SimpleNamespace

from rlcard.games.base import Card as TheirCard
from rlcard.games.doudizhu.judger import DoudizhuJudger
from rlcard.games.doudizhu.utils import CARD_TYPE, get_gt_cards

from landlord.rules import DECK, Card, Rules, all_plays, classify, format_cards, legal_plays

WIDE = Rules(four_with_pair=True)
THEIR_KINDS = {
    "solo_chain": "chain",
    "trio_chain": "airplane",
    "trio_solo_chain": "airplane_solos",
    "trio_pair_chain": "airplane_pairs",
    "four_two_solo": "four_solos",
    "four_two_pair": "four_pairs",
}


def text(play):
    return format_cards(map(Card, play.ranks))


def their_player(hand):
    jokers = {"B": "BJ", "R": "RJ"}
    cards = [TheirCard(jokers[c], "") if c in jokers else TheirCard("S", c) for c in hand]
    return SimpleNamespace(current_hand=cards)


def hands(count, seed):
    """Half come from a few ranks only, since a fair hand seldom holds an airplane or a four."""
    chance = random.Random(seed)
    for number in range(count):
        start = chance.randrange(0, 28, 4)
        cards = DECK if number % 2 else (*DECK[start : start + 24], *DECK[-6:])
        yield format_cards(chance.sample(cards, chance.randint(1, 20)))


def test_every_play_and_its_kind_is_the_same():
    theirs = {}
    for cards, ((kind, _),) in CARD_TYPE[0].items():
        kind = kind.rstrip("_0123456789")
        theirs[cards] = THEIR_KINDS.get(kind, kind)
    assert {text(play): play.kind.name.lower() for play in all_plays(WIDE)} == theirs


def test_the_option_adds_only_fours_with_a_pair():
    added = set(all_plays(WIDE)) - set(all_plays())
    assert {tuple(sorted(map(str(play).count, set(str(play))))) for play in added} == {(2, 4)}


def test_leads_are_the_same_on_seeded_hands():
    for hand in hands(2000, seed=1):
        ours = [text(play) for play in legal_plays(hand, rules=WIDE)]
        assert sorted(ours) == sorted(DoudizhuJudger.playable_cards_from_hand(hand)), hand


def test_replies_are_the_same_on_seeded_positions():
    chance, kinds = random.Random(2), set()
    for hand, other in zip(hands(3000, seed=3), hands(3000, seed=4), strict=True):
        leads = legal_plays(other, rules=WIDE)
        kind = chance.choice(sorted({play.kind for play in leads}))
        to_beat = text(chance.choice([play for play in leads if play.kind is kind]))
        theirs = get_gt_cards(their_player(hand), SimpleNamespace(played_cards=to_beat))
        ours = [text(play) for play in legal_plays(hand, classify(to_beat, WIDE), WIDE)]
        assert sorted([*ours, "pass"]) == sorted(theirs), (hand, to_beat)
        kinds.add(kind)
    assert len(kinds) == 14
