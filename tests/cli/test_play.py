import os
import re
import signal
import sys
from contextlib import ExitStack

import pytest

from harness.processes import LANDLORD, Process, Serve, environment, landlord
from landlord.v1 import records
from landlord_clients import cli
from tests.support.bot_service import shared_bots
from tests.support.conversation import Conversation


@pytest.fixture
def play(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, **options):
            conversation = Conversation(tmp_path, LANDLORD, "play", *arguments, **options)
            stack.callback(conversation.close)
            return conversation

        yield start


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    with shared_bots(tmp_path_factory.mktemp("bots")) as flags:
        yield "--house-delay", 0, *flags


@pytest.fixture(scope="module")
def server(tmp_path_factory, house):
    flags = (*house, "--quick-match-wait", 0)
    with Serve(tmp_path_factory.mktemp("server"), *flags) as serving:
        yield serving.target


def assert_a_second_window_opens_the_full_screen_and_puts_it_away(play):
    player = play("--menu", "--house-delay", 0, terminal=True, NO_COLOR="1")
    player.hears("Another window has your saved games")
    player.types("11")
    player.hears("Your turn")
    player.types("\x1b")
    player.hears("Play the bots")
    player.types("\x03")
    assert player.ends() == 0
    assert player.text.rindex("\x1b[?1049l") > player.text.rindex("\x1b[?1049h")
    assert not re.search(r"\x1b\[(\d+;)*([34][0-8]|9\d|10\d)[;m]", player.text)


def test_offline_a_game_survives_a_kill_and_the_progress_of_each_mode_is_kept(play, tmp_path):
    """It is one test, because each offline start loads the bots again."""
    first = play("--name", "小明")
    hand = first.hears(r"Your cards: .*\n(?=Your turn)")[0]
    assert_a_second_window_opens_the_full_screen_and_puts_it_away(play)

    first.process.kill()
    first.process.wait()
    again = play()
    again.hears("Your game resumes")
    assert again.hears(r"Your cards: .*\n")[0] == hand
    again.follows_hints(3)
    score = int(again.hears(r"  You: ([+-]\d+)")[1])
    again.says("save game.ddz", "save game.ddz", "save nowhere/game.ddz", "again")
    again.hears("(?s)landlord replay game.ddz.*already exists.*Cannot save.*The cards are dealt")
    again.says("leave")
    assert records.read_record((tmp_path / "game.ddz").read_bytes()).outcome.scores[0] == score
    assert_the_modes_are_played_and_kept(again, play)


def assert_the_modes_are_played_and_kept(player, play):
    player.opens("Competition", "Rated game against bots")
    player.says("auto", "menu")
    rating = player.hears(r"Your rating is (\d+)")[1]
    player.says("b")
    player.opens("Master", "Ladder", "Novice")
    player.says("auto", "review", "b", "menu", "b")
    match = player.hears(r"The match stands at (\S+):")[1]
    player.hears(r"(?s)Win chance.*\d%")
    player.opens("Puzzles")
    player.says("1")
    player.hears(r"(?s)Master bot \d \(\w+\): \w.*Your cards.*lead any play")
    player.says("leave", "b", "b")
    player.opens("Coin rooms", "Beginner")
    player.says("auto", "quit")
    coins = player.hears(r"(?s)Coin room · Beginner.*fee -20.* · Play coins: (\S+)")[1]
    assert player.ends() == 0
    assert "\x1b" not in player.text

    player = play("--menu", LANGUAGE="zh_CN")
    player.says(player.hears(rf"(?s)小明 · 离线.*(\d)\.  个人资料.*体验币：{coins}")[1])
    player.hears(f"等级分 {rating}")
    player.says("lang", "b")
    player.opens("Master", "Ladder")
    player.hears(f"{match} +open")


