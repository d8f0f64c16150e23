import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from landlord.rules import Choice, Game, Rules, deal_cards
from landlord.v1 import game_pb2, record_pb2
from landlord.v1.records import (
    MAX_RECORD_BYTES,
    RecordError,
    read_record,
    replay,
    to_json,
    to_json_line,
    to_record,
    to_text,
)
from tests.support import strategies
from tests.support.records import NAMES, NONCES, SEED, record_of, sample_game

GAME = sample_game()
RECORD = record_of(GAME)
TEXT, JSON = to_text(RECORD), to_json(RECORD)
FIRST_PLAY = next(step for step in GAME.history if step.cards)


def line_of(text, start):
    return next(n for n, line in enumerate(text.splitlines(), 1) if line.strip().startswith(start))


def refusal(content):
    with pytest.raises(RecordError) as caught:
        read_record(content)
    return caught.value.line, str(caught.value)


@strategies.every_layout
@settings(max_examples=10)
@given(st.data())
def test_any_game_reads_back_as_it_was_written(players, data):
    states = data.draw(strategies.whole_games(players))
    record = record_of(states[-1], *states[0].shuffle, names=[*NAMES, "Di"][:players])
    for write in to_text, to_json, to_json_line:
        assert read_record(write(record).encode()) == record
    assert replay(record) == states


@pytest.mark.parametrize("write", [to_text, to_json])
def test_void_games_boards_positions_and_bots_read_back_too(write):
    declined = Game.from_deal(deal_cards(SEED))
    for _ in range(3):
        declined = declined.apply(declined.to_act[0], Choice.DECLINE)
    board = record_of(
        declined,
        nonces=[b""] * 3,
        origin=record_pb2.ORIGIN_BOARD,
        ending=game_pb2.ENDING_NOBODY_CALLED,
    )
    voided = record_of(Game.from_seed(SEED, NONCES), ending=game_pb2.ENDING_VOIDED)
    won = Game.from_position(["3T", "4", "5"], landlord=1).apply(0, "3").apply(1, "4")
    position = record_of(won, None, origin=record_pb2.ORIGIN_POSITION, contest_id="7")
    position.players[0].bot = position.players[1].bot = True
    position.players[1].house_level = 4
    position.actors[:] = game_pb2.ACTOR_TIMEOUT, game_pb2.ACTOR_HOUSE
    for record in (board, voided, position):
        assert read_record(write(record)) == record


@pytest.mark.parametrize("written", [TEXT, JSON], ids=["text", "json"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.encode("utf-32-be"),
        lambda text: f"; 好\n# a game\n  // of mine\n{text}".encode(),
        lambda text: f"/* a game\n of mine */ {text}".encode(),
        lambda text: text.replace("2027-01-15T08", "2027-01-15 08").encode(),
        lambda text: re.sub("15.08:00:00Z", "15 16:00+08:00", text).encode(),
        lambda text: ("\n \n" + text.replace("\n", " \t\n\n  ")).encode(),
        lambda text: f"```\n{text}```\n".encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(written, save):
    assert read_record(save(written)) == RECORD


@pytest.mark.parametrize("write", [to_text, to_json])
@pytest.mark.parametrize(
    ("name", "encoding"), [("Jürgen", "cp1252"), ("张三", "gbk"), ("張三", "big5")]
)
def test_a_legacy_code_page_is_never_guessed_and_is_read_once_named(write, name, encoding):
    record = record_of(GAME, names=[name, "Bo", "Cy"])
    saved = write(record).encode(encoding)
    line, message = refusal(saved)
    assert name in write(record).splitlines()[line - 1]
    assert re.search("legacy code page.*--encoding", message)
    assert read_record(saved, encoding) == record


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("ascii", "not text in ascii"), ("ansi", "not a text encoding"), ("hex", "not a text enc")],
)
def test_a_wrong_encoding_is_named(encoding, cause):
    with pytest.raises(RecordError, match=cause):
        read_record(TEXT.encode(), encoding)


@pytest.mark.parametrize("change_case", [str.lower, str.upper])
def test_case_matters_only_to_names(change_case):
    assert read_record(change_case(TEXT)) == record_of(GAME, names=map(change_case, NAMES))


