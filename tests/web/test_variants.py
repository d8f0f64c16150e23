import re

from playwright.sync_api import expect

from tests.web.scenarios import ambiguous_cards, deal_until, game_in_play, stage


def pick(visitor, variant):
    visitor.open("leisure")
    visitor.page.get_by_role("radio", name=variant).check()


def test_wild_cards_come_first_and_an_ambiguous_choice_asks_what_is_meant(ann):
    page = ann.page
    cards = deal_until(ann, ambiguous_cards, wildCards=True, doubling=False)
    wild, hand = page.locator(".wild-rank b").text_content(), ann.hand()
    wilds = [card for card in hand if card.split()[0] == wild]
    assert hand[: len(wilds)] == wilds == [card for card in hand if card.endswith(", wild")] != []
    expect(page.locator(".hand .wild")).to_have_count(len(wilds))
    expect(page.locator(".counter .wild span")).to_have_text(wild)

    page.keyboard.type(cards)
    ann.sees("These cards can be")
    ann.press("Play")
    meant = page.locator(".reading").last
    drawn = meant.get_by_role("img").get_attribute("aria-label")
    meant.click()
    expect(ann.cards).to_have_count(len(hand) - len(cards))
    ann.await_turn()
    ann.move_as_hinted()
    expect(ann.notice).to_have_count(0)
    if ann.await_turn():
        ann.finish_on_autoplay()

    ann.press("Check this deal")
    ann.sees("This deal checks out")
    ann.sees(f"The wild rank is {wild}")
    page.keyboard.press("Escape")
    ann.follow("Review")
    played = page.locator(".near .laid")
    expect(page.locator(".transport")).to_be_visible()
    page.keyboard.press("Home")
    ann.until(lambda: page.keyboard.press("ArrowRight") or played.count())
    assert played.get_attribute("aria-label") == drawn
    expect(played.locator(".wild").first).to_be_attached()
    expect(page.get_by_text("Your chance to win")).to_be_visible(timeout=180_000)


def test_a_legal_selection_is_recognised_though_the_list_of_plays_is_cut_short(visit):
    ann = visit(guest="Ann", opens=False)
    three = {"kind": "PLAY_KIND_SOLO", "rank": 3, "cards": [{"rank": 3}], "text": "3"}
    stage(ann, game_in_play(wild=15, legal_plays=[three], omitted_plays=500))
    ann.page.keyboard.press("r")
    expect(ann.page.locator(".advice")).to_have_text("Solo")
    expect(ann.button("Play")).to_have_class(re.compile("primary"))
    ann.page.keyboard.press("3")
    expect(ann.button("Play")).not_to_have_class(re.compile("primary"))


def test_a_landlord_shows_the_hand_and_super_doubles_and_the_result_says_so(ann, visit):
    deal_until(ann, bool, showHands=True, superDouble=True)
    bob = visit(f"{ann.url}#/watch/{ann.view()['watchCode']}", guest="Bob")
    expect(bob.page.locator(".hand .back")).to_have_count(20)
    ann.press("Show hand")
    expect(bob.cards).to_have_count(20)
    assert bob.hand() == ann.hand()
    ann.press("Super double")
    expect(bob.page.locator(".near .tags")).to_have_text("Face upSuper doubled")
    ann.finish_on_autoplay(bob)
    for row in ("Shown hand×2", "Landlord super doubled×4"):
        expect(ann.result.locator(".factors")).to_contain_text(row)

    ann.page.get_by_label("Play my hand face up").click()
    expect(ann.page.get_by_label("Play my hand face up")).to_be_checked()
    ann.press("Play again")
    expect(bob.result).to_have_count(0)
    expect(bob.page.locator(".near .tags")).to_contain_text("Face up")


def test_a_variant_is_one_step_from_a_quick_match_or_bots_of_any_level(ann):
    ann.open("leisure")
    ann.page.get_by_role("radio", name="Expert").check()
    pick(ann, "No shuffle")
    expect(ann.page.get_by_role("radio", name="Expert")).to_be_checked()
    ann.press("Play two bots")
    expect(ann.page.locator("h1")).to_have_text("No shuffle")
    ann.finish_on_autoplay()
    ann.press("Check this deal")
    ann.sees("This deal checks out")

    pick(ann, "Shown hands")
    ann.page.get_by_label("Play my hand face up").check()
    ann.press("Find a game")
    expect(ann.page.locator("h1")).to_have_text("Shown hands")
    expect(ann.cards.first).to_be_attached()
    assert [hand["factor"] for hand in ann.view()["game"]["shownHands"]] == [5]


def test_an_open_table_names_its_variant_and_whoever_joins_may_show_a_hand_first(ann, visit):
    pick(ann, "Shown hands")
    ann.page.get_by_label("Friend and bot").check()
    ann.page.get_by_label("By invitation only").uncheck()
    ann.press("Create the table")
    bob = visit(guest="Bob")
    bob.open("leisure")
    bob.page.locator("li", has_text="Shown hands").get_by_role("button", name="Join").click()
    bob.sees("Watching")
    bob.page.get_by_label("Play my hand face up").check()
    bob.press("Take a seat")
    expect(ann.page.locator(".open .card").first).to_be_visible()


def test_a_tournament_can_be_of_two_variants(ann):
    ann.open("competition")
    ann.press("Host a tournament")
    ann.page.get_by_text("House rules").click()
    for label in ("Wild cards", "Super double", "By invitation only"):
        ann.page.get_by_label(label).check()
    ann.press("Create")
    expect(ann.page.locator("hgroup")).to_contain_text("Wild cards + Super double")
