"""Encodes games and moves as the networks' inputs, which are rows of zeros and ones.

The policy's inputs contain only what the seat to move knows. For the other hands, that is the size
of each, and the cards that they have between them. The critic's inputs show every seat's hand.

Every row starts with the classic game's columns, and a layout that needs more adds them at the end.
So training for another layout can start from the classic weights. In those columns, the cards set
aside are a third seat that never plays, and the second of three peasants is left out.

Any change to the encoding needs new weights. Add new columns at the end, so that older weights can
be padded with zeros.
"""

from typing import NamedTuple

import numpy as np

from .columns import (
    write_cards,
    write_hand,
    write_handicap,
    write_joker_pairs,
    write_large_hand,
    write_one_hot,
    write_ranks,
    write_shape,
    write_unary,
    write_wilds,
)
from .compiler import Bits, Ints, compiled
from .games import (
    DOUBLINGS_LEFT,
    HAD_AUCTION,
    HAND,
    HANDICAP,
    KITTY,
    LAST_CARDS,
    LAST_SHAPE,
    LEADER,
    NO_SHUFFLE,
    PASSED_PAIRS,
    PASSED_SOLOS,
    PLAYED,
    PLAYED_PAIRS,
    PLAYED_SOLOS,
    PLAYERS,
    SPRING,
    TO_BEAT,
    TURN,
    WILD,
    cards_left,
    cards_to_win,
    doublings_of,
    handicap_of,
    unseen_cards,
)
from .hands import (
    EVERY_RANK,
    MAX_COPIES,
    at_least,
    below_highest,
    bombs_in,
    exactly,
    in_either,
    run_of,
    size_of,
)
from .layouts import DECK_CARDS, DECKS, HANDS, MAX_HANDICAP, MAX_PLAYERS
from .plays import BOMB, WIDTH, breaks_bomb, tops_above
from .wilds import assign_wilds, is_soft, naturals_in, wilds_in


class Widths(NamedTuple):
    """The width of each kind of row."""

    state: int
    move: int
    critic: int
    dealt: int
    """The row for a dealt hand, which is an input of the bidding network."""


WIDTHS = {
    2: Widths(720, 208, 544, 127),
    3: Widths(688, 176, 512, 127),
    4: Widths(1008, 216, 880, 157),
}
"""The widths for each number of players."""
# In each kind of row, the first column that describes the variant and the stake, and the first
# column that only another layout has.
_STATE_STAKES, _MOVE_STAKES, _CRITIC_STAKES = 640, 160, 448
_STATE_LAYOUT, _MOVE_LAYOUT, _CRITIC_LAYOUT = WIDTHS[3][:3]
_OPPOSITE = 2
"""With four hands, the role opposite the landlord, and the distance to the seat opposite."""
_CRITIC_HANDS, _CRITIC_HAND_WIDTH = 49, 133


@compiled("i8(u1[::1], i8, i8[::1])")
def _write_stakes(row: Bits, at: int, game: Ints) -> int:
    """Writes the variant, and how the stake may still rise, in 8 columns."""
    at = write_unary(row, at, int(game[WILD] != 0), 1)
    at = write_unary(row, at, game[NO_SHUFFLE], 1)
    at = write_unary(row, at, is_soft(game[TO_BEAT]), 1)
    at = write_unary(row, at, min(game[DOUBLINGS_LEFT], 2) + int(game[DOUBLINGS_LEFT] > 3), 3)
    for side in range(2):
        at = write_unary(row, at, min(game[SPRING] >> side & 1, game[DOUBLINGS_LEFT]), 1)
    return at


@compiled("i8(i8, i8)")
def _classic_role(role: int, hands: int) -> int:
    """Returns 0 for the landlord, 2 for the last hand, and 1 for any hand between them."""
    return 2 if role == hands - 1 else min(role, 1)


@compiled("i8(u1[::1], i8, i8[::1], i8)")
def _write_other_seat(row: Bits, at: int, game: Ints, other: int) -> int:
    """Writes in 162 columns what everyone has seen of a role."""
    at = write_cards(row, at, game[PLAYED + other], 4)
    at = write_unary(row, at, cards_left(game, other) - 1, 19)
    at = write_one_hot(row, at, cards_to_win(game, other) - 1, 5)
    at = write_one_hot(row, at, game[LAST_SHAPE + other] >> 8, 15)
    at = write_cards(row, at, game[LAST_CARDS + other], 1)
    for passed in (game[PASSED_SOLOS + other], game[PASSED_PAIRS + other]):
        at = write_ranks(row, at, -(passed & -passed) & EVERY_RANK, 14)
    at = write_ranks(row, at, game[PLAYED_SOLOS + other], 13)
    return write_ranks(row, at, game[PLAYED_PAIRS + other], 13)