def test_cards_may_be_typed_as_people_type_them_with_comments_beside():
    assert "T" in TEXT.partition("\n\n")[2]
    assert read_record(TEXT.replace("T", "10")) == RECORD
    spaced = re.sub(r"(?m)^(\d): ([^a-z\n]+)$", lambda m: f"{m[1]}：{' '.join(m[2])} ; 好", TEXT)
    assert read_record(f'; A fine game\n[Event "Cup"]\n{spaced}') == RECORD
    tens = re.sub(r'"text": "\w+"', lambda found: found[0].replace("T", "10"), JSON)
    assert read_record(tens) == RECORD


def test_a_response_as_grpcurl_prints_it_is_read():
    whole = json.dumps({"record": json.loads(JSON)}, indent=2).replace(
        "firstBidder", "first_bidder"
    )
    assert read_record(whole) == RECORD


@pytest.mark.parametrize("write", [to_text, to_json])
def test_a_name_stays_text(write):
    names = ['x"]\n[Scores "+9 +9 +9', "\x1b[2J\x9b\u2028\u202e", "; 0: pass \\n"]
    written = write(record_of(GAME, names=names))
    assert written.replace("\n", "").isprintable()
    assert [player.name for player in read_record(written).players] == names


@pytest.mark.parametrize(
    ("start", "replacement", "cause"),
    [
        ("[Format", '[Format "2"]', "format 2.*upgrade"),
        ("[Scores", '[Scores "+1 +1 -2"]', r"the scores are .*, not \+1 \+1 -2"),
        ("[Scores", '[Scores "many"]', "not a score for each of 3 seats"),
        ("[Seed", f'[Seed "{"00" * 32}"]', "SHA-256 is not the commitment"),
        ("[Seed", '[Seed "xyz"]', "hexadecimal"),
        ("[Hand1", '[Hand1 "3333444455556666B"]', "deal seat 1 .*, not 3333"),
        ("[Hand1", '[Hand1 "33X"]', "either joker"),
        ("[Kitty", '[Kitty "BR"]', "deal the kitty"),
        ("[First", f'[First "{(GAME.deal.first_bidder + 1) % 3}"]', "bid first"),
        ("[Landlord", f'[Landlord "{(GAME.landlord + 1) % 3}"]', "the landlord is seat"),
        ("[Ending", '[Ending "voided"]', "do not lead to this ending"),
        ("[Ending", '[Ending "draw"]', "not one of: played out"),
        ("[Rules", '[Rules "wild=on"]', "'wild' is not an option"),
        ("[Rules", '[Rules "base_stake=0"]', "base_stake must be"),
        ("[Rules", '[Rules "base_stake=none"]', "base_stake must be"),
        ("[Start", '[Start "01/02/2027"]', "not a time"),
        ("[Name0", '[Name0 "a"b"]', "write a quote"),
        ("[Mode", '[Format "1"]', "a second time"),
        ("[Mode", "[Mode leisure", "neither a tag"),
        (f"{FIRST_PLAY.seat}: {FIRST_PLAY.move}", f"{FIRST_PLAY.seat}: pass", "must lead"),
        (f"{FIRST_PLAY.seat}: {FIRST_PLAY.move}", f"{FIRST_PLAY.seat}: 3Z", "'z' is not a card"),
        (f"{FIRST_PLAY.seat}: {FIRST_PLAY.move}", f"{FIRST_PLAY.seat}: 22223333", "you (do|hold)"),
        (f"{FIRST_PLAY.seat}: {FIRST_PLAY.move}", f"{(FIRST_PLAY.seat + 1) % 3}: 3", "your turn"),
    ],
)
def test_a_wrong_line_is_named_with_its_cause(start, replacement, cause):
    lines, number = TEXT.splitlines(), line_of(TEXT, start)
    lines[number - 1] = replacement
    line, message = refusal("\r\n".join(["", *lines]).encode("utf-16"))
    assert line == number + 1
    assert re.match(f"line {line}: .*{cause}", message)


