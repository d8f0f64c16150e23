import re

from playwright.sync_api import expect

from landlord.v1.errors_pb2 import ErrorReason
from tests.web.scenarios import sit


def test_a_wrong_number_under_the_folded_house_rules_is_pointed_out(ann):
    ann.open("leisure")
    ann.page.get_by_text("House rules").click()
    ann.page.get_by_label("Base stake").fill("0")
    ann.page.get_by_text("House rules").click()
    ann.press("Create the table")
    expect(ann.notice).to_have_text("Base stake: enter a whole number from 1 to 1,000,000.")
    expect(ann.page.get_by_label("Base stake")).to_be_focused()


def test_a_table_that_is_made_public_gets_its_clocks_back(ann):
    ann.open("leisure")
    ann.page.get_by_text("House rules").click()
    ann.page.get_by_label("Clocks").uncheck()
    ann.page.get_by_label("By invitation only").uncheck()
    ann.sees("Only a game by invitation can do without clocks")
    ann.press("Create the table")
    ann.sees("Waiting for players")
    assert ann.view()["table"]["rules"]["playTime"] == {"duration": "30s"}
    ann.press("Leave the table")
    ann.confirm("Leave")
    ann.sees("Open tables")


def test_an_invitation_works_however_a_chat_has_wrapped_it(ann):
    view = sit(ann, bots=[])
    table, code = ann.page.url, view["inviteCode"]
    link = f"{ann.url}#/join/{code}"
    links = [f"{link}.", f"{link}/", f"{link}，快来！", f"{link}. Come and play"]
    typed = f" {code[:4]}-{code[4:8]} {code[8:]}".lower()
    for text in [*links, f"Join me: ({link}) now/later", f"邀请码{code}。", typed]:
        ann.open("leisure")
        ann.page.get_by_label("Invite code").fill(text)
        ann.page.keyboard.press("Enter")
        expect(ann.page).to_have_url(table)
    for text in links:
        ann.page.goto(text)
        expect(ann.page).to_have_url(table)
    for text, answer in [
        ("", "fill this in"),
        (" /", "Check the code"),
        ("X" * 12, "Check the code"),
    ]:
        ann.open("competition")
        ann.page.get_by_label("Invite code").fill(text)
        ann.page.keyboard.press("Enter")
        expect(ann.notice).to_contain_text(answer)


def test_no_refusal_reaches_a_chinese_page_in_the_servers_english(visit):
    ann, said = visit(locale="zh-CN"), {}

    def refuse(route):
        details = [{"type": "google.rpc.ErrorInfo", "debug": {"reason": reason}}]
        refusal = {"code": "failed_precondition", "message": "in English", "details": details}
        route.fulfill(status=400, json=refusal)

    ann.page.route("**/SignIn", refuse)
    ann.page.get_by_label("你的昵称").focus()
    for name, _ in ErrorReason.items():
        reason = name.removeprefix("ERROR_REASON_")
        ann.page.keyboard.press("Enter")
        expect(ann.notice).not_to_have_text(re.compile(f"^({'|'.join(said.values())})$"))
        said[reason] = ann.notice.text_content()
        expect(ann.page.locator("[aria-busy=true]")).to_have_count(0)
    assert {reason: text for reason, text in said.items() if re.search("[A-Za-z]", text)} == {}
