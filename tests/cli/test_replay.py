import os
import pty
import re
import subprocess
import sys

import pytest

from harness.processes import LANDLORD, landlord
from landlord.rules import Choice, Game, Rules, format_cards
from landlord.v1.records import to_json, to_json_line, to_record, to_text
from landlord_clients.cli import main
from tests.support.games import calling_bot
from tests.support.records import record_of, sample_game

GAME = sample_game()
RECORD = record_of(GAME, names=["张三", "\x1b[2J[bold red]x", "Zoë"])
TEXT = to_text(RECORD)


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Runs `landlord replay` in `tmp_path` and in this process, which saves starting Python."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANDLORD_LANG", "en")

    def run(*arguments, input=""):
        monkeypatch.setattr(sys, "argv", ["landlord", "replay", *map(str, arguments)])
        (tmp_path / "input").write_text(input, "utf-8")
        with (tmp_path / "input").open() as file:
            os.dup2(file.fileno(), 0)
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(sys.argv, ending.value.code, *capsys.readouterr())

    real_input = os.dup(0)
    yield run
    os.dup2(real_input, 0)
    os.close(real_input)


def test_a_game_for_two_is_told_with_its_handicap_and_the_cards_set_aside(replay, tmp_path):
    game = Game.from_seed(b"two", rules=Rules(players=2))
    for choice in Choice.CALL, Choice.ROB, Choice.ROB, Choice.DECLINE:
        game = game.apply(game.to_act[0], choice)
    while not game.is_over:
        game = game.apply(game.to_act[0], game.legal_moves()[0])
    (tmp_path / "game.ddz").write_text(to_text(to_record(game)), "utf-8")
    told = replay("game.ddz").stdout
    aside = f"Set aside: {format_cards(game.deal.aside)}"
    assert re.search(f"(?s)Two players.*{aside}.*Handicap 2: .*Game over", told)
    assert "has seats 0 to 1, not 2" in replay("game.ddz", "--review", 2).stderr


def test_a_record_saved_by_notepad_is_checked_and_told_move_by_move(tmp_path):
    (tmp_path / "game.ddz").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-16"))
    done = landlord("replay", tmp_path / "game.ddz")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Checked: every move is legal, and the score is right.")
    told = [line for line in done.stdout.splitlines() if line[:4].strip().isdigit()]
    assert len(told) == len(GAME.history)
    assert told[-1].endswith(f"{GAME.history[-1].move}  (holds nothing)")
    assert f"{GAME.outcome.scores[0]:+}" in done.stdout.splitlines()[-3]
    assert "张三" in done.stdout
    assert "?[2J[bold red]x" in done.stdout


def test_a_record_in_a_legacy_code_page_needs_its_encoding(replay, tmp_path):
    (tmp_path / "game.ddz").write_bytes(TEXT.encode("gb18030"))
    assert "--encoding" in replay(tmp_path / "game.ddz").stderr
    assert "张三" in replay(tmp_path / "game.ddz", "--encoding", "gb18030").stdout


def test_an_output_that_lacks_a_character_gets_a_question_mark():
    done = subprocess.run(
        [LANDLORD, "replay", "-", "--lang", "zh"],
        input=TEXT.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"[0] ??" in done.stdout
    assert "[2] Zoë".encode("cp1252") in done.stdout


def test_a_record_from_the_input_is_written_in_the_other_format():
    assert landlord("replay", "-", "--to", "json", input=TEXT).stdout == to_json(RECORD)


def test_a_wrong_record_gets_its_line_and_cause_and_nothing_else(replay, tmp_path):
    (tmp_path / "bad.ddz").write_text(TEXT + "0: pass\n", "utf-8")
    done = replay("bad.ddz")
    line, move = TEXT.count("\n") + 1, len(GAME.history) + 1
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        f"Error: bad.ddz: line {line}: move {move}, by seat 0, is illegal: the game is over\n"
    )


def test_an_endless_file_is_refused_without_being_read_and_a_missing_one_by_name(tmp_path):
    assert "too large" in landlord("replay", "/dev/zero").stderr
    missing = landlord("replay", "none.ddz", cwd=tmp_path)
    assert missing.stderr == "Error: cannot read none.ddz: No such file or directory\n"


def test_in_a_terminal_keys_step_forwards_back_and_to_any_move(tmp_path):
    (tmp_path / "game.ddz").write_text(TEXT, "utf-8")
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        [LANDLORD, "replay", "game.ddz"], cwd=tmp_path, stdin=terminal, stdout=terminal
    ) as process:
        os.close(terminal)
        os.write(keyboard, f"\n\nb\nwhat\n{len(GAME.history)}\nq\n".encode())
        shown = b""
        while b"win" not in shown.partition(b"0 is the deal")[2]:
            shown += os.read(keyboard, 4096)
        assert process.wait(60) == 0
    os.close(keyboard)
    moves = [int(number) for number in re.findall(rb"(\d+)\. \[", shown)]
    assert moves == [1, 2, 1, len(GAME.history)]


def ending(names, landlord):
    """Seat 0 goes out."""
    game = Game.from_position(["3A", "45", "67"], landlord=landlord)
    for seat, move in (0, "A"), (1, Choice.PASS), (2, Choice.PASS), (0, "3"):
        game = game.apply(seat, move)
    return to_record(game, names)


