import asyncio
import socket
import subprocess
import threading
from dataclasses import replace
from itertools import pairwise

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from harness.processes import LANDLORD, landlord
from landlord.rules import Choice, Game, ShownHand, classify, parse_cards, position_view
from landlord.v1 import bot_pb2, bot_pb2_grpc, convert
from landlord_clients.ai import load_bot
from landlord_clients.ai.learned import advice, expert, master
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.scheduler import (
    BotScheduler,
    RankingRequest,
    RankingResult,
    UnavailableError,
)
from landlord_clients.ai.service import serving
from tests.ai.positions import playing_views

GAME = Game.from_position(["32", "TJ", "A"])
VIEWS = playing_views(1)
SHOWN = {"seat": (VIEWS[0].seat + 1) % 3, "factor": 5}


def request(view=VIEWS[0], level="expert", **fields):
    level = f"BOT_LEVEL_{level.upper()}"
    return bot_pb2.RankMovesRequest(view=convert.view_to_proto(view), level=level, **fields)


def question(view, level, **fields):
    return RankingRequest(lambda: view, level, **{"timeout": 200, "search_seconds": 200, **fields})


def asks_for(response, move):
    return response.suggestions[0].move == convert.move_to_proto(move)


@pytest.fixture
def scheduler():
    return BotScheduler()


@pytest.fixture
async def loading_bots(scheduler):
    async with (
        serving(scheduler, "127.0.0.1", 0) as address,
        grpc.aio.insecure_channel(address) as channel,
    ):
        yield bot_pb2_grpc.BotServiceStub(channel)


@pytest.fixture
async def bots(scheduler, loading_bots):
    await asyncio.wrap_future(scheduler.start_loading())
    return loading_bots


@pytest.mark.parametrize("level", ["novice", "skilled", "expert", "master"])
async def test_each_level_ranks_all_the_legal_moves_with_its_own_first(bots, level):
    view = GAME.view(0) if level == "master" else VIEWS[0]
    response = await bots.RankMoves(request(view, level, time_budget={"seconds": 20}))
    assert response.level == request(level=level).level
    assert len(response.suggestions) == len(view.legal_moves())
    assert asks_for(response, load_bot(level)(view))


async def test_a_hint_has_a_few_moves_with_their_chances(bots):
    response = await bots.RankMoves(request(max_moves=3, win_chances=True))
    first, second, third = (suggestion.win_chance for suggestion in response.suggestions)
    assert 1 > first >= second >= third > 0


async def test_a_short_list_starts_with_the_best_move_and_makes_room_for_also(bots):
    also = (await bots.RankMoves(request())).suggestions[-1].move

    async def first(max_moves):
        asked = request(max_moves=max_moves, win_chances=True, also=also)
        return list((await bots.RankMoves(asked)).suggestions)

    best, _, *others = await first(0)
    assert await first(1) == [best]
    assert await first(2) == [best, next(each for each in others if each.move == also)]


async def test_a_hint_for_points_is_ranked_by_them(bots):
    response = await bots.RankMoves(request(win_chances=True, objective="OBJECTIVE_POINTS"))
    points = [one.expected_points for one in response.suggestions if one.HasField("win_chance")]
    # A near tie, within a tenth of a point, goes to the better chance.
    assert all(one > two - 0.1 for one, two in pairwise(points)) and points[0] > points[-1]
    assert asks_for(response, load_bot("expert@points")(VIEWS[0]))


async def test_a_position_is_explained_only_on_request(bots):
    view = position_view("3KK", 2, [1, 9], played="AA", known={1: "445566778"})
    asked = request(view, "master", win_chances=True, advisory=True, time_budget={"seconds": 20})
    assert not any(s.HasField("explanation") for s in (await bots.RankMoves(asked)).suggestions)
    asked.explain = True
    best, *others = (s.explanation for s in (await bots.RankMoves(asked)).suggestions)
    assert ([play.text for play in best.plan], best.flaw, best.forecast[0].seat) == (["3"], 0, 0)
    assert {other.flaw for other in others} == {bot_pb2.FLAW_LETS_OPPONENT_OUT}


