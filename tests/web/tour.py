"""Visits every screen, and yields the name of each while it is shown."""

from playwright.sync_api import expect

from tests.web.scenarios import (
    CHAIN,
    CHAINS,
    ambiguous_cards,
    crowded_game,
    deal_until,
    ended_game,
    game_in_play,
    handicapped_game,
    in_coin_room,
    in_knockout,
    sit,
    stage,
    stage_knockout,
)


def tour(ann):
    page = ann.page
    ann.sees("Up to 32 characters")
    yield "welcome"
    ann.sign_in("Ann")
    for part in (_tables, _variants, _contests, _master):
        yield from part(ann, page)
    ann.open("")
    ann.sees("Still in play")
    yield "home"
    yield from _dialog(ann, "How to play")
    ann.follow("Profile")
    # The home screen also shows "Novice bot", so that text alone does not prove the change.
    expect(ann.button("Rename")).to_be_visible()
    ann.sees("Novice bot")
    yield "profile"
    ann.follow("Balance")
    ann.sees("Starting coins")
    yield "ledger"
    ann.open("table/nothing")
    ann.sees("no such table")
    yield "error"
    stage_knockout(ann)
    stage(ann, in_coin_room(ended_game(1_000_000, 1280)))
    yield "high stakes"
    ann.open("tournament/staged")
    ann.sees("P50")
    yield "knockout"
    stage(ann, in_knockout(handicapped_game()))
    yield "two players"
    stage(ann, in_coin_room(crowded_game(0, (0, 5, 20, 0), shown=True)))
    yield "four players"
    view = game_in_play([*CHAINS], wild="RANK_SIX")
    stage(ann, view)
    yield "shown hands"
    view["game"]["history"].append({"seat": 0, "play": CHAIN})
    view["game"]["to_act"] = [1]
    view["table"]["seats"][0]["autoplay"] = True
    stage(ann, view | {"void_time": {}, "my_turn": False})
    yield "autoplay, and no bots"


def _dialog(ann, button, shows="dialog"):
    ann.press(button)
    expect(ann.page.locator(shows)).to_be_visible()
    yield button
    ann.page.keyboard.press("Escape")
    expect(ann.page.locator("dialog")).to_have_count(0)


def _tables(ann, page):
    sit(ann, bots=["BOT_LEVEL_SKILLED"], room_number=True, showHands=True)
    yield "waiting"
    sit(ann)
    ann.await_turn()
    yield "bidding"
    ann.bid_until_play()
    yield "playing"
    for button in ("Say something", "About this table", "Give up"):
        yield from _dialog(ann, button)
    ann.finish_on_autoplay()
    yield "result"
    yield from _dialog(ann, "Check this deal", ".verdict")
    yield from _dialog(ann, "Share")
    ann.follow("Review")
    expect(page.locator(".position")).to_be_visible(timeout=180_000)
    page.keyboard.press("End")
    yield "review"


def _variants(ann, page):
    ann.open("leisure")
    page.get_by_role("radio", name="Shown hands").check()
    page.get_by_text("House rules").click()
    ann.sees("Novice")
    yield "leisure"
    cards = deal_until(ann, ambiguous_cards, wildCards=True, doubling=False)
    page.keyboard.type(cards)
    ann.sees("These cards can be")
    yield "wild cards"
    yield from _dialog(ann, "Play")


def _contests(ann, page):
    ann.open("competition")
    ann.sees("1,500")
    yield "competition"
    yield from _dialog(ann, "Host a tournament")
    page.get_by_label("Let bots fill in").uncheck()
    ann.press("Find a rated game")
    ann.sees("Finding players")
    yield "queue"
    ann.press("Cancel")
    ann.press("Host a tournament")
    ann.press("Create")
    ann.sees("You are entered")
    yield "tournament"


def _master(ann, page):
    ann.open("master")
    ann.sees("solved")
    yield "master"
    ann.press("Challenge")
    ann.await_turn()
    ann.sees("Rung 1 of")
    yield "ladder"
    ann.press("Back")
    ann.press("Next puzzle")
    ann.await_turn()
    yield "puzzle"
