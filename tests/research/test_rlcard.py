"""Compares our adapters with RLCard's own package, move for move."""

import random

import numpy as np
import pytest
import rlcard
from rlcard.agents import RandomAgent
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1
from rlcard.utils import tournament

from landlord.rules import Choice, Game, Rules
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena import Match, play_pairs, summarise
from landlord_clients.ai.views import check_view, seed_of
from landlord_clients.research import from_rlcard, to_rlcard
from tests.research.mirrors import Spy, mirrored, seen_alike


def turns(seeds):
    """The same random games there and here: RLCard's state, and our view."""
    for seed in seeds:
        env, chance = rlcard.make("doudizhu", config={"seed": seed}), random.Random(seed)
        state, _ = env.reset()
        hands = [player.initial_hand for player in env.game.players]
        game, view = mirrored(hands, state["raw_obs"]["seen_cards"], landlord=seed % 3)
        while not env.is_over():
            yield state, view(game)
            action = chance.choice(sorted(state["raw_legal_actions"]))
            game = game.apply(game.to_act[0], Choice.PASS if action == "pass" else action)
            state, _ = env.step(action, raw_action=True)
        assert game.is_over


def test_an_agent_is_given_the_state_that_rlcard_gives_it():
    spy, compared = Spy(lambda state: (next(iter(state["legal_actions"])), {})), 0
    bot = from_rlcard(spy)
    for theirs, view in turns(range(12)):
        assert bot(view) in view.legal_moves()
        ours = spy.given
        assert ours.keys() == theirs.keys()
        assert np.array_equal(ours["obs"], theirs["obs"])
        assert ours["obs"].dtype == theirs["obs"].dtype
        assert ours["action_record"] == theirs["action_record"]
        # RLCard lists leads in the order of a set, which differs from one run to the next.
        order = list if view.to_beat else sorted
        assert order(ours["legal_actions"]) == order(theirs["legal_actions"])
        for action, features in theirs["legal_actions"].items():
            assert np.array_equal(ours["legal_actions"][action], features)
        assert order(ours["raw_legal_actions"]) == order(theirs["raw_legal_actions"])
        assert ours["raw_obs"] | {"actions": 0} == theirs["raw_obs"] | {"actions": 0}
        compared += 1
    assert compared > 600


def test_the_yardstick_plays_here_as_it_does_at_home():
    agent, yardstick = DouDizhuRuleAgentV1(), load_bot("rlcard")
    for state, view in turns(range(6)):
        np.random.seed(seed_of(view))
        assert sorted(str(yardstick(view))) == sorted(agent.step(state))


RAW, ENCODED = DouDizhuRuleAgentV1(), [RandomAgent(27472)] * 3


@pytest.mark.parametrize("name", ["RAW", "ENCODED"])
def test_an_unchanged_agent_plays_whole_games_in_the_arena_by_its_name(name):
    result = summarise(list(play_pairs(Match("skilled", f"{__name__}:{name}", full=True), 10)))
    assert result["win_rate"] > 0.6


def test_an_agent_that_cannot_bid_has_the_bidder_that_it_was_given():
    game = Game.from_seed(b"any")
    for choice in Choice.CALL, Choice.DECLINE:
        bot = from_rlcard(RAW, bidder=lambda view, choice=choice: choice)
        assert bot(game.view(game.to_act[0])) is choice


def test_what_is_no_agent_or_no_action_or_not_rlcards_game_is_named():
    with pytest.raises(ValueError, match="give an RLCard agent"):
        from_rlcard(object())
    _, view = next(turns([0]))
    with pytest.raises(ValueError, match="answered -1, which is not one of RLCard's actions"):
        from_rlcard(Spy(lambda state: (-1, {})))(view)
    with pytest.raises(ValueError, match="rlcard cannot play wild_cards"):
        next(play_pairs(Match("novice", "rlcard", rules=Rules(wild_cards=True)), 1))


def test_our_bot_sees_in_rlcard_what_it_would_see_here():
    spy = Spy(lambda view: view.legal_moves()[0])
    for state, view in turns(range(0, 36, 3)):
        assert to_rlcard(spy).step(state) in state["raw_legal_actions"]
        check_view(spy.given)
        # RLCard forgets a second copy in the kitty when the first is played.
        twins = len({card.rank for card in view.kitty}) < 3
        assert seen_alike(spy.given, view, kitty=not twins)


def test_our_bots_win_rlcards_own_tournament():
    env = rlcard.make("doudizhu", config={"seed": 0})
    env.set_agents([RAW, to_rlcard("expert"), to_rlcard("skilled")])
    np.random.seed(0)
    assert tournament(env, 20)[1] > 0.6