async def test_slow_advice_leaves_a_core_to_moves_and_background_reviews_come_last(
    scheduler, bots, monkeypatch
):
    releases, started = {"master": threading.Event(), "novice": threading.Event()}, []

    def rank(view, asked, *_):
        started.append(asked.level)
        if asked.level in releases:
            releases[asked.level].wait(200)
        return RankingResult(asked.level, [])

    async def started_so_far():
        await scheduler.advise(question(VIEWS[0], "expert"))  # A plain hint waits for none of them.
        return [level for level in started if level != "expert"]

    monkeypatch.setattr("landlord_clients.ai.scheduler._rank", rank)
    scheduler._cores = 2
    work = asyncio.gather(
        scheduler.move(question(VIEWS[0], "master")),
        scheduler.advise(question(VIEWS[0], "novice", explained_moves=1)),
        scheduler.advise(question(VIEWS[0], "skilled", background=True)),
    )
    try:
        for level, so_far in ("master", ["master"]), ("novice", ["master", "novice"]):
            while level not in await started_so_far():
                pass
            assert await started_so_far() == so_far
            releases[level].set()
    finally:
        for release in releases.values():
            release.set()
    await work
    assert await started_so_far() == ["master", "novice", "skilled"]


async def test_expert_moves_and_stands_in_for_master_while_that_compiles(scheduler):
    scheduler._loaded["expert"].set_result(None)
    for asked in question(VIEWS[0], "expert", exact=True), question(VIEWS[0], "master"):
        level, ranking, _ = await scheduler.move(asked)
        assert (level, ranking[0].move) == ("expert", expert.choose(VIEWS[0]))
    with pytest.raises(UnavailableError, match="master is still loading"):
        await scheduler.move(question(VIEWS[0], "master", exact=True, timeout=0.01))


async def test_a_lower_level_answers_and_says_so_while_the_learned_ones_load(loading_bots):
    response = await loading_bots.RankMoves(request(level="master"), timeout=1.5)
    assert response.level == bot_pb2.BOT_LEVEL_SKILLED
    assert asks_for(response, load_bot("skilled")(VIEWS[0]))


async def test_a_puzzle_waits_for_the_perfect_defence_to_load(scheduler):
    answer = asyncio.create_task(scheduler.move(question(GAME.view(0), "master", face_up=True)))
    await asyncio.sleep(0)
    assert not answer.done()
    scheduler.start_loading()
    assert (await answer).level == "master"


async def test_concurrent_requests_share_one_pass_of_the_network(scheduler, bots, monkeypatch):
    sizes, advise = [], advice.advise
    monkeypatch.setattr(
        advice, "advise", lambda *batch: sizes.append(len(batch[0])) or advise(*batch)
    )
    answers = await asyncio.gather(*(scheduler.move(question(v, "expert")) for v in VIEWS[:20]))
    assert sizes == [20]
    assert [answer.ranking[0].move for answer in answers] == list(map(expert.choose, VIEWS[:20]))


