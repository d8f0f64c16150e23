import json
from random import Random

import pytest

from landlord.rules import Choice, Game, Phase, Rules
from landlord.v1 import game_pb2, table_pb2
from landlord.v1.records import to_record, writing_records
from landlord_clients.ai import load_bot
from landlord_clients.cli import collusion
from landlord_clients.cli.errors import CommandError
from landlord_clients.fair_play import find_suspects, signs
from landlord_clients.fair_play.census import Census
from landlord_clients.fair_play.mistakes import judge_moves

CHEAT, FRIEND, WEAK = "Cheat \x1b[2J", "Friend", "Weak"


def played(names, random):
    """Returns a game. `CHEAT` gives up against `FRIEND`, and `WEAK` against everyone."""
    game = Game.from_seed(random.randbytes(32), rules=Rules(players=len(names)))
    while game.to_act:
        view = game.view(seat := game.to_act[0])
        move = load_bot("skilled")(view)
        if view.phase is Phase.PLAYING:
            sides = names[seat], names[view.landlord]
            is_thrown = names[seat] == CHEAT and FRIEND in names and {*sides} <= {CHEAT, FRIEND}
            move = view.timeout_move() if is_thrown or names[seat] == WEAK else move
        game = game.apply(seat, move)
    return to_record(game, names)


def export(path, tables):
    random = Random(1)
    with writing_records(path) as write:
        for names in tables:
            write(played(random.sample(names, len(names)), random))
    return path


def test_a_player_who_throws_games_to_one_other_comes_first_and_a_weak_one_does_not(
    tmp_path, capsys
):
    tables = [[CHEAT, FRIEND, "Ann"], [WEAK, "Bo", "Cy"]] * 12
    tables += [
        [CHEAT, "Di", "Bo"],
        [WEAK, "Ed", FRIEND],
        [CHEAT, "Cy", "Ed"],
        [WEAK, "Di", "Ann"],
    ] * 4
    collusion.command(export(tmp_path / "games.jsonl.gz", tables), top=8, judge=8, as_json=True)
    report = json.loads(printed := capsys.readouterr().out)
    first, *others = report["pairs"]
    assert (report["games"], report["players"], "\x1b" in printed) == (40, 8, False)
    assert [player["name"] for player in first["players"]] == [CHEAT, FRIEND]
    assert first["flow"]["amount"] == sum(game["paid"] or 0 for game in first["games"]) > 0
    assert first["games"][0]["mistakes"][0]["by"] == 0
    assert first["help"][0]["surprise"] > max(h["surprise"] for one in others for h in one["help"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_text_names_the_games_of_any_layout_and_escapes_names(tmp_path, capsys, players):
    file = export(tmp_path / "games.jsonl", [[CHEAT, FRIEND, "Ann", "Bo"][:players]] * 3)
    collusion.command(file, top=1, judge=6)
    text = capsys.readouterr().out
    assert text.startswith(f"3 games, {players} players.")
    assert all(f"Game {number}: " in text for number in (1, 2, 3))
    assert "\x1b" not in text


def test_only_a_players_own_moves_are_held_against_them():
    record = played([WEAK, "Ann", "Bo"], Random(1))
    (mistakes,) = judge_moves(record, {0}).values()
    assert Choice.PASS in [mistake.move for mistake in mistakes if mistake.cost]
    record.actors[:] = [game_pb2.ACTOR_TIMEOUT] * len(record.steps)
    assert judge_moves(record, {0}) == {0: []}


def test_meetings_are_weighed_against_who_else_was_there():
    game = played(["Ann", "Bo", "Cy"], Random(1))

    def meetings(others_hour=0, **fields):
        """Ann and Bo share ten games, and 300 strangers play at `others_hour`."""
        tables = [(0, "Ann", "Bo", f"Third {n}") for n in range(10)]
        tables += [(others_hour, f"A{n}", f"B{n}", f"C{n}") for n in range(100)]
        records = [type(game)(outcome=game.outcome, **fields) for _ in tables]
        for record, (hour, *names) in zip(records, tables, strict=True):
            record.start_time.seconds = hour * 3600
            record.players.extend(table_pb2.Occupant(name=name) for name in names)
        ann, bo, *_ = Census(records).players.values()
        return signs.meetings(ann, bo, ann.games)

    assert meetings().surprise == signs.MAX_MEETING_SURPRISE
    assert meetings(others_hour=5).expected == pytest.approx(10)
    assert meetings(mode=table_pb2.MODE_LEISURE) == (0, 0, 0)


def test_a_bad_file_is_refused_with_its_line_and_a_repeated_game_counts_once(tmp_path):
    record, file = played(["Ann", "Bo", "Cy"], Random(1)), tmp_path / "games.jsonl"
    record.game_id = "0" * 20 + ".00000001"
    with writing_records(file) as write:
        for _ in range(3):
            write(record)
    assert find_suspects(file, 5) == (1, 3, [])
    file.write_text(file.read_text() + '{"steps": 1}\n')
    with pytest.raises(CommandError, match="line 4"):
        collusion.command(file)
    with pytest.raises(CommandError, match="not a file"):
        collusion.command(tmp_path)
