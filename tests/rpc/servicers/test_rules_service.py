from landlord.v1 import cards_pb2, rules_pb2
from landlord.v1.json_codec import to_json
from tests.support.engine import refused
from tests.support.wild_lead import HAND, PLAYS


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


async def test_with_a_wild_rank_cards_have_readings_that_say_what_stands_for_what(engine):
    low = {"text": "45677", "reading": {"kind": "PLAY_KIND_CHAIN", "rank": "RANK_SEVEN"}}
    answer = await engine.anyone.Classify(cards={"text": "45677"}, to_beat=low, wild=7)
    assert [play.rank for play in answer.readings] == [7, 8]
    assert list(answer.playable_readings) == [answer.play]
    assert (answer.play.text, answer.play.stands_for) == ("45677", [4, 5, 6, 7, 8])
    listed = await engine.anyone.ListPlays(hand={"text": "3337"}, to_beat={"text": "2"}, wild=7)
    assert [(play.text, play.tier) for play in listed.plays] == [("3337", cards_pb2.TIER_SOFT_BOMB)]
    with refused("AMBIGUOUS", "to_beat") as refusal:
        await engine.anyone.ListPlays(hand={"text": "3"}, to_beat={"text": "45677"}, wild=7)
    assert refusal.value.ambiguity.readings == answer.readings
    with refused("INVALID_ARGUMENT", "never a joker"):
        await engine.anyone.ListPlays(hand={"text": "3"}, wild="RANK_RED_JOKER")


async def test_an_option_from_a_later_release_is_refused_and_not_dropped(engine):
    later = rules_pb2.Rules.FromString(b"\x98\x06\x01")
    with refused("INVALID_ARGUMENT", "option number 99 is unknown"):
        await engine.anyone.Classify(cards={"text": "3"}, rules=later)
    with refused("INVALID_ARGUMENT", "option number 99 is unknown"):
        await (await engine.sign_in()).CreateTable(rules=later)


async def test_a_long_list_comes_whole_or_in_pages_that_fit_a_small_message(engine):
    ask = {"hand": {"text": HAND}, "wild": "RANK_TWO", "rules": {"four_with_pair": True}}
    assert await engine.anyone.ListPlays(**ask) == rules_pb2.ListPlaysResponse(plays=PLAYS)
    pages = [await engine.anyone.ListPlays(**ask, page_size=70)]
    while token := pages[-1].next_page_token:
        pages.append(await engine.anyone.ListPlays(**ask, page_size=70, page_token=token))
    assert [play for page in pages for play in page.plays] == PLAYS
    assert max(len(to_json(page)) for page in pages) < 64 * 1024
    for bad in {"page_token": "-1"}, {"page_token": "²"}, {"page_size": -1}:
        with refused("INVALID_ARGUMENT", "page_"):
            await engine.anyone.ListPlays(**ask, **bad)
