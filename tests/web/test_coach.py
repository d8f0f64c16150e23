"""The coach: the analysis board, practice, explanations, weaknesses and exercises."""

import re

from playwright.sync_api import expect

from landlord.v1.play_pb2 import GetHintResponse
from landlord.v1.player_pb2 import GetSignInTermsResponse
from landlord.v1.record_pb2 import ReviewGameResponse
from tests.web import coached, crowded
from tests.web.scenarios import game_in_play, sit, stage, stage_answer, stage_review


def await_bots(visitor):
    position = {"hand": {"text": "3"}, "othersLeft": [1, 1]}

    def answers():
        answer = visitor.call("CoachService/AnalysePosition", position=position)
        return "view" in answer or visitor.page.wait_for_timeout(300)

    visitor.until(answers)


def add(visitor, *cards):
    for card in cards:
        visitor.press(f"Add {card}")


def address(visitor):
    return visitor.page.url.partition("#/")[2]


def test_a_position_is_tapped_in_refused_with_its_cause_and_kept_in_the_address(ann):
    page, alert = ann.page, ann.page.locator(".editor [role=alert]")
    await_bots(ann)
    ann.open("position")
    ann.press("Analyse")
    expect(alert).to_have_text("Enter your hand first.")
    add(ann, "3", "K", "K", "Red joker", "Red joker")
    expect(ann.notice).to_have_text("Red joker: the deck has 1, and none is left to add.")
    ann.press("Remove Red joker")
    page.get_by_role("radio", name="Peasant 1").check()
    page.get_by_label("Previous player: cards left").select_option("20")
    ann.press("Analyse")
    expect(alert).to_have_text("The landlord plays first, so cannot still hold all 20 cards.")
    ann.press("中文")
    expect(alert).to_have_text("地主先出牌，所以不可能还有全部 20 张。")
    ann.press("English")

    ann.press("Enter hand: Landlord")
    add(ann, "A")
    ann.press("Enter: Play to beat")
    add(ann, "4", "5")
    ann.press("Analyse")
    expect(alert).to_have_text("The cards of the play to beat do not make a play.")
    page.keyboard.press("Backspace")
    page.keyboard.press("4")
    expect(ann.button("Remove 4")).to_have_count(2)
    entered = "seat-1/hand-3KK/left-17.1/beat-44/by-0/known0-A"
    assert address(ann) == f"position/{entered}"
    page.reload()
    ann.press("Analyse")
    expect(page.locator(".moves button").first).to_contain_text("Best · 100% to win")
    assert address(ann) == f"analysis/{entered}"
    expect(ann.chosen).to_have_count(2)
    expect(page.locator(".plan [role=img]")).to_have_accessible_name(re.compile("^Solo: 3"))
    page.locator(".moves button").last.click()
    expect(page.locator(".advice")).to_contain_text("No. 2 · Pass")
    ann.press("Back")
    expect(ann.button("Remove K")).to_have_count(2)

    for link, cause in [
        ("hand-3KKKKK/left-5.1", "K: the position has 5, but the deck has 4."),
        ("hand-3/left-5", "3: the position has 1, but the deck has 0."),
        ("hand-3/left-18.1", "Peasant 1: this hand must have 1 to 17 cards, not 18."),
        ("hand-3X/left-5.1", "This link does not describe a position."),
    ]:
        ann.open(f"analysis/{link}")
        expect(page.get_by_role("alert").first).to_contain_text(cause)


def test_the_editor_asks_what_wild_cards_meant_and_follows_the_number_of_players(ann):
    page = ann.page
    await_bots(ann)
    ann.open("position/seat-1/hand-3BR/left-2.5/beat-45677/wild-7")
    ann.press("Analyse")
    page.locator(".reading").last.click()
    ann.sees("Best moves")
    assert "/as-chain.7/" in address(ann)
    ann.press("Edit position")
    page.get_by_role("radio", name="Two players").click()
    page.get_by_label("Handicap").select_option("1")
    expect(ann.button("Add 3")).to_have_count(0)
    assert address(ann) == "position/seat-1/hand-BR/left-17/handicap-1"
    page.go_back()
    expect(page.get_by_role("combobox", name="Wild rank").locator(":checked")).to_have_text("7")


