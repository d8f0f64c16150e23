"""Guessing the hidden hands."""

from collections import Counter

import numpy as np
import pytest

from landlord.rules import LAYOUTS, Game, Phase, Rules, count_cards, parse_cards
from landlord.rules.packed import holds
from landlord_clients.ai import load_bot
from landlord_clients.ai.arena.pairs import skip_bidding
from landlord_clients.ai.learned import expert, inference, master
from landlord_clients.ai.learned.advice import with_estimates
from landlord_clients.ai.learned.determinization import (
    HandDistribution,
    UnseenCards,
    mean_estimates,
    roll_out,
)
from landlord_clients.ai.learned.inference import infer
from landlord_clients.ai.learned.splits import hidden_hands
from landlord_clients.ai.rankings import RankingOptions
from landlord_clients.ai.sim import games as sim
from landlord_clients.ai.sim.conversion import doublings_left, game_of
from landlord_clients.ai.sim.hands import rank_counts, size_of
from tests.ai.positions import playing_views, seeded_turns, turns, view_to_act

NO_HURRY = 1e12


def read(view):
    return expert.run_policy([view], ["win"])[0]


def infer_determinizations(*arguments):
    return infer(*arguments).determinizations


def next_hands(determinizations):
    return determinizations[:, sim.HAND + (determinizations[0, sim.TURN] + 1) % 3]


def assert_fit(determinizations, view):
    for determinization in determinizations:
        roles = [(seat - view.landlord) % view.rules.players for seat in view.rules.layout.seats]
        hands = [int(determinization[sim.HAND + role]) for role in roles]
        assert tuple(map(size_of, hands)) == view.cards_left
        assert hands[view.seat] == count_cards(view.hand)
        assert determinization[sim.ALL_HANDS].sum() == count_cards(view.hand + view.unseen())
        assert all(hands[shown.seat] == count_cards(shown.cards) for shown in view.shown_hands)
        assert holds(hands[view.landlord], count_cards(view.kitty_held()))


def few_unseen_cards(players):
    """Returns a game row in which the landlord cannot see three small hands, or two."""
    row = game_of(playing_views(0, players=players)[0])
    small = [count_cards(parse_cards(hand)) for hand in ("557K", "58KB", "5KB")]
    row[sim.HAND + 1 : sim.ALL_HANDS.stop] = [*small[: max(players - 1, 2)], 0][:3]
    return row


def endings(fewest, most):
    for seed in range(12):
        rankings = (read(v) for v in playing_views(seed) if len(v.unseen()) <= 20)
        for ranking in rankings:
            if fewest <= len(UnseenCards(ranking.game).every_determinization()) <= most:
                yield ranking
                break


@pytest.mark.parametrize("players", LAYOUTS)
def test_sampled_hands_fit_the_counts_the_unseen_cards_and_the_kitty(players):
    for view in playing_views(3, players=players) + playing_views(4, players=players):
        assert_fit(read(view).determinizations(20, np.random.default_rng(0)), view)


@pytest.mark.parametrize(
    "rules",
    [
        *(Rules(), Rules(wild_cards=True), Rules(no_shuffle=True), Rules(players=2)),
        Rules(players=4, show_hands=True),
    ],
)
def test_likely_and_guessed_hands_fit_whatever_is_played(rules, monkeypatch):
    monkeypatch.setattr(inference, "_NEW_HANDS_BY_ROUND", (10, 20))
    shown = [1] if rules.show_hands else []
    games = turns(Game.from_seed(b"2", rules=rules, shown=shown), load_bot("novice"))
    for view in [view_to_act(game) for game in games if game.phase is Phase.PLAYING][::17]:
        ranking, random = read(view), np.random.default_rng(0)
        for determinizations in (
            infer_determinizations(ranking, 20, random, NO_HURRY),
            ranking.determinizations(20, random),
        ):
            assert len(determinizations) == 20
            assert_fit(determinizations, view)


@pytest.mark.parametrize("players", LAYOUTS)
def test_a_guess_draws_each_deal_as_often_as_it_says(players):
    unseen, random = UnseenCards(few_unseen_cards(players)), np.random.default_rng(0)
    guess = HandDistribution(unseen, random.normal(size=unseen.possible.shape))
    hands = hidden_hands(unseen.every_determinization(), players)[:, :-1]
    drawn = Counter(map(tuple, guess.draw(20_000, random)))
    chances = np.exp(guess.log_chances(hands))
    assert len(hands) > 10
    assert chances.sum() == pytest.approx(1)
    assert chances == pytest.approx([drawn[tuple(row)] / 20_000 for row in hands], abs=0.015)


