import copy
import json
import pickle
import random
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from harness.processes import landlord
from landlord.rules import (
    DECK,
    Choice,
    Deal,
    Game,
    Kind,
    Phase,
    Rules,
    all_plays,
    allocate_cards,
    deal_cards,
    parse_cards,
)
from landlord_clients.ai import load_bot
from landlord_clients.ai.adapters import botzone
from landlord_clients.ai.adapters.botzone import botzone_input
from landlord_clients.ai.adapters.botzone_judge import judge_allows
from landlord_clients.ai.adapters.external_agents import card_ranks, move_ranks
from landlord_clients.ai.adapters.programs import Program, split_command
from landlord_clients.ai.arena import Match, play_pairs
from landlord_clients.ai.arena.pairs import skip_bidding, view_without_first
from landlord_clients.research import from_botzone, to_botzone
from tests.research.mirrors import Spy, seen_alike

PYTHON = shlex.join([sys.executable, "-S"])
BOT = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('botzone_bot.py')))}"
POINTS = Rules(bidding="points", doubling=False)


def test_the_requests_are_those_of_botzones_two_games():
    hands = DECK[:17], DECK[17:34], DECK[34:51]
    game = Game.from_deal(Deal(hands, DECK[51:], 1), POINTS).apply(1, Choice.BID_1)
    own, kitty = list(range(34, 51)), [51, 52, 53]
    bid = {"own": own, "bid": [1]}
    assert botzone_input(game.view(2), bids=True) == {"requests": [bid], "responses": []}
    game = game.apply(2, Choice.BID_2).apply(0, Choice.DECLINE)
    game = game.apply(2, [DECK[34]]).apply(0, Choice.PASS).apply(1, Choice.PASS).apply(2, "B")
    told = {"publiccard": kitty, "landlord": 1, "pos": 2, "finalbid": 2}
    assert botzone_input(game.view(0), bids=True) == {
        "requests": [
            {"own": list(range(17)), "bid": [1, 2]},
            {"own": list(range(17)), "history": [[], [34]], **told},
            {"history": [[], [52]]},
        ],
        "responses": [0, []],
    }
    game = game.apply(0, Choice.PASS).apply(1, Choice.PASS)
    passes, shown = {"history": [[], []]}, {"publiccard": kitty, "public": kitty}
    assert botzone_input(game.view(2), bids=False) == {
        "requests": [{"own": own + kitty, **shown, **passes}, passes, passes],
        "responses": [[34], [52]],
    }


@pytest.mark.parametrize(("scheme", "full"), [("botzone", False), ("botzone2", True)])
def test_a_program_plays_the_same_whether_it_is_run_for_each_move_or_keeps_running(
    scheme, full, monkeypatch
):
    started = []
    monkeypatch.setattr(botzone, "Program", lambda words: started.append(words) or Program(words))
    names = f"{scheme}:{BOT}", f"{scheme}:{BOT} stay"
    matches = [Match(name, "novice", full=full, rules=POINTS, recorded=True) for name in names]
    afresh, kept = (next(play_pairs(match, 1)).records for match in matches)
    assert [record.steps for record in afresh] == [record.steps for record in kept]
    assert all(record.HasField("outcome") for record in kept)
    assert sum("stay" in words for words in started) < len(started) / 3


def test_the_arena_says_who_bids_and_leaves_no_program_running(tmp_path):
    name = f"botzone2:{BOT} stay {tmp_path}"
    done = landlord("arena", name, "novice", "--full", "--deals", 2, "--workers", 2, "--json")
    assert json.loads(done.stdout)["bidders"] == {name: "skilled"}
    children = psutil.process_iter(["cmdline"])
    assert not [child for child in children if str(tmp_path) in (child.info["cmdline"] or ())]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("1 / 0", "exited with status 1 without an answer. Its standard error ends:\n.*\n.*\nZero"),
        ("print('hello')", "printed 'hello', not one line of JSON"),
        ("print('{\"response\": [54]}')", r"answered \[54\], which is not a list of cards"),
        ("print('{\"response\": []}')", "tried pass in deal 1: you must lead"),
        ("import time; time.sleep(60)", "gave no answer in 0.3 s"),
    ],
)
def test_a_program_that_fails_is_named_with_the_cause_and_the_position(program, cause):
    rules = Rules(play_time=0.3 if "sleep" in program else 30)
    match = Match(f"botzone:{PYTHON} -c {shlex.quote(program)}", "novice", rules=rules)
    with pytest.raises(ValueError, match=f"(?s)botzone:.* {cause}.*the landlord, playing"):
        next(play_pairs(match, 1))


