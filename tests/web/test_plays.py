"""How plays, hints, reviews and scores are drawn and explained."""

import re

import pytest
from playwright.sync_api import expect

from landlord.v1.play_pb2 import GetHintResponse
from landlord.v1.record_pb2 import GetSharedRecordResponse
from landlord.v1.rules_pb2 import ClassifyResponse
from tests.web import crowded
from tests.web.fit import PHONES
from tests.web.scenarios import (
    ended_game,
    game_in_play,
    refuse_as_ambiguous,
    stage,
    stage_answer,
    stage_review,
    update_stage,
)

CARDS = [{"rank": rank, "suit": suit} for rank, suit in [(11, 4), (7, 1), (8, 2), (9, 3), (10, 4)]]
WILD_CHAIN = {"kind": "PLAY_KIND_CHAIN", "rank": 10, "cards": CARDS}
WILD_CHAIN |= {"wild": 11, "stands_for": [6, 7, 8, 9, 10]}
DRAWN = "678910Chain"
SPOKEN = "Chain: J of spades, wild, as 6, 7 of clubs, 8 of diamonds, 9 of hearts, 10 of spades"


@pytest.fixture
def ann(visit):
    return visit(guest="Ann", opens=False)


def expect_the_wild_chain(place):
    play = place.get_by_role("img", name=SPOKEN, exact=True)
    expect(play).to_have_text(DRAWN)
    expect(play.locator(".wild")).to_have_text("6")


def test_a_play_with_a_wild_card_looks_and_reads_the_same_at_the_table_in_hints_and_readings(ann):
    page, step = ann.page, {"seat": 1, "play": WILD_CHAIN}
    stage(ann, game_in_play([step], wild=11, hand=CARDS, legal_plays=[WILD_CHAIN]), [moved(step)])
    expect_the_wild_chain(page.locator(".right"))
    expect(page.get_by_role("log")).to_contain_text(f"Bob: {SPOKEN}")

    hint = {"move": {"cards": {"cards": CARDS}}, "play": WILD_CHAIN}
    hint |= {"win_chance": 0.81, "expected_points": 0.6}
    stage_answer(ann, "Classify", ClassifyResponse(playable_readings=[WILD_CHAIN] * 2))
    for turn, by_points, figures in [
        (10, True, "+0.6 pts · 81% to win · ranked by points"),
        (11, False, "81% to win · +0.6 pts · ranked by chance to win"),
    ]:
        stage_answer(ann, "GetHint", GetHintResponse(suggestions=[hint], by_points=by_points))
        update_stage(
            ann, game_in_play(wild=11, hand=CARDS, legal_plays=[WILD_CHAIN]) | {"turn": turn}
        )
        ann.await_selector(f"[data-turn='{turn}']")
        page.keyboard.press("h")
        expect(page.locator(".advice")).to_have_text(f"Hint: Chain (wild as 6) · {figures}")

    # The server lists readings without suits.
    page.keyboard.press("Enter")
    refuse_as_ambiguous(ann, [WILD_CHAIN | {"cards": [card | {"suit": 0} for card in CARDS]}])
    expect_the_wild_chain(page.locator(".reading"))


def moved(step):
    return {"moved": {"step": step}}


