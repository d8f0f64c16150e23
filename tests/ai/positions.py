"""Seeded games and positions for the bots' tests."""

import random

from landlord.rules import LAYOUTS, Game, Phase, Rules
from landlord_clients.ai import load_bot


def allowed_rules(players, **options):
    """Returns rules with those of the options that the game for this many players has."""
    refused = LAYOUTS[players].refused_options
    return Rules(players=players, **{k: v for k, v in options.items() if k not in refused})


def any_rules(rng, players=3):
    return allowed_rules(
        players,
        bidding=rng.choice(["call_and_rob", "points"]),
        caller_may_rob_back=rng.random() < 0.5,
        doubling=rng.random() < 0.7,
        four_with_pair=rng.random() < 0.5,
        max_multiplier=rng.choice([None, None, 1, 6]),
    )


def turns(game, bot):
    """Yields the game before each move, with one bot playing every seat to the end."""
    while not game.is_over:
        yield game
        game = game.apply(game.to_act[0], bot(game.view(game.to_act[0])))


def seeded_turns(seed, level="skilled", players=3):
    game = Game.from_seed(str(seed).encode(), rules=any_rules(random.Random(seed), players))
    return list(turns(game, load_bot(level)))


def playing_views(seed, level="skilled", players=3):
    games = seeded_turns(seed, level, players)
    return [view_to_act(game) for game in games if game.phase is Phase.PLAYING]


def view_to_act(game):
    return game.view(game.to_act[0])


def small_ending(rng, most_cards, players=3):
    """Returns an endgame of a few neighbouring ranks, so pairs, chains and bombs are common."""
    layout = LAYOUTS[players]
    lowest = rng.randrange(3, 13) + layout.lowest_rank - 3 + layout.decks - 1
    pool = [card for card in layout.deck if lowest <= card.rank < lowest + rng.choice([4, 6, 9])]
    rng.shuffle(pool)
    sizes = [rng.randint(1, min(most_cards, len(pool) // players)) for _ in layout.seats]
    return Game.from_position(
        [[pool.pop() for _ in range(size)] for size in sizes],
        landlord=rng.randrange(players),
        leader=rng.randrange(players),
        rules=allowed_rules(players, four_with_pair=rng.random() < 0.5),
        handicap=rng.randrange(min(*sizes, layout.max_handicap + 1)) if layout.max_handicap else 0,
    )


def landlord_wins_by_brute_force(game, known):
    """Plain minimax over `landlord.rules`, sharing nothing with the solver."""
    if game.outcome:
        return game.outcome.landlord_won
    seat = game.to_act[0]
    hands = tuple(tuple(sorted(card.rank for card in hand)) for hand in game.hands)
    key = hands, seat, game.to_beat, game.view(None).last_player
    if key not in known:
        results = (
            landlord_wins_by_brute_force(game.apply(seat, move), known)
            for move in game.legal_moves()
        )
        known[key] = any(results) if seat == game.landlord else all(results)
    return known[key]
