import os
import pty
import re
import subprocess

from landlord.v1.records import to_json, to_text
from tests.support.processes import LANDLORD, landlord
from tests.support.records import record_of, sample_game

GAME = sample_game()
RECORD = record_of(GAME, names=["张三", "\x1b[2J[bold red]x", "Zoë"])
TEXT = to_text(RECORD)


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


def test_a_record_from_the_input_is_written_in_the_other_format():
    assert landlord("replay", "-", "--to", "json", input=TEXT).stdout == to_json(RECORD)


def test_a_wrong_record_gets_its_line_and_cause_and_nothing_else(tmp_path):
    (tmp_path / "bad.ddz").write_text(TEXT + "0: pass\n", "utf-8")
    done = landlord("replay", "bad.ddz", cwd=tmp_path)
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
