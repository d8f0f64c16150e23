import pytest

from landlord.rules import Card, Rank, Suit, classify, format_cards, parse_cards


@pytest.mark.parametrize(
    "text",
    [
        "TJQKA",
        "10 J Q K A",
        "10jqka",
        "0JQKA",
        "10-J-Q-K-A",
        "10,J,Q,K,A",
        "a k q j 10",
        "１０ＪＱＫＡ",
        "10，J，Q，K，A",
        "♠10 ♥J ♦Q ♣K ♠A",
        "10♠ J♥ Q♦ K♣ A♠",
        "\t10\u3000J Q K A\r\n",
        "♠\ufe0f10 ♥\ufe0fJ ♦Q ♣K ♠A",
    ],
)
def test_every_way_of_typing_a_chain_reads_the_same(text):
    assert str(classify(parse_cards(text))) == "TJQKA"


@pytest.mark.parametrize("text", ["BR", "rb", "BJ RJ", "bj,rj", "小王大王", "大王 小王", "王炸"])
def test_every_way_of_typing_the_jokers_reads_the_same(text):
    assert format_cards(parse_cards(text)) == "BR"


def test_bj_names_a_joker_only_as_a_whole_word():
    assert format_cards(parse_cards("BJJJ")) == "JJJB"


def test_kickers_may_follow_a_plus():
    assert str(classify("333+6")) == "3336"


def test_a_suit_stays_with_its_card_on_either_side():
    expected = (Card(Rank.TEN, Suit.SPADES), Card(Rank.JACK, Suit.HEARTS))
    assert parse_cards("♠10♥J") == parse_cards("10♠J♥") == expected


def test_a_lone_x_is_refused_with_what_to_type():
    with pytest.raises(ValueError, match="type B for the black one or R for the red one"):
        parse_cards("X")


@pytest.mark.parametrize("character", ["1", "Z", "?", "王", "\x1b", "²", "٣"])
def test_anything_else_is_refused_with_the_character_named(character):
    with pytest.raises(ValueError) as caught:
        parse_cards(f"34{character}")
    assert repr(character) in str(caught.value)


@pytest.mark.parametrize("text", ["♠", "♠♥3", "♠B"])
def test_a_suit_needs_a_card_that_can_have_one(text):
    with pytest.raises(ValueError, match="suit"):
        parse_cards(text)
