"""Coin rooms, friend rooms, and what the operator switches on or off."""

import re

from playwright.sync_api import expect

from landlord.v1.player_pb2 import GetSignInTermsResponse
from tests.support.engine import ADMIN_KEY
from tests.web.scenarios import game_in_play, stage, update_stage
from tests.web.wire import answer_with

MARKUP = "<img src=x onerror=alert(1)>"


def operate(visitor, method, **request):
    response = visitor.call(f"AdminService/{method}", ADMIN_KEY, **request)
    assert "code" not in response, response


def test_a_guest_plays_for_coins_and_sees_each_change(ann):
    me = ann.call("PlayerService/GetPlayer")["player"]["playerId"]
    room = {"roomId": "二人/场", "name": MARKUP, "currency": "CURRENCY_PLAY_COINS", "fee": 7}
    operate(ann, "SetRoom", room=room | {"rules": {"players": 2}})
    ann.page.reload()
    ann.sees("You need 15,000 more coins")
    expect(ann.button("Enter Advanced")).to_have_count(0)
    ann.press(f"Enter {MARKUP}")
    ann.sees("Finding players")
    ann.page.reload()
    ann.sees(MARKUP)
    ann.press("Cancel")
    ann.sees("Coin rooms")
    bots = {"botLevel": "BOT_LEVEL_NOVICE", "botNames": ["<b>Mei</b>"], "aids": {"emotes": True}}
    operate(ann, "SetRoom", room=room | bots | {"rules": {"players": 2}})

    ann.press(f"Enter {MARKUP}")
    ann.await_turn()
    expect(ann.page.locator(".plate", has_text="<b>Mei</b>")).to_contain_text("Bot")
    expect(ann.page.locator(".near .coins")).to_have_text("4,993")
    operate(ann, "VoidTable", tableId=ann.view()["table"]["tableId"])
    expect(ann.result).to_contain_text("The fee of 7 is returned.Balance5,000")
    ann.press("Play again")
    expect(ann.result).to_have_count(0)
    ann.bid_until_play()
    ann.finish_on_autoplay()
    score = dict(ann.scores())["Ann"]
    balance, signed = 4993 + score, f"{score:+,}".replace("-", "−")
    expect(ann.page.locator(".settlement")).to_have_text(f"Game{signed}Fee−7Balance{balance:,}")

    operate(ann, "DeleteRoom", roomId=room["roomId"])
    operate(ann, "AddCoins", playerId=me, amount=-balance, transferId=me, note=MARKUP)
    ann.follow("Rooms")
    expect(ann.notice).to_contain_text("Daily top-up: +2,000 coins")
    ann.follow("Balance: 2,000")
    causes = ann.page.locator(".change .grow > b")
    expect(causes).to_have_text(["Daily top-up", "Transfer", "Game", "Room fee", "Starting coins"])
    ann.sees(MARKUP)


def test_a_player_who_vanished_from_a_queue_comes_back_to_the_rooms(ann):
    ann.open(f"room/{b'play-beginner'.hex()}")
    expect(ann.notice).to_contain_text("You are out of the queue")
    expect(ann.button("Enter Beginner")).to_be_visible()


def test_a_friend_joins_by_number_is_removed_and_deletes_their_account(ann, visit):
    ann.open("leisure")
    ann.page.get_by_label("six-digit room number").check()
    ann.press("Create the table")
    number = ann.page.locator(".room-number .invite-code").text_content()
    bob = visit(guest="Bob")

    def join(text):
        bob.open("leisure")
        bob.page.get_by_label("room number", exact=False).first.fill(text)
        bob.page.keyboard.press("Enter")

    join(f"{(int(number) + 1) % 10**6:06}")
    bob.sees("No table with that room number")
    join(f"{number[:3]} {number[3:]}")
    bob.sees(number)
    expect(bob.button("Remove Ann")).to_have_count(0)
    ann.press("Remove Bob")
    ann.confirm("Remove")
    expect(bob.page.locator("h1")).to_have_text("The host has removed you from this table.")
    bob.open("leisure")
    bob.sees("Open tables")
    bob.page.goto(ann.page.get_by_label("Invite link").input_value())
    bob.sees("The host has removed you from this table.")
    join(f"Room {number}, quick!")
    expect(bob.notice).to_contain_text("The host has removed you")

    token = bob.page.evaluate("JSON.parse(localStorage['landlord.login']).value.token")
    bob.follow("Profile")
    bob.press("Delete my account")
    bob.confirm("Delete my account")
    bob.sees("Your name")
    assert bob.call("PlayerService/GetPlayer", token)["code"] == "unauthenticated"


def test_each_aid_follows_its_own_switch(visit):
    ann = visit(guest="Ann", opens=False)
    buttons = {"hints": "Hint", "card_counter": "Card counter", "emotes": "Say something"}
    view = game_in_play(legal_plays=[{"text": "3"}])
    stage(ann, view)
    for aid, button in buttons.items():
        update_stage(ann, view | {"aids": {aid: True}})
        for name in buttons.values():
            expect(ann.button(name)).to_have_count(int(name == button))


def test_only_the_kinds_of_play_that_are_on_are_offered(ann):
    def allow(*kinds):
        terms = GetSignInTermsResponse(guests=True, allowed=dict.fromkeys(kinds, True))
        ann.page.route("**/GetSignInTerms", lambda route: answer_with(route, terms))
        ann.page.reload()

    def offered(screen):
        ann.open(screen)
        expect(ann.page.locator("[aria-current]:not([aria-current=false])")).to_have_attribute(
            "href", f"#/{screen}"
        )
        return ann.page.locator(".panel > h2").all_text_contents()

    allow("friend_rooms", "puzzles")
    assert offered("leisure") == ["Against the bots", "Join a friend", "Your own table"]
    expect(ann.page.get_by_text(re.compile("^(Find a game|By invitation only)$"))).to_have_count(0)
    assert offered("master") == ["Coach", "Reviews", "Puzzles"]
    allow()
    expect(ann.page.locator("nav a")).to_have_text(["Competition"])
    expect(ann.button("Play now")).to_have_count(0)
    assert offered("competition") == ["Tournaments"]
    expect(ann.button("Host a tournament")).to_have_count(0)