MANY = [ending("abb", 0), ending("baa", 0), ending("aba", 1)]
LINES = "".join(map(to_json_line, MANY))


def test_many_games_are_listed_and_filtered_to_a_sides_losses(replay):
    assert replay("-", input=LINES).stdout.splitlines() == [
        "     1  a won 2 as the landlord against b, in 4 moves",
        "     2  b won 2 as the landlord against a, in 4 moves",
        "     3  b lost 2 as the landlord against a, in 4 moves",
        "Games: 3, each checked.",
    ]
    lost = replay("-", "--lost-by", "b", input=LINES).stdout
    assert re.findall(r"^ +(\d)", lost, re.MULTILINE) == ["1", "3"]
    kept = replay("-", "--lost-by", "landlord", "--to", "json", input=LINES).stdout
    assert kept == to_json_line(MANY[2])
    unknown = replay("-", "--lost-by", "c", input=LINES).stderr
    assert unknown == "Error: nobody is called 'c': choose landlord, peasants, or from 'a', 'b'\n"


def test_one_of_many_games_is_chosen_by_its_number_and_a_bad_line_is_named(replay):
    assert replay("-", "--game", 2, "--to", "text", input=LINES).stdout == to_text(MANY[1])
    assert replay("-", "--game", 4, input=LINES).stderr == "Error: - has no game 4\n"
    assert "line 4: " in replay("-", "--check", input=LINES + "{}").stderr


@pytest.mark.parametrize("bad", ["{}", '{"formatVersion":', "hello"])
def test_a_bad_line_ends_a_listing_with_its_error_alone(replay, tmp_path, bad):
    (tmp_path / "games.jsonl").write_text(f"{LINES}{bad}\n{LINES}")
    done = replay("games.jsonl")
    assert (done.returncode, done.stdout.count("\n")) == (1, 3)
    assert re.fullmatch("Error: games.jsonl: line 4: .*\n", done.stderr)


def test_an_array_of_records_is_listed_as_its_lines_are(replay):
    array = f"[{','.join(LINES.splitlines())}]"
    assert replay("-", input=array).stdout == replay("-", input=LINES).stdout
    assert replay("-", input="[]").stderr == "Error: - has no games\n"


def test_in_a_terminal_a_listed_game_is_stepped_through_in_chinese_with_the_play_to_beat(tmp_path):
    (tmp_path / "games.jsonl").write_text(LINES)
    keyboard, terminal = pty.openpty()
    command = [LANDLORD, "replay", "games.jsonl", "--lang", "zh"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=terminal, stdout=terminal) as process:
        os.close(terminal)
        os.write(keyboard, b"3\n2\n4\nq\nq\n")
        shown = b""
        while "农民获胜".encode() not in shown:
            shown += os.read(keyboard, 4096)
        assert process.wait(60) == 0
    os.close(keyboard)
    assert re.search(
        r"2\. \[1\] b  不出.*地主  45.*要压的牌：A \[0\]", shown.decode(errors="ignore"), re.S
    )


def test_a_review_judges_one_seats_moves_under_their_numbers_in_the_replay():
    game = Game.from_position(["3A", "K", "4"])
    for seat, move in (0, "3"), (1, "K"):
        game = game.apply(seat, move)
    lost = to_text(to_record(game, "abc"))
    english, chinese = (
        landlord("replay", "-", "--review", 0, "--lang", lang, input=lost).stdout
        for lang in ("en", "zh")
    )
    assert "Move 1 cost 100% of the chance to win: A was better than 3." in english
    assert re.search(
        r"1\. \[0\] a  3 .*\n +Your cards: 3 A\n.*\n.*: 0%\n(?s:.*) +Better: A (?s:.*) +2\. ",
        english,
    )
    assert english.count("Win chance") == 1
    assert "It can let the next player go out." in english
    assert "第 1 手损失 100% 胜率：A 好于 3。" in chinese


def test_a_review_of_many_games_sums_up_a_seat_or_a_name(replay, tmp_path):
    def timid(view):
        return view.choices()[0] if view.to_beat else calling_bot(view)

    with open(tmp_path / "games.jsonl", "w") as file:
        for number in range(2):
            game, own = Game.from_seed(b"%d" % number), number
            while not game.is_over:
                bot = timid if game.to_act[0] == own else calling_bot
                game = game.apply(game.to_act[0], bot(game.view(game.to_act[0])))
            file.write(
                to_json_line(to_record(game, ["Bo" if n != own else "张三" for n in range(3)]))
            )
    english = replay(tmp_path / "games.jsonl", "--review", "张三", "--lang", "en").stdout
    assert english.startswith("Games judged: 2, ")
    assert re.search(r"Following +[0-9.]+% .* [1-9][0-9]*/[0-9]+  █+\n", english)
    assert "No area stands out yet." in english
    chinese = replay(tmp_path / "games.jsonl", "--review", 2, "--lang", "zh").stdout
    assert chinese.startswith("已评估 2 局") and "趋势" in chinese
    unknown = replay(tmp_path / "games.jsonl", "--review", "Cy").stderr
    assert "nobody is called 'Cy': choose from seats 0 to 2, or 'Bo', or '张三'" in unknown