def test_a_review_opens_at_the_costliest_move_and_says_what_it_was_judged_by(ann):
    page = ann.page
    record, _ = crowded.review(ann.player_id(), 1, 1, 1)
    steps = record["record"]["steps"]
    passed = {"seat": 0, "choice": "CHOICE_PASS"}
    steps[3:] = [{"seat": 0, "play": WILD_CHAIN}] + [passed] * 3
    record["record"]["wild"] = 11
    better = {"play": WILD_CHAIN, "win_chance": 0.8049, "expected_points": 2.06}
    move = {"step": passed, "better": better, "expected_points": -1.26, "to_beat": WILD_CHAIN}
    by_bot = move | {"step_number": 4, "step": steps[3], "actor": "ACTOR_HOUSE"}
    by_points = move | {"step_number": 5, "by_points": True, "win_chance": 0.88}
    by_chance = move | {"step_number": 6, "win_chance": 0.1551}
    timed_out = move | {"step_number": 7, "actor": "ACTOR_TIMEOUT"}
    moves = [by_bot, by_points, by_chance, timed_out]
    page.set_viewport_size({"width": 320, "height": 568})
    stage_review(ann, record, {"moves": moves, "costliest": [by_points, by_chance]})

    position = page.locator(".position")
    expect(page.locator("h1")).to_contain_text("Review")
    expect(position).to_have_text(
        "Why?Costliest move: −3.4 pts · Judged by points: the better move wins less often, but "
        f"scores more.Played · −1.3 pts · 88% to winPassBetter · +2.1 pts · 80% to win{DRAWN}"
    )
    expect_the_wild_chain(position)
    expect_the_wild_chain(page.locator(".before"))
    page.locator(".lesson").last.click()
    expect(position).to_be_in_viewport(ratio=1)
    expect(position).to_contain_text(
        "−64% · Judged by chance to win.Played · 16% to win · −1.3 pts"
    )

    page.keyboard.press("End")
    expect(position).to_have_text(re.compile("^Time ran out, so this move was made for you.*Pass$"))
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    expect(position).to_contain_text("A bot played this move for you.")
    expect(position).not_to_contain_text("Better")
    for place in (position, page.locator(".near")):
        expect_the_wild_chain(place)


def test_a_shared_replay_is_seen_from_the_sharers_seat(visit):
    stranger = visit(opens=False)
    record, _ = crowded.review("1", 1, 1, 1, 1)
    stage_answer(stranger, "GetSharedRecord", GetSharedRecordResponse(**record, seat=3))
    stranger.open("shared/code")
    expect(stranger.page.locator(".near .name")).to_have_text("Master bot D")
    expect(stranger.page.locator("h1")).to_contain_text("Replay")


def test_the_rocket_is_itemised_apart_from_the_bombs(ann):
    rocket = {"play": {"kind": "PLAY_KIND_ROCKET"}}
    wild_bomb = {"play": {"kind": "PLAY_KIND_BOMB", "tier": "TIER_WILD_BOMB"}}
    stage(ann, game_in_play())
    for seat_count, history, factors, lines in [
        (3, [rocket], {"SOFT_BOMBS": 2, "HARD_BOMBS": 4}, "Soft bombs×2Rocket×4"),
        (2, [wild_bomb, rocket], {"HARD_BOMBS": 64}, "Hard bombs×4Wild bomb×4Rocket×4"),
        (4, [rocket], {"BOMBS": 8}, "Bombs×4Rocket×2"),
        (3, [], {"BOMBS": 8}, "Bombs×8"),
    ]:
        view = ended_game(1, 8, seat_count)
        view["game"]["history"] = history
        payments = view["game"]["outcome"]["payments"]
        shared = [{"cause": f"CAUSE_{cause}", "value": value} for cause, value in factors.items()]
        for payment in payments:
            payment |= {"factors": shared, "multiplier": 1024}
        payments[0]["factors"] = [*shared, {"cause": "CAUSE_PEASANT_DOUBLED", "value": 2}]
        update_stage(ann, view)
        # Only one of several peasants doubled, so that line names them.
        doubled = "Peasant doubled" + "Skilled bot B" * (seat_count > 2) + "×2"
        expect(ann.page.locator(".factors")).to_have_text(f"Base stake1{lines}{doubled}")


def test_take_over_stays_still_while_the_stand_in_plays(ann):
    views = [crowded.stand_in(size, 0, 0) for size in (0, 1, 20)]
    views[0]["game"]["doubles"] = []
    stage(ann, views[0])
    for width, height in [(1280, 800), *PHONES[::2]]:
        ann.page.set_viewport_size({"width": width, "height": height})
        boxes = []
        for view in views:
            update_stage(ann, view)
            expect(ann.cards).to_have_count(len(view["game"]["hand"]))
            boxes.append(ann.page.locator(".stand-in button").bounding_box())
        assert boxes[0] == boxes[1] == boxes[2]
