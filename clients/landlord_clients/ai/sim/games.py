"""Represents a game of card play as a row of integers, and many games as a matrix.

Seats here are *roles*: 0 is the landlord, 1 plays after the landlord, and 2 plays before the
landlord. Cards are packed as `hands` describes, and `plays` defines the *shape* of a move.
"""

import numpy as np

from .compiler import Floats, Ints, compiled
from .hands import at_least, exactly, size_of
from .plays import BOMB, CHAIN, MAX_MOVES, PAIR, PAIR_CHAIN, SOLO
from .wilds import is_soft, list_moves

# Each name in this group is the first of three columns, one for each role. For example,
# `game[HAND + 1]` is the hand of role 1.
HAND, PLAYED, LAST_CARDS, LAST_SHAPE = 0, 3, 6, 9
"""The role's hand, all the cards that it has played, and the cards and shape of its last move."""
PASSED_SOLOS, PASSED_PAIRS = 12, 15
"""The ranks of the rivals' solos and pairs that the role answered with a pass."""
PLAYED_SOLOS, PLAYED_PAIRS = 18, 21
"""The ranks that the role has played as a solo or as a pair. Kickers count, but chains do not."""
# Each remaining name is one column, which describes the whole game.
TURN, TO_BEAT, LEADER = range(24, 27)
"""The role to move, the shape of the play to beat (0 for a lead), and the role that played it."""
KITTY, WINNER, HAD_AUCTION = range(27, 30)
"""The kitty's cards that the landlord must still have, and the side that has won.

`HAD_AUCTION` is 1 if the seats bid for the landlord's role, which suggests a strong landlord.
"""
FOUR_WITH_PAIR, WILD, NO_SHUFFLE = range(30, 33)
"""The rules. `WILD` is one packed card of the wild rank, or 0. The other two are 0 or 1."""
DOUBLINGS, DOUBLINGS_LEFT, SPRING = range(33, 36)
"""How many times the card play has doubled the stake, and how many more times it may.

With no doublings left, a game is played only for the win. `SPRING` has a bit for each side that can
still get a spring: `LANDLORD_WON` and `PEASANTS_WON`.
"""
COLUMNS = 36

NOBODY, LANDLORD_WON, PEASANTS_WON = 0, 1, 2
"""The values of the column `WINNER`."""
EITHER_SIDE = LANDLORD_WON | PEASANTS_WON
UNCAPPED = 10
"""The value of `DOUBLINGS_LEFT` when the stake has no cap.

If it were higher, a few games with huge stakes would outweigh all the others.
"""


@compiled("i8(i8[::1], i8)")
def doublings_of(game: Ints, shape: int) -> int:
    """Returns how many times a play of this shape would double the stake."""
    if shape >> 8 < BOMB:
        return 0
    return min(2 if game[WILD] and not is_soft(shape) else 1, int(game[DOUBLINGS_LEFT]))


@compiled("void(i8[::1], i8, i8)")
def apply_move(game: Ints, cards: int, shape: int) -> None:
    """Makes a legal move, in place, for the role whose turn it is."""
    role, to_beat = game[TURN], game[TO_BEAT]
    game[LAST_CARDS + role], game[LAST_SHAPE + role] = cards, shape
    game[TURN] = (role + 1) % 3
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
        for copies in range(1, 4):
            game[KITTY] -= at_least(game[KITTY], 1) & at_least(cards, copies)
    if not game[HAND + role]:
        game[WINNER] = PEASANTS_WON if role else LANDLORD_WON
        doublings += int(game[SPRING] & game[WINNER] != 0 and doublings < game[DOUBLINGS_LEFT])
    game[DOUBLINGS] += doublings
    game[DOUBLINGS_LEFT] -= doublings


@compiled("i8(i8[::1], i8[:, ::1], i8)")
def moves_of(game: Ints, moves: Ints, count: int) -> int:
    """Writes the game's legal moves from row `count` on, and returns the new number of rows."""
    hand = game[HAND + game[TURN]]
    return list_moves(hand, game[TO_BEAT], game[FOUR_WITH_PAIR], game[WILD], moves, count)


@compiled("void(i8[:, ::1])")
def skip_forced(games: Ints) -> None:
    """Makes forced moves in each game: a seat's only legal move, or one that empties its hand."""
    moves = np.empty((MAX_MOVES, 2), np.int64)
    for index in range(len(games)):
        game = games[index]
        while game[WINNER] == NOBODY:
            count = moves_of(game, moves, 0)
            forced = 0 if count == 1 else -1
            # If several moves empty the hand, take the last: bombs are listed last and pay more.
            for move in range(count):
                if moves[move, 0] == game[HAND + game[TURN]]:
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


_DECK_CARDS = 1 << 4 * np.array([*range(13)] * 4 + [13, 14], np.int64)


def deal_cards(count: int, random: np.random.Generator) -> Ints:
    """Returns shuffled deals, each as three packed hands of seventeen cards and the kitty."""
    decks = random.permuted(np.tile(_DECK_CARDS, (count, 1)), axis=1)
    return np.add.reduceat(decks, [0, 17, 34, 51], axis=1)


def start_games(deals: Ints) -> Ints:
    """Returns games in which the first hand of each deal has taken the kitty and leads."""
    games = np.zeros((len(deals), COLUMNS), np.int64)
    games[:, HAND : HAND + 3] = deals[:, :3]
    games[:, HAND] += deals[:, 3]
    games[:, KITTY] = deals[:, 3]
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


@compiled("i8(i8[::1], i8)")
def cards_left(game: Ints, role: int) -> int:
    return size_of(game[HAND + role % 3])


def successors(games: Ints, moves: Ints) -> Ints:
    """Returns each game after each move. The result is ordered by move, and then by game.

    Forced moves that follow are made too, as in `skip_forced`.
    """
    after = np.tile(games, (len(moves), 1))
    apply_moves(after, np.repeat(moves, len(games), axis=0))
    skip_forced(after)
    return after
