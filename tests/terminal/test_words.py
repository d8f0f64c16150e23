import ast
from pathlib import Path
from string import Formatter

import pytest
from rich.cells import cell_len

import landlord_clients
from landlord.rules import Rank, Rules, parse_cards, parse_play, resolve_play
from landlord.v1 import (
    cards_pb2,
    coins_pb2,
    errors_pb2,
    game_pb2,
    lobby_pb2,
    player_pb2,
    record_pb2,
    records,
    table_pb2,
)
from landlord.v1.convert import cards_from_proto, cards_to_proto, play_to_proto
from landlord_clients.sdk import LandlordError
from landlord_clients.terminal import commands
from landlord_clients.terminal.commands import Verb, parse_command, resolve_move
from landlord_clients.terminal.words import (
    coins,
    language,
    narration,
    ratings,
    refusals,
    reviews,
    terms,
)
from landlord_clients.terminal.words.columns import Number, align

BIDDING = game_pb2.GameView(
    phase=game_pb2.PHASE_BIDDING, choices=[game_pb2.CHOICE_DECLINE, game_pb2.CHOICE_ROB]
)
DOUBLING = game_pb2.GameView(
    phase=game_pb2.PHASE_DOUBLING, choices=[game_pb2.CHOICE_NO_DOUBLE, game_pb2.CHOICE_DOUBLE]
)
PLAYING = game_pb2.GameView(phase=game_pb2.PHASE_PLAYING, choices=[game_pb2.CHOICE_PASS])


