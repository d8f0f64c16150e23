import random
from dataclasses import replace

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from landlord.rules import VARIANTS, Choice, Game, Rules, deal_cards
from landlord.v1.records import read_record, to_record, to_text
from landlord_clients.ai import load_bot
from landlord_clients.research import env
from landlord_clients.research.environment import encode

EVERYTHING = Rules(**dict.fromkeys(VARIANTS, True), bidding="points")
KINDS = [
    {},
    {"rules": "spring=off four_with_pair=on", "reward": "points"},
    {"full": True, "bots": {0: "novice", 2: "random"}},
    {"rules": EVERYTHING, "full": True},
    {"rules": "players=2 wild_cards=on", "full": True},
    {"rules": "players=4", "bots": {3: "novice"}},
]


def play(table, seed, choose):
    table.reset(seed=seed)
    rewards = {}
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        table.step(None if over else choose(table.view(agent), observation["action_mask"]))
    return rewards


@pytest.mark.filterwarnings("error")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("options", KINDS)
def test_it_passes_pettingzoos_own_tests(options):
    api_test(env(**options), num_cycles=100)
    seed_test(lambda: env(**options), num_cycles=50)


def test_it_passes_pettingzoos_test_of_rendering():
    render_test(lambda render_mode: env(render_mode=render_mode))


@pytest.mark.parametrize(
    "rules", [Rules(), EVERYTHING, replace(EVERYTHING, players=2), Rules(players=4)]
)
def test_the_mask_is_the_legal_moves_and_an_action_makes_its_move(rules):
    table, chance, made = env(rules, full=True), random.Random(0), []

    def reading(move):
        return move if isinstance(move, Choice) else sorted(move.stands_for)

    def choose(view, mask):
        offered = [reading(table.moves[action]) for action in np.flatnonzero(mask)]
        assert set(map(str, offered)) == {str(reading(move)) for move in view.legal_moves()}
        made.append(move := chance.choice(view.legal_moves()))
        return table.action_of(move)

    for seed in range(3):
        made.clear()
        play(table, seed, choose)
        assert [reading(step.move) for step in table.game.history] == list(map(reading, made))


def test_rewards_are_wins_or_points_and_the_game_can_be_recorded():
    bot = load_bot("novice")
    for seed in range(3):
        wins, points = env(), env(reward="points")
        by_wins, by_points = (
            play(table, seed, lambda view, _, table=table: table.action_of(bot(view)))
            for table in (wins, points)
        )
        outcome = read_record(to_text(to_record(points.game))).outcome
        assert [by_points[agent] for agent in points.possible_agents] == outcome.scores
        assert by_wins == {agent: np.sign(score) for agent, score in by_points.items()}
        assert outcome.landlord == 0


def test_a_seat_that_a_bot_plays_is_no_agent_and_makes_that_bots_moves():
    skilled, moves = load_bot("skilled"), []
    table = env(bots={0: lambda view: moves.append(skilled(view)) or moves[-1], 2: "novice"})
    assert list(play(table, 1, lambda _, mask: mask.argmax())) == ["player_1"]
    assert [step.move for step in table.game.history[3:] if step.seat == 0] == moves


def test_an_observation_tells_nothing_of_the_hidden_hands():
    deal = deal_cards(b"any")
    swapped = replace(deal, hands=(deal.hands[0], deal.hands[2], deal.hands[1]))
    one, other = (Game.from_deal(each) for each in (deal, swapped))
    assert np.array_equal(encode(one.view(0)), encode(other.view(0)))
    assert not np.array_equal(encode(one.view(1)), encode(other.view(1)))


def test_an_observation_is_laid_out_as_documented():
    game = Game.from_position(["334", "55R", "6"], face_up=False).apply(0, "33")
    observation = encode(game.view(1))
    rows, seats = observation[:210].reshape(14, 15), observation[210:258].reshape(3, 16)
    assert rows[0].tolist() == [0, 0, 2, *[0] * 11, 1]
    assert rows[2].tolist() == rows[11].tolist() == rows[12].tolist() == [2, *[0] * 14]
    assert seats[:, :3].tolist() == [[3, 0, 0], [1, 0, 0], [1, 1, 1]]
    assert observation[258:].tolist() == [0, 0, 1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("players", "sizes"), [(2, (9806, 204)), (3, (27483, 265)), (4, (7963, 326))]
)
def test_each_game_has_the_documented_spaces(players, sizes):
    table = env(Rules(players=players))
    table.reset(seed=0)
    assert len(table.agents) == players
    assert (len(table.moves), len(table.observe("player_0")["observation"])) == sizes


def test_a_masked_action_is_refused_with_its_cause_and_changes_nothing():
    table = env(render_mode="ansi")
    table.reset(seed=0)
    before = table.render()
    with pytest.raises(ValueError, match="you must lead"):
        table.step(table.action_of(Choice.PASS))
    with pytest.raises(ValueError, match="an action is from 0 to 27482, not -1"):
        table.step(-1)
    assert table.render() == before
    assert before.startswith("> player_0  landlord  ")


def test_agents_that_never_bid_draw_rather_than_redeal_for_ever():
    table = env(full=True)
    assert set(play(table, 0, lambda *_: table.action_of(Choice.DECLINE)).values()) == {0}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": "glory"}, "reward is win or points"),
        ({"bots": dict.fromkeys(range(3), "novice")}, "all but one of seats 0 to 2"),
        ({"rules": "players=2", "bots": {1: "botzone:sh"}}, "cannot play players=2"),
        ({"bots": {1: "wizard"}}, "there is no bot"),
        ({"rules": "jokers=off"}, "is not an option"),
    ],
)
def test_an_option_that_makes_no_sense_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        env(**options)
