"""Reviews a player's moves, judging each by what the player could see at the time."""

from collections.abc import Iterator
from typing import NamedTuple

from landlord.errors import bots_unavailable, not_permitted
from landlord.rules import Game, Phase, Seat, Step
from landlord.tables import Advisor, EndedGame, games
from landlord.tables.house.advice import is_for_points
from landlord.v1 import bot_pb2, convert, errors_pb2, game_pb2, record_pb2, table_pb2

MAX_COSTLIEST_MOVES = 3
MIN_HARM = 0.02
"""A smaller loss is within the error of the estimates, so the move is not called a mistake."""


class _Decision(NamedTuple):
    before: Game
    step: Step
    actor: game_pb2.Actor.ValueType


async def review_game(advisor: Advisor, ended: EndedGame, player_id: str) -> record_pb2.Review:
    seats = [Seat(n) for n, one in enumerate(ended.stored.players) if one.player_id == player_id]
    if not seats:
        raise not_permitted(
            "only those who played a game can review it", errors_pb2.ERROR_DETAIL_NOT_YOUR_GAME
        )
    outcome, rules = ended.game.outcome, ended.game.rules
    # A void game has no score, and a small purse can round a score down to 0.
    score = outcome.scores[seats[0]] if outcome else 0
    stake = abs(score) or (rules.players - 1) * rules.base_stake
    # One move is judged at a time, so that other calls run in between.
    mode = ended.stored.mode
    moves = [await _judge(advisor, mode, stake, one) for one in _decisions(ended, seats[0])]
    players_moves = [move for move in moves if move.actor == game_pb2.ACTOR_PLAYER]
    worst = sorted(players_moves, key=lambda move: -move.harm)[:MAX_COSTLIEST_MOVES]
    return record_pb2.Review(
        game_id=ended.game_id,
        seat=seats[0],
        moves=moves,
        costliest=[move for move in worst if move.harm >= MIN_HARM],
    )


def _decisions(ended: EndedGame, seat: Seat) -> Iterator[_Decision]:
    game = ended.opening
    for step, logged in zip(ended.game.history, games.decode(ended.stored.game.moves), strict=True):
        if step.seat == seat and game.redeals == ended.game.redeals:
            yield _Decision(game, step, logged.actor)
        game = game.apply(step.seat, logged.move)


async def _judge(
    advisor: Advisor, mode: table_pb2.Mode.ValueType, stake: int, decision: _Decision
) -> record_pb2.ReviewedMove:
    before, step, actor = decision
    # The master bot is exact with open hands. With hidden hands it would be too slow here.
    exact_level = before.view(None).open_hands is not None
    level = bot_pb2.BOT_LEVEL_MASTER if exact_level else bot_pb2.BOT_LEVEL_EXPERT
    best, made = await advisor.compare(before, step, level, mode, exact_level=exact_level)
    if made is None or made.win_chance is None or best.win_chance is None:
        raise bots_unavailable(
            "the bot service gave no win chances: it may still be loading, so try again shortly"
        )
    cost, points_cost, by_points = max(best.win_chance - made.win_chance, 0), 0.0, False
    if made.points is not None and best.points is not None:
        points_cost = max(best.points - made.points, 0)
        # The bot puts a play with no more points first only to break a near tie by its chance.
        is_tie_broken = before.phase is Phase.PLAYING and cost and not points_cost
        by_points = is_for_points(before, mode) and not is_tie_broken
    harm = points_cost / (2 * stake) if by_points else cost
    # A gain in points that is too small to be a mistake is not worth a lower chance.
    erred = harm >= MIN_HARM if best.win_chance < made.win_chance else harm > 0
    return record_pb2.ReviewedMove(
        step_number=len(before.history) + 1,
        step=convert.step_to_proto(step),
        actor=actor,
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
