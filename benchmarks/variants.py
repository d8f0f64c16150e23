"""The variants' figures: bombs in a no-shuffle deal, and the longest list of wild plays.

python -m benchmarks.variants
"""

import time
from collections.abc import Iterator
from random import Random

from landlord.rules import SEATS, Rules, classify, deal_cards, legal_plays

_DEALS, _CLIMBS = 20_000, 6
_LETTERS = "3456789TJQKA2"
_WIDEST = Rules(wild_cards=True, four_with_pair=True)


def bombs_by_seat(rules: Rules) -> list[float]:
    """Returns the mean number of bombs and rockets dealt to each seat."""
    top = classify("R")
    deals = [deal_cards(number.to_bytes(4), rules=rules) for number in range(_DEALS)]
    return [sum(len(legal_plays(d.hands[seat], top)) for d in deals) / _DEALS for seat in SEATS]


def longest_lists() -> Iterator[tuple[str, str]]:
    """Yields hands with four wild cards that have very many plays, each with its wild rank.

    Each hand is found by hill climbing: no change of one card gives it more plays.
    """
    chance = Random(0)
    for _ in range(_CLIMBS):
        wild = chance.choice(_LETTERS)
        deck = _LETTERS.replace(wild, "") * 4 + "BR"
        hand, better = "", "".join(sorted(chance.sample(deck, 16))) + 4 * wild
        while better != hand:
            hand = better
            changed = [
                hand.replace(out, new, 1)
                for out in sorted(set(hand) - {wild})
                for new in sorted(set(deck))
                if hand.count(new) < deck.count(new)
            ]
            better = max([hand, *changed], key=lambda h: len(legal_plays(h, None, _WIDEST, wild)))
        yield hand, wild


def milliseconds_to_list(hand: str, wild: str) -> float:
    start = time.process_time()
    for _ in range(100):
        legal_plays(hand, None, _WIDEST, wild)
    return 10 * (time.process_time() - start)


if __name__ == "__main__":
    for name, rules in ("shuffled", Rules()), ("no shuffle", Rules(no_shuffle=True)):
        bombs = bombs_by_seat(rules)
        print(f"{name:10}", *(f"{mean:.3f}" for mean in bombs), f"in all {sum(bombs):.2f}")
    for hand, wild in longest_lists():
        plays = len(legal_plays(hand, None, _WIDEST, wild))
        print(f"{hand} {plays:,} plays {milliseconds_to_list(hand, wild):.2f} ms")