def test_a_command_that_does_not_exist_is_named_before_any_game():
    with pytest.raises(ValueError, match=r"there is no program to run in '\./absent'"):
        load_bot("botzone:./absent")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\My Bots\bot.exe" -x', [r"C:\My Bots\bot.exe", "-x"]),
        (r"'C:\My Bots\bot.exe' -x", [r"C:\My Bots\bot.exe", "-x"]),
        (r'py "D:\斗 地主\bot.py" --net="a b.pt"', ["py", r"D:\斗 地主\bot.py", "--net=a b.pt"]),
        (r"C:\O'Neil\bot.exe C:\O'Neil\net", [r"C:\O'Neil\bot.exe", r"C:\O'Neil\net"]),
        (r'\\host\bots\bot.exe ""', [r"\\host\bots\bot.exe", ""]),
    ],
)
def test_a_command_on_windows_loses_its_quotes_and_keeps_its_backslashes(command, words):
    assert split_command(command, windows=True) == words


def test_a_path_with_spaces_is_found_with_or_without_quotes(tmp_path):
    program = tmp_path / "my bot"
    program.touch(0o755)
    assert split_command(str(program)) == split_command(f'"{program}"') == [str(program)]


def test_a_program_that_answers_and_neither_exits_nor_asks_to_stay_is_run_afresh():
    program = "import time; print('{\"response\": []}'); time.sleep(60)"
    game = skip_bidding(Game.from_seed(b"any", rules=POINTS))
    game = game.apply(game.to_act[0], game.legal_moves()[0])
    bot = from_botzone([sys.executable, "-S", "-c", program])
    assert [bot(game.view(game.to_act[0])) for _ in range(2)] == [Choice.PASS] * 2


@pytest.mark.parametrize("bids", [False, True])
def test_our_bot_sees_on_botzone_what_it_would_see_here(bids):
    chance = random.Random(0)
    spy = Spy(lambda view: chance.choice(view.legal_moves()))
    for seed in range(5):
        deal = deal_cards(bytes([seed]))
        game = Game.from_deal(Deal(deal.hands, deal.kitty, 0), POINTS).apply(0, Choice.BID_3)
        while not game.is_over:
            view = view_without_first(1, game, game.to_act[0])
            response = to_botzone(spy)(botzone_input(view, bids))["response"]
            assert seen_alike(spy.given, view)
            game = game.apply(view.seat, [DECK[card] for card in response] or Choice.PASS)


def dealt(landlord, peasant=""):
    """Card play in which seats 0 and 1 hold these cards, and the lowest of the rest."""
    first, second = allocate_cards([parse_cards(landlord), parse_cards(peasant)])
    rest = [card for card in DECK if card not in first + second]
    first += tuple(rest.pop(0) for _ in range(20 - len(first)))
    second += tuple(rest.pop(0) for _ in range(17 - len(second)))
    deal = Deal((first[3:], second, tuple(rest)), first[:3], 0)
    return Game.from_deal(deal, POINTS).apply(0, Choice.BID_3)


def numbers(cards):
    return [DECK.index(card) for card in allocate_cards([parse_cards(cards)])[0]]


def answering(cards):
    return [sys.executable, "-S", "-c", f"print('{json.dumps({'response': numbers(cards)})}')"]


def test_a_program_that_reads_its_input_to_the_end_is_answered():
    program = (
        "import json, sys; kitty = json.load(sys.stdin)['requests'][0]['publiccard'];"
        "print(json.dumps({'response': kitty[:1]}))"
    )
    assert str(from_botzone([sys.executable, "-S", "-c", program])(dealt("KA2").view(0))) == "K"


def test_a_program_that_keeps_running_is_started_at_its_first_turn_and_never_later():
    program = """if json.loads(input())["responses"] == []:
        while print('{"response": []}', ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", sep="\\n") or input():
            pass"""
    bot = from_botzone([sys.executable, "-S", "-c", f"import json\n{program}"])
    game = dealt("3456")
    for card in "345":
        game = game.apply(0, card)
        game = game.apply(1, bot(game.view(1))).apply(2, Choice.PASS)
    assert len(game.hands[0]) == 17


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_a_copy_of_a_running_program_plays_on_by_itself(clone):
    bot, game = load_bot(f"botzone:{BOT} stay"), dealt("")
    game = game.apply(0, bot(game.view(0))).apply(1, Choice.PASS).apply(2, Choice.PASS)
    assert str(clone(bot)(game.view(0))) == str(bot(game.view(0))) == "3"


