"""Represents a game of card play as a row of integers, and many games as a matrix.

Seats here are *roles*: 0 is the landlord, and the peasants count from 1 in the order of play.
Cards are packed as `hands` describes, and `plays` defines the *shape* of a move.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from landlord.rules import LAYOUTS, count_cards

from .compiler import Floats, Ints, compiled
from .hands import TWO, exactly, in_both, rank_counts, size_of
from .layouts import HANDS, LOWEST_RANK, MAX_PLAYERS
from .plays import CHAIN, LOWEST_DOUBLING_SHAPE, MAX_MOVES, PAIR, PAIR_CHAIN, SOLO
from .wilds import is_soft, list_moves

# Each name in this group is the first of four columns, one for each role. For example,
# `game[HAND + 1]` is the hand of role 1. Columns that a layout does not need are 0.
HAND, PLAYED, LAST_CARDS, LAST_SHAPE = 0, 4, 8, 12
"""The role's hand, all the cards that it has played, and the cards and shape of its last move.

In the game for two, the third hand is the cards that were set aside.
"""
PASSED_SOLOS, PASSED_PAIRS = 16, 20
"""The ranks of the rivals' solos and pairs that the role answered with a pass."""
PLAYED_SOLOS, PLAYED_PAIRS = 24, 28
"""The ranks that the role has played as a solo or as a pair. Kickers count, but chains do not."""
# Each remaining name is one column, which describes the whole game.
TURN, TO_BEAT, LEADER = range(32, 35)
"""The role to move, the shape of the play to beat (0 for a lead), and the role that played it."""
KITTY, WINNER, HAD_AUCTION = range(35, 38)
"""The kitty's cards that the landlord must still have, and the side that has won.

`HAD_AUCTION` is 1 if the seats bid for the landlord's role, which suggests a strong landlord.
"""
FOUR_WITH_PAIR, WILD, NO_SHUFFLE = range(38, 41)
"""The rules. `WILD` is one packed card of the wild rank, or 0. The other two are 0 or 1."""
DOUBLINGS, DOUBLINGS_LEFT, SPRING = range(41, 44)
"""How many times the card play has doubled the stake, and how many more times it may.

With no doublings left, a game is played only for the win. `SPRING` has a bit for each side that can
still get a spring: `LANDLORD_WON` and `PEASANTS_WON`.
"""
PLAYERS, HANDICAP, SHOWN = range(44, 47)
"""The number of players, the peasant's handicap, and a bit for each role that plays face up."""
COLUMNS = 47

ALL_HANDS, ALL_PLAYED = slice(HAND, HAND + MAX_PLAYERS), slice(PLAYED, PLAYED + MAX_PLAYERS)

NOBODY, LANDLORD_WON, PEASANTS_WON = 0, 1, 2
"""The values of the column `WINNER`."""
EITHER_SIDE = LANDLORD_WON | PEASANTS_WON
UNCAPPED = 10
"""The value of `DOUBLINGS_LEFT` when the stake has no cap.

If it were higher, a few games with huge stakes would outweigh all the others.
"""


@compiled("i8(i8[::1], i8)")
def handicap_of(game: Ints, role: int) -> int:
    """Returns how many cards the role may have left when it wins."""
    return int(game[HANDICAP]) if 0 < role < game[PLAYERS] else 0


@compiled("i8(i8[::1], i8)")
def cards_left(game: Ints, role: int) -> int:
    return size_of(game[HAND + role])


@compiled("i8(i8[::1], i8)")
def cards_to_win(game: Ints, role: int) -> int:
    return cards_left(game, role) - handicap_of(game, role)


@compiled("b1(i8, i8)")
def is_out(hand: int, handicap: int) -> bool:
    """Returns whether a seat with these cards left has won."""
    return not hand or (handicap > 0 and size_of(hand) <= handicap)


@compiled("i8(i8[::1])")
def unseen_cards(game: Ints) -> int:
    """Returns the cards of every hand except that of the role to move."""
    unseen = 0
    for role in range(MAX_PLAYERS):
        unseen += int(game[HAND + role]) if role != game[TURN] else 0
    return unseen


