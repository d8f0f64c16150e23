import pytest

from landlord.rules import Game, Rules
from landlord.v1 import game_pb2
from landlord.v1.records import RecordError, to_json_line, to_record, writing_records
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.research import decisions
from tests.support.records import record_of, sample_game

ASKED = []


def watched(view):
    ASKED.append((view, move := load_bot("novice")(view)))
    return move


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"full": True},
        {"rules": Rules(players=2), "handicap": 3},
        {"rules": Rules(players=4), "full": True},
    ],
)
def test_the_decisions_in_an_arenas_file_are_those_that_the_bot_was_asked_for(tmp_path, options):
    name = f"{__name__}:watched"
    ASKED.clear()
    pairs = list(play_pairs(Match(name, "skilled", recorded=True, **options), 2))
    with writing_records(tmp_path / "games.jsonl.gz") as write:
        for record in (record for pair in pairs for record in pair.records):
            write(record)
    own = list(decisions(tmp_path / "games.jsonl.gz", name))
    assert [(view, move) for view, move, _ in own] == ASKED
    assert own[0].outcome.won(own[0].view.seat) == pairs[0].wins[0]
    assert len(list(decisions(tmp_path / "games.jsonl.gz"))) > len(own)


def test_timeouts_and_void_games_teach_nothing_and_a_bad_line_is_named(tmp_path):
    record = record_of(game := sample_game())
    record.actors[0] = record.actors[9] = game_pb2.ACTOR_TIMEOUT
    void = to_record(Game.from_position(["34", "5", "6"]).apply(0, "3"))
    (tmp_path / "games").write_text(to_json_line(record) + to_json_line(void) + "{}\n", "utf-8")
    read = []
    with pytest.raises(RecordError, match="line 3: this is not a game record"):
        read.extend(decisions(tmp_path / "games"))
    assert [move for _, move, _ in read] == [s.move for s in game.history[1:9] + game.history[10:]]
    assert len(read[0].view.history) == 1