def test_a_replays_move_is_analysed_played_on_explained_and_taken_back(ann):
    page = ann.page
    await_bots(ann)
    sit(ann)
    ann.bid_until_play()
    ann.finish_on_autoplay()
    game_id = ann.view()["gameId"]
    record = ann.call("RecordService/GetRecord", gameId=game_id)["record"]
    lead = next(at for at, step in enumerate(record["steps"]) if "play" in step)
    # No move then counts as a mistake, before which the coach would start.
    stage_answer(ann, "ReviewGame", ReviewGameResponse(review={}))
    ann.follow("Review")
    page.get_by_role("slider").fill(f"{lead}")
    ann.press("Analyse")
    expect(page.locator(".moves")).to_contain_text("Played")
    landlords = ann.hand()
    assert len(landlords) == 20
    assert re.search(r"/seat-0/hand-\w{20}/left-17.17", page.get_by_label("Link to").input_value())
    ann.press("Back")
    expect(page.get_by_role("slider")).to_have_value(f"{lead}")

    ann.press("Play on from here")
    page.get_by_label("Your seat").select_option(index=record["landlord"])
    page.get_by_role("radio", name="Novice").check()
    ann.confirm("Play on")
    ann.sees("Practice: this game does not count.")
    ann.await_turn()
    assert ann.hand() == landlords
    expect(ann.button("Take back")).to_have_count(0)
    ann.press("Hint")
    ann.press("Why?")
    expect(page.locator(".candidates .plan")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    ann.move()
    expect(ann.cards).to_have_count(19)
    ann.press("Take back")
    expect(ann.cards).to_have_count(20)
    ann.finish_on_autoplay()
    expect(ann.result).to_contain_text("Practice: this game does not count.")
    ann.follow("Review")
    expect(page.locator("aside")).to_contain_text("Practice: this game does not count.")
    ann.open("profile")
    expect(page.locator(".list li").first).to_contain_text(re.compile("Practice.*Does not count"))
    expect(page.locator(".list li").last).not_to_contain_text("Practice")


def test_a_hint_is_compared_with_the_players_own_choice_and_a_review_says_why(visit):
    ann = visit(guest="Ann", opens=False)
    page, view = ann.page, game_in_play() | {"may_take_back": True}
    own, second, best = ([view["game"]["hand"][at]] for at in (0, 5, -1))
    view["game"]["legal_plays"] = [coached.play_of(own)]
    moves = [(best, 0.9), (second, 0.8), (own, 0.3, "SPENDS_LAST_CONTROL")]
    hints = GetHintResponse(suggestions=[coached.suggestion(*move) for move in moves])
    hints.suggestions[0].expected_points = -0.01
    stage_answer(ann, "GetHint", hints)
    stage(ann, view)
    page.keyboard.press("3")
    ann.sees("Solo")
    ann.press("Hint")
    with page.expect_request(lambda sent: "also" in (sent.post_data or "")) as sent:
        ann.press("Why?")
    assert sent.value.post_data_json["explain"]
    shown = page.locator(".candidates > section")
    expect(shown).to_contain_text(["Best · 90% to win · 0 pts", "Your choice · 30%"])
    expect(shown.last).to_contain_text("It spends your last 2, joker or bomb.It leaves 9 plays")
    expect(shown.last.locator(".forecast .name")).to_have_text(["Bob", "Cy", "You"])
    page.keyboard.press("Escape")
    ann.press("Take back")
    ann.sees("The game then becomes practice")

    record, review = crowded.review(ann.player_id(), 5, 5, 5, 5)
    review["moves"][0]["explanation"] = coached.explanation("BREAKS_CHAIN")
    review["moves"][0]["better"]["explanation"] = coached.explanation(plays=1)
    stage_review(ann, record, review)
    ann.press("Why?")
    expect(shown).to_contain_text(["It breaks your chain.It leaves 9", "It leaves 1 play"])

    # On the smallest phone, a board for four leaves no room for the panel with the coach's buttons.
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 320, "height": 568})
    expect(ann.button("Analyse")).not_to_be_in_viewport()
    ann.press("Show what is below")
    expect(ann.button("Analyse")).to_be_in_viewport(ratio=1)