def test_every_text_has_a_translation_with_the_same_blanks():
    root = Path(landlord_clients.__file__).parent
    english = {
        node.args[0].value
        for path in [*(root / "terminal").rglob("*.py"), *(root / "cli").glob("*.py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_"
    }
    assert english == set(language.chinese())

    def blanks(text):
        return {part[1:] for part in Formatter().parse(text) if part[1]}

    assert [key for key, text in language.chinese().items() if blanks(key) != blanks(text)] == []


def test_every_reason_that_a_player_can_meet_is_translated():
    language.set_language("zh")
    for name in errors_pb2.ErrorReason.keys()[1:]:
        error = LandlordError(name.removeprefix("ERROR_REASON_"), "only English")
        if error.reason != "CURSOR_EXPIRED":
            assert not refusals.explain_move(error, "3", BIDDING).isascii(), name


@pytest.mark.parametrize(
    ("enum", "word"),
    [
        (cards_pb2.Rank, terms.rank),
        (cards_pb2.PlayKind, terms.kind),
        (game_pb2.Choice, terms.choice),
        (game_pb2.Cause, terms.cause),
        (table_pb2.Emote, terms.emote),
        (table_pb2.Mode, terms.mode),
        (coins_pb2.LedgerCause, coins.cause),
    ],
)
def test_every_value_of_the_api_has_a_word_and_a_later_one_does_no_harm(enum, word):
    assert "?" not in map(word, enum.values()[1:])
    assert word(999) == "?"


@pytest.mark.parametrize(
    ("variables", "spoken"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh"),
        ({"LANG": "fr_FR"}, "en"),
        ({}, "en"),
    ],
)
def test_the_locale_chooses_the_language(monkeypatch, variables, spoken):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert language.locale_language() == spoken


@pytest.mark.parametrize(
    "line",
    ["TJQKA", "10 J Q K A", "10jqka", "0JQKA", "a k q j 10", "１０ＪＱＫＡ", "play 10-J-Q-K-A"],
)
def test_cards_are_taken_as_people_type_them(line):
    cards = cards_from_proto(resolve_move(parse_command(line), PLAYING).cards.cards)
    assert sorted(cards) == sorted(parse_cards("TJQKA"))


def test_no_command_hides_a_play():
    for word in filter(None, commands._VERBS):
        with pytest.raises(ValueError, match=r"is not a card|either joker"):
            parse_cards(word)
    assert parse_command("q").verb is Verb.CARDS


@pytest.mark.parametrize("spoken", ["en", "zh"])
def test_each_choice_can_be_typed_as_it_is_shown(spoken):
    language.set_language(spoken)
    for choice in game_pb2.Choice.values()[1:]:
        game = game_pb2.GameView(phase=game_pb2.PHASE_BIDDING, choices=[choice])
        assert resolve_move(parse_command(terms.choice(choice)), game).choice == choice


@pytest.mark.parametrize(
    ("line", "game", "choice"),
    [
        ("Y", BIDDING, "ROB"),
        ("call", BIDDING, "ROB"),
        ("pass", BIDDING, "DECLINE"),
        ("３", BIDDING, "BID_3"),
        ("yes", DOUBLING, "DOUBLE"),
        ("n", DOUBLING, "NO_DOUBLE"),
        ("call", DOUBLING, "CALL"),
        ("不要", PLAYING, "PASS"),
        ("3", PLAYING, "UNSPECIFIED"),
    ],
)
def test_yes_and_no_mean_whatever_is_on_offer(line, game, choice):
    assert (
        game_pb2.Choice.Name(resolve_move(parse_command(line), game).choice) == f"CHOICE_{choice}"
    )


def test_the_result_names_each_factor_and_the_cap():
    robs = game_pb2.Factor(cause=game_pb2.CAUSE_ROBS, value=4)
    bomb = game_pb2.Factor(cause=game_pb2.CAUSE_BOMBS, value=2)
    doubled = game_pb2.Factor(cause=game_pb2.CAUSE_PEASANT_DOUBLED, value=2)
    outcome = game_pb2.Outcome(
        landlord=2,
        landlord_won=True,
        scores=[-5000, -4000, 9000],
        payments=[
            game_pb2.Payment(peasant=0, factors=[robs, bomb, doubled], multiplier=10, amount=5000),
            game_pb2.Payment(peasant=1, factors=[robs, bomb], multiplier=8, amount=4000),
        ],
    )
    assert list(narration.payments(outcome, [], 500, ["Ann", "Bo", "Cy"])) == [
        "Ann: -5,000 = stake 500, robs ×4, bombs ×2, peasant doubled ×2, capped at ×10",
        "Bo: -4,000 = stake 500, robs ×4, bombs ×2",
        "Cy: +9,000 as the landlord",
    ]


@pytest.mark.parametrize("hostile", ["\x1b[31mx", "\x9b2Jx", "a\nb", "\u202ex", "a\u2028b", "\x07"])
def test_escape_codes_from_a_careless_server_never_reach_the_terminal(hostile):
    shown = [
        terms.name(table_pb2.Occupant(name=hostile)),
        refusals.explain(LandlordError("INTERNAL", hostile)),
        coins.room_name(lobby_pb2.Room(name=hostile)),
        *align([[hostile]])[0],
    ]
    assert all(text.isprintable() for text in shown)


@pytest.mark.parametrize(("spoken", "mark"), [("en", " (bot)"), ("zh", "（机器人）")])
def test_a_house_bot_with_a_long_name_is_still_marked_in_a_narrow_panel(spoken, mark):
    language.set_language(spoken)
    name = terms.name(table_pb2.Occupant(name="欧阳锋" * 10, bot=True, house_level=1))
    clipped = terms.clip_name(name, 20)
    assert clipped.startswith("欧阳锋") and clipped.endswith(mark) and cell_len(clipped) <= 20


def test_a_name_with_braces_is_not_a_template():
    assert narration.labelled("{who.__class__}", "{0}") == "{who.__class__}: {0}"


def test_columns_line_up_and_fit_whatever_the_width_of_their_characters():
    rows = align([["欧阳锋" * 10, Number(7)], ["Ann", Number(1500)]], width=21)
    assert rows == [["欧阳锋欧阳锋欧…", "   7"], ["Ann".ljust(15), "1500"]]
    assert {cell_len("  ".join(row)) for row in rows} == {21}


def test_a_game_that_waits_for_the_bots_says_so_once():
    before = table_pb2.TableView(table=table_pb2.Table(seats=[{}, {}, {}]))
    stalled = table_pb2.TableView(table=before.table, void_time={"seconds": 1})
    (line,) = narration.narrate(table_pb2.Update(view=stalled), before)
    assert "The game waits" in line
    assert not list(narration.narrate(table_pb2.Update(view=stalled), stalled))
    assert "void" in narration.result_line(
        game_pb2.ENDING_BOTS_UNAVAILABLE, game_pb2.Outcome(), 0, 3
    )


@pytest.mark.parametrize("spoken", ["en", "zh"])
def test_each_cause_of_a_lost_seat_or_a_refusal_has_its_own_sentence(spoken):
    language.set_language(spoken)
    departures = table_pb2.Departure.values()
    assert len({*map(narration.departure, departures)}) == len(departures)
    details = [name.removeprefix("ERROR_DETAIL_") for name in errors_pb2.ErrorDetail.keys()]  # noqa: SIM118
    said = {refusals.explain(LandlordError("NOT_OPEN", "no", detail=each)) for each in details}
    assert len(said) == len(details)


@pytest.mark.parametrize(
    ("line", "said"),
    [("resign", "no command 'resign'"), ("认输", "no command"), ("33z", "'z' is not a card")],
)
def test_a_word_is_refused_as_a_command_and_a_slip_as_a_card(line, said):
    with pytest.raises(refusals.Refused, match=said):
        resolve_move(parse_command(line), PLAYING)


@pytest.mark.parametrize(
    ("cause", "value", "items"),
    [
        ("CAUSE_HARD_BOMBS", 4, [("rocket", 4)]),
        ("CAUSE_HARD_BOMBS", 16, [("hard bombs", 4), ("rocket", 4)]),
        ("CAUSE_BOMBS", 8, [("bombs", 4), ("rocket", 2)]),
        ("CAUSE_SOFT_BOMBS", 2, [("soft bombs", 2)]),
    ],
)
def test_the_rocket_is_itemised_apart_from_the_bombs(cause, value, items):
    payment = game_pb2.Payment(factors=[{"cause": cause, "value": value}])
    assert narration.factors(payment, [game_pb2.Step(play={"kind": "PLAY_KIND_ROCKET"})]) == items


def test_a_rating_shows_the_games_own_change_and_says_why_else_it_moved_or_stayed():
    established = player_pb2.RatingChange(before=1350, after=1232, correction=-104.2)
    assert "1232: -14 for this game, and -104 because" in ratings.describe(established)
    left_alone = player_pb2.RatingChange(before=1241, after=1241, effect="RATING_EFFECT_NONE")
    assert "does not count" in ratings.describe(left_alone)


def test_a_review_writes_wild_cards_as_the_table_does():
    def wild(text):
        return play_to_proto(
            resolve_play(parse_play(text), None, Rules(wild_cards=True), Rank.FIVE)
        )

    move = record_pb2.ReviewedMove(
        hand=cards_to_proto(parse_cards("577789T")),
        step={"play": wild("7775 as 7777")},
        better={"play": wild("5789T as 6789T"), "win_chance": 0.5},
        actor="ACTOR_PLAYER",
        harm=0.1,
    )
    record = record_pb2.GameRecord(wild="RANK_FIVE")
    assert reviews.short_move(record, move) == "7 7 7 7*"
    assert reviews.better_move(record, move) == "6* 7 8 9 10 (chain, 50% to win)"
    assert reviews.position(record, move)[0] == "Your cards: 5* 7 7 7 8 9 10"


def test_a_review_does_not_blame_the_player_for_a_bots_move():
    step, record = {"choice": "CHOICE_PASS"}, record_pb2.GameRecord()
    move = record_pb2.ReviewedMove(step=step, actor="ACTOR_HOUSE", harm=0.1)
    assert reviews.position(record, move) == ["A bot played: pass", "Win chance: 0%"]
    assert reviews.summary(record, record_pb2.Review(moves=[move]), lambda _: 1) == [
        "You made none of these moves."
    ]


@pytest.mark.parametrize("spoken", ["en", "zh"])
def test_a_tournaments_bot_keeps_its_number_in_a_narrow_panel(spoken):
    language.set_language(spoken)
    name = terms.name(table_pb2.Occupant(name="Skilled bot 17", bot=True, house_level=2))
    assert terms.clip_name(name, 10).endswith("… 17")


def test_a_moves_cost_is_the_difference_between_the_chances_as_they_are_shown():
    move = {"win_chance": 0.1551, "better": {"win_chance": 0.8049}, "cost": 0.6498}
    judged = record_pb2.Review(costliest=[move])
    (line,) = reviews.summary(record_pb2.GameRecord(), judged, lambda _: 1)
    assert "cost 64%" in line


def test_a_move_that_is_judged_by_points_costs_points():
    better = {"win_chance": 0.5, "expected_points": 2.06, "move": {"choice": "CHOICE_DOUBLE"}}
    move = {"expected_points": -1.26, "better": better, "by_points": True, "harm": 0.1}
    move = record_pb2.ReviewedMove(**move, actor="ACTOR_PLAYER")
    record = record_pb2.GameRecord()
    line, basis = reviews.summary(record, record_pb2.Review(costliest=[move]), lambda _: 1)
    assert "cost 3.4 points" in line and "judged by points" in basis
    assert reviews.better_move(record, move).endswith("(50% to win, +2.1 points)")


def test_declining_after_a_call_is_not_robbing():
    language.set_language("zh")
    called = [game_pb2.Step(seat=0, choice=game_pb2.CHOICE_CALL)]
    assert terms.choice(game_pb2.CHOICE_DECLINE) == "不叫"
    assert terms.choice(game_pb2.CHOICE_DECLINE, called) == "不抢"
    assert resolve_move(parse_command("no rob"), BIDDING).choice == game_pb2.CHOICE_DECLINE


def test_no_english_of_the_servers_reaches_a_chinese_player():
    language.set_language("zh")
    for name in [*errors_pb2.ErrorReason.keys(), "FROM_A_LATER_SERVER"]:
        error = LandlordError(name.removeprefix("ERROR_REASON_"), "only English")
        assert "English" not in refusals.explain(error)


@pytest.mark.parametrize(
    "pasted",
    ["AB3XYZ", "AB3XYZ.", "https://a.example/#/join/AB3XYZ/", "来 http://h/#/watch/AB3XYZ。快点"],
)
def test_a_code_is_found_in_what_was_pasted(pasted):
    assert commands.extract_code(pasted) == "AB3XYZ"


def test_a_result_names_who_played_and_not_who_sits_there_now():
    now = [{"occupant": {"name": name}} for name in ("New", "Bo", "Cy")]
    played_by = [{"name": name} for name in ("Ann", "Bo", "Cy")]
    view = table_pb2.TableView(table={"seats": now}, played_by=played_by)
    assert narration.players_of(view) == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("对K", "KK"),
        ("三个5", "555"),
        ("三个10带一对k", "TTTKK"),
        ("四张2带3、4", "222234"),
        ("对王", "BR"),
        ("三个Ａ带一个小王", "AAAB"),
    ],
)
def test_cards_are_taken_as_people_say_them(line, meant):
    cards = cards_from_proto(resolve_move(parse_command(line), PLAYING).cards.cards)
    assert sorted(cards) == sorted(parse_cards(meant))


def test_a_review_that_ends_on_the_wrong_side_of_the_result_shows_what_was_hidden():
    record = records.read_record(
        (Path(__file__).parents[1] / "formats/version-1/game.ddz").read_bytes()
    )
    loser = next(seat for seat in range(3) if not narration.has_won(record.outcome, seat))
    last = max(n for n, step in enumerate(record.steps, 1) if step.seat == loser)

    def notes(chance):
        moves = [{"step_number": last, "win_chance": chance}]
        return list(reviews._hidden_hands(record, record_pb2.Review(seat=loser, moves=moves)))

    assert notes(0.13) == []
    assert any(line.endswith(terms.cards(record.steps[-1].play.cards)) for line in notes(0.87))
