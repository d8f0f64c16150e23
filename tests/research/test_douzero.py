"""Compares our adapters with DouZero's own package, move for move."""

import copy
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from douzero.dmc.models import model_dict
from douzero.env.env import deck, get_obs
from douzero.env.game import GameEnv
from douzero.evaluation.deep_agent import DeepAgent
from douzero.evaluation.random_agent import RandomAgent
from douzero.evaluation.rlcard_agent import RLCardAgent

from landlord.rules import Choice, Rules, classify
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena import Match, play_pairs, summarise
from landlord_clients.ai.arena.deals import read_deals
from landlord_clients.ai.views import check_view
from landlord_clients.research import from_douzero, to_douzero
from tests.research.mirrors import POSITIONS, Spy, douzero_deal, mirrored, seen_alike

LETTERS = dict(zip(sorted(set(deck)), "3456789TJQKA2BR", strict=True))
WIDE = Rules(four_with_pair=True)


def text(numbers):
    return "".join(LETTERS[number] for number in numbers)


def is_ours(action):
    return not action or classify(text(action), WIDE)


def turns(seeds):
    """The same random games there and here: DouZero's infoset, and our view."""
    for seed in seeds:
        cards, chance = douzero_deal(seed), random.Random(seed)
        *hands, kitty = map(text, cards.values())
        game, view = mirrored(hands, kitty, landlord=seed % 3)
        agent = Spy(lambda it, c=chance: c.choice(list(filter(is_ours, it.legal_actions))))
        env = GameEnv(dict.fromkeys(POSITIONS, agent))
        env.card_play_init(cards)
        while not env.game_over:
            yield copy.deepcopy(env.game_infoset), view(game)
            env.step()
            game = game.apply(game.to_act[0], text(env.card_play_action_seq[-1]) or Choice.PASS)
        assert game.is_over


def test_an_agent_is_given_the_infoset_that_douzero_gives_it_less_the_hidden_hands():
    spy, compared = Spy(lambda infoset: infoset.legal_actions[-1]), 0
    bot = from_douzero(spy)
    for theirs, view in turns(range(15)):
        assert bot(view) in view.legal_moves()
        theirs.legal_actions = list(filter(is_ours, theirs.legal_actions))
        ours, features = get_obs(spy.given), get_obs(theirs)
        for key in "x_batch", "z_batch", "x_no_action", "z":
            assert np.array_equal(ours[key], features[key])
        # DouZero lists the unseen cards hand by hand, and adds the hands themselves.
        theirs.other_hand_cards.sort()
        theirs.all_handcards = {theirs.player_position: theirs.player_hand_cards}
        assert vars(spy.given) == vars(theirs)
        compared += 1
    assert compared > 800


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    folder = tmp_path_factory.mktemp("douzero")
    torch.manual_seed(0)
    for position in POSITIONS:
        torch.save(model_dict[position]().state_dict(), folder / f"{position}.ckpt")
    return folder


def test_a_folder_of_checkpoints_plays_as_douzeros_own_agent_does(checkpoints):
    bot = load_bot(str(checkpoints))
    agents = {name: DeepAgent(name, checkpoints / f"{name}.ckpt") for name in POSITIONS}
    for infoset, view in turns([1]):
        action = text(agents[infoset.player_position].act(infoset))
        assert bot(view) == (classify(action, WIDE) or Choice.PASS)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_checkpoint_is_loaded_as_weights_only_and_whole(checkpoints, tmp_path):
    with pytest.raises(ValueError, match=r"not a folder of DouZero checkpoints: no landlord\.ckpt"):
        load_bot(str(tmp_path))
    for position in POSITIONS:
        (tmp_path / f"{position}_weights_9.ckpt").write_text("an earlier one")
        (tmp_path / f"{position}_weights_10.ckpt").symlink_to(checkpoints / f"{position}.ckpt")
    assert from_douzero(tmp_path).bidder == "skilled"
    for content, cause in [
        ({"lstm.weight_ih_l0": Trap(tmp_path / "sprung")}, "holds more than weights"),
        ({}, "it has no lstm"),
        (model_dict["landlord_up"]().state_dict(), "not DouZero's network for it"),
    ]:
        torch.save(content, tmp_path / "landlord.ckpt")
        with pytest.raises(ValueError, match=cause):
            load_bot(str(tmp_path))
    assert not (tmp_path / "sprung").exists()


RULES_OF_THUMB = {position: RLCardAgent(position) for position in POSITIONS}


@pytest.mark.parametrize("name", ["RULES_OF_THUMB", "RandomAgent"])
def test_an_unchanged_agent_plays_douzeros_deals_in_the_arena_by_its_name(name, tmp_path):
    (tmp_path / "eval.pkl").write_bytes(
        pickle.dumps(list(map(douzero_deal, range(10))), protocol=5)
    )
    match = Match("skilled", f"{__name__}:{name}", given=read_deals(tmp_path / "eval.pkl"))
    assert summarise(list(play_pairs(match, 10)))["win_rate"] > 0.6


def test_points_for_each_side_are_douzeros_adp_on_its_own_deals(tmp_path):
    deals, scores = list(map(douzero_deal, range(12))), []
    (tmp_path / "eval.pkl").write_bytes(pickle.dumps(deals))
    for landlord, peasants in ("expert", "novice"), ("novice", "expert"):
        agents = map(to_douzero, (landlord, peasants, peasants))
        env = GameEnv(dict(zip(POSITIONS, agents, strict=True)))
        for cards in copy.deepcopy(deals):
            env.card_play_init(cards)
            while not env.game_over:
                env.step()
            env.reset()
        scores.append(env.num_scores)
    rules, given = Rules(spring=False, four_with_pair=True), read_deals(tmp_path / "eval.pkl")
    result = summarise(list(play_pairs(Match("expert", "novice", rules=rules, given=given), 12)))
    assert result["points_alone"] == round(scores[0]["landlord"] / 12, 4)
    assert result["points_as_two"] == round(2 * scores[1]["farmer"] / 12, 4)


def test_our_bot_sees_in_douzero_what_it_would_see_here():
    spy = Spy(lambda view: view.legal_moves()[0])
    for infoset, view in turns(range(0, 36, 3)):
        assert to_douzero(spy).act(infoset) in infoset.legal_actions
        check_view(spy.given)
        assert seen_alike(spy.given, view)


@pytest.mark.parametrize("level", ["novice", "skilled", "expert", "master"])
def test_our_bots_go_on_after_a_play_that_only_douzero_allows(level):
    lead = [3, 3, 3, 3, 20, 30]
    rest = random.Random(0).sample(deck[4:-2], 48)
    parts = lead + rest[:14], rest[14:31], rest[31:], lead[-3:]
    agent = to_douzero(level)
    opening = Spy(lambda infoset: agent.act(infoset) if infoset.card_play_action_seq else lead)
    env = GameEnv(dict.fromkeys(POSITIONS, opening))
    env.card_play_init(dict(zip(douzero_deal(0), map(sorted, parts), strict=True)))
    for _ in range(6):
        legal = env.game_infoset.legal_actions
        env.step()
        assert env.card_play_action_seq[-1] in legal


def test_an_answer_that_is_not_cards_is_named():
    _, view = next(turns([0]))
    with pytest.raises(ValueError, match=r"answered \[15\], which is not a list of cards"):
        from_douzero(Spy(lambda infoset: [15]))(view)
    assert from_douzero(RandomAgent())(view) in view.legal_moves()
