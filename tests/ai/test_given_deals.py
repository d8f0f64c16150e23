import json
import pickle
from pathlib import Path

import pytest

from harness.processes import landlord
from landlord.rules import Rules, deal_cards, format_cards
from landlord.v1.records import read_records, to_json_line
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.ai.arena.deals import read_deals

HANDS = "33334444555566667", "777888899992222BR", "TTTJJJJQQQKKKKAAA"
LINE = f"{' '.join(HANDS)} TQA"
THEIRS = {
    "landlord": [*[3, 4, 5, 6] * 4, 7, 10, 12, 14],
    "landlord_down": [7, 7, 7, *[8, 9, 17] * 4, 20, 30],
    "landlord_up": [*[10, 12, 14] * 3, *[11, 13] * 4],
    "three_landlord_cards": [10, 12, 14],
}


@pytest.mark.parametrize(
    "content",
    [
        LINE.encode(),
        f"# one deal\r\n\r\n{LINE.replace(' ', ', ').replace('T', '10 ')}\r\n".encode("utf-16"),
        f"{HANDS[0]}TQA\t{HANDS[1]}\t{HANDS[2].lower()}\tTQA  # the landlord's twenty".encode(),
        *(pickle.dumps([THEIRS], protocol) for protocol in (2, 5)),
    ],
)
def test_a_deal_is_read_from_a_line_or_from_douzeros_pickle(tmp_path, content):
    (tmp_path / "deals").write_bytes(content)
    (deal,) = read_deals(tmp_path / "deals")
    assert (*map(format_cards, deal.hands), format_cards(deal.kitty)) == (*HANDS, "TQA")
    assert deal.first_bidder == 0


@pytest.mark.parametrize("players", [2, 4])
def test_deals_for_two_and_four_come_from_lines_and_records_of_that_game_alone(tmp_path, players):
    rules, lines, games = Rules(players=players), tmp_path / "deals", tmp_path / "games.jsonl"
    dealt = deal_cards(b"", rules=rules)
    lines.write_text(line := " ".join(map(format_cards, (*dealt.hands, dealt.kitty))))
    match = Match("novice", "random", rules=rules, given=read_deals(lines, rules), recorded=True)
    games.write_text("".join(map(to_json_line, next(play_pairs(match, 1)).records)), "utf-8")
    (deal,) = read_deals(games, rules)
    assert " ".join(map(format_cards, (*deal.hands, deal.kitty))) == line
    with pytest.raises(ValueError, match=f"game 1 is for players={players}, but the match has"):
        read_deals(games)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "deals holds no deals"),
        (f"{LINE}\n\n{LINE[1:]}".encode(), "deals: line 3: a deal has 17, 17, 17 and 3 cards"),
        (LINE.replace("TQA", "3QA").encode(), "line 1: the deck does not have that many of 3"),
        (LINE[:-4].encode(), "line 1: with players=3, a deal is 3 hands"),
        (pickle.dumps([THEIRS, Trap()]), r"holds more than lists.*\(STACK_GLOBAL\)"),
        (pickle.dumps([THEIRS, THEIRS | {"landlord": [15]}]), "deal 2: a deal has landlord, "),
        (pickle.dumps([THEIRS])[:-9], "deals: .*"),
        (b"\x80\x02]r\xff\xff\xff\x7f.", "LONG_BINPUT"),
        (pickle.dumps(THEIRS), "not a list of deals"),
    ],
)
def test_a_bad_file_is_named_with_the_place_and_runs_nothing(tmp_path, monkeypatch, content, cause):
    monkeypatch.chdir(tmp_path)
    Path("deals").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_deals(Path("deals"))
    assert not Path("sprung").exists()


def test_the_arena_records_a_given_deal_and_plays_it_again_from_the_records(tmp_path):
    (tmp_path / "deals.txt").write_text(LINE)
    command = "arena", "skilled", "novice", "--json", "--deals-from"
    first = landlord(*command, "deals.txt", "--records", "games.jsonl", cwd=tmp_path)
    again = landlord(*command, "games.jsonl", cwd=tmp_path)
    alone, as_two = read_records(tmp_path / "games.jsonl")
    assert [player.name for player in alone.players] == ["skilled", "novice", "novice"]
    assert not alone.HasField("proof")
    expected = 1, alone.outcome.scores[0], -as_two.outcome.scores[0]
    for result in json.loads(first.stdout), json.loads(again.stdout):
        assert (result["deals"], result["points_alone"], result["points_as_two"]) == expected
