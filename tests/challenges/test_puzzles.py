from functools import cache

import pytest

from landlord.errors import RefusedError
from landlord.rules import Choice, Game, format_cards, legal_plays
from landlord.v1 import bot_pb2, convert, errors_pb2, game_pb2, record_pb2
from landlord.v1.records import read_record
from tests.support.engine import refused
from tests.support.games import play_out, view_of


@cache
def landlord_wins(hands, landlord, seat, to_beat, last):
    """Plain minimax, which is enough for the smallest puzzles."""
    if "" in hands:
        return not hands[landlord]
    moves = [*legal_plays(hands[seat], to_beat), *([Choice.PASS] if to_beat else [])]
    results = (landlord_wins(*after(hands, landlord, seat, to_beat, last, m)) for m in moves)
    return any(results) if seat == landlord else all(results)


def after(hands, landlord, seat, to_beat, last, move):
    following = (seat + 1) % 3
    if move is Choice.PASS:
        return hands, landlord, following, *((None, None) if following == last else (to_beat, last))
    left = hands[seat]
    for letter in str(move):
        left = left.replace(letter, "", 1)
    return (*hands[:seat], left, *hands[seat + 1 :]), landlord, following, move, seat


def ranked(view):
    """Each move with whether it wins, the winning ones first."""
    hands = tuple(map(format_cards, view.open_hands))
    state = hands, view.landlord, view.seat, view.to_beat, view.last_player
    side = view.seat == view.landlord
    wins = [(move, landlord_wins(*after(*state, move)) == side) for move in view.legal_moves()]
    return sorted(wins, key=lambda pair: not pair[1])


def best(view):
    return ranked(view)[0][0]


def worst(view):
    return ranked(view)[-1][0]


async def perfect_bots(request):
    """Any lower level, such as a player's stand-in, plays perfectly too."""
    return bot_pb2.RankMovesResponse(
        level=request.level,
        suggestions=[
            {"move": convert.move_to_proto(move), "win_chance": wins}
            for move, wins in ranked(convert.view_from_proto(request.view))
        ],
    )


@pytest.fixture
async def engine(start_engine):
    return await start_engine(perfect_bots)


async def attempt(engine, player, bot, **fields):
    view = (await player.StartPuzzle(**fields)).view
    return await play_out(engine, view.table.table_id, [player], bot)


async def first(player):
    puzzle = (await player.ListPuzzles()).puzzles[0]
    return puzzle.solved, puzzle.attempts


async def test_there_are_a_hundred_different_puzzles_in_rising_difficulty(engine):
    puzzles = (await (await engine.sign_in()).ListPuzzles()).puzzles
    assert len({(str(puzzle.hands), puzzle.seat) for puzzle in puzzles}) == len(puzzles) >= 100
    difficulties = [puzzle.difficulty for puzzle in puzzles]
    assert difficulties == sorted(difficulties)
    assert difficulties[0] < difficulties[-1]
    for puzzle in puzzles:
        Game.from_position([convert.cards_from_proto(hand.cards) for hand in puzzle.hands])


async def test_the_player_leads_face_up_against_master_bots_in_either_role(engine):
    ann = await engine.sign_in()
    puzzles = (await ann.ListPuzzles()).puzzles
    for is_landlord in (True, False):
        puzzle = next(one for one in puzzles if (one.seat == one.landlord) == is_landlord)
        view = (await ann.StartPuzzle(puzzle_id=puzzle.puzzle_id)).view
        assert (view.seat, view.my_turn, view.game.landlord) == (puzzle.seat, True, puzzle.landlord)
        for shown, listed in zip(view.game.open_hands, puzzle.hands, strict=True):
            assert [card.rank for card in shown.cards] == [card.rank for card in listed.cards]
        levels = sorted(seat.occupant.house_level for seat in view.table.seats)
        assert levels == [0, bot_pb2.BOT_LEVEL_MASTER, bot_pb2.BOT_LEVEL_MASTER]
        with refused("AIDS_OFF"):
            await ann.GetHint(table_id=view.table.table_id)
    with refused("NOT_FOUND", "they are 1 to"):
        await ann.StartPuzzle(puzzle_id="../0")


