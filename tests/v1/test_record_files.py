import gzip
import json
import random
import re
import tracemalloc

import pytest

from landlord.rules import Choice, Game, Rules, deal_cards
from landlord.v1 import game_pb2, record_pb2
from landlord.v1.records import (
    RecordError,
    _reader,
    read_record,
    read_records,
    replay,
    to_json,
    to_json_line,
    to_record,
    to_text,
    writing_records,
)
from tests.support.records import NAMES, record_of, sample_game

WILD = Rules(wild_cards=True, show_hands=True)


def played(game, moves=1000):
    choose = random.Random(1).choice
    while not game.is_over and len(game.history) < moves:
        game = game.apply(game.to_act[0], choose(game.legal_moves()))
    return game


def declined(game):
    for _ in range(3):
        game = game.apply(game.to_act[0], Choice.DECLINE, redeal=False)
    return game


def called(game):
    return game.apply(game.to_act[0], Choice.CALL)


RECORDS = [to_record(played(Game.from_seed(bytes([seed]))), NAMES) for seed in range(3)]
LINES = [to_json_line(record) for record in RECORDS]


@pytest.mark.parametrize(
    ("game", "origin", "ending"),
    [
        (played(Game.from_seed(b"a", (b"n", b"", b""))), "SEED", "PLAYED_OUT"),
        (played(called(Game.from_deal(deal_cards(b"a")))), "DEAL", "PLAYED_OUT"),
        (played(called(Game.from_deal(deal_cards(b"a"), WILD, shown=[1]))), "DEAL", "PLAYED_OUT"),
        (played(Game.from_position(["3345", "66", "7A"], leader=1)), "POSITION", "PLAYED_OUT"),
        (declined(Game.from_deal(deal_cards(b"a"), WILD)), "DEAL", "NOBODY_CALLED"),
        (declined(Game.from_seed(b"a")), "SEED", "NOBODY_CALLED"),
        (played(Game.from_seed(b"a"), moves=12), "SEED", "VOIDED"),
    ],
)
def test_any_game_becomes_a_record_that_reads_back_in_every_form(game, origin, ending):
    record = to_record(game, NAMES)
    assert record_pb2.Origin.Name(record.origin) == f"ORIGIN_{origin}"
    assert game_pb2.Ending.Name(record.ending) == f"ENDING_{ending}"
    assert read_record(to_json(record)) == read_record(to_json_line(record)) == record
    again = replay(read_record(to_text(record)))[-1]
    assert [step[:2] for step in again.history] == [step[:2] for step in game.history]
    assert again.outcome == game.outcome


def test_a_given_deal_must_share_out_one_deck():
    text = to_text(to_record(Game.from_deal(deal_cards(b"a"))))
    kitty = next(line for line in text.splitlines() if line.startswith("[Kitty"))
    with pytest.raises(RecordError, match=r"line \d+: .* does not have that many"):
        read_record(text.replace(kitty, '[Kitty "BR2"]'))


@pytest.mark.parametrize("name", ["games.jsonl", "games.jsonl.gz"])
def test_many_records_are_written_a_line_each_and_read_back(tmp_path, name):
    with writing_records(tmp_path / name) as write:
        for record in RECORDS:
            write(record)
    saved = (tmp_path / name).read_bytes()
    assert (gzip.decompress(saved) if name.endswith("gz") else saved).count(b"\n") == 3
    assert list(read_records(tmp_path / name)) == RECORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lines_as_windows_saves_them_with_blanks_and_comments_read_the_same(tmp_path, encoding):
    text = "# three games\n\n" + "\n".join(LINES).rstrip()
    (tmp_path / "games").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert list(read_records(tmp_path / "games")) == RECORDS


@pytest.mark.parametrize("write", [to_json, to_json_line])
def test_a_file_of_one_record_is_read_too(tmp_path, write):
    (tmp_path / "game").write_text(write(RECORDS[0]), "utf-8")
    assert list(read_records(tmp_path / "game")) == RECORDS[:1]


@pytest.mark.parametrize("place", [1, 2, 4])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (LINES[0][:500].encode(), "this is not JSON"),
        (LINES[0].replace('"scores":["', '"scores":["1","').strip().encode(), "the scores are"),
        (LINES[0].strip().encode("gb18030"), "this is not text in UTF-8"),
        (b"{" + b" " * (1 << 20), "this is too large"),
    ],
    ids=["cut", "false", "legacy", "long"],
)
def test_a_bad_line_is_named_after_the_good_ones_before_it_are_read(tmp_path, place, bad, cause):
    lines = [line.encode() for line in LINES]
    lines.insert(place - 1, bad + b"\n")
    (tmp_path / "games").write_bytes(b"".join(lines))
    read = []
    with pytest.raises(RecordError, match=f"line {place}: {cause}"):
        read.extend(read_records(tmp_path / "games"))
    assert read == RECORDS[: place - 1]


def test_a_compressed_file_that_was_cut_short_says_where(tmp_path):
    (tmp_path / "games.gz").write_bytes(gzip.compress("".join(LINES).encode())[:-40])
    with pytest.raises(RecordError, match="line 3: the compressed file is cut short"):
        list(read_records(tmp_path / "games.gz"))