@pytest.mark.parametrize(
    "first",
    ["nobody", *(pytest.param(one, marks=pytest.mark.long) for one in ("person", "bots"))],
)
def test_a_person_and_two_bots_end_up_in_one_game_whoever_starts_first(
    play, house, tmp_path, first
):
    with ExitStack() as stack:
        server = stack.enter_context(Serve(tmp_path, *house))

        def start_bots():
            command = (LANDLORD, "bot", "--target", server.target)
            return [stack.enter_context(Process(tmp_path, *command)) for _ in range(2)]

        if first == "bots":
            for bot in start_bots():
                bot.await_output(r"\n")
        person = play("--target", server.target)
        if first == "person":
            person.hears("1 of 3 seats")
        if first != "bots":
            start_bots()
        person.says("auto", "quit")
        person.hears("Game over")
        assert person.ends() == 0
        assert len(re.findall(r"  .*\(bot\).*: [+-]\d+", person.text)) == 2


@pytest.mark.parametrize(
    ("players", "primer"),
    [(2, "One against one"), pytest.param(4, "One against three", marks=pytest.mark.long)],
)
def test_a_game_for_two_or_four_is_introduced_played_and_settled(play, server, players, primer):
    player = play(
        "--target", server, "--name", f"For {players}", "--bots", "novice", "--players", players
    )
    player.says("auto", "quit")
    player.hears(f"(?s){primer}.*Seat {players - 1}: Novice bot.*Game over")
    assert player.ends() == 0
    assert player.text.count(" = stake 1") == players - 1
    assert ("Set aside: " in player.text) == (players == 2)


def test_online_the_login_is_remembered_and_each_name_is_its_own_player(play, server):
    ann = play("--target", server, "--name", "<img src=x onerror=alert(1)>")
    code = ann.hears(r"share the code (\w+)")[1]
    bo = play("--target", server, "--name", "[bold red]欧阳锋", "--join", code.lower())
    ann.hears(re.escape("[bold red]欧阳锋: sat down"))
    bo.hears(re.escape("Seat 0: <img src=x onerror=alert(1)>\n"))
    ann.says("kick")
    ann.hears("Only a private table's host")
    bo.says("emote well played", "bot novice", "auto", "quit")
    ann.hears("“Well played!”")
    ann.hears("Your turn")
    ann.says("quit")
    assert ann.ends() == 0

    ann = play("--target", server)
    ann.hears("Your game resumes")
    ann.says("auto")
    bo.hears("Game over")
    assert bo.ends() == 0
    ann.process.send_signal(signal.SIGINT)
    assert ann.ends() == 130


def test_a_script_s_lines_wait_for_their_prompts_and_its_end_ends_the_program(server):
    lines = ["help", "counter", "3333333", "3z", "7" * 5000, "\x1b[2J", "emote 99", "bot", "save"]
    done = landlord(
        "play", "--target", server, "--bots", "novice", "--lang", "en", input="\r\n".join(lines)
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(
        "(?s)Ranks rise.*Not yet seen.*deck.*'z' is not a card.*deck"
        ".*is not a card.*from 1 to 10.*table is full.*has not ended",
        done.stdout,
    )
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--join", "ABC"], "need a server"),
        (["--target", "SERVER", "--menu", "--bots", "novice"], "choose one of"),
        (["--target", "SERVER", "--join", "nonsense"], "no such table"),
        (["--target", "SERVER", "--name", "\x1b[31mred"], "name"),
        (["--target", "SERVER", "--token", "forged"], "token"),
        (["--data", os.devnull], "as the data directory"),
    ],
)
def test_a_bad_start_gets_one_line_that_names_the_cause(
    server, arguments, cause, tmp_path, monkeypatch, capfd
):
    arguments = [server if each == "SERVER" else each for each in arguments]
    monkeypatch.setattr(sys, "argv", ["landlord", "play", "--lang", "en", *arguments])
    monkeypatch.setattr(os, "environ", environment(tmp_path))
    with pytest.raises(SystemExit, match=r"^1$"):
        cli.main()
    error = capfd.readouterr().err
    assert re.fullmatch(f"Error: .*{cause}.*\n", error)
    assert "\x1b" not in error
