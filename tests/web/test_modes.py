import re

from google.protobuf import json_format
from playwright.sync_api import expect

from landlord.rules import Choice, Game
from landlord.v1 import convert
from landlord.v1.game_pb2 import GameView
from tests.web.visitor import PHONE

WIDE = "司马相如" * 8


def test_a_quick_match_seats_bots_of_the_chosen_level_and_is_found_again_from_home(ann):
    ann.follow("Leisure")
    ann.page.get_by_label("Novice").check()
    ann.press("Find a game")
    expect(ann.page.locator(".place .name").filter(has_text="Novice bot")).to_have_count(2)
    table = ann.page.url
    ann.open("")
    ann.follow("Resume")
    expect(ann.page).to_have_url(table)
    expect(ann.cards.first).to_be_attached()


def test_a_public_table_is_listed_watched_and_joined(ann, visit):
    ann.open("leisure")
    ann.page.get_by_label("By invitation only").uncheck()
    ann.press("Create the table")
    bob = visit(guest="Bob")
    bob.open("leisure")
    bob.follow("Watch")
    bob.press("Take a seat")
    ann.sees("Bob")
    bob.press("Leave the table")
    bob.confirm("Leave")
    expect(ann.page.locator(".vacant")).to_have_count(2)


def test_a_rated_game_has_no_aids_and_moves_the_rating_the_leaderboard_and_the_history(visit):
    ann = visit(guest=WIDE, **PHONE)
    ann.open("competition")
    ann.page.get_by_label("Let bots fill in").uncheck()
    ann.press("Find a rated game")
    ann.press("Cancel")
    ann.press("Find a rated game")
    ann.await_turn()
    assert ann.button("Hint").count() == ann.page.locator(".counter").count() == 0
    ann.finish_on_autoplay()
    rating = ann.result.locator(".progress b").text_content()
    won = dict(ann.scores())[WIDE] > 0
    assert (int(rating.replace(",", "")) > 1500) == won

    ann.follow("New game")
    expect(ann.page.locator("li.mine")).to_contain_text(f"{WIDE}{rating}")
    assert ann.overflowing() == []
    ann.follow("Profile")
    expect(ann.page.locator(".outcome")).to_contain_text(["Won" if won else "Lost"])
    assert ann.overflowing() == []


def test_the_rating_of_one_who_left_a_rated_game_moves_when_that_game_ends(ann):
    ann.open("competition")
    ann.press("Find a rated game")
    ann.bid_until_play()  # A game that she left before anyone called could be void.
    ann.press("Leave the table")
    ann.confirm("Leave")
    expect(ann.page.locator(".figure")).to_contain_text("1 game")


def test_an_invited_player_is_seated_in_a_tournament_and_sees_the_final_standings(ann, visit):
    ann.open("competition")
    ann.press("Host a tournament")
    dialog = ann.page.get_by_role("dialog")
    for label, value in {"Name": "<b>Cup</b>", "Rounds": "1", "Deals a round": "1"}.items():
        dialog.get_by_label(label).fill(value)
    for option in ("Novice", "By invitation only"):
        dialog.get_by_label(option).check()
    ann.press("Create")
    ann.press("Withdraw")
    expect(ann.button("Register")).to_be_visible()
    bob = visit(ann.page.get_by_label("Invite link").input_value(), guest="Bob")
    bob.sees("<b>Cup</b>")
    bob.press("Register")
    ann.sees("Bob")
    ann.press("Start")
    bob.finish_on_autoplay()
    expect(bob.page.get_by_role("link", name="Review")).to_be_visible()
    bob.follow("Standings")
    for visitor in (ann, bob):
        visitor.sees("Finished · 9 entrants · 1 of 1 deals scored")
    points = bob.page.locator(".points").all_text_contents()
    assert sum(float(text.split()[0]) for text in points) == 9
    bob.follow("Profile")
    expect(bob.page.locator(".contest")).to_have_text("<b>Cup</b>")
    ann.page.locator(".table-scores").first.click()
    expect(ann.button("Check this deal")).to_be_visible()


def test_a_new_guest_needs_the_link_to_a_public_tournament_and_can_be_removed(ann, visit):
    ann.open("competition")
    ann.press("Host a tournament")
    ann.press("Create")
    link = ann.page.get_by_label("Invite link").input_value()
    bob = visit(ann.page.url, guest="Bob")
    bob.press("Register")
    bob.sees("Ask for the invite link")
    bob.page.goto(link)
    expect(bob.page.get_by_text("It starts when the host says so")).to_be_visible()
    bob.press("Register")
    ann.press("Remove Bob")
    ann.page.get_by_role("dialog").get_by_role("button", name="Remove", exact=True).click()
    for visitor in (ann, bob):
        visitor.sees("1 entrant ·")
    bob.sees("The host removed you")
    expect(bob.button("Register")).to_have_count(0)
    expect(bob.page.locator("hgroup .host")).to_have_text("Host: Ann")

    ann.press("Withdraw")
    ann.sees("Nobody has registered.")
    ann.press("Start")
    expect(ann.notice).to_have_text("The tournament cannot start, because nobody has registered.")
    ann.press("Call it off")
    ann.confirm("Call it off")
    ann.sees("The host called it off.")