@compiled("i8(i8[::1], i8)")
def doublings_of(game: Ints, shape: int) -> int:
    """Returns how many times a play of this shape would double the stake."""
    if shape < LOWEST_DOUBLING_SHAPE[game[PLAYERS]]:
        return 0
    return min(2 if game[WILD] and not is_soft(shape) else 1, int(game[DOUBLINGS_LEFT]))


@compiled("void(i8[::1], i8, i8)")
def apply_move(game: Ints, cards: int, shape: int) -> None:
    """Makes a legal move, in place, for the role whose turn it is."""
    role, to_beat = game[TURN], game[TO_BEAT]
    game[LAST_CARDS + role], game[LAST_SHAPE + role] = cards, shape
    game[TURN] = role + 1 if role + 1 < game[PLAYERS] else 0
    if not cards:
        if role == 0 or game[LEADER] == 0:  # Passing on a partner's play reveals little.
            if to_beat >> 8 == SOLO:
                game[PASSED_SOLOS + role] |= 1 << 4 * (to_beat & 15)
            elif to_beat >> 8 == PAIR:
                game[PASSED_PAIRS + role] |= 1 << 4 * (to_beat & 15)
        if game[TURN] == game[LEADER]:
            game[TO_BEAT] = 0
        return
    if role or game[PLAYED]:
        game[SPRING] &= PEASANTS_WON if role else LANDLORD_WON
    game[HAND + role] -= cards
    game[PLAYED + role] += cards
    game[TO_BEAT], game[LEADER] = shape, role
    doublings = doublings_of(game, shape)
    if shape >> 8 != CHAIN and shape >> 8 != PAIR_CHAIN:
        game[PLAYED_SOLOS + role] |= exactly(cards, 1)
        game[PLAYED_PAIRS + role] |= exactly(cards, 2)
    if role == 0:
        game[KITTY] -= in_both(game[KITTY], cards)
    if is_out(game[HAND + role], handicap_of(game, role)):
        game[WINNER] = PEASANTS_WON if role else LANDLORD_WON
        doublings += int(game[SPRING] & game[WINNER] != 0 and doublings < game[DOUBLINGS_LEFT])
    game[DOUBLINGS] += doublings
    game[DOUBLINGS_LEFT] -= doublings


@compiled("i8(i8[::1], i8[:, ::1], i8)")
def moves_of(game: Ints, moves: Ints, count: int) -> int:
    """Writes the game's legal moves from row `count` on, and returns the new number of rows."""
    hand, to_beat = game[HAND + game[TURN]], game[TO_BEAT]
    return list_moves(hand, to_beat, game[FOUR_WITH_PAIR], game[WILD], game[PLAYERS], moves, count)


@compiled("void(i8[:, ::1])")
def skip_forced(games: Ints) -> None:
    """Makes forced moves in each game: a seat's only legal move, or one that wins at once."""
    moves = np.empty((MAX_MOVES, 2), np.int64)
    for index in range(len(games)):
        game = games[index]
        while game[WINNER] == NOBODY:
            count = moves_of(game, moves, 0)
            forced = 0 if count == 1 else -1
            hand, handicap = game[HAND + game[TURN]], handicap_of(game, game[TURN])
            # If several moves win, take the last: bombs are listed last and pay more.
            for move in range(count):
                if is_out(hand - moves[move, 0], handicap):
                    forced = move
            if forced < 0:
                break
            apply_move(game, moves[forced, 0], moves[forced, 1])


@compiled("void(i8[:, ::1], i8[:, ::1])")
def apply_moves(games: Ints, moves: Ints) -> None:
    for index in range(len(games)):
        apply_move(games[index], moves[index, 0], moves[index, 1])


@compiled("i8(i8[:, ::1], i8[:, ::1], i8[::1])")
def _list_all(games: Ints, moves: Ints, starts: Ints) -> int:
    """Fills `moves` and `starts`. Returns the number of moves, or -1 if `moves` is too small."""
    for index in range(len(games)):
        if starts[index] + MAX_MOVES > len(moves):
            return -1
        starts[index + 1] = moves_of(games[index], moves, starts[index])
    return int(starts[len(games)])