@compiled("i8(u1[::1], i8, i8[::1])")
def _write_four_seats(row: Bits, at: int, game: Ints) -> int:
    """Writes the fourth seat, and the sizes and counts that the classic columns cut short."""
    role, unseen = game[TURN], unseen_cards(game)
    at = _write_other_seat(row, at, game, (role + _OPPOSITE) % 4)
    at = write_one_hot(row, at, role, 4)
    at = write_one_hot(row, at, (game[LEADER] - role) % 4 if game[TO_BEAT] else 0, 4)
    at = write_one_hot(row, at, game[LEADER] if game[TO_BEAT] else -1, 4)
    at = write_one_hot(row, at, cards_left(game, _OPPOSITE) - 1, 5)
    for step in range(4):
        at = write_unary(row, at, (cards_left(game, (role + step) % 4) - 19) // 2, 7)
    for copies in range(5, 7):
        at = write_ranks(row, at, at_least(game[HAND + role], copies), 13)
    for copies in range(5, MAX_COPIES + 1):
        at = write_ranks(row, at, at_least(unseen, copies), 13)
    return write_joker_pairs(row, at, unseen)


@compiled("i8(i8[::1], u1[::1])")
def _write_state(game: Ints, row: Bits) -> int:
    """Writes what the seat to move sees. Returns how many plays its hand splits into."""
    role, wild, players, to_beat = game[TURN], game[WILD], game[PLAYERS], game[TO_BEAT]
    hand, hands = assign_wilds(game[HAND + role], wild, players), HANDS[players]
    unseen, neighbours = (
        naturals_in(unseen_cards(game), wild),
        ((role + 1) % hands, (role - 1) % hands),
    )
    at, plays, unchained = write_hand(row, 0, hand, unseen, players)
    at = write_ranks(row, at, exactly(unchained, 3), 13)
    at = write_cards(row, at, unseen, 4)
    at = write_unary(row, at, bombs_in(unseen, players), 4)
    at = write_cards(row, at, game[KITTY], 2)
    at = write_one_hot(row, at, _classic_role(role, hands), 3)
    at = write_unary(row, at, game[HAD_AUCTION], 1)
    at = write_shape(row, at, to_beat)
    at = write_one_hot(row, at, min((game[LEADER] - role) % hands, 2) if to_beat else 0, 3)
    at = write_one_hot(row, at, _classic_role(game[LEADER], hands) if to_beat else -1, 3)
    at = write_unary(row, at, size_of(hand) - 1, 19)
    at = write_one_hot(row, at, game[LAST_SHAPE + role] >> 8, 8)
    for other in neighbours:
        at = _write_other_seat(row, at, game, other)
    # The hand sizes are also written in role order, because it matters which side is about to win.
    for other in (0, 1, hands - 1):
        at = write_one_hot(row, at, cards_to_win(game, other) - 1, 5)
    at = write_ranks(row, at, at_least(hand, 1) & ~below_highest(at_least(unseen, 1)), 15)
    at = write_ranks(row, at, at_least(hand, 2) & ~below_highest(at_least(unseen, 2)), 13)
    write_unary(row, at, size_of(tops_above(unseen, to_beat)), 2)

    at = _write_stakes(row, _STATE_STAKES, game)
    at = write_wilds(row, at, game[HAND + role], hand, wild)
    at = write_ranks(row, at, wild, 13)
    at = write_unary(row, at, wilds_in(unseen_cards(game), wild), 4)
    for other in neighbours:
        at = write_unary(row, at, wilds_in(game[PLAYED + other], wild), 2)
    write_unary(row, at, wilds_in(game[KITTY], wild), 2)

    at = _STATE_LAYOUT
    if MAX_HANDICAP[players]:
        at = write_unary(row, at, game[HANDICAP], 4)
        write_handicap(row, at, hand, plays, unchained, unseen, players, handicap_of(game, role))
    if DECKS[players] > 1:
        at = write_large_hand(row, at, hand, plays, unchained, unseen, players)
        _write_four_seats(row, at, game)
    return plays


@compiled("i8(u1[::1], i8, i8[::1], i8, i8)")
def _write_reply_sizes(row: Bits, at: int, game: Ints, other: int, size: int) -> int:
    """Writes whether a role has too few cards to follow a play, and whether following would win."""
    at = write_unary(row, at, size > cards_left(game, other), 1)
    return write_unary(row, at, cards_to_win(game, other) <= size <= cards_left(game, other), 1)


@compiled("void(i8[::1], i8, i8, i8, u1[::1])")
def _write_move(game: Ints, plays_before: int, cards: int, shape: int, row: Bits) -> None:
    role, wild, players = game[TURN], game[WILD], game[PLAYERS]
    hand, unseen, hands = game[HAND + role], naturals_in(unseen_cards(game), wild), HANDS[players]
    kind, size, left = shape >> 8, size_of(cards), assign_wilds(hand - cards, wild, players)
    kickers = 0 if kind >= BOMB else cards & ~(15 * run_of(shape & 15, shape >> 4 & 15))
    at, plays, unchained = write_hand(row, 0, left, unseen, players)
    at = write_one_hot(row, at, kind, 15)
    at = write_one_hot(row, at, shape & 15 if cards else -1, 15)
    at = write_cards(row, at, naturals_in(kickers, wild), 1)
    at = write_one_hot(row, at, min(plays - plays_before + 1, 3), 4)
    longest_other = 0
    for other in range(players):
        longest_other = max(longest_other, cards_left(game, other) * (other != role))
    replies = size_of(tops_above(unseen, shape)) if size <= longest_other else 0
    at = write_unary(row, at, (replies + 1) // 2 + (replies > 1), 5)
    at = _write_reply_sizes(row, at, game, (role + 1) % hands, size)
    at = _write_reply_sizes(row, at, game, (role - 1) % hands, size)
    at = write_unary(row, at, size // 4, 2)
    write_unary(row, at, breaks_bomb(naturals_in(hand, wild), naturals_in(cards, wild), players), 1)

    at = write_unary(row, _MOVE_STAKES, wilds_in(cards, wild), 4)
    at = write_unary(row, at, wilds_in(hand - cards, wild), 4)
    at = write_unary(row, at, is_soft(shape), 1)
    at = write_unary(row, at, doublings_of(game, shape), 2)
    write_unary(row, at, min(bombs_in(left, players), game[DOUBLINGS_LEFT]), 3)

    at = _MOVE_LAYOUT
    if MAX_HANDICAP[players]:
        write_handicap(row, at, left, plays, unchained, unseen, players, handicap_of(game, role))
    if DECKS[players] > 1:
        at = write_large_hand(row, at, left, plays, unchained, unseen, players)
        at = _write_reply_sizes(row, at, game, (role + _OPPOSITE) % hands, size)
        at = write_unary(row, at, size - 4 if kind == BOMB else 0, 4)
        at = write_unary(row, at, size // 4 - 2, 2)
        write_unary(row, at, at_least(cards, 1) & at_least(left, 4) != 0, 1)


@compiled("void(i8[::1], i8[::1], u1[::1])")
def _write_critic(game: Ints, assigned: Ints, row: Bits) -> None:
    """Writes every seat's hand. `assigned` is working space, with a place for each role."""
    to_beat, wild, players = game[TO_BEAT], game[WILD], game[PLAYERS]
    hands, peasants = HANDS[players], 0
    for role in range(players):
        assigned[role] = assign_wilds(game[HAND + role], wild, players)
        peasants = in_either(peasants, assigned[role] if role else 0)
    leader = _classic_role(game[LEADER], hands) if to_beat else 3
    at = write_shape(row, 0, to_beat)
    at = write_one_hot(row, at, 4 * _classic_role(game[TURN], hands) + leader, 12)
    write_unary(row, at, game[HAD_AUCTION], 1)
    wilds_at, layout_at = _write_stakes(row, _CRITIC_STAKES, game), _CRITIC_LAYOUT
    if MAX_HANDICAP[players]:
        layout_at = write_unary(row, layout_at, game[HANDICAP], 4)
    if DECKS[players] > 1:
        trick = 5 * game[TURN] + (game[LEADER] if to_beat else 4)
        layout_at = write_one_hot(row, layout_at + _CRITIC_HAND_WIDTH, trick, 20)
    for role in range(players):
        hand, rivals = assigned[role], assigned[0] if role else peasants
        if role == _OPPOSITE and hands == 4:
            at = _CRITIC_LAYOUT
        else:
            at = _CRITIC_HANDS + _CRITIC_HAND_WIDTH * _classic_role(role, hands)
            wilds_at = write_wilds(row, wilds_at, game[HAND + role], hand, wild)
        at, plays, unchained = write_hand(row, at, hand, rivals, players)
        at = write_ranks(row, at, exactly(unchained, 3), 13)
        at = write_unary(row, at, size_of(hand) - 1, 14)
        at = write_unary(row, at, (size_of(hand - unchained) + 1) // 3 - 1, 3)
        at = write_unary(row, at, size_of(tops_above(hand, to_beat)), 2)
        whole_groups = exactly(unchained, WIDTH[to_beat >> 8]) if 0 < to_beat >> 8 < BOMB else 0
        write_unary(row, at, size_of(tops_above(hand, to_beat) & whole_groups), 2)
        write_handicap(
            row, layout_at, hand, plays, unchained, rivals, players, handicap_of(game, role)
        )
        if DECKS[players] > 1:
            layout_at = write_large_hand(row, layout_at, hand, plays, unchained, rivals, players)
            layout_at = write_ranks(row, layout_at, at_least(hand, 5), 13)
            layout_at = write_unary(row, layout_at, (size_of(hand) - 15) // 2, 9)


@compiled("void(i8[:, ::1], i8[:, ::1], i8[::1], u1[:, ::1], u1[:, ::1])")
def _write_policy(games: Ints, moves: Ints, starts: Ints, states: Bits, move_inputs: Bits) -> None:
    for index in range(len(games)):
        game = games[index]
        plays = _write_state(game, states[index])
        for move in range(starts[index], starts[index + 1]):
            _write_move(game, plays, moves[move, 0], moves[move, 1], move_inputs[move])


@compiled("void(i8[:, ::1], u1[:, ::1])")
def _write_critics(games: Ints, rows: Bits) -> None:
    assigned = np.empty(MAX_PLAYERS, np.int64)
    for index in range(len(games)):
        _write_critic(games[index], assigned, rows[index])


@compiled("void(i8[::1], i8[::1], i8[::1], i8, u1[:, ::1])")
def _write_dealt(hands: Ints, kitties: Ints, wilds: Ints, players: int, rows: Bits) -> None:
    for index in range(len(hands)):
        row, hand = rows[index], assign_wilds(hands[index], wilds[index], players)
        unseen = naturals_in(DECK_CARDS[players] - hands[index], wilds[index])
        at, plays, unchained = write_hand(row, 0, hand, unseen, players)
        at = write_cards(row, at, kitties[index], 2)
        if DECKS[players] > 1:
            write_large_hand(row, at, hand, plays, unchained, unseen, players)


def dealt_inputs(hands: Ints, kitties: Ints, wilds: Ints, players: int) -> Bits:
    """Returns a row for each hand, for bidding. An unknown kitty or wild rank is passed as 0."""
    rows = np.zeros((len(hands), WIDTHS[players].dealt), np.uint8)
    _write_dealt(hands, kitties, wilds, players, rows)
    return rows


def policy_inputs(games: Ints, moves: Ints, starts: Ints, players: int) -> tuple[Bits, Bits]:
    """Returns a row for each game, as the seat to move sees it, and a row for each move."""
    widths = _widths(games, players)
    states = np.zeros((len(games), widths.state), np.uint8)
    move_inputs = np.zeros((len(moves), widths.move), np.uint8)
    _write_policy(games, moves, starts, states, move_inputs)
    return states, move_inputs


def critic_inputs(games: Ints, players: int) -> Bits:
    """Returns a row for each game, with every seat's hand."""
    rows = np.zeros((len(games), _widths(games, players).critic), np.uint8)
    _write_critics(games, rows)
    return rows


def _widths(games: Ints, players: int) -> Widths:
    # Compiled code checks no sizes, so a game of another layout would write past its row.
    if (games[:, PLAYERS] != players).any():
        raise ValueError(f"every game must be for {players} players")
    return WIDTHS[players]
