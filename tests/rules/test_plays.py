import pytest

from landlord.rules import Rules, all_plays, classify, legal_plays

WIDE = Rules(four_with_pair=True)


@pytest.mark.parametrize(
    ("kind", "examples"),
    {
        "solo": "5 2 B R",
        "pair": "44 22",
        "trio": "JJJ",
        "trio_solo": "3336 222R",
        "trio_pair": "44499 33322",
        "chain": "45678 3456789TJQKA",
        "pair_chain": "334455 QQKKAA",
        "airplane": "444555 555666777888 333444555666",
        "airplane_solos": "44455579 33344455 666777888445 KKKAAA69 333444555777",
        "airplane_pairs": "3334445557799JJ",
        "four_solos": "555538 22223B",
        "four_pairs": "44445577",
        "bomb": "7777",
        "rocket": "BR RB",
    }.items(),
)
def test_cards_are_read_as_their_kind(kind, examples):
    assert {classify(cards).kind.name.lower() for cards in examples.split()} == {kind}


@pytest.mark.parametrize(
    "examples",
    [
        "33334444 34445555 33334445",
        "666777BR 7777BR 333BR",
        "23456 JQKA2 AAA222 KKAA22 99923",
        "333344 34 3456 3344 33333 BB",
        "333444555666777888999",
        "3♠3♠",
    ],
)
def test_these_are_not_plays(examples):
    assert [classify(cards) for cards in examples.split()] == [None] * len(examples.split())


def test_no_cards_are_not_a_play():
    assert classify("") is None


def test_a_four_may_carry_a_pair_only_by_option():
    assert classify("333344", WIDE).kind.name == "FOUR_SOLOS"
    assert classify("333344") is None
    assert "333344" not in map(str, legal_plays("333344"))
    assert "333344" in map(str, legal_plays("333344", rules=WIDE))


@pytest.mark.parametrize(
    ("play", "other", "beats"),
    [
        ("3", "5", False),
        ("22", "22", False),
        ("BR", "34567", True),
        ("4444", "RB", False),
        ("456789", "34567", False),
        ("3333", "222234", True),
        ("222234", "3333", False),
        ("4443", "3332", True),
        ("4444", "3333", True),
        ("3333", "3333", False),
        ("R", "B", True),
        ("44", "3", False),
    ],
)
def test_what_beats_what(play, other, beats):
    assert classify(play).beats(classify(other)) is beats


def test_nothing_follows_the_rocket():
    assert legal_plays("44442222", classify("RB")) == []


def test_the_game_has_a_known_number_of_plays():
    assert len(set(all_plays())) == len(all_plays()) == 27_315
    assert len(set(all_plays(WIDE))) == 27_471


def test_a_play_written_out_reads_back_as_itself():
    assert all(classify(str(play), WIDE) == play for play in all_plays(WIDE))