def test_weaknesses_fill_in_as_games_are_reviewed_and_exercises_come_back(ann):
    page = ann.page
    ann.open("weaknesses")
    ann.sees("Play a few games")
    ann.open("exercises")
    ann.sees("There are no exercises yet.")

    views = {"first": game_in_play()["game"], "second": crowded.bidding()["game"]}
    coached.stage_exercises(ann, **views)
    coached.stage_weaknesses(ann, games=0, pending=12, stalled=True)
    ann.follow("Your weaknesses")
    ann.sees("Reviewing your games: 0 of 12")
    ann.sees("The bots are not answering.")
    coached.stage_weaknesses(ann)
    ann.sees("Following costs you most.")
    following = "Following 32.0% 11 mistakes in 120 movesLandlord 16.0%Peasant 40.0%"
    expect(page.locator(".losses li").nth(3)).to_have_text(following)
    ann.sees("You are improving. You lost 40.8% a game in the earlier half, and 10.9%")
    expect(page.locator(".trend circle")).to_have_count(12)
    expect(page.locator(".reviewing")).to_have_count(0)

    def answer(button, correct):
        coached.stage_verdict(ann, correct)
        with page.expect_request("**/AnswerExercise") as sent:
            ann.press(button)
        ann.sees("This exercise is solved." if correct else "This exercise will come back.")
        return sent.value.post_data_json

    ann.follow("Solve")
    ann.await_turn()
    page.keyboard.press("r")
    expect(page.locator(".advice")).to_have_text("Solo")
    sent = answer("Play", correct=False)
    assert (sent["exerciseId"], len(sent["move"]["cards"]["cards"])) == ("first", 1)
    expect(page.locator(".candidates > section")).to_contain_text(["It breaks your chain", "Best"])
    ann.press("Next")
    assert answer("Bid 3", correct=True)["exerciseId"] == "second"
    coached.stage_exercises(ann, first=views["first"])
    ann.press("Next")
    assert answer("Pass", correct=True)["exerciseId"] == "first"
    coached.stage_exercises(ann)
    ann.press("Next")
    ann.sees("You have solved every exercise.")


def test_the_coach_says_why_it_cannot_help(ann):
    page, analysis = ann.page, "analysis/hand-3KK/left-5.1"
    ann.open("master")
    ann.press("Challenge")
    ann.await_turn()
    ann.open(analysis)
    ann.sees("You are in a game without hints, so the coach cannot help you")

    reason = {"type": "google.rpc.ErrorInfo", "debug": {"reason": "BOTS_UNAVAILABLE"}}
    down = {"code": "unavailable", "details": [reason]}
    page.route("**/AnalysePosition", lambda route: route.fulfill(status=503, json=down))
    ann.press("Try again")
    ann.sees("The bots are not answering.")

    stage_answer(ann, "GetSignInTerms", GetSignInTermsResponse(allowed={"ladder": True}))
    page.reload()
    expect(page.locator("h1")).to_have_text(re.compile("^The operator has switched the coach off"))
    ann.open("master")
    expect(page.get_by_role("region", name="Coach")).to_contain_text("switched the coach off")
    expect(page.get_by_role("link", name="Analyse a position")).to_have_count(0)
