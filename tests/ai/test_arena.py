import json
import random
import re
import signal
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from harness.processes import LANDLORD, landlord
from harness.waiting import wait_until
from landlord.rules import Choice, Rules, deal_cards
from landlord.v1.records import read_records
from landlord_clients.ai.arena import Match, Pair, play_pairs, summarise
from landlord_clients.ai.arena.pairs import play_pair, start_game
from landlord_clients.ai.arena.stats import fit_ratings


def measure(a, b, deals, **options):
    return summarise(list(play_pairs(Match(a, b, **options), deals)))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("full", [False, True])
def test_a_bot_draws_with_itself_exactly_because_deals_are_paired(full, players):
    result = measure("skilled", "skilled", 4, full=full, rules=Rules(players=players))
    assert (result["win_rate"], result["points_per_game"]) == (0.5, 0)


@pytest.mark.parametrize(
    ("better", "worse"), [("novice", "random"), ("skilled", "novice"), ("expert", "skilled")]
)
def test_each_level_beats_the_one_below_by_more_than_the_interval(better, worse):
    result = measure(better, worse, 80)
    assert result["win_rate"] - result["ci95"] > 0.5


@pytest.mark.long
@pytest.mark.parametrize("players", [2, 4])
def test_skilled_beats_novice_in_the_games_for_two_and_four(players):
    assert measure("skilled", "novice", 1000, rules=Rules(players=players))["win_rate"] >= 0.58


def test_a_side_of_two_bots_takes_every_peasants_seat_in_turn():
    match = Match("skilled+random", "novice", rules=Rules(players=4), full=True, recorded=True)
    pairs = [play_pair(match, deal, lambda name: None) for deal in (1, 5, 9)]
    assert [[one.name[0] for one in record.players] for record in pairs[0].records] == [
        [*"nsnn"],
        [*"rnsr"],
    ]
    assert [[one.name for one in pair.records[1].players].index("skilled") for pair in pairs] == [
        2,
        0,
        3,
    ]
    assert Match("novice+botzone:./c++ -x", "expert").bots == [
        "novice",
        "botzone:./c++ -x",
        "expert",
    ]


@pytest.mark.parametrize("handicap", range(5))
def test_a_given_landlord_plays_against_the_handicap_that_is_asked_for(handicap):
    deal = deal_cards(b"", rules=(rules := Rules(players=2)))
    view = start_game(Match("a", "b", rules=rules, given=[deal], handicap=handicap), 0).view(None)
    assert (view.to_act, view.handicap) == ((deal.first_bidder,), handicap)


@pytest.mark.parametrize(
    ("a", "options", "cause"),
    [
        ("skilled+novice", {"rules": Rules(players=2)}, "is 2 bots, but with players=2"),
        ("skilled", {"handicap": 1}, "a handicap needs players=2"),
        ("skilled", {"rules": Rules(players=2), "handicap": 5}, "from 0 to 4, not 5"),
        ("skilled", {"rules": Rules(players=2), "handicap": 1, "full": True}, "own robs"),
        ("novice+botzone:sh", {"rules": Rules(players=4)}, "botzone:sh cannot play players=4"),
    ],
)
def test_a_match_that_does_not_fit_its_game_is_refused_by_name(a, options, cause):
    with pytest.raises(ValueError, match=cause):
        measure(a, "novice", 1, **options)


def test_the_interval_takes_a_pair_of_games_as_one_sample():
    pairs = [Pair((1, 1), (2, 4), [0.001] * 99), Pair((1, 0), (2, -2), [0.5])]
    result = summarise(pairs * 5000)
    assert result["win_rate"] == 0.75
    assert result["ci95"] == pytest.approx(1.96 * 0.25 / 100, abs=1e-4)
    assert (result["points_per_game"], result["p99_move_ms"]) == (1.5, 1)
    assert (result["points_alone"], result["points_as_two"]) == (2, 1)


def drawn_pairs(chance, count, both, neither):
    """Pairs of which A wins both games, or neither, with these chances, at stakes with bombs."""
    wins = chance.choices([(1, 1), (0, 0), (1, 0)], [both, neither, 1 - both - neither], k=count)
    stakes = [chance.choices([2, 4, 8, 16], [60, 28, 10, 2], k=2) for _ in wins]
    return [
        Pair(won, tuple((2 * w - 1) * s for w, s in zip(won, stake, strict=True)), [])
        for won, stake in zip(wins, stakes, strict=True)
    ]


@pytest.mark.parametrize("deals", [2, 5, 20, 100])
@pytest.mark.parametrize(("both", "neither"), [(0.05, 0), (0.2, 0.1), (0.9, 0), (0.95, 0.05)])
def test_an_interval_holds_the_truth_however_few_the_deals(deals, both, neither):
    chance = random.Random(0)
    results = [summarise(drawn_pairs(chance, deals, both, neither)) for _ in range(200)]
    wins, points = 0.5 + (both - neither) / 2, 3.44 * (both - neither)
    assert np.mean([abs(r["win_rate"] - wins) <= r["ci95"] for r in results]) >= 0.93
    assert (
        np.mean([abs(r["points_per_game"] - points) <= r["points_ci95"] for r in results]) >= 0.93
    )


