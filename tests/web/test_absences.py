"""Players who vanish or read for longer than the server waits. Each test takes that real time."""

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


def test_a_host_hands_a_no_show_to_a_bot_and_removes_them_without_leaving_the_table(ann, visit):
    terms = {"houseLevel": "BOT_LEVEL_NOVICE", "rules": NO_CLOCKS, "rounds": 1}
    request = {"private": True, "join": True, "terms": terms}
    made = ann.call("TournamentService/CreateTournament", **request)["tournament"]
    bob = visit(f"{ann.url}#/join/{made['inviteCode']}", guest="Bob")
    bob.press("Register")
    bob.sees("You are entered")
    bob.follow("Leisure")
    bob.press("Play two bots")
    ann.open(f"tournament/{made['tournamentId']}")
    ann.press("Start")

    bob.sees("Tournament started")
    move_until(ann, "Waiting for Bob.")
    table = ann.page.url
    ann.press("Hand to a bot")
    expect(ann.button("Hand to a bot")).to_have_count(0)
    assert ann.page.url == table

    bob.sees("A bot is playing for you")
    player_id = bob.call("PlayerService/GetPlayer")["player"]["playerId"]
    entrant = {"tournamentId": made["tournamentId"], "playerId": player_id}
    ann.call("TournamentService/RemoveEntrant", **entrant)
    bob.sees("The host removed you")
    expect(bob.button("Go to your table")).to_have_count(0)
