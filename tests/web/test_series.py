import re

from playwright.sync_api import expect

from tests.support.engine import ADMIN_KEY
from tests.web.scenarios import sit
from tests.web.visitor import PHONE


def test_a_series_keeps_a_sheet_and_ends_early_by_agreement(visit):
    ann = visit(guest="Ann", **PHONE)
    ann.open("leisure")
    ann.page.get_by_role("radio", name="6", exact=True).check()
    ann.page.get_by_role("radio", name="Two bots").check()
    ann.press("Create the table")
    expect(ann.button("Score sheet: Game 1 of 6")).to_be_visible()
    ann.finish_on_autoplay()
    score = ann.view()["table"]["seats"][0]["score"]

    ann.press("Next game")
    ann.press("Score sheet: Game 2 of 6")
    sheet = ann.page.get_by_role("dialog")
    expect(sheet.locator("tfoot td").first).to_have_text(f"{int(score):+,}".replace("-", "−"))
    ann.press("Propose to end")
    ann.sees("Agreed to end the series: Ann. This game is played out first.")
    ann.page.keyboard.press("Escape")
    assert not ann.overflowing()
    ann.finish_on_autoplay()

    ann.sees("The players agreed to stop.")
    expect(sheet.locator("tbody tr")).to_have_count(2)


def test_a_player_who_is_banned_at_the_table_is_told_why_and_until_when(ann):
    sit(ann)
    me = ann.call("PlayerService/GetPlayer")["player"]["playerId"]
    ban = {"reason": "see: <b>rule 4 " + "使用外挂" * 45, "endTime": "2099-06-15T12:00:00Z"}
    ann.call("AdminService/BanPlayer", ADMIN_KEY, playerId=me, ban=ban)

    ann.sees(re.compile(f"You are banned until Jun 1[456], 2099, .*M: {ban['reason']}$"))
    assert ann.overflowing() == []