async def test_slow_searches_hold_up_no_other_request(scheduler, bots, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(master, "advise", lambda *_: release.wait(200) and None)
    slow = [asyncio.create_task(scheduler.move(question(VIEWS[0], "master"))) for _ in range(99)]
    try:
        for level in "novice", "expert":
            assert (await bots.RankMoves(request(level=level))).level == request(level=level).level
        queued = await bots.RankMoves(request(level="master", time_budget={"nanos": 1000}))
        assert queued.level == bot_pb2.BOT_LEVEL_EXPERT
        with pytest.raises(UnavailableError, match="master is too busy"):
            await scheduler.move(question(VIEWS[0], "master", exact=True, timeout=0.01))
        with pytest.raises(UnavailableError, match="too busy to advise"):
            await scheduler.advise(question(VIEWS[0], "novice", timeout=0))
        assert not any(search.done() for search in slow)
    finally:
        release.set()
        await asyncio.gather(*slow)


async def test_the_exact_level_is_waited_for_and_nothing_stands_in(scheduler, loading_bots):
    with pytest.raises(grpc.aio.AioRpcError) as refusal:
        await loading_bots.RankMoves(request(exact_level=True), timeout=1.5)
    assert refusal.value.code() == grpc.StatusCode.UNAVAILABLE
    assert refusal.value.details() == "expert is still loading"
    waiting = loading_bots.RankMoves(request(exact_level=True))
    await asyncio.wrap_future(scheduler.start_loading())
    assert (await waiting).level == bot_pb2.BOT_LEVEL_EXPERT


async def test_a_search_is_cut_short_only_if_a_lower_level_will_do_and_then_says_so(
    scheduler, bots
):
    hurried = question(VIEWS[0], "master", search_seconds=0)
    assert (await scheduler.advise(hurried)).level == "expert"
    exact = await scheduler.move(hurried._replace(exact=True))
    assert exact[:2] == ("master", master.advise(VIEWS[0], RankingOptions(), float("inf")))


async def test_a_flood_of_hints_takes_one_thread_and_holds_up_no_house_move(scheduler, bots):
    release, read = threading.Event(), []
    hint = question(None, "master")._replace(
        read_view=lambda: read.append(1) or (release.wait(200) and GAME.view(0))
    )
    flood = [asyncio.create_task(scheduler.advise(hint)) for _ in range(300)]
    try:
        for level in "skilled", "expert", "master":
            response = await bots.RankMoves(request(level=level, exact_level=True))
            assert response.level == request(level=level).level
        assert len(read) == 1
        assert "too many hints" in str(flood[-1].exception())
    finally:
        release.set()
    assert (await flood[1]).level == "master"
    for hint in flood:
        hint.cancel()
    await asyncio.gather(*flood, return_exceptions=True)


def shown_ending():
    game = Game.from_position(["32", "TJ", "A"], face_up=False)
    shown = (ShownHand(1, 5, game.hands[1]),)
    return replace(game.view(0), shown_hands=shown, kitty=parse_cards("456"))


def with_view(**fields):
    message = request()
    message.view.MergeFrom(type(message.view)(**fields))
    return message


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (bot_pb2.RankMovesRequest(level=1), "view is required"),
        (request(level="unspecified"), "level must be"),
        (request(max_moves=-1), "cannot be negative"),
        (request(time_budget={"seconds": -1}), "cannot be negative"),
        (request(GAME.view(1)), "whose turn it is"),
        (request(GAME.view(None)), "whose turn it is"),
        (with_view(hand=[{"rank": 99}]), "rank from 3 to 17"),
        (with_view(bombs=10**9), "out of range"),
        (request(objective=9), "objective must be"),
        (request(also=convert.move_to_proto(Choice.PASS)), "also must be a legal move"),
        (request(also=convert.move_to_proto(classify("33334455"))), "also must be a legal move"),
        (with_view(wild=7), "has a wild rank exactly when"),
        (with_view(shown_hands=[SHOWN]), "shown_hands do not match"),
        (with_view(shown_hands=[SHOWN, SHOWN]), "in the view's shown_hands twice"),
        (with_view(shown_hands=[SHOWN | {"factor": 0}]), "factor is 1, 2 or 5"),
        (request(shown_ending()), "has a whole deck"),
        (request(GAME.view(1), advisory=True), "whose turn it is"),
    ],
)
async def test_a_bad_request_is_refused_with_its_cause(bots, message, cause):
    with pytest.raises(grpc.aio.AioRpcError) as refusal:
        await bots.RankMoves(message)
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert cause in refusal.value.details()


def test_the_command_announces_its_port_is_healthy_and_ends_with_its_input():
    command = [LANDLORD, "bot-service", "--port", "0", "--exit-with-stdin"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as bots:
        address = bots.stdout.readline().removeprefix("listening on ").strip()
        with grpc.insecure_channel(address) as channel:
            check = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert check.status == health_pb2.HealthCheckResponse.SERVING
    assert bots.returncode == 0


def test_the_command_says_when_its_port_is_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = landlord("bot-service", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "the port is in use" in result.stderr