def test_the_judge_refuses_only_those_of_our_plays_whose_solos_repeat_a_rank():
    for play in all_plays(Rules(four_with_pair=True)):
        solos = {Kind.AIRPLANE_SOLOS: play.size // 4, Kind.FOUR_SOLOS: 2}.get(play.kind, 0)
        differ = len(set(play.ranks[play.size - solos :])) == solos
        assert (
            judge_allows(move_ranks(play), False) == judge_allows(move_ranks(play), True) == differ
        )


@pytest.mark.parametrize(
    ("cards", "first_game", "second_game"),
    [
        *((cards, True, True) for cards in ("5555BR", "333444BR", "33334444")),
        *((cards, True, False) for cards in ("3333444456", "333344445566")),
        *((cards, False, True) for cards in ("333344445678", "3333444455667788")),
        *((cards, False, False) for cards in ("34", "3344", "333BR", "33335555", "AAAA2222")),
        *((cards, False, False) for cards in ("JQKA2", "33334", "3333445", "3334445555")),
    ],
)
def test_the_judge_allows_a_few_plays_that_we_lack(cards, first_game, second_game):
    allowed = [judge_allows(card_ranks(parse_cards(cards)), bids) for bids in (False, True)]
    assert allowed == [first_game, second_game]


@pytest.mark.parametrize("bids", [False, True])
@pytest.mark.parametrize("bot", ["novice", "skilled", "expert", lambda _: "33344455"])
def test_our_bot_never_plays_there_an_airplane_whose_solos_repeat_a_rank(bot, bids):
    game = dealt("333444556789TJQKA222")
    for play in "6789TJQKA", "222":
        game = game.apply(0, play).apply(1, Choice.PASS).apply(2, Choice.PASS)
    response = to_botzone(bot)(botzone_input(game.view(0), bids))["response"]
    left = game.apply(0, [DECK[card] for card in response]).hands[0]
    assert 0 < len(left) < 8


@pytest.mark.parametrize("bot", ["skilled", "expert"])
@pytest.mark.parametrize(
    ("led", "replies"),
    [
        ("3333BR", {"99995J", "9999"}),
        ("333444BR", {"999TTT5J", "9999"}),
        ("33334444", {"9999"}),
        ("3333444478", {"9999"}),
    ],
)
def test_our_bot_answers_there_a_play_that_we_lack(bot, led, replies):
    own = numbers("55569999TTTJQKAA2")
    first = {"own": own, "publiccard": [0, 1, 2], "history": [[], numbers(led)]}
    spy = Spy(load_bot(bot))
    response = to_botzone(spy)({"requests": [first], "responses": []})["response"]
    legal = set(map(str, spy.given.legal_moves()))
    assert replies <= legal
    assert ("BR" in led) == (len(legal) > 2)
    assert judge_allows(card_ranks(DECK[card] for card in response), bids=False)


@pytest.mark.parametrize("cards", ["33334444", "3333BR", "333444BR"])
def test_skilled_moves_for_a_program_whose_play_is_legal_only_there(cards, caplog):
    view = dealt("33334444BR").view(0)
    assert from_botzone(answering(cards))(view) in view.legal_moves()
    assert f"played {cards}, legal only there" in caplog.text


@pytest.mark.parametrize("cards", ["33335555", "KKKKAAAA"])
def test_a_play_that_the_judge_would_refuse_too_is_still_a_fault(cards):
    with pytest.raises(ValueError, match="answered"):
        from_botzone(answering(cards))(dealt("33335555").view(0))


@pytest.mark.parametrize("command", [answering("K"), [sys.executable, "-S", "-c", "1 / 0"]])
def test_skilled_moves_for_a_program_that_fails_on_a_play_unknown_there(command, caplog):
    game = dealt("333444552", "K").apply(0, "33344455")
    later = game.apply(1, Choice.PASS).apply(2, Choice.PASS).apply(0, "2")
    for view in game.view(1), later.view(1):
        assert from_botzone(command)(view) in view.legal_moves()
    assert caplog.text.count("failed after 33344455") == 2


def test_the_arenas_help_names_both_games():
    shown = landlord("arena", "--help").stdout
    assert "botzone:COMMAND" in shown
    assert "botzone2:COMMAND" in shown


def test_our_bot_bids_on_botzone():
    spy = Spy(lambda view: view.legal_moves()[-1])
    whole = {"requests": [{"own": list(range(17)), "bid": [0, 2]}], "responses": []}
    assert to_botzone(spy)(whole) == {"response": 3}
    assert (spy.given.phase, spy.given.bid, spy.given.hand) == (Phase.BIDDING, 2, DECK[:17])


def test_a_program_plays_a_tournament_on_a_server_with_a_stated_bidder(tmp_path):
    name = f"botzone2:{BOT} stay"
    options = "--rounds", 1, "--deals-per-round", 1, "--json"
    done = landlord("tournament", name, *options, cwd=tmp_path)
    assert done.stderr == f"skilled bids and doubles where {name} cannot.\n"
    assert name in [row["bot"] for row in json.loads(done.stdout)["standings"]]