async def test_a_puzzle_is_solved_by_winning_it_and_the_next_is_then_offered(engine):
    ann = await engine.sign_in()
    await attempt(engine, ann, worst)
    assert await first(ann) == (False, 1)
    won = await attempt(engine, ann, best)
    assert await first(ann) == (True, 2)
    assert (await ann.StartPuzzle()).view.table.contest_id == "2"
    await attempt(engine, ann, worst, puzzle_id="1")
    assert await first(ann) == (True, 3)
    saved = await ann.GetRecord(game_id=won.game_id, format=record_pb2.RECORD_FORMAT_TEXT)
    assert read_record(saved.content).origin == record_pb2.ORIGIN_POSITION


async def test_a_fresh_attempt_voids_the_last_but_a_retry_of_the_request_does_not(engine):
    ann = await engine.sign_in()
    old = (await ann.StartPuzzle(request_id="a")).view.table.table_id
    assert (await ann.StartPuzzle(request_id="a")).view.table.table_id == old
    new = (await ann.StartPuzzle(request_id="b")).view.table.table_id
    assert (await view_of(ann, old)).ending == game_pb2.ENDING_VOIDED
    await engine.settle()
    assert (await ann.ListPuzzles()).table_id == new
    assert await first(ann) == (False, 2)


async def test_no_bot_finishes_a_puzzle_for_a_player_who_leaves(engine):
    ann = await engine.sign_in()
    table_id = (await ann.StartPuzzle()).view.table.table_id
    await ann.LeaveTable(table_id=table_id)
    await engine.settle()
    assert (await view_of(ann, table_id)).ending == game_pb2.ENDING_ABANDONED
    assert await first(ann) == (False, 1)


async def test_the_defence_waits_for_the_master_rather_than_let_a_weaker_bot_move(start_engine):
    level = bot_pb2.BOT_LEVEL_SKILLED

    async def loading(request):
        answer = await perfect_bots(request)
        answer.level = level
        if level != request.level:
            answer.suggestions.reverse()
        return answer

    engine = await start_engine(loading)
    ann = await engine.sign_in()
    view = await attempt(engine, ann, worst)
    assert not (view.my_turn or view.ending)
    level = bot_pb2.BOT_LEVEL_MASTER
    await engine.advance(5)
    view = await play_out(engine, view.table.table_id, [ann], best)
    assert view.game.outcome.scores[view.seat] < 0


async def test_there_is_no_win_while_the_bots_are_down(start_engine):
    async def down(_):
        raise RefusedError(errors_pb2.ERROR_REASON_BOTS_UNAVAILABLE, "down")

    engine = await start_engine(down)
    ann = await engine.sign_in()
    puzzle = next(one for one in (await ann.ListPuzzles()).puzzles if one.seat == one.landlord)
    view = await attempt(engine, ann, best, puzzle_id=puzzle.puzzle_id)
    while not view.ending:
        await engine.advance(121)
        view = await play_out(engine, view.table.table_id, [ann], best)
    assert view.ending == game_pb2.ENDING_BOTS_UNAVAILABLE
    assert not any(one.solved for one in (await ann.ListPuzzles()).puzzles)


async def test_the_review_of_a_lost_puzzle_shows_the_winning_lead(engine):
    ann = await engine.sign_in()
    opening = convert.view_from_proto((await ann.StartPuzzle()).view.game)
    lost = await attempt(engine, ann, worst)
    (mistake,) = (await ann.ReviewGame(game_id=lost.game_id)).review.costliest
    assert (mistake.step_number, mistake.cost) == (1, 1)
    shown = convert.move_from_proto(mistake.better.move)
    assert sorted(card.rank for card in shown) == sorted(best(opening).ranks)


async def test_the_next_puzzle_follows_the_one_named_and_not_the_easiest_unsolved(engine):
    ann = await engine.sign_in()
    ids = [puzzle.puzzle_id for puzzle in (await ann.ListPuzzles()).puzzles]
    for after, expected in [(ids[39], ids[40]), (ids[-1], ids[0])]:
        started = await ann.StartPuzzle(puzzle_id=after, next=True)
        assert started.view.table.contest_id == expected
