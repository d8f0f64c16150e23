"""Visits every screen, and yields the name of each while it is shown."""

from playwright.sync_api import expect

from landlord.v1.play_pb2 import GetHintResponse
from landlord.v1.player_pb2 import ListGamesResponse
from landlord.v1.rules_pb2 import ClassifyResponse
from landlord.v1.tournament_pb2 import ListTournamentsResponse
from tests.web import coached, crowded
from tests.web.scenarios import (
    CHAIN,
    handicapped_game,
    in_coin_room,
    in_knockout,
    refuse_as_ambiguous,
    sit,
    stage,
    stage_answer,
    stage_knockout,
    stage_review,
    update_stage,
)

ALIKE = {
    *("five bids", "doubling", "three face up", "four face up", "a play of 33 cards", "hint"),
    *("a knockout's table", "the pause", "a knockout's result", "a ladder's result", "result"),
    *("a review for 3", "a review for 4", "ladder", "a stand-in, and no bots", "a rated result"),
    *("the table after a game", "removed", "an analysis for 2", "an analysis for 4"),
    *("a position for 4", "practice for 4", "a practice result", "an exercise"),
}
"""These screens differ from another in their layout, but have no parts of their own."""


def tour(ann):
    yield from real_screens(ann)
    yield from crowded_screens(ann)


def real_screens(ann):
    """The screens that the server fills."""
    page = ann.page
    ann.sees("Up to 32 characters")
    yield "welcome"
    ann.sign_in(crowded.LONG_NAME)
    for part in (_table, _contests, _master):
        yield from part(ann, page)
    ann.open("leisure")
    page.get_by_role("radio", name="Shown hands").check()
    page.get_by_text("House rules").click()
    ann.sees("Novice")
    yield "leisure"
    ann.open("")
    ann.sees("Still in play")
    yield "home"
    yield from _dialog(ann, "How to play")
    ann.open("profile")
    # The home screen also shows "Novice bot", so that text alone does not prove the change.
    expect(ann.button("Rename")).to_be_visible()
    ann.sees("Novice bot")
    yield "profile"
    ann.open("coins")
    ann.sees("Starting coins")
    yield "ledger"
    ann.open("table/nothing")
    ann.sees("no such table")
    yield "error"


def _dialog(ann, button, shows="dialog"):
    ann.press(button)
    expect(ann.page.locator(shows)).to_be_visible()
    yield button
    ann.page.keyboard.press("Escape")
    expect(ann.page.locator("dialog")).to_have_count(0)


def _table(ann, page):
    sit(ann)
    ann.bid_until_play()
    for button in ("Say something", "About this table", "Give up"):
        yield from _dialog(ann, button)
    ann.finish_on_autoplay()
    yield "result"
    yield from _dialog(ann, "Check this deal", ".verdict")
    yield from _dialog(ann, "Share")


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


def crowded_screens(ann):
    """Made-up screens, with the most that each may have to show."""
    awaited = [{"entrant": {"player_id": "2", "name": "欧阳修" * 6}, "disconnected": True}]
    stage_answer(ann, "ListTournaments", ListTournamentsResponse())
    stage_knockout(ann, awaited, deal_number=1, deal_time=crowded.soon())
    stage(ann, crowded.waiting(4))
    yield "waiting for four"
    for part in (_boards, _wild_cards, _results, _reviews, _coach, _banner):
        yield from part(ann, ann.page)
    stage(ann, in_knockout(handicapped_game()) | {"departure": "DEPARTURE_REMOVED"}, shows="h1")
    yield "removed"
    ann.open("tournament/staged")
    ann.sees("P50")
    yield "knockout"


def _show(ann, screen, view, wait_for=".board"):
    """Shows a view, and returns the screen's name. The player's name tells when it is drawn."""
    name = f"{crowded.LONG_NAME} at {screen}."
    for player in (view["table"]["seats"][0]["occupant"], *view.get("played_by", [])[:1]):
        player["name"] = name
    update_stage(ann, view)
    ann.await_selector(f'.screen:has(.near [title="{name}"]) {wait_for}')
    return screen


def _as_practice(view):
    view["table"] |= {
        "series": None,
        "rules": view["table"]["rules"] | {"play_time": {"unlimited": True}},
    }
    for seat in view["table"]["seats"][1:]:
        seat["occupant"] = {"house_level": "BOT_LEVEL_SKILLED", "bot": True}
    return view | {"practice": {}, "may_take_back": True, "deadline": None}


def _boards(ann, page):
    away = crowded.game(0, 5, 0, 6, to_act=[2]) | {"my_turn": False, "may_hand_to_bot": True}
    away["table"]["seats"][2] |= {"away": True, "disconnected": True}
    uncounted = {"rating_effect": "RATING_EFFECT_NONE"}
    views = {
        "five bids": crowded.bidding(),
        "doubling": crowded.doubling(),
        "two face up": crowded.game(0, 10, shown=True),
        "three face up": crowded.game(0, 12, 16, landlord=2, shown=True) | uncounted,
        "four face up": crowded.game(0, 5, 20, 10, landlord=3, shown=True),
        "33 cards against long plays": in_coin_room(crowded.game(0, 10, 24, 21)),
        "a play of 33 cards": crowded.game(0, 6, 0, 33, landlord=3),
        "a player is away": away,
        "practice for 4": _as_practice(crowded.game(0, 5, 20, 10)),
        "a stand-in, and no bots": crowded.stand_in(20, 0, 8) | {"void_time": crowded.soon()},
        "a knockout's table": in_knockout(handicapped_game()),
    }
    for screen, view in views.items():
        yield _show(ann, screen, view)


