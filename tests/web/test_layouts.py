"""The games for two and for four players."""

import pytest
from playwright.sync_api import expect

from landlord.v1.record_pb2 import ReviewGameResponse
from tests.web import crowded
from tests.web.scenarios import stage, stage_answer, update_stage
from tests.web.visitor import PHONE, undrawn


def game_for_four(**changes):
    return crowded.game(0, 0, 0, 0, **changes)


def open_replay(ann):
    """Opens the game's review, without the cost of judging its moves."""
    stage_answer(ann, "ReviewGame", ReviewGameResponse())
    ann.follow("Review")


def test_identical_cards_are_chosen_one_by_one_and_the_one_left_is_not_chosen(visit):
    ann = visit(guest="Ann", opens=False)
    five, seven = {"rank": 5, "suit": 4}, {"rank": 7, "suit": 1}
    requests = stage(ann, game_for_four(hand=[five, five, seven]))
    ann.cards.nth(2).click()
    expect(ann.chosen).to_have_attribute("data-index", "2")
    ann.page.keyboard.press("5")
    expect(ann.chosen).to_have_count(2)
    ann.cards.nth(2).click()
    expect(ann.chosen).to_have_attribute("data-index", "1")
    ann.press("Play")
    ann.until(lambda: requests[-1].HasField("move"))
    assert [card.rank for card in requests[-1].move.move.cards.cards] == [5]

    for index in (0, 1):
        update_stage(ann, game_for_four(hand=[five, five]))
        expect(ann.cards).to_have_count(2)
        ann.page.keyboard.press("Escape")
        ann.cards.nth(index).click(position={"x": 10, "y": 10})
        expect(ann.chosen).to_have_count(1)
        update_stage(ann, game_for_four(hand=[five]))
        expect(ann.cards).to_have_count(1)
        expect(ann.chosen).to_have_count(0)


@pytest.mark.parametrize(("size", "announced"), [(5, "5-card bomb"), (6, "6-card bomb ×2")])
def test_with_two_decks_only_a_large_bomb_is_announced_as_doubling(visit, size, announced):
    ann = visit(guest="Ann", opens=False)
    cards = [{"rank": 9, "suit": 1 + index // 2} for index in range(size)]
    step = {"seat": 3, "play": {"kind": "PLAY_KIND_BOMB", "cards": cards}}
    stage(ann, game_for_four(), [{"moved": {"step": step}}])
    expect(ann.page.locator(".blast")).to_have_text(announced)


def test_two_friends_rob_in_turn_and_the_peasant_wins_with_the_handicap(ann, visit):
    ann.open("leisure")
    ann.page.get_by_role("radio", name="Two players").check()
    ann.page.get_by_text("House rules").click()
    expect(ann.page.get_by_label("The caller may rob back")).to_have_count(0)
    for option in ("Doubling", "Clocks"):
        ann.page.get_by_label(option).uncheck()
    ann.press("Create the table")
    expect(ann.page.locator(".place")).to_have_count(2)
    invitation = ann.page.get_by_label("Invite link").input_value()
    bo = visit(invitation, locale="zh-CN", **PHONE).sign_in("Bo")
    expect(bo.page.locator("h1")).to_have_text("二人斗地主")
    ann.until(lambda: ann.state()["keys"] or bo.state()["keys"])
    landlord, peasant = (ann, bo) if ann.state()["keys"] else (bo, ann)
    for bidder in (landlord, peasant, landlord, peasant, landlord):
        bidder.await_turn()
        bidder.move()
    expect(ann.page.locator(".handicap")).to_contain_text("wins with 4 cards leftPeasant: 13 to go")
    expect(bo.page.locator(".handicap")).to_contain_text("让牌 4 张")
    expect(ann.page.locator(".counter li[data-count]")).to_have_count(13)
    expect(ann.page.locator(".aside .back")).to_have_count(9)

    # The landlord leads its lowest card, which the peasant can beat, and then always passes.
    landlord.await_turn()
    landlord.move()
    with undrawn(ann, bo):
        for _ in range(13):
            peasant.await_turn()
            peasant.cards.first.dispatch_event("click")
            peasant.answer(peasant.state(), "Enter")
            if landlord.await_turn():
                landlord.move()
    expect(peasant.cards).to_have_count(4)
    expect(ann.result).to_contain_text("The peasant wins")
    assert len(ann.scores()) == 2
    # The last play opened a trick, which cleared the landlord's pass from the table.
    expect(ann.page.locator(".spot > *")).to_have_class("laid")
    expect(ann.page.locator(".aside .card:not(.back)")).to_have_count(9)
    ann.press("Check this deal")
    ann.sees("This deal checks out")
    ann.page.keyboard.press("Escape")
    open_replay(ann)
    expect(ann.page.locator(".transport")).to_be_visible()
    ann.page.keyboard.press("End")
    expect(ann.page.locator(".handicap h2")).to_have_text("Handicap 4")
    expect(ann.page.locator(".spot > *")).to_have_class("laid")


def test_an_open_table_for_four_is_joined_played_checked_and_replayed(ann, visit):
    bo = visit(guest="Bo")
    rules = {"players": 4, "bidding": "BIDDING_POINTS", "noShuffle": True}
    made = bo.call("TableService/CreateTable", bots=["BOT_LEVEL_NOVICE"] * 2, rules=rules)
    table_id = made["view"]["table"]["tableId"]
    bo.open(f"table/{table_id}")
    ann.open("leisure")
    listed = ann.page.locator("li", has_text="Four players + No shuffle")
    listed.get_by_role("button", name="Join").click()
    expect(ann.cards).to_have_count(25)
    bo.press("Autoplay")
    bo.open("")
    ann.finish_on_autoplay()
    scores = [score for _, score in ann.scores()]
    assert (len(scores), sum(scores)) == (4, 0)
    ann.press("Check this deal")
    ann.sees("This deal checks out")
    ann.page.keyboard.press("Escape")
    open_replay(ann)
    expect(ann.page.locator(".open .card")).to_have_count(75)
    ann.page.keyboard.press("End")
    expect(ann.page.locator(".count").get_by_text("0", exact=True)).to_have_count(1)
