"""What the page says about a rating, a rank or a seat, in states that take long to reach."""

from google.protobuf.json_format import MessageToJson
from playwright.sync_api import expect

from landlord.v1.player_pb2 import ListGamesResponse
from landlord.v1.tournament_pb2 import ListTournamentsResponse, WatchTournamentResponse
from tests.web.scenarios import (
    ended_game,
    game_in_play,
    in_knockout,
    stage,
    stage_answer,
    update_stage,
)
from tests.web.wire import answer_with


def with_table(view, **table):
    return view | {"table": view["table"] | table}


def stage_tournament(visitor, standings=(), **tournament):
    """Makes up a tournament with the id `staged`. Returns a function that changes its fields."""
    sockets, base = [], {"tournament_id": "staged", "status": "TOURNAMENT_STATUS_RUNNING"}

    def state():
        message = {"tournament": base | tournament, "standings": standings}
        return MessageToJson(WatchTournamentResponse(**message, standings_changed=True))

    def connect(socket):
        sockets.append(socket)
        socket.on_message(lambda text: socket.send(text if text == "{}" else state()))

    def change(**fields):
        tournament.update(fields)
        sockets[-1].send(state())

    visitor.page.route_web_socket("**/WatchTournament", connect)
    return change


def test_a_rating_shows_the_games_own_change_and_says_why_it_moved_more_or_not_at_all(visit):
    ann = visit(guest="Ann", opens=False)
    changes = {
        "establishing": {"before": 1618, "after": 1500, "game_change": -12, "correction": -106},
        "uncounted": {"before": 1241, "after": 1241, "effect": "RATING_EFFECT_NONE"},
    }
    games = [{"game_id": name, "rating_change": change} for name, change in changes.items()]
    ann.page.route("**/ListGames", lambda route: answer_with(route, ListGamesResponse(games=games)))
    uncounted = "With a new guest at the table, this game does not count for your rating."
    stage(ann, game_in_play() | {"rating_effect": "RATING_EFFECT_NONE"})
    expect(ann.page.locator(".bar")).to_have_text(uncounted)

    lines = [
        "Rating 1,500 · this game −12Correction −106: you are now established, so earlier games"
        " against new guests no longer count.",
        f"Rating 1,241 {uncounted}",
    ]
    ended = with_table(ended_game(1, 2), mode="MODE_RATED") | {"ending": "ENDING_PLAYED_OUT"}
    for game_id, line in zip(changes, lines, strict=True):
        update_stage(ann, ended | {"game_id": game_id})
        expect(ann.result.locator(".progress")).to_have_text(line)
    ann.open("profile")
    expect(ann.page.locator(".rating-change")).to_have_text(lines)


def test_a_tournament_explains_a_no_show_a_removal_and_the_rank_of_absentees(visit):
    ann = visit(guest="Ann", opens=False)
    bob = {"player_id": "Bob", "name": "Bob"}
    bot = {"name": "Skilled bot 7", "house_level": "BOT_LEVEL_SKILLED", "bot": True}
    standings = [
        {"rank": 1, "entrant_number": 9, "entrant": bot, "matchpoints": 1, "medal": 1},
        {"rank": 2, "entrant": bob, "matchpoints": 2, "absence": "ABSENCE_MISSED"},
    ]
    entry = {"may_withdraw": True}
    thinking, elsewhere = {"entrant": {"player_id": "Cy", "name": "Cy"}}, {"name": "Di"}
    awaited = [{"entrant": one, "disconnected": True} for one in (elsewhere, bob)]
    change = stage_tournament(ann, standings, awaited=awaited, entry=entry, deals_scored=1)
    stage(ann, in_knockout(game_in_play()))
    ann.sees("Waiting for Bob.")
    with ann.page.expect_request("**/HandSeatToBot") as sent:
        ann.press("Hand to a bot")
    assert sent.value.post_data_json["playerId"] == "Bob"

    change(awaited=[thinking], entry={})
    expect(ann.button("Withdraw")).to_have_count(0)
    expect(ann.button("Hand to a bot")).to_have_count(0)
    update_stage(ann, in_knockout(ended_game(1, 2)) | {"departure": "DEPARTURE_REMOVED"})
    expect(ann.page.locator("h1")).to_have_text("The host removed you")
    ann.follow("Standings")
    ann.sees("You have played your last deal")
    expect(ann.button("Withdraw")).to_have_count(0)
    expect(ann.page.get_by_role("region", name="Waiting for")).to_contain_text("CyThinking")
    change(awaited=[])
    rows = ["1Skilled bot 71 MP", "rank last whatever their points", "2BobAbsent2 MP"]
    expect(ann.page.locator(".list li")).to_contain_text(rows)
    expect(ann.page.locator("[data-medal='0']")).to_have_text("2")
    ann.press("中文")
    expect(ann.page.locator(".list .name").first).to_have_text("熟手机器人 7")

    # Between rounds, an absent entrant has neither a table nor a time for the next deal.
    ann.press("English")
    change(entry={"absent": True, "may_withdraw": True})
    listed = ListTournamentsResponse(tournaments=[{"tournament_id": "staged", "entry": {}}])
    stage_answer(ann, "ListTournaments", listed)
    ann.open("leisure")
    expect(ann.page.locator(".top-banner")).to_contain_text("A bot is playing for you")


def test_the_table_says_who_is_away_and_why_a_player_has_no_seat(visit):
    ann = visit(guest="Ann", opens=False)
    view, bar = game_in_play(), ann.page.locator(".bar")
    view["table"]["seats"][2] |= {"away": True, "disconnected": True}
    stage(ann, view | {"may_hand_to_bot": True})
    ann.sees("Cy is away.")
    with ann.page.expect_request("**/AddBot") as sent:
        ann.press("Hand to a bot")
    assert sent.value.post_data_json["seat"] == 2

    for departure, reason in [("ABSENT", "was freed"), ("TAKEN", "went to someone else")]:
        update_stage(ann, view | {"seat": None, "departure": f"DEPARTURE_{departure}"})
        expect(bar).to_have_text(f"You were away, so your seat {reason}.")
    in_series = with_table(view, series={"games": 2})
    with ann.page.expect_request("**/JoinTable"):
        update_stage(ann, in_series | {"seat": None, "departure": "DEPARTURE_GIVEN_TO_BOT"})