def list_all_moves(games: Ints) -> tuple[Ints, Ints]:
    """Returns all games' legal moves as one matrix, and the row where each game's moves start."""
    starts = np.zeros(len(games) + 1, np.int64)
    capacity = 32 * len(games) + MAX_MOVES
    while (count := _list_all(games, moves := np.empty((capacity, 2), np.int64), starts)) < 0:
        capacity *= 4
    return moves[:count], starts


def argmax_per_game(scores: Floats, starts: Ints) -> Ints:
    """Returns, for each game, the index in `scores` of that game's highest score."""
    highest = np.repeat(np.maximum.reduceat(scores, starts[:-1]), np.diff(starts))
    rows = np.where(scores == highest, np.arange(len(scores)), len(scores))
    return np.minimum.reduceat(rows, starts[:-1])


@cache
def _packed_deck(players: int) -> Ints:
    """Returns each card of the deck, by suit and with the jokers last."""
    cards = sorted(LAYOUTS[players].deck, key=lambda card: card.suit or card.rank)
    return np.array([count_cards([card]) for card in cards], np.int64)


def wild_ranks(count: int, random: np.random.Generator, players: int = 3) -> Ints:
    """Returns random wild ranks, each packed as one card."""
    return 1 << 4 * random.integers(LOWEST_RANK[players], TWO + 1, size=count)


def deal_cards(count: int, random: np.random.Generator, players: int = 3) -> Ints:
    """Returns shuffled deals, each as its packed hands and then the kitty.

    The cards set aside are the last of the hands.
    """
    layout, deck = LAYOUTS[players], _packed_deck(players)
    decks = random.permuted(np.tile(deck, (count, 1)), axis=1)
    firsts = [layout.hand_size * hand for hand in range(HANDS[players])]
    return np.add.reduceat(decks, [*firsts, len(deck) - layout.kitty_size], axis=1)


def start_games(deals: Ints, players: int = 3) -> Ints:
    """Returns games in which the first hand of each deal has taken the kitty and leads."""
    games = np.zeros((len(deals), COLUMNS), np.int64)
    games[:, HAND : HAND + HANDS[players]] = deals[:, :-1]
    games[:, HAND] += deals[:, -1]
    games[:, KITTY], games[:, PLAYERS] = deals[:, -1], players
    return games


@compiled("i8(i8[:, ::1], i8)")
def _play_at_random(games: Ints, rng_state: int) -> int:
    moves = np.empty((MAX_MOVES, 2), np.int64)
    turns = 0
    for index in range(len(games)):
        game = games[index]
        while game[WINNER] == NOBODY:
            rng_state = rng_state * 1664525 + 1013904223 & 0xFFFFFFFF
            move = rng_state * moves_of(game, moves, 0) >> 32
            apply_move(game, moves[move, 0], moves[move, 1])
            turns += 1
    return turns


def play_random_games(count: int, seed: int = 0) -> int:
    """Plays whole games at random, listing the legal moves at each turn. Returns the turn count."""
    random = np.random.default_rng(seed)
    return sum(
        _play_at_random(
            start_games(deal_cards(min(4096, count - done), random)), int(random.integers(1 << 32))
        )
        for done in range(0, count, 4096)
    )


def wins_at_once(games: Ints, moves: Ints) -> NDArray[np.bool]:
    """Returns whether each move wins its game. `games` has one row, or a row for each move."""
    turns = games[:, TURN]
    left = rank_counts(games[np.arange(len(games)), HAND + turns] - moves[:, 0]).sum(axis=1)
    wins: NDArray[np.bool] = left <= games[:, HANDICAP] * (turns > 0)
    return wins


def successors(games: Ints, moves: Ints) -> Ints:
    """Returns each game after each move. The result is ordered by move, and then by game.

    Forced moves that follow are made too, as in `skip_forced`.
    """
    after = np.tile(games, (len(moves), 1))
    apply_moves(after, np.repeat(moves, len(games), axis=0))
    skip_forced(after)
    return after
