"""Reviews a player's moves, judging each by what the player could see at the time."""

from collections.abc import Iterator
from typing import NamedTuple

from landlord.rules import Game, Phase, Seat, Step
from landlord.tables import Advisor, EndedGame, games
from landlord.tables.house.advice import Advice, is_for_points, no_win_chances
from landlord.v1 import bot_pb2, convert, game_pb2, record_pb2

MAX_COSTLIEST_MOVES = 3
MIN_HARM = 0.02
"""A smaller loss is within the error of the estimates, so the move is not called a mistake."""


class Judgement(NamedTuple):
    move: record_pb2.ReviewedMove
    made: Advice
    best: Advice


class _Decision(NamedTuple):
    before: Game
    step: Step
    actor: game_pb2.Actor.ValueType


def is_mistake(move: record_pb2.ReviewedMove) -> bool:
    return move.actor == game_pb2.ACTOR_PLAYER and move.harm >= MIN_HARM


async def review_game(
    advisor: Advisor, ended: EndedGame, seat: Seat, *, background: bool = False
) -> record_pb2.Review:
    """Returns the seat's review. With `background`, the bots give it their lowest priority."""
    review = record_pb2.Review(game_id=ended.game_id, seat=seat)
    # One move is judged at a time, so that other calls run in between.
    for before, step, actor in _decisions(ended, seat):
        review.moves.append((await judge(advisor, ended, before, step, background=background)).move)
        review.moves[-1].actor = actor
    return with_costliest(review)


def with_costliest(review: record_pb2.Review) -> record_pb2.Review:
    """Fills in the review's `costliest` from its `moves`, and returns the review."""
    worst = sorted(filter(is_mistake, review.moves), key=lambda move: -move.harm)
    del review.costliest[:]
    review.costliest.extend(worst[:MAX_COSTLIEST_MOVES])
    return review


async def explain_mistakes(advisor: Advisor, ended: EndedGame, review: record_pb2.Review) -> None:
    """Explains each of the player's own plays and passes that has a better move, and that move."""
    decisions = _decisions(ended, Seat(review.seat))
    for move, (before, step, _) in zip(review.moves, decisions, strict=True):
        is_own = move.actor == game_pb2.ACTOR_PLAYER
        if is_own and move.HasField("better") and before.phase is Phase.PLAYING:
            _, made, best = await judge(advisor, ended, before, step, explain=True)
            # A bot that has changed since the review would explain a different comparison.
            if made.explanation and best.explanation and best.to_proto().move == move.better.move:
                move.explanation.CopyFrom(made.explanation)
                move.better.explanation.CopyFrom(best.explanation)


def _decisions(ended: EndedGame, seat: Seat) -> Iterator[_Decision]:
    game, given = ended.opening, ended.stored.game.practice.given_steps
    for step, logged in zip(ended.game.history, games.decode(ended.stored.game.moves), strict=True):
        if step.seat == seat and game.redeals == ended.game.redeals and len(game.history) >= given:
            yield _Decision(game, step, logged.actor)
        game = game.apply(step.seat, logged.move)


async def judge(
    advisor: Advisor,
    ended: EndedGame,
    before: Game,
    step: Step,
    *,
    explain: bool = False,
    background: bool = False,
) -> Judgement:
    """Compares a step with the bot's move, in the position `before` of an ended game."""
    # The master bot is exact with open hands. With hidden hands it would be too slow here.
    exact_level, mode = before.view(None).open_hands is not None, ended.stored.mode
    level = bot_pb2.BOT_LEVEL_MASTER if exact_level else bot_pb2.BOT_LEVEL_EXPERT
    best, made = await advisor.compare(
        before, step, level, mode, exact_level=exact_level, explain=explain, background=background
    )
    if made is None or made.win_chance is None or best.win_chance is None:
        raise no_win_chances()
    cost, points_cost, by_points = max(best.win_chance - made.win_chance, 0), 0.0, False
    if made.points is not None and best.points is not None:
        points_cost = max(best.points - made.points, 0)
        # The bot puts a play with no more points first only to break a near tie by its chance.
        is_tie_broken = before.phase is Phase.PLAYING and cost and not points_cost
        by_points = is_for_points(before, mode) and not is_tie_broken
    harm = points_cost / (2 * _stake(ended, step.seat)) if by_points else cost
    # A gain in points that is too small to be a mistake is not worth a lower chance.
    erred = harm >= MIN_HARM if best.win_chance < made.win_chance else harm > 0
    move = record_pb2.ReviewedMove(
        step_number=len(before.history) + 1,
        step=convert.step_to_proto(step),
        hand=convert.cards_to_proto(sorted(before.hands[step.seat])),
        to_beat=convert.play_to_proto(before.to_beat) if before.to_beat else None,
        win_chance=made.win_chance,
        expected_points=made.points,
        better=best.to_proto() if erred else None,
        cost=cost * erred,
        points_cost=points_cost * erred,
        by_points=by_points,
        harm=harm * erred,
    )
    return Judgement(move, made, best)


def _stake(ended: EndedGame, seat: Seat) -> int:
    """Returns what the seat won or lost, or the lowest stake if that is nothing."""
    outcome, rules = ended.game.outcome, ended.game.rules
    # A void game has no score, and a small purse can round a score down to 0.
    return abs(outcome.scores[seat] if outcome else 0) or (rules.players - 1) * rules.base_stake