def test_trying_a_few_hands_gives_nearly_what_trying_them_all_does(monkeypatch):
    def mean_counts(ranking, rounds, draws):
        monkeypatch.setattr(inference, "_NEW_HANDS_BY_ROUND", rounds)
        monkeypatch.setattr(inference, "_MAX_DRAWS_PER_HAND", draws)
        determinizations = infer_determinizations(ranking, 2000, np.random.default_rng(0), NO_HURRY)
        return rank_counts(next_hands(determinizations)).mean(axis=0)

    plain = few = 0
    for ranking in endings(150, 600):
        exact = mean_counts(ranking, [600], 50)
        guessed = rank_counts(next_hands(ranking.determinizations(2000, np.random.default_rng(0))))
        plain += ((guessed.mean(axis=0) - exact) ** 2).sum()
        few += ((mean_counts(ranking, [20, 30, 40], 4) - exact) ** 2).sum()
    assert few < plain / 20


def test_reading_the_others_moves_brings_the_guess_closer_to_their_hands():
    plain = inferred = 0
    for seed in range(12):
        game = [g for g in seeded_turns(seed, "expert") if g.phase is Phase.PLAYING][-8:][0]
        ranking, chance = read(view_to_act(game)), np.random.default_rng(0)
        truth = rank_counts(np.array(count_cards(game.hands[(game.to_act[0] + 1) % 3])))
        plain += abs(rank_counts(next_hands(ranking.determinizations(100, chance))) - truth).mean()
        determinizations = infer_determinizations(ranking, 100, chance, NO_HURRY)
        inferred += abs(rank_counts(next_hands(determinizations)) - truth).mean()
    assert inferred < plain


def test_a_seat_is_judged_by_its_own_moves():
    """The landlord watches one peasant who follows the policy, and one who plays at random."""
    bots, skills = [load_bot(level) for level in ("expert", "expert", "random")], []
    for seed in range(6):
        game = skip_bidding(Game.from_seed(bytes([seed]), rules=Rules(doubling=False)))
        games = turns(game, lambda view: bots[(view.seat - view.landlord) % 3](view))
        last = [one for one in games if one.to_act == (one.landlord,)][-2]
        lineups = infer(read(view_to_act(last)), 100, np.random.default_rng(0), NO_HURRY).lineups
        skills += [lineups >> 2 * role & 3 for role in range(3)]
    own, careful, careless = (np.mean(skills[role::3]) for role in range(3))
    assert own == 0 and careful + 0.4 < careless


def test_in_a_rollout_a_weaker_seat_loses_more_and_repeats_its_mistakes():
    random = np.random.default_rng(0)
    deals, seeds = sim.deal_cards(150, random), random.integers(1 << 40, size=150) << 8

    def winners(landlords_skill):
        games = sim.start_games(deals)
        roll_out(expert.networks[3], games, 200, lineups=seeds + landlords_skill)
        return games[:, sim.WINNER] == sim.LANDLORD_WON

    weak = winners(2)
    assert weak.mean() + 0.08 < winners(0).mean()
    assert (weak == winners(2)).all()


def test_a_chance_from_inferred_determinizations_is_not_calibrated():
    ranking = read(playing_views(1)[3])
    determinizations = infer_determinizations(ranking, 8, np.random.default_rng(0), NO_HURRY)
    determinizations[:, sim.DOUBLINGS_LEFT] = doublings_left(ranking.view)
    chance = mean_estimates(ranking.network, determinizations, ranking.moves[:1])[0, 0]
    assert 0.01 < chance < 0.99
    advice = with_estimates(ranking, RankingOptions(chances=True), determinizations)
    assert advice[0].win_chance == pytest.approx(chance, abs=1e-4)


def test_with_no_time_for_inference_masters_chances_are_calibrated_as_experts_are():
    rankings = [read(view) for view in playing_views(1)[3:15]]
    open_ones = [one for one in rankings if one.has_choice() and one.log_odds[1] > -5]
    assert open_ones
    for ranking in open_ones:
        hurried = master.advise(ranking.view, RankingOptions(chances=True), deadline=0)
        assert hurried == with_estimates(expert.decide(ranking), RankingOptions(chances=True))
