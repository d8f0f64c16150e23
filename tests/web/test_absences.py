"""Players who vanish or read for longer than the server waits. Each test takes that real time."""

import re

import pytest
from playwright.sync_api import expect

from landlord.tables.core.presence import SEAT_FREED_AFTER_MS
from tests.web.scenarios import NO_CLOCKS

pytestmark = pytest.mark.long


def move_until(visitor, text):
    """Makes the visitor's moves until the page shows this text."""
    shown = visitor.page.get_by_text(text)
    while True:
        expect(
            shown.or_(visitor.page.locator("[data-turn] .actions .buttons")).first
        ).to_be_visible()
        if shown.count():
            return
        visitor.move()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_series_goes_on_without_a_friend_who_then_gets_the_seat_back(ann, visit, players):
    table = {
        "rules": NO_CLOCKS | {"players": players},
        "bots": ["BOT_LEVEL_NOVICE"] * (players - 2),
    }
    view = ann.call("TableService/CreateTable", private=True, games=3, **table)["view"]
    ann.open(f"table/{view['table']['tableId']}")
    bob = visit(f"{ann.url}#/join/{view['inviteCode']}", guest="Bob")
    expect(bob.cards.first).to_be_attached()
    page = bob.page.url
    bob.page.goto("about:blank")

    move_until(ann, "Bob is away.")
    plate = ann.page.locator(".plate", has_text="Bob")
    expect(plate).to_contain_text("Away")
    ann.press("Hand to a bot")
    ann.finish_on_autoplay()
    ann.press("Next game")
    expect(ann.button("Score sheet: Game 2 of 3")).to_be_visible()
    bob.page.goto(page)
    expect(plate).not_to_contain_text("Away")
    expect(bob.cards.first).to_be_attached()


def test_a_long_review_of_a_quick_match_keeps_the_seat_and_the_score(ann):
    ann.follow("Leisure")
    ann.page.get_by_label("Novice").check()
    ann.press("Find a game")
    ann.bid_until_play()
    ann.finish_on_autoplay()
    seats = ann.view()["table"]["seats"]
    # Reviewing would itself keep the player present for a minute.
    ann.page.route("**/ReviewGame", lambda route: route.fulfill(status=403, json={}))
    ann.follow("Review")
    ann.page.reload()
    ann.page.wait_for_timeout(SEAT_FREED_AFTER_MS + 5000)
    ann.press("Back")
    expect(ann.button("Play again")).to_be_visible()
    assert ann.view()["table"]["seats"] == seats


def test_a_host_removes_one_entrant_and_hands_a_no_show_to_a_bot_at_the_table(ann, visit):
    terms = {"houseLevel": "BOT_LEVEL_NOVICE", "rules": NO_CLOCKS, "rounds": 1}
    request = {"private": True, "join": True, "terms": terms}
    made = ann.call("TournamentService/CreateTournament", **request)["tournament"]
    bob, cy = [visit(f"{ann.url}#/join/{made['inviteCode']}", guest=name) for name in ("Bob", "Cy")]
    for entrant in (bob, cy):
        entrant.press("Register")
        entrant.sees("You are entered")
    cy.page.goto("about:blank")
    bob.follow("Leisure")
    bob.press("Play two bots")
    bob.await_turn()
    ann.open(f"tournament/{made['tournamentId']}")
    ann.press("Start")

    bob.press("Go to your table")
    expect(bob.page.locator("h1")).to_contain_text("Tournament")
    player_id = bob.call("PlayerService/GetPlayer")["player"]["playerId"]
    ann.call(
        "TournamentService/RemoveEntrant", tournamentId=made["tournamentId"], playerId=player_id
    )
    for _ in ("at once", "after a reload"):
        expect(bob.page.locator("h1")).to_have_text("The host removed you")
        bob.page.reload()
    bob.follow("Standings")
    bob.sees(re.compile("^Removed"))
    expect(bob.page.locator("main .buttons")).to_have_count(0)

    move_until(ann, "Waiting for Cy.")
    table = ann.page.url
    ann.press("Hand to a bot")
    expect(ann.button("Hand to a bot")).to_have_count(0)
    assert ann.page.url == table


def test_a_player_whose_seat_was_freed_is_told_so_and_can_sit_down_again(ann, visit):
    table = ann.call("TableService/CreateTable")["view"]["table"]["tableId"]
    ann.open(f"table/{table}")
    bob = visit(ann.page.url, guest="Bob")
    bob.press("Take a seat")
    ann.sees("Bob")
    bob.open("")
    expect(ann.page.locator(".vacant")).to_have_count(2)
    bob.open(f"table/{table}")
    bob.sees("You were away, so your seat was freed.")
    bob.press("Take a seat")
    expect(bob.page.locator(".bar")).to_have_count(0)
    ann.sees("Bob")
    ann.call("TableService/LeaveTable", tableId=table)
    bob.call("TableService/LeaveTable", tableId=table)
