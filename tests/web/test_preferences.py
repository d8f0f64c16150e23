from playwright.sync_api import expect

from landlord.v1 import game_pb2
from tests.web.scenarios import game_in_play, sit, stage
from tests.web.visitor import PHONE

_COUNT_NOTES = """window.notes = 0; OscillatorNode.prototype.start = () => { window.notes++ };
OscillatorNode.prototype.stop = () => {}"""


def moves(requests):
    return [request.move.move.choice for request in requests if request.HasField("move")]


def test_a_forced_pass_is_made_after_a_pause_only_for_one_who_has_asked(visit):
    ann = visit(guest="Ann", reusable=False)
    ann.page.clock.install()
    requests = stage(ann, game_in_play())
    expect(ann.page).to_have_title("Your turn · Landlord War")
    ann.page.clock.run_for(3000)
    ann.press("About this table")
    assert moves(requests) == []
    ann.page.get_by_label("Pass for me").check()
    ann.until(lambda: moves(requests))
    assert moves(requests) == [game_pb2.CHOICE_PASS]


def test_a_tap_on_the_felt_puts_the_cards_back(visit):
    ann = visit(guest="Ann", opens=False, **PHONE)
    stage(ann, game_in_play())
    ann.page.keyboard.type("45")
    expect(ann.chosen).to_have_count(2)
    ann.page.touchscreen.tap(195, 400)
    expect(ann.chosen).to_have_count(0)


def test_a_turn_and_the_result_are_heard_until_the_table_is_muted(ann):
    def notes():
        return ann.page.evaluate("notes")

    ann.page.evaluate(_COUNT_NOTES)
    sit(ann)
    ann.await_turn()
    ann.until(notes)
    ann.press("Mute")
    before = notes()
    ann.finish_on_autoplay()
    assert notes() == before
    ann.press("Mute")
    ann.press("Play again")
    ann.until(lambda: notes() > before)


def test_autoplay_shows_what_was_played_for_you(visit):
    ann = visit(guest="Ann", opens=False)
    solo = {"kind": "PLAY_KIND_SOLO", "cards": [{"rank": 9, "suit": 1}]}
    view = game_in_play([{"seat": 0, "play": solo}], to_act=[1])
    view["table"]["seats"][0]["autoplay"] = True
    stage(ann, view)
    expect(ann.button("Take over")).to_be_visible()
    expect(ann.page.locator(".near").get_by_role("img", name="9 of clubs")).to_be_visible()


def test_declining_to_rob_has_its_own_word_in_chinese(visit):
    ann = visit(guest="安", opens=False, locale="zh-CN")
    choices = ("CHOICE_DECLINE", "CHOICE_CALL", "CHOICE_DECLINE")
    steps = [{"seat": seat, "choice": choice} for seat, choice in enumerate(choices)]
    events = [{"sequence": number, "moved": {"step": step}} for number, step in enumerate(steps, 1)]
    stage(ann, game_in_play(steps), events)
    expect(ann.page.get_by_role("log")).to_contain_text("Ann: 不叫Bob: 叫地主Cy: 不抢")
    expect(ann.page.locator(".left .said")).to_have_text("不抢")