def test_the_first_record_of_a_large_file_is_read_without_the_rest(tmp_path):
    (tmp_path / "games.gz").write_bytes(gzip.compress(LINES[0].encode() * 100) * 100)
    tracemalloc.start()
    first = next(read_records(tmp_path / "games.gz"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first == RECORDS[0]
    assert peak < 2_000_000


OBJECTS = [json.loads(line) for line in LINES]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2, sort_keys=True, ensure_ascii=False),
        "[\n" + ",".join(LINES) + "]\n",
        "/* three\ngames */\n[\n// mine\n" + ",\n# and\n".join(LINES) + "]",
        json.dumps([{"record": record} for record in OBJECTS]),
        "".join(json.dumps(record, indent=2) + "\n" for record in OBJECTS),
    ],
    ids=["one line", "indented", "a line each", "comments", "responses", "jq"],
)
def test_an_array_of_records_is_read_in_any_layout(tmp_path, text):
    (tmp_path / "games").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert list(read_records(tmp_path / "games")) == RECORDS
    assert list(read_records(tmp_path / "games", skip=2)) == RECORDS[2:]


def test_an_array_on_one_line_may_be_of_any_size(tmp_path):
    (tmp_path / "games").write_text(json.dumps(OBJECTS * 400), "utf-8")
    tracemalloc.start()
    last = list(read_records(tmp_path / "games", skip=1197))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last == RECORDS
    assert peak < 12_000_000 < (tmp_path / "games").stat().st_size


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (
            "\n" + to_json(RECORDS[1]).replace('n": 1', 'n": 2', 1) + "]",
            "line 4: game 2: .*upgrade",
        ),
        (LINES[1].replace('"scores":["', '"scores":["1","') + "]", "line 2: game 2: the scores"),
        ("{\n\n" + LINES[1][1:500], "line 4: game 2: this is not JSON"),
        ('{"a":' * 50_000, "line 2: game 2: .* nested too deeply"),
        ("{" + " " * (3 << 20) + "}]", "line 2: game 2: this is too large"),
        ("7]", "line 2: this is not a game record"),
        ("", "line 2: the array is cut short after game 1"),
        ("]\n[]", "line 3: .* more after the array"),
    ],
    ids=["later", "false", "cut", "deep", "long", "number", "open", "two"],
)
def test_a_bad_record_in_an_array_is_named_by_its_line_and_number(tmp_path, rest, cause):
    (tmp_path / "games").write_text(f"[{LINES[0]},{rest}", "utf-8")
    read = []
    with pytest.raises(RecordError, match=cause):
        read.extend(read_records(tmp_path / "games"))
    assert read == RECORDS[:1]


def test_the_reader_of_one_record_names_an_array_as_such():
    with pytest.raises(RecordError, match="an array of records"):
        read_record(json.dumps(OBJECTS))


def exported():
    """Returns a record with every field that a server adds."""
    game = sample_game()
    connection = {"seat": 0, "time": {"seconds": 1_800_000_001, "nanos": 5_000_000}}
    seconds = [at / 4 for at in range(len(game.history))]
    return record_of(game, step_seconds=seconds, connections=[connection], user_ids=["a:1", "", ""])


WRITTEN = [
    exported(),
    to_record(played(called(Game.from_seed(b"w", rules=WILD, shown=[1])))),
    to_record(played(called(Game.from_deal(deal_cards(b"a"))))),
    to_record(played(Game.from_position(["3345", "66", "7A"], leader=1))),
    to_record(declined(Game.from_seed(b"a"))),
    to_record(played(Game.from_seed(b"a"), moves=12)),
]


@pytest.mark.parametrize("write", [to_json, to_json_line])
@pytest.mark.parametrize("record", WRITTEN)
def test_what_we_write_never_needs_the_slow_reader(record, write, monkeypatch):
    monkeypatch.delattr(_reader, "parse_json")
    assert read_record(write(record)) == record


def verdict(line):
    try:
        return read_record(line)
    except RecordError as error:
        return str(error)


def damaged(line, chance):
    """Returns the line with one token changed, or one member or item repeated or left out."""
    tokens = list(re.finditer(r'"[^"]*"|[\w.]+', line))
    if chance.random() < 0.3:
        part = chance.choice(list(re.finditer(r'"\w+":[^,{\[]+,|\{[^{}]*\},', line)))
        return line[: part.start()] + part[0] * chance.choice([0, 2]) + line[part.end() :]
    token = chance.choice(tokens)
    alike = [other[0] for other in tokens if other[0][:5] == token[0][:5]]
    odd = ["0", "1", "2", "-1", "1.0", "null", '""', '"1"', "[]", "{}"]
    new = chance.choice(chance.choice([alike, odd, [other[0] for other in tokens]]))
    return line[: token.start()] + new + line[token.end() :]


@pytest.mark.parametrize("record", WRITTEN)
def test_the_quick_reader_and_the_slow_one_agree_on_any_damage(record, monkeypatch):
    chance, line = random.Random(0), to_json_line(record)
    lines = [damaged(line, chance) for _ in range(40)]
    quickly = list(map(verdict, lines))
    monkeypatch.setattr(_reader, "parse_complete_json", lambda _: None)
    assert quickly == list(map(verdict, lines))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"seat":1,', '"seat":2,"seat":1,'),
        ('"seat":1,', '"seat" :2,"seat":1,'),
        ('"origin":', '"steps":[],"origin":'),
        ('"ending":', '"players":[],"ending":'),
        ('"play":', '"choice":"CHOICE_PASS","play":'),
    ],
)
def test_a_line_that_says_one_thing_twice_is_refused(old, new):
    with pytest.raises(RecordError, match=r"twice|multiple"):
        read_record(LINES[0].replace(old, new, 1))
