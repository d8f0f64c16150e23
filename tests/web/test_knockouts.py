import re

from playwright.sync_api import expect

from tests.support.engine import ADMIN_KEY
from tests.web.scenarios import ended_game, in_knockout, stage, stage_knockout


def test_a_host_creates_a_knockout_and_sees_the_round_and_the_cut(ann):
    def delay_the_first_deal(route):
        request = route.request.post_data_json
        request["terms"]["breakTime"] = "600s"
        route.continue_(post_data=request)

    ann.page.route("**/CreateTournament", delay_the_first_deal)
    ann.open("competition")
    ann.press("Host a tournament")
    for option in ("Knockout", "Two players", "Novice", "By invitation only"):
        ann.page.get_by_label(option).check()
    ann.page.get_by_label("Most players").fill("1")
    ann.page.get_by_label("% who go through").fill("5")
    ann.press("Create")
    expect(ann.notice).to_contain_text("from 10 to 75")
    ann.page.get_by_label("% who go through").fill("50")
    ann.press("Create")
    ann.sees("The best 2 of 4 go through")
    expect(ann.page.locator("li:has(+ .cut) .place-number")).to_have_text("2")
    ann.sees(re.compile(r"^You are in place \d$"))
    ann.press("Withdraw")
    ann.confirm("Withdraw")


def test_an_account_pays_to_enter_and_a_guest_is_told_why_it_cannot(ann):
    terms = {"format": "TOURNAMENT_FORMAT_KNOCKOUT", "entryFee": 100, "prizes": [{"coins": 900}]}
    made = ann.call("TournamentService/CreateTournament", ADMIN_KEY, terms=terms)["tournament"]
    ann.open(f"tournament/{made['tournamentId']}")
    ann.sees("guests cannot enter")
    expect(ann.page.locator(".facts").first).to_have_text("Entry fee100Place 1900")

    issued = ann.call("AdminService/IssueToken", ADMIN_KEY, userId="entrant")
    ann.page.evaluate("localStorage.clear()")
    ann.page.reload()
    ann.page.get_by_text("I have a login token").click()
    ann.page.get_by_label("Login token").fill(issued["token"])
    ann.press("Sign in")
    ann.press("Register for 100 coins")
    expect(ann.notice).to_have_text("That needs 100 coins, and you have 0.")
    ann.call("AdminService/AddCoins", ADMIN_KEY, userId="entrant", amount=100, transferId="entry")
    ann.press("Register for 100 coins")
    ann.sees("You are entered")
    ann.call("TournamentService/CancelTournament", ADMIN_KEY, tournamentId=made["tournamentId"])


def test_one_of_3000_is_knocked_out_and_pages_through_the_standings(visit):
    ann = visit(guest="Ann", opens=False)
    stage_knockout(ann, knocked_out=True)
    stage(ann, in_knockout(ended_game(1, 2)))
    expect(ann.page.locator("h1")).to_have_text("Round 2 of 11#1234 · cut 750")
    expect(ann.result).to_contain_text("You are knocked out, in place 1,234 of 3,000")
    ann.follow("Standings")
    places = ann.page.locator(".place-number")
    for button, first in ((None, 1), ("Next page", 51), ("Previous page", 1)):
        if button:
            ann.press(button)
        expect(places).to_have_text([str(place) for place in range(first, first + 50)])
    expect(ann.button("Withdraw")).to_have_count(0)
