import re

from google.protobuf.json_format import MessageToJson
from playwright.sync_api import expect

from harness.waiting import wait_until
from landlord.v1 import cards_pb2, game_pb2, play_pb2
from tests.web import crowded
from tests.web.scenarios import stage
from tests.web.visitor import PHONE, undrawn
from tests.web.wire import SESSION

MARKUP = "<img src=x onerror=alert(1)>"
WIDE = "欧阳修" * 10


def take_turns(players, until):
    while not until():
        due = wait_until(lambda: until() or [one for one in players if one.state()["keys"]])
        if due is not True:
            due[0].move()


def test_two_browsers_play_a_whole_game_through_a_reload_while_a_third_watches(visit):
    host = visit(guest=MARKUP)
    host.open("leisure")
    host.page.get_by_text("House rules").click()
    host.page.get_by_label("Points").check()
    host.page.get_by_label("Base stake").fill("100")
    host.page.get_by_label("Clocks").uncheck()
    host.press("Create the table")
    invitation = host.page.get_by_label("Invite link").input_value()
    guest = visit(invitation, locale="zh-CN", **PHONE).sign_in(WIDE)
    host.sees(WIDE)
    guest.sees(MARKUP)
    host.press("Add a bot")
    players = [host, guest]
    take_turns(players, until=lambda: host.page.locator(".laid").count() > 0)

    latecomer = visit(invitation).sign_in("[bold red]x")
    latecomer.sees("Watching")
    expect(latecomer.page.locator(".hand .back").first).to_be_attached()
    assert latecomer.hand() == []
    guest.press("发个表情")
    guest.press("打得漂亮！")
    expect(host.page.locator(".bubble")).to_have_text("Well played!")

    hand = guest.hand()
    guest.page.reload()
    expect(guest.cards).to_have_count(len(hand))
    assert guest.hand() == hand
    assert guest.overflowing() == host.overflowing() == []

    with undrawn(*players, latecomer):
        take_turns(players, until=lambda: all(one.state()["over"] for one in players))
    expect(latecomer.result).to_be_visible()
    scores = dict(host.scores())
    assert latecomer.scores() == host.scores()
    assert [score for _, score in guest.scores()] == list(scores.values())
    assert sum(scores.values()) == 0
    assert scores[MARKUP] % 100 == scores[WIDE] % 100 == 0
    expect(host.result.locator("h2")).to_have_text("You win!" if scores[MARKUP] > 0 else "You lose")
    assert guest.overflowing() == []

    host.press("Play again")
    host.sees("Waiting for the others")
    guest.press("再来一局")
    expect(host.page.locator(".stakes")).to_be_visible()
    running = host.page.locator(".near .score").text_content()
    assert int(running.replace("−", "-").replace(",", "")) == scores[MARKUP]
    assert host.page.locator("img").count() == 0


def test_cards_are_chosen_by_click_drag_and_keys_and_a_refusal_says_why(ann):
    ann.start_game()
    hand, page = ann.hand(), ann.page

    def chosen():
        return ann.chosen.evaluate_all("cards => cards.map(card => +card.dataset.index)")

    def point_at(index):
        box = ann.cards.nth(index).locator(".rank, .joker").bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def sweep(first, last):
        point_at(first)
        page.mouse.down()
        point_at(last)
        page.mouse.up()

    sweep(2, 2)
    assert chosen() == [2]
    sweep(9, 5)
    assert chosen() == [2, 5, 6, 7, 8, 9]
    sweep(6, 7)
    assert chosen() == [2, 5, 8, 9]
    for key in ("Escape", "ArrowRight", "Space", ann.state()["lowest"]):
        page.keyboard.press(key)
    first, second = chosen()
    assert (first, hand[second].split()[0]) == (0, hand[-1].split()[0])

    page.keyboard.press("Enter")
    expect(ann.notice).to_have_text("Those cards do not make a play.")
    assert ann.hand() == hand
    ann.press("中文")
    page.keyboard.press("Enter")
    expect(ann.notice).to_have_text("这些牌不成牌型。")

    unseen = sum(map(int, page.locator(".counter b").all_text_contents()))
    assert unseen == sum(map(int, page.locator(".place:not(.near) .count").all_text_contents()))
    ann.press("记牌器")
    expect(page.locator(".counter")).to_have_count(0)


def test_a_finger_chooses_any_card_of_a_full_hand_on_a_phone(visit):
    ann = visit(guest="Ann", opens=False, **PHONE)
    stage(ann, crowded.game(0, 0, 0))
    for index in (0, ann.cards.count() - 1):
        box = ann.cards.nth(index).bounding_box()
        ann.page.touchscreen.tap(box["x"] + 15, box["y"] + 30)
        expect(ann.cards.nth(index)).to_have_attribute("aria-pressed", "true")
    expect(ann.chosen).to_have_count(2)
    assert ann.overflowing() == []


def test_the_clock_counts_down_in_the_servers_time_whatever_the_device_says(visit):
    ann = visit(guest="Ann", reusable=False)
    ann.page.clock.set_system_time("2001-01-01T00:00:00Z")
    ann.open("leisure")
    ann.page.get_by_text("House rules").click()
    ann.page.get_by_label("Two bots").check()
    ann.page.get_by_label("Time to bid").fill("3000")
    ann.press("Create the table")
    expect(ann.page.locator(".near").get_by_role("timer")).to_have_text(re.compile("^(49|50)′$"))
    ann.press("Leave the table")
    ann.press("Leave")
    ann.sees("Open tables")


def test_cards_are_dealt_and_bombs_burst_unless_the_player_wants_no_motion(ann):
    sevens = [cards_pb2.Card(rank=7, suit=suit) for suit in (1, 2, 3, 4)]
    bomb = game_pb2.Step(seat=1, play={"kind": "PLAY_KIND_BOMB", "cards": sevens})
    game = {"hand": [{"rank": 3, "suit": 1}], "to_act": [2], "history": [bomb]}
    table = {"status": "TABLE_STATUS_CLOSED", "seats": [{}, {}, {}]}
    update = {"events": [{"moved": {"step": bomb}}], "view": {"table": table, "game": game}}
    message = MessageToJson(play_pb2.SessionResponse(update=update))
    ann.page.route_web_socket(SESSION, lambda end: end.on_message(lambda _: end.send(message)))
    ann.page.reload()

    def animations(motion):
        ann.page.emulate_media(reduced_motion=motion)
        ann.open(f"table/{motion}")
        expect(ann.page.locator(".blast")).to_have_text("Bomb ×2")
        return ann.page.evaluate(
            """() => [[".hand > *"], [".blast", "::before"], [".blast i"]].map(([selector, part]) =>
                getComputedStyle(document.querySelector(selector), part).animationName)"""
        )

    assert animations("no-preference") == ["deal", "burst", "spark"]
    assert animations("reduce") == ["none"] * 3
