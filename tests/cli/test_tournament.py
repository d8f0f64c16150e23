import json

from harness.processes import landlord
from landlord.v1.records import read_record
from tests.support.tournaments import recount, recount_knockout


def test_one_command_ranks_a_users_bots_and_saves_games_that_bear_it_out(tmp_path):
    (tmp_path / "mine.py").write_text("def lowest(view):\n    return view.legal_moves()[0]\n")
    flags = "--count", 2, "--rounds", 2, "--deals-per-round", 1, "--records", "games", "--json"
    done = landlord("tournament", "mine:lowest", "novice", *flags, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    rows = result["standings"]
    assert result["deals"] == 2
    assert sorted(row["bot"] for row in rows) == sorted(
        ["mine:lowest", "novice", "Skilled bot"] * 2
    )
    games = [read_record(path.read_bytes()) for path in (tmp_path / "games").iterdir()]
    assert len(games) == 4
    assert {row["name"]: (row["matchpoints"], row["score"]) for row in rows} == recount(games)


def test_a_knockout_of_bots_plays_down_to_one_table(tmp_path):
    flags = "--count", 4, "--players", 2, "--deals-per-round", 1, "--records", "games", "--json"
    done = landlord("tournament", "novice", "--knockout", *flags, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    rows = json.loads(done.stdout)["standings"]
    assert [row["round"] for row in rows] == [2, 2, 1, 1]
    games = [read_record(path.read_bytes()) for path in sorted((tmp_path / "games").iterdir())]
    ranking = [(row["name"], row["round"], row["score"]) for row in rows]
    assert ranking == recount_knockout(games, sorted(row["name"] for row in rows))


def test_a_bot_that_cannot_be_loaded_is_named_before_anything_starts():
    done = landlord("tournament", "nowhere:bot")
    assert done.returncode == 1
    assert done.stderr.startswith("Error: cannot load the bot nowhere:bot")
