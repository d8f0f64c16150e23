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
    bob.sees("You were away")
    bob.sees("Watching")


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


def test_a_result_names_who_played_whoever_has_the_seat_by_then(ann, visit):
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