def test_a_record_of_the_variants_is_held_to_its_wild_rank_readings_and_shown_hands():
    rules = Rules(wild_cards=True, no_shuffle=True, show_hands=True, super_double=True)
    game = Game.from_seed(SEED, NONCES, rules, shown=[0, 2])
    game = strategies.play_randomly(game, random.Random(1))[-1]
    text, other = to_text(record_of(game)), "4" if game.wild == 3 else "3"
    assert '[Shown "0 2"]' in text
    assert " as " in text
    assert read_record(text.upper().replace(" AS ", "=")).steps == record_of(game).steps
    for old, new, cause in [
        (r'\[Wild ".', f'[Wild "{other}', f"the wild rank is {game.wild.letter}"),
        (" no_shuffle=on", "", "the seed and nonces deal seat 0"),
        (" show_hands=on", "", "only under show_hands"),
        (r"\[Shown.*", "", "illegal|the scores are"),
        (r" as \w+", "", "ambiguous"),
    ]:
        assert re.search(cause, refusal(re.sub(old, new, text))[1])


def finished_game(players):
    """A game in which everyone declines the first deal, and then moves at random."""
    game = Game.from_seed(SEED, rules=Rules(players=players))
    for choice in (*[Choice.DECLINE] * players, Choice.CALL, Choice.ROB):
        game = game.apply(game.to_act[0], choice)
    return strategies.play_randomly(game, random.Random(1))[-1]


@pytest.mark.parametrize(
    ("players", "old", "new", "start", "cause"),
    [
        (2, r'\[Aside "\w+', '[Aside "555566667', "[Aside", "deal aside .*, not 555566667"),
        (2, r'\[Aside "\w', '[Aside "3', "[Aside", "the deck for 2 players has no 3s"),
        (2, "\n1: pass", "\n2: pass", "2: pass", "seats are 0 and 1, not 2"),
        (2, r'\[Scores "', '[Scores "+0 ', "[Scores", "not a score for each of 2 seats"),
        (2, "players=2", "players=5", "[Rules", "players must be 2, 3 or 4"),
        (4, "players=4", "players=4 wild_cards=on", "[Rules", "wild_cards cannot be combined"),
        (4, "players=4", "standard", "[Hand3", "no seat 3: the Rules tag means players=3"),
        (4, r"\[First", '[Aside "5"]\n[First', "[Aside", "sets no cards aside"),
        (4, r"\[First", '[Purses "1 2 3"]\n[First', "[Purses", "a purse for each seat"),
    ],
)
def test_a_record_is_held_to_its_number_of_players(players, old, new, start, cause):
    text = re.sub(old, new, to_text(to_record(finished_game(players))), count=1)
    line, message = refusal(text)
    assert line == line_of(text, start) and re.search(cause, message)


def test_the_cards_aside_may_be_left_out_since_they_follow_from_the_rest():
    record = to_record(finished_game(2))
    assert len(record.aside) == 9
    assert read_record(re.sub(r"\[Aside.*\n", "", to_text(record))) == record


@pytest.mark.parametrize("players", [2, 4])
def test_given_deals_and_positions_read_back_in_every_game(players):
    rules = Rules(players=players)
    dealt = Game.from_deal(deal_cards(SEED, rules=rules), rules)
    dealt = dealt.apply(dealt.to_act[0], Choice.CALL)
    position = Game.from_position(["55K", "66", "777", "777"][:players], rules=rules)
    for start in dealt, position:
        record = to_record(strategies.play_randomly(start, random.Random(1))[-1])
        assert read_record(to_json(record)) == record
        assert to_text(read_record(to_text(record))) == to_text(record)


def test_a_hand_cannot_claim_a_second_copy_of_a_card_in_place_of_another():
    record = to_record(finished_game(4))
    cards = record.hands[0].cards
    at = next(
        n
        for n in range(2, 25)
        if cards[n - 2] != cards[n - 1] != cards[n] and cards[n - 1].rank == cards[n].rank
    )
    cards[at].CopyFrom(cards[at - 1])
    assert "do not deal seat 0" in refusal(to_json(record))[1]


def test_a_blank_line_comes_before_each_lead_in_every_game():
    for players in 2, 3, 4:
        game = finished_game(players)
        _, _, *tricks = to_text(to_record(game)).split("\n\n")
        assert len(tricks) == len(game.view(None).trick_starts)
        assert all(
            trick.split()[1::2][1 - players :] == ["pass"] * (players - 1) for trick in tricks[:-1]
        )