def test_a_tournament_tells_a_visitor_an_entrant_and_one_who_withdrew_where_they_stand(ann, visit):
    terms = {"houseLevel": "BOT_LEVEL_NOVICE", "minEntrants": 6, "rounds": 1, "breakTime": "0s"}
    made = ann.call("TournamentService/CreateTournament", private=True, terms=terms)["tournament"]
    page = f"tournament/{made['tournamentId']}"
    ann.open(page)
    ann.press("Call it off")
    ann.confirm("Back")
    bob = visit(f"{ann.url}#/join/{made['inviteCode']}", guest="Bob")
    bob.sees("To play, register before then")
    bob.press("Register")
    bob.sees("Keep this page open")
    bob.open(page)
    bob.press("Withdraw")
    bob.sees("To play, register before then")
    bob.press("Register")
    ann.sees("Bob")
    bob.follow("Master")
    ann.press("Start")
    ann.sees("registration is closed")
    for _ in ("at once", "after a reload"):
        expect(bob.page).to_have_title("Tournament started · Landlord War")
        bob.page.reload()
    bob.press("Go to your table")
    bob.await_turn()
    expect(bob.page.locator(".top-banner")).to_have_count(0)
    bots = bob.page.locator(".plate .marked").all_text_contents()
    assert len(bots) == 2
    assert set(bots) < set(ann.page.locator(".list .name").all_text_contents())
    bob.press("Withdraw")
    bob.confirm("Withdraw")
    bob.sees(re.compile("You have withdrawn|^Withdrew"))
    expect(bob.page.get_by_text("You are entered")).to_have_count(0)


def test_a_set_of_deals_against_the_bots_goes_from_one_deal_to_the_next(ann):
    ann.open("competition")
    ann.press("Against the bots")
    ann.page.get_by_label("Deals").fill("2")
    ann.page.get_by_label("Novice").check()
    ann.press("Start")
    ann.finish_on_autoplay()
    first = ann.page.url
    ann.press("Next deal")
    expect(ann.page).not_to_have_url(first)
    expect(ann.page.locator("[data-turn], .result")).to_be_attached()


def test_a_set_of_deals_waits_for_one_who_steps_out_and_can_be_given_up(ann):
    ann.open("competition")
    ann.press("Against the bots")
    ann.press("Start")
    ann.await_turn()
    ann.press("Back")
    ann.sees("Standings")
    ann.open("")
    ann.follow("Open")
    ann.press("Give up")
    ann.page.get_by_role("dialog").get_by_role("button", name="Give up").click()
    ann.sees("Finished · 6 entrants · 0 of 4 deals scored")


def test_a_ladder_game_counts_towards_its_match(ann):
    ann.follow("Master")
    expect(ann.button("Challenge")).to_have_count(1)
    ann.press("Challenge")
    expect(ann.page.locator("h1")).to_contain_text("Rung 1 of 70 : 0")
    ann.finish()
    tally = "1 : 0" if dict(ann.scores())["Ann"] > 0 else "0 : 1"
    expect(ann.result.locator(".progress")).to_contain_text(tally)
    expect(ann.page.locator("h1")).to_contain_text(tally)
    ann.press("Leave the table")
    expect(ann.page.locator("ol li").first).to_contain_text(tally)


def test_a_puzzle_shows_every_hand_and_is_solved_by_the_winning_line(ann):
    ann.follow("Master")
    ann.page.locator(".puzzles button").nth(1).click()
    ann.await_turn()
    abandoned = ann.page.url
    ann.press("Start over")
    expect(ann.page).not_to_have_url(abandoned)
    ann.await_turn()
    start = seat_view(ann)
    shown = ann.page.locator(".open .card, .hand .card")
    expect(shown).to_have_count(sum(map(len, start.open_hands)))

    def play_to_win():
        game = Game.from_position(start.open_hands, landlord=start.landlord, leader=start.seat)
        for step in seat_view(ann).history:
            game = game.apply(step.seat, step.move)
        move = next(move for move in game.legal_moves() if wins(game, move))
        ann.answer(ann.state(), *(["p"] if move is Choice.PASS else [*str(move), "Enter"]))

    ann.finish(play_to_win)
    expect(ann.result.locator("h2")).to_have_text("Solved!")
    ann.follow("Review")
    expect(ann.page.locator("h1")).to_contain_text("Puzzle 2")
    expect(ann.button("Try again")).to_be_visible()
    ann.press("Back")
    ann.press("Next puzzle")
    expect(ann.page.locator("h1")).to_have_text("Puzzle 3")
    ann.press("Back")
    ann.sees(re.compile(r"^1 of \d+ solved"))


def seat_view(visitor):
    return convert.view_from_proto(json_format.ParseDict(visitor.view()["game"], GameView()))


def wins(game, move):
    """Whether the mover's side wins after this, by trying everything."""
    (mover,) = game.to_act
    after = game.apply(mover, move)
    if after.outcome:
        return True
    next_side_wins = any(wins(after, reply) for reply in after.legal_moves())
    return next_side_wins == (game.landlord not in (mover, *after.to_act))
