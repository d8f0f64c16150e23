import json

import pytest
from playwright.sync_api import expect

from tests.web.visitor import LAN_NAME


def test_the_language_follows_the_locale_until_it_is_switched(visit):
    ann = visit(locale="zh-TW")
    expect(ann.page).to_have_title("斗地主")
    expect(ann.page.locator("html")).to_have_attribute("lang", "zh-Hans")
    ann.page.get_by_label("你的昵称").fill("red\x1b[31m")
    ann.press("进入游戏")
    expect(ann.notice).to_have_text("名字含有不可见字符或控制字符。")
    ann.press("English")
    ann.page.reload()
    expect(ann.page).to_have_title("Landlord War")
    ann.sees("Your name")


def test_a_login_keeps_its_version_and_new_name_and_moves_to_another_device(ann, visit):
    ann.follow("Profile")
    for name, refusal in [("  ", "only spaces"), ("Master bot", "looks like a house bot's")]:
        ann.page.get_by_label("Your name").fill(name)
        ann.press("Rename")
        expect(ann.notice).to_contain_text(refusal)
    ann.page.get_by_label("Your name").fill("安妮")
    ann.press("Rename")
    expect(ann.page.locator(".me")).to_have_text("安妮")
    saved = json.loads(ann.page.evaluate("localStorage['landlord.login']"))
    assert saved["version"] == 1

    elsewhere = visit()
    elsewhere.page.get_by_text("I have a login token").click()
    for token, refusal in [("令牌", "not a login token"), ("guess", "unknown or has expired")]:
        elsewhere.page.get_by_label("Login token").fill(token)
        elsewhere.press("Sign in")
        expect(elsewhere.notice).to_contain_text(refusal)
    elsewhere.page.get_by_label("Login token").fill(saved["value"]["token"])
    elsewhere.press("Sign in")
    expect(elsewhere.page.locator(".me")).to_have_text("安妮")
    assert elsewhere.notice.count() == 0


def test_a_saved_login_that_is_unusable_leads_to_a_new_sign_in(ann):
    good = json.loads(ann.page.evaluate("localStorage['landlord.login']"))
    unknown = good | {"value": good["value"] | {"token": "expired"}}
    for saved in ("{", "null", good | {"version": 2}, good | {"value": 7}, unknown):
        text = saved if isinstance(saved, str) else json.dumps(saved)
        ann.page.evaluate("text => localStorage['landlord.login'] = text", text)
        ann.page.reload()
        expect(ann.button("Come in")).to_be_visible()


def test_a_browser_that_can_store_nothing_still_plays(visit):
    ann = visit()
    ann.page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 0 }})")
    ann.page.reload()
    ann.sign_in("Ann").start_game()
    assert len(ann.hand()) >= 17


def test_a_link_that_leads_nowhere_says_so(ann):
    for screen, message in [
        ("join/AAAAAAAAAAAA", "Check the code or the link"),
        ("replay/nothing", "no such game"),
        ("table/nothing", "no such table"),
    ]:
        ann.open(screen)
        ann.sees(message)


@pytest.mark.parametrize("kind", ["application/json", "application/grpc-web+proto"])
def test_a_page_of_another_origin_can_call_the_api(visit, server, kind):
    elsewhere = visit(server.url.replace("127.0.0.1", LAN_NAME) + "healthz")
    answer = elsewhere.page.evaluate(
        """async ([url, kind]) => {
            const headers = { "content-type": kind, authorization: "Bearer no", "x-grpc-web": "1" };
            const body = kind.endsWith("json") ? "{}" : new Uint8Array(5);
            return (await fetch(url, { method: "POST", headers, body })).text();
        }""",
        [url := f"{server.url}landlord.v1.PlayerService/GetPlayer", kind],
    )
    assert "unauthenticated" in answer or "grpc-status: 16" in answer
    elsewhere.faults.remove(f"fetched {url}")


def test_a_new_name_reaches_the_header_of_another_browser(ann):
    ann.call("PlayerService/RenamePlayer", name="Anne")
    ann.follow("Master")
    expect(ann.page.locator(".me")).to_have_text("Anne")


def test_signing_out_asks_first(ann):
    ann.follow("Profile")
    ann.page.get_by_text("Move to another device").click()
    ann.press("Sign out")
    ann.sees("lost for good")
    ann.confirm("Sign out")
    expect(ann.button("Come in")).to_be_visible()
