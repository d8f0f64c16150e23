import pytest

from landlord.v1 import cards_pb2
from tests.support.engine import refused

pytestmark = pytest.mark.parametrize("store_kind", ["sqlite"])


async def test_anyone_may_ask_what_cards_are_and_whether_they_beat_a_play(engine):
    ask = engine.anyone.Classify
    answer = await ask(cards={"text": "4 10 10 10"}, to_beat={"text": "JJJ3"})
    assert (answer.play.kind, answer.play.text) == (cards_pb2.PLAY_KIND_TRIO_SOLO, "TTT4")
    assert not answer.playable
    assert not (await ask(cards={"text": "333344"})).HasField("play")
    assert (await ask(cards={"text": "333344"}, rules={"four_with_pair": True})).playable


async def test_anyone_may_ask_for_the_plays_of_a_hand(engine):
    listed = await engine.anyone.ListPlays(hand={"text": "5599BR"}, to_beat={"text": "66"})
    assert [play.text for play in listed.plays] == ["99", "BR"]
    with refused("NOT_A_PLAY", "to_beat"):
        await engine.anyone.ListPlays(hand={"text": "55"}, to_beat={"text": "34"})
    with refused("INVALID_ARGUMENT", "at most 20"):
        await engine.anyone.ListPlays(hand={"text": "3456789TJQKA" * 2})