def _wild_cards(ann, page):
    cards = [{"rank": rank, "suit": 1 + n % 4} for n, rank in enumerate([15] * 4 + [6, 6, 7, 7])]
    play = crowded.most_readings("6677")[-1]
    hint = {"move": {"cards": {"cards": cards}}, "play": play}
    hint |= {"win_chance": 0.81, "expected_points": -12_500, "explanation": coached.explanation()}
    worse = coached.suggestion(cards[-1:], 0.2, "LETS_OPPONENT_OUT")
    stage_answer(ann, "GetHint", GetHintResponse(suggestions=[hint, worse]))
    view = crowded.game(0, 8, 8, shown=True, legal_plays=[CHAIN])
    view["game"]["hand"] = [card for card in view["game"]["hand"] if card["rank"] < 6] + cards
    stage_answer(ann, "Classify", ClassifyResponse(playable_readings=[play]))
    _show(ann, "a hint", view)
    ann.press("Hint")
    ann.sees("ranked by")
    yield "hint"
    yield from _dialog(ann, "Why?", ".candidates")
    # No cards have more than 21 readings, and those with nearly as many are at most eight.
    ann.press("Play")
    refuse_as_ambiguous(ann, crowded.most_readings("6677") + crowded.most_readings("78")[-2:])
    yield "readings"
    page.keyboard.press("Escape")


def _results(ann, page):
    yield _show(ann, "a series' result", crowded.result(33, 5, 0, 0))
    yield from _dialog(ann, "Score sheet: Game 11 of 12")
    ann.press("See the table")
    # Outside a series, the host has a button to remove each player.
    folded = crowded.result(33, 5, 0, 0)
    folded["table"]["series"] = None
    yield _show(ann, "the table after a game", folded, ".remove")
    yield _show(ann, "the pause", crowded.result(33, 5, 0, 0) | {"may_play_again": False})
    yield _show(ann, "a practice result", _as_practice(crowded.result(33, 5, 0, 0)), ".progress")
    coins, knockout, ladder, rated = (
        crowded.result(*plays) for plays in [(20, 0, 0), (20, 0), (20, 3, 3), (20, 0, 0)]
    )
    for view in (coins, knockout, ladder, rated):
        view["table"] |= {"series": None, "private": False, "rules": view["game"]["rules"]}
    ladder["table"] |= {"mode": "MODE_LADDER", "contest_id": "1"}
    rated["table"] |= {"mode": "MODE_RATED"}
    change = {"before": 1618, "after": 1500, "game_change": -12, "correction": -106}
    games = [{"game_id": rated["game_id"], "rating_change": change}]
    stage_answer(ann, "ListGames", ListGamesResponse(games=games))
    yield _show(ann, "a rated result", rated, ".progress small")
    yield _show(ann, "a knockout's result", in_knockout(knockout), ".progress")
    yield _show(ann, "a ladder's result", ladder, ".progress")
    yield _show(ann, "a coin room's result", in_coin_room(coins), ".settlement")


def _reviews(ann, page):
    """The player keeps their seat meanwhile, so a banner says that the others are waiting."""
    for plays, landlord in [((10, 5), 1), ((12, 12, 5), 2), ((10, 5, 10, 4), 3)]:
        view = crowded.result(*plays)
        view["table"]["table_id"] = "staged"
        for seat in view["table"]["seats"][1:]:
            seat |= {"occupant": {"player_id": "2"}, "ready": True}
        stage(ann, view)
        review = crowded.review(ann.player_id(), *plays, landlord=landlord)
        stage_review(ann, *review, view["game_id"])
        ann.await_selector(".top-banner")
        yield f"a review for {len(plays)}"
    yield from _dialog(ann, "Play on from here")


def _coach(ann, page):
    for plays in [(0, 5, 12), (0, 5), (0, 5, 10, 4)]:
        coached.stage_analysis(ann, *plays)
        ann.open(f"shared-analysis/staged/{len(plays)}")
        ann.await_selector(f".analysis:has(.moves) [data-seats='{len(plays)}']")
        yield f"an analysis for {len(plays)}"
    ann.press("Edit position")
    ann.await_selector(".keypad")
    yield "a position for 4"
    ann.open("position/hand-3456789TTJQKA22BR/left-9/beat-55/wild-7")
    ann.await_selector(".entered .wild")
    yield "a position for 2"
    coached.stage_weaknesses(ann, pending=3, stalled=True)
    coached.stage_exercises(ann, only=crowded.game(0, 5, 10, 4)["game"])
    coached.stage_verdict(ann, correct=False)
    ann.open("weaknesses")
    ann.sees("3 of 4")
    page.get_by_text("Game by game").click()
    yield "weaknesses"
    ann.open("exercises")
    ann.await_turn()
    yield "an exercise"
    yield from _dialog(ann, "Pass", ".candidates")


def _banner(ann, page):
    """The staged knockout starts while the player is at another table."""
    listed = ListTournamentsResponse(tournaments=[{"tournament_id": "staged", "entry": {}}])
    stage_answer(ann, "ListTournaments", listed)
    view = crowded.game(0, 5, 10, 6, doubles=[])
    view["table"] |= {"games_played": 0}
    view["table"]["seats"][1]["autoplay"] = False
    stage(ann, view)
    page.evaluate("dispatchEvent(new Event('focus'))")
    ann.await_selector(".top-banner")
    yield "a banner"
