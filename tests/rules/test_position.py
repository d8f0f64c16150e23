import pytest

from landlord.rules import Choice, Rules, classify, format_cards, position_view


def test_a_position_has_the_play_to_beat_and_the_passes_since():
    view = position_view("10 J 2", 2, [5, 9], to_beat="99", last_player=0, played="AAAR")
    assert view.cards_left == (5, 9, 3)
    assert [(step.seat, step.move) for step in view.history] == [
        (0, classify("99")),
        (1, Choice.PASS),
    ]
    assert view.legal_moves() == [Choice.PASS]
    assert format_cards(view.unseen()).endswith("99TTTJJJQQQQKKKKA222B")


def test_a_list_of_every_played_card_may_include_the_play_to_beat():
    hand, before = "3344556677889TJQK", "A"
    views = [
        position_view(hand, 1, [16, 18], to_beat="2", played=played)
        for played in (before + "3", before + "32")
    ]
    assert views[0].unseen() == views[1].unseen()


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("", 0, [5, 2]), {}, "the landlord holds 1 to 20 cards, not 0"),
        (("3", 0, [18, 2]), {}, "peasant 1 holds 1 to 17 cards, not 18"),
        (("3", 1, [5, 0]), {}, "the landlord holds 1 to 20 cards, not 0"),
        (("3", 0, [5]), {}, "2 other seats, not 1"),
        (("3", 3, [5, 2]), {}, "seats are 0, 1 and 2"),
        (("KKK", 0, [5, 2]), {"to_beat": "KK"}, "that many cards of rank K"),
        (("B", 0, [5, 2]), {"played": "B"}, "that many cards of rank B"),
        (("♠3", 0, [5, 2]), {"played": "♠3"}, "named twice"),
        (("3", 0, [5, 2]), {"to_beat": "45"}, "not a play"),
        (("3", 0, [5, 17]), {"to_beat": "4"}, "peasant 2 cannot have made the play to beat"),
        (("3", 0, [5, 2]), {"to_beat": "4", "last_player": 0}, "another seat"),
        (("3456789TJQKA2BR33", 2, [19, 16]), {}, "give the play to beat"),
        (("3", 1, [17, 20]), {}, "the landlord plays first"),
        (("33445566778899TTJJQ", 0, [17, 17]), {"played": "KK"}, "room for 1 played"),
        (("3", 0, [5, 2]), {"known": {2: "456"}}, "peasant 2 holds 2 cards, but 3 are given"),
        (("3", 0, [5]), {"rules": Rules(players=2)}, "has no 3s"),
        (("5", 0, [2]), {"rules": Rules(players=2), "handicap": 2}, "holds 3 to 17"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(ValueError, match=cause):
        position_view(*arguments, **options)