def test_ratings_find_the_strengths_that_made_the_results_within_their_intervals():
    chance, truth, held = random.Random(0), {"c": -200, "a": 250, "b": -50}, []
    for _ in range(40):
        shares = {
            (a, b): 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a, b in combinations(truth, 2)
        }
        ratings = fit_ratings(
            {m: drawn_pairs(chance, 300, p**2, (1 - p) ** 2) for m, p in shares.items()}
        )
        assert [row.bot for row in ratings] == ["a", "b", "c"]
        assert max(row.ci95 for row in ratings) < 40
        held += [abs(row.rating - truth[row.bot]) <= row.ci95 for row in ratings]
    assert np.mean(held) > 0.9


def test_three_bots_make_a_round_robin_with_a_table_a_plot_and_every_game(tmp_path):
    options = "--deals", 8, "--plot", "ratings.svg", "--records", "games.jsonl.gz"
    done = landlord("arena", "random", "skilled", "novice", *options, cwd=tmp_path)
    rows = re.findall(r"(\w+) +([+-]\d+ ± \d+) +\S+ +-+o-+\n", done.stdout)
    assert [bot for bot, _ in rows] == ["skilled", "novice", "random"]
    drawn = [node.text for node in ElementTree.parse(tmp_path / "ratings.svg").iter() if node.text]
    assert drawn[-6:] == [cell for row in rows for cell in row]
    assert len(list(read_records(tmp_path / "games.jsonl.gz"))) == 8 * 3 * 2


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    command = "arena", "skilled", "novice", "--deals", 12, "--seed", 5, "--full", "--json"
    result = json.loads(landlord(*command, "--workers", 2).stdout)
    alone = measure("skilled", "novice", 12, seed=5, full=True)
    fields = "win_rate", "ci95", "points_per_game"
    assert [result[field] for field in fields] == [alone[field] for field in fields]
    assert result["p99_move_ms"] > 0
    assert (
        measure("skilled", "novice", 12, seed=6, full=True)["points_ci95"] != alone["points_ci95"]
    )


def restless(view):
    moves = view.legal_moves()
    return moves[(random.randrange(99) + np.random.randint(99)) % len(moves)]


def test_the_seed_makes_a_bot_that_draws_lots_repeat_itself():
    match = Match(f"{__name__}:restless", "novice", recorded=True)
    first, again = ([pair.records for pair in play_pairs(match, 2)] for _ in range(2))
    assert first == again


def fault_of(tmp_path, body, *options):
    (tmp_path / "mine.py").write_text(f"import os, signal, time\ndef bot(view):\n    {body}")
    done = landlord("arena", "novice", "mine:bot", "--deals", 2, *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def test_an_exception_comes_with_the_bots_own_traceback_and_the_position(tmp_path):
    said = fault_of(tmp_path, "return 1 / 0", "--workers", 2)
    assert said.startswith("Error: mine:bot failed in deal 1: ZeroDivisionError: division by zero")
    assert re.findall(r'File ".*/(.*)", line (\d+)', said) == [("mine.py", "3")]
    assert re.search(r"a peasant, playing:\n  hand: +\w{17}\n  to beat: ", said)


def cheating(view):
    return "pass"


def miscounting(view):
    return "5555JJ"


def stuck(view):
    while True:
        try:
            sum(range(99))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cheating", " tried pass in deal 1: you must lead"),
        ("miscounting", " answered '5555JJ': 5555JJ is not a play: .* four_with_pair"),
        ("stuck", r" failed in deal 1: it gave no answer in 0.1 s\nTraceback.*in stuck"),
    ],
)
def test_a_bot_that_cheats_or_hangs_is_named_with_the_cause_and_the_position(name, cause):
    with pytest.raises(ValueError, match=f"(?s){name}{cause}.*the landlord, playing:\n  hand"):
        measure(
            f"{__name__}:{name}", "novice", 1, rules=Rules(play_time=0.1 if name == "stuck" else 30)
        )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("os.kill(os.getpid(), 9)", "its process was killed by SIGKILL"),
        ("signal.alarm(0); time.sleep(60)", "it gave no answer in 0.5 s"),
    ],
)
def test_a_bot_that_takes_its_process_down_or_ignores_the_clock_is_named(tmp_path, body, cause):
    said = fault_of(tmp_path, body, "--workers", 2, "--rules", "play_time=0.5")
    assert said == f"Error: mine:bot failed in deal 1: {cause}\n"


def test_ctrl_c_prints_the_result_so_far_and_leaves_the_records_whole(tmp_path):
    games = tmp_path / "games.jsonl"
    options = "--deals", "100000", "--workers", "2", "--json", "--records", games
    with subprocess.Popen(
        [LANDLORD, "arena", "novice", "random", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as arena:
        wait_until(lambda: games.exists() and games.stat().st_size > 50_000)
        arena.send_signal(signal.SIGINT)
        printed, said = arena.communicate(timeout=60)
    deals = json.loads(printed)["deals"]
    assert (arena.returncode, said) == (130, b"Stopped after %d of 100,000 deals.\n" % deals)
    assert len(list(read_records(games))) - 2 * deals in (0, 1, 2)


def declining(view):
    return Choice.DECLINE


def test_bots_that_never_bid_draw_rather_than_redeal_for_ever():
    name = f"{__name__}:declining"
    assert measure(name, name, 1, full=True)["win_rate"] == 0.5