def test_a_position_with_a_handicap_has_no_record():
    with pytest.raises(ValueError, match="handicap"):
        to_record(Game.from_position(["5", "67"], rules=Rules(players=2), handicap=1))


def test_a_changed_nonce_or_stake_is_found_out():
    assert "the seed and nonces deal seat 0" in refusal(TEXT.replace('"0102"', '"0103"'))[1]
    assert refusal(TEXT.replace("base_stake=5", "base_stake=6"))[0] == line_of(TEXT, "[Scores")
    assert "without its seed" in refusal(re.sub(r"\[Seed.*\n", "", TEXT))[1]


def test_hands_with_the_right_ranks_but_other_suits_are_found_out():
    swapped = re.sub("CLUBS|HEARTS", lambda suit: "HEARTS" if suit[0] == "CLUBS" else "CLUBS", JSON)
    assert "do not deal seat 0" in refusal(swapped)[1]


def test_a_record_that_is_cut_short_or_runs_on_is_refused_at_its_last_line():
    lines = TEXT.splitlines()
    line, message = refusal("\n".join(lines[:-1]).rstrip())
    assert line >= len(lines) - 2
    assert "the moves stop here" in message
    assert refusal(TEXT + "0: pass\n")[0] == len(lines) + 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"CHOICE_CALL"', '"CHOICE_ROB"', "move 4.*illegal"),
        ('"CHOICE_CALL"', '"CHOICE_WAIT"', "move 4"),
        (f'"text": "{FIRST_PLAY.move}"', '"text": "BR"', "but its text"),
        ('"PLAY_KIND_SOLO"', '"PLAY_KIND_BOMB"', "kind or rank"),
        ('"scores": ["', '"scores": ["1", "', "the scores are"),
        ('"multiplier": "', '"multiplier": "1', "payments"),
        ('"firstBidder": ', '"firstBidder": "x", "y": ', "firstBidder"),
        ('"formatVersion": 1', '"formatVersion": 2', "upgrade"),
        ('"formatVersion"', '"formatversion"', "case"),
        ("2027-01-15T08:00:00Z", "01/02/2027", "not a time, such as"),
        ('"spring": true', '"teams": true', "no field named .teams"),
        ('"formatVersion": 1', '"formatVersion": "NA"', 'formatVersion cannot be "NA"'),
        ('"origin":', '"origin"', "not JSON"),
    ],
)
def test_wrong_json_gets_its_line_too(old, new, cause):
    line, message = refusal(JSON.replace(old, new, 1))
    assert line == JSON.count("\n", 0, JSON.index(old)) + 1
    assert re.search(cause, message)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"hello", "not a game record"),
        (b"{}", "not a game record"),
        (b"\x89PNG\r\n\x1a\n\xff\xff", "not text"),
        (b'{"a":' * 50_000, "nested too deeply"),
        (b'{"a":' + b"1" * 50_000 + b"}", "not a game record"),
        (b'{"steps": [' + b"{}," * 100_000 + b"{}]}", "more than 2,000 steps"),
        (b'{"landlord": 0, "landlord": 1}', "twice"),
        (b"[" * MAX_RECORD_BYTES, "at most 4,096 characters"),
        (TEXT.encode() + b"\n" * MAX_RECORD_BYTES, "too large"),
        (TEXT.encode() + b"0: pass\n" * 100_000, "more than 2,000 moves"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_no_record_is_refused_with_the_reason(content, cause):
    assert cause in refusal(content)[1]


@pytest.mark.parametrize("written", [TEXT, JSON], ids=["text", "json"])
def test_no_damage_crashes_the_reader_or_passes_for_another_result(written):
    chance = random.Random(1)
    pieces = ["", "-", "9" * 12, "null", "[]", "{}", '"', "\n", "\x1b", "1e999", "0", "2", "A"]
    for _ in range(150):
        at = chance.randrange(len(written))
        damaged = written[:at] + chance.choice(pieces) + written[at + chance.randrange(4) :]
        with suppress(RecordError):
            assert read_record(damaged).outcome == RECORD.outcome


def test_the_record_in_the_manual_is_true():
    manual = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    shown = re.search(r'```\n(\[Format "1"\].*?)```', manual, re.DOTALL)[1]
    assert to_text(read_record(shown)) == shown
