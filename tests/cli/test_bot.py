import asyncio
import re
import signal

import pytest

from harness.processes import LANDLORD, Process, landlord
from harness.waiting import eventually
from landlord.rules import Rules
from landlord.v1 import game_pb2, tournament_pb2
from landlord_clients.cli.bot_runner import seat_names
from tests.sdk.network import connect, first_move, serve, target

__all__ = ["connect", "serve", "target"]


async def bot(*arguments, **options):
    return await asyncio.to_thread(landlord, "bot", *arguments, **options)


async def test_two_plain_processes_come_to_a_persons_table_and_leave_it_when_stopped(
    connect, target, tmp_path
):
    command = tmp_path, LANDLORD, "bot", "--target", target
    with Process(*command) as first, Process(*command) as second:
        await eventually(lambda: "sits at" in first.output and "sits at" in second.output)
        table = await (await connect(target)).create_table()
        view = await table.play_game(first_move)
        assert view.ending == game_pb2.ENDING_PLAYED_OUT
        for process, stop, status in (first, signal.SIGINT, 130), (second, signal.SIGTERM, 0):
            await eventually(lambda process=process: view.game_id in process.output)
            process.send(stop)
            assert (await asyncio.to_thread(process.wait), process.log) == (status, "")
    while sum(seat.HasField("occupant") for seat in table.view.table.seats) > 1:
        await anext(table)


async def test_a_users_bot_plays_its_games_at_an_invite_code_as_the_same_player_each_time(
    connect, target, tmp_path
):
    (tmp_path / "mine.py").write_text("def choose(view):\n    return view.legal_moves()[0]\n")
    table = await (await connect(target)).create_table(private=True, bots=["novice"])
    flags = ["--target", target, "--join", table.view.invite_code, "--games", 1, "--remember"]
    options = {"cwd": tmp_path, "env": {"LANDLORD_LOGINS": str(tmp_path)}}
    occupants = []
    for _ in range(2):
        done, view = await asyncio.gather(
            bot("mine:choose", *flags, **options), table.play_game(first_move)
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert f"{view.game.outcome.scores[2]:+}" in done.stdout.splitlines()[-1]
        occupants.append(view.table.seats[2].occupant)
    assert occupants[0] == occupants[1]
    assert (occupants[0].name, occupants[0].bot) == ("mine", True)


@pytest.mark.parametrize(
    ("count", "where"),
    [(3, ["--queue", "quick"]), (4, ["--queue", "quick", "--players", 4]), (2, ["--players", 2])],
)
async def test_several_bots_meet_in_a_queue_or_at_an_open_table(target, count, where):
    done = await bot("novice", "--target", target, "--count", count, "--games", 1, *where)
    assert (done.returncode, done.stdout.count(" game ")) == (0, count)
    assert len(set(re.findall(r" game (\S+)", done.stdout))) == 1


async def test_bots_that_cannot_play_at_a_table_take_no_seat(connect, target):
    table = await (await connect(target)).create_table(Rules(players=2), private=True)
    for bots, cause in (["novice"] * 3, "has 2 seats, not 3"), (["botzone:sh"], "play players=2"):
        done = await bot(*bots, "--target", target, "--join", table.view.invite_code)
        assert (done.returncode, done.stdout, cause in done.stderr) == (1, "", True)


async def test_bots_play_a_tournament_and_say_how_they_ranked(connect, target):
    terms = tournament_pb2.TournamentTerms(
        rounds=1, deals_per_round=1, max_players=2, break_time={}
    )
    tournament = await (await connect(target)).create_tournament(terms=terms, open_to_all=True)
    done = await bot("novice", "skilled", "--target", target, "--tournament", tournament.id)
    assert (done.returncode, done.stdout.count(" of 6, with ")) == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["genius"], "there is no bot 'genius'"),
        (["--join", "A", "--queue", "quick"], "choose one of"),
        (["--join", "NOSUCHTABLE1"], "no such table"),
    ],
)
async def test_a_mistake_gets_one_line(target, arguments, cause):
    done = await bot("--target", target, *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_seats_are_numbered_only_where_names_would_repeat():
    assert seat_names(["novice", "my.bot:run", "novice"], None) == [
        "novice 1",
        "my.bot",
        "novice 2",
    ]
    assert seat_names(["novice", "skilled"], "Al") == ["Al 1", "Al 2"]
