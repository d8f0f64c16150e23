from collections import Counter

import pytest

from landlord.rules import DECK, deal_cards


def test_the_seed_each_nonce_and_the_redeal_count_all_change_the_deal():
    deals = [
        deal_cards(b"seed"),
        deal_cards(b"other"),
        deal_cards(b"seed", redeals=1),
        deal_cards(b"seed", (b"a", b"", b"")),
        deal_cards(b"seed", (b"", b"a", b"")),
        deal_cards(b"seed", (b"", b"", b"a")),
    ]
    assert len(set(deals)) == len(deals)


def test_every_card_is_as_likely_in_every_place_and_every_seat_to_bid_first():
    deals = [deal_cards(number.to_bytes(4)) for number in range(5400)]
    places = Counter(
        place for deal in deals for place in enumerate((*sum(deal.hands, ()), *deal.kitty))
    )
    chi_squared = sum(
        (places[place, card] - 100) ** 2 / 100 for place in range(54) for card in DECK
    )
    # Its mean is 54 × 53 and its standard deviation about 76.
    assert 2560 < chi_squared < 3160
    assert all(1660 < n < 1940 for n in Counter(deal.first_bidder for deal in deals).values())


def test_a_nonce_that_is_too_long_is_refused():
    with pytest.raises(ValueError, match="32 bytes"):
        deal_cards(b"seed", (bytes(33), b"", b""))
