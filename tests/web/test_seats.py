from playwright.sync_api import expect

from tests.web.scenarios import NOVICES, game_in_play, sit, stage
from tests.web.visitor import PHONE


def invite(host):
    host.open("leisure")
    host.press("Create the table")
    return host.page.get_by_label("Invite link").input_value()


def test_a_spectators_link_leads_to_no_seat_even_through_the_code_form(ann, visit):
    invite(ann)
    ann.press("About this table")
    link = ann.page.get_by_label("Link for spectators").input_value()
    bob = visit(link, guest="Bob")
    for _ in ("by the link", "by the form"):
        bob.sees("Waiting for players")
        expect(bob.button("Take a seat")).to_have_count(0)
        bob.open("leisure")
        bob.page.get_by_label("Invite code").fill(link)
        bob.page.keyboard.press("Enter")
    bob.sees("Watching")
    expect(ann.page.locator(".vacant")).to_have_count(2)


def test_a_friend_who_has_gone_is_marked_and_both_are_told_when_a_bot_gets_the_seat(ann, visit):
    bob = visit(invite(ann), guest="Bob")
    bob.sees("Waiting for players")
    table = bob.page.url
    bob.page.goto("about:blank")
    ann.sees("Bob is away")
    expect(ann.page.locator(".plate", has_text="Bob")).to_contain_text("Away")
    ann.press("Add a bot")
    ann.press("Give the seat to a bot")
    ann.sees("Bob will lose the seat")
    ann.confirm("Give the seat to a bot")
    expect(ann.cards.first).to_be_attached()
    bob.page.goto(table)
    bob.sees("You were away, so a bot has your seat. You get it back after this game.")
    bob.sees("Watching")
    ann.finish_on_autoplay(bob)
    expect(bob.notice).to_have_text("You have your seat back.")
    assert ann.view()["table"]["seats"][1]["occupant"]["name"] == "Bob"


def test_each_way_out_of_a_table_asks_first_if_it_costs_something(ann, visit):
    link = invite(ann)
    table = ann.page.url
    ann.press("Leave the table")
    ann.sees("The table closes, and its invite link stops working.")
    ann.confirm("Cancel")
    ann.page.go_back()  # A private table keeps the seat of its only player.
    ann.sees("Open tables")
    ann.page.go_forward()

    bob = visit(link, guest="Bob")
    ann.sees("Bob")
    for answer in ("Cancel", "Leave"):
        ann.page.evaluate("history.back()")
        ann.sees("You give up your seat.")
        expect(ann.page).to_have_url(table)
        assert not bob.view()["table"]["seats"][0].get("away")
        ann.confirm(answer)
    ann.sees("Open tables")
    expect(bob.page.locator(".vacant")).to_have_count(2)


def test_going_back_keeps_a_game_that_can_wait_and_giving_it_up_asks_first(ann):
    ann.follow("Master")
    ann.press("Challenge")
    ann.await_turn()
    hand = ann.hand()
    ann.press("Back")
    ann.follow("Resume")
    ann.press("Give up")
    ann.confirm("Keep playing")
    assert ann.hand() == hand
    ann.press("Give up")
    ann.confirm("Give up")
    expect(ann.page.locator("ol li").first).to_contain_text("0 : 1")
    ann.press("Challenge")
    ann.press("Give up")
    ann.confirm("Give up")
    expect(ann.notice).to_have_text("Match lost 0 : 2")
    expect(ann.page.locator("ol li").first).to_contain_text("0 : 2 · Match lost")
    ann.follow("Profile")
    expect(ann.page.locator(".list li").first).to_contain_text("LostLadder · Given up")


def test_a_double_click_adds_one_bot_which_can_make_room_again(ann):
    invite(ann)
    ann.button("Add a bot").hover()
    for count in (1, 2):
        ann.page.mouse.down(click_count=count)
        ann.page.mouse.up(click_count=count)
        expect(ann.button("Remove Skilled bot B")).to_be_visible()
    ann.press("Remove Skilled bot B")
    expect(ann.page.locator(".vacant")).to_have_count(2)


def test_a_double_tap_does_not_press_the_button_that_the_first_tap_brought(visit):
    ann = visit(guest="Ann", opens=False, **PHONE)
    requests = stage(ann, game_in_play())
    ann.page.evaluate(
        """() => {
            const tap = { bubbles: true, cancelable: true, pointerType: "touch", detail: 1 };
            for (const target of document.querySelectorAll(".felt, .actions button")) {
                target.dispatchEvent(new PointerEvent("pointerdown", tap));
                target.dispatchEvent(new PointerEvent("click", tap));
            }
        }"""
    )
    expect(ann.button("Pass")).to_be_visible()
    assert len(requests) == 1
    ann.button("Pass").tap()
    ann.sees("Sending your move")


def test_a_result_names_who_played_and_its_review_keeps_the_seat_until_the_next_game(ann, visit):
    view = sit(ann, bots=NOVICES[:1])
    link = f"{ann.url}#/join/{view['inviteCode']}"
    bob = visit(link, guest="Bob")
    expect(bob.cards.first).to_be_attached()
    cy = visit(link, guest="Cy")
    cy.sees("Watching")

    bob.open("")
    bob.press("Leave")
    bob.confirm("Leave")
    expect(bob.page.get_by_text("Still in play")).to_have_count(0)
    ann.finish_on_autoplay(cy)
    expect(cy.result).to_be_visible()
    scores = ann.scores()
    assert cy.scores() == scores
    cy.press("Take a seat")
    cy.sees("Waiting for the others")
    expect(ann.button("Remove Novice bot B")).to_be_visible()
    expect(cy.button("Remove Novice bot B")).to_have_count(0)
    ann.page.reload()
    expect(ann.page.locator(".plate", has_text="Bob")).to_contain_text("Left")
    assert ann.scores() == scores
    assert "Bob" in dict(scores)

    ann.open("")
    ann.sees("Tables that keep your seat")
    expect(ann.page.get_by_text("Still in play")).to_have_count(0)

    ann.follow("Open")
    ann.page.route("**/ReviewGame", lambda route: route.fulfill(status=403, json={}))
    ann.follow("Review")
    ann.page.reload()
    expect(ann.page).to_have_title("The others are waiting · Landlord War")
    cy.sees("Waiting for the others")
    table_id = view["table"]["tableId"]
    back = ann.page.get_by_role("link", name="Back to the table")
    expect(back).to_have_attribute("href", f"#/table/{table_id}")
    # A link that shares the same game keeps the seat too.
    code = ann.call("RecordService/ShareGame", gameId=ann.page.url.split("/")[5])["shareCode"]
    ann.open(f"shared/{code}")
    ann.page.reload()
    expect(ann.page).to_have_title("The others are waiting · Landlord War")
    ann.call("TableService/PlayAgain", tableId=table_id)
    expect(ann.notice).to_have_text("The next game has started")
    expect(ann.page).to_have_url(cy.page.url.rpartition("/")[0])
