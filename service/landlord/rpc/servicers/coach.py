"""Implements CoachService: analysis, practice games, weaknesses and exercises."""

from landlord.coach import Exercises, KeptReviews, Positions
from landlord.coach.kept_reviews import MAX_RECENT_GAMES, RECENT_GAMES
from landlord.coach.weaknesses import summarise
from landlord.errors import RefusedError, illegal_move, invalid
from landlord.rpc.gate.admission import Gate
from landlord.rpc.servicers.fields import read_cards, read_move, read_play, read_rules
from landlord.rules import (
    LAYOUTS,
    Hand,
    IllegalMoveError,
    ImpossiblePositionError,
    View,
    position_view,
)
from landlord.tables import Caller, Runtime
from landlord.tables.core import practice
from landlord.v1 import bot_pb2, convert, errors_pb2, rules_pb2
from landlord.v1 import coach_pb2 as api

_DEFAULT_MOVES, _MAX_MOVES = 5, 10


class CoachServicer:
    def __init__(
        self, runtime: Runtime, reviews: KeptReviews, exercises: Exercises, gate: Gate
    ) -> None:
        self._tables = runtime.tables
        self._positions = Positions(runtime)
        self._reviews = reviews
        self._exercises = exercises
        self._gate = gate

    async def AnalysePosition(
        self, request: api.AnalysePositionRequest, caller: Caller
    ) -> api.AnalysePositionResponse:
        self._tables.require_allowed("coach")
        player_id, objective = caller.player_id, request.objective
        if objective not in bot_pb2.Objective.values():
            raise invalid(f"{objective} is not an objective")
        if not request.WhichOneof("subject"):
            raise invalid("a position or a point is required")
        count = _read_count("max_moves", request.max_moves, _DEFAULT_MOVES, _MAX_MOVES)
        view = _read_position(request.position) if request.HasField("position") else None
        async with self._gate.bot_time.charging(player_id):
            if view:
                return await self._positions.analyse(player_id, view, objective, count)
            return await self._positions.analyse_point(player_id, request.point, objective, count)

    async def PlayOn(self, request: api.PlayOnRequest, caller: Caller) -> api.PlayOnResponse:
        self._tables.require_allowed("coach")
        table = await self._positions.play_on(caller, request)
        return api.PlayOnResponse(view=await self._tables.view(table, caller, request.options))

    async def TakeBack(self, request: api.TakeBackRequest, caller: Caller) -> api.TakeBackResponse:
        self._tables.require_allowed("coach")
        self._gate.seat_changes.take(caller.player_id)
        table = await self._tables.act(caller, request, practice.take_back)
        return api.TakeBackResponse(view=await self._tables.view(table, caller, request.options))

    async def GetWeaknesses(
        self, request: api.GetWeaknessesRequest, caller: Caller
    ) -> api.GetWeaknessesResponse:
        self._tables.require_allowed("coach")
        count = _read_count("games", request.games, RECENT_GAMES, MAX_RECENT_GAMES)
        reviewed, progress = await self._reviews.recent(caller.player_id, count)
        return api.GetWeaknessesResponse(weaknesses=summarise(reviewed), progress=progress)

    async def ListExercises(
        self, _: api.ListExercisesRequest, caller: Caller
    ) -> api.ListExercisesResponse:
        self._tables.require_allowed("coach")
        return await self._exercises.unsolved(caller.player_id)

    async def AnswerExercise(
        self, request: api.AnswerExerciseRequest, caller: Caller
    ) -> api.AnswerExerciseResponse:
        self._tables.require_allowed("coach")
        move = read_move(request.move)
        async with self._gate.bot_time.charging(caller.player_id):
            return await self._exercises.answer(
                caller, request.request_id, request.exercise_id, move
            )


def _read_count(name: str, value: int, default: int, most: int) -> int:
    if not 0 <= value <= most:
        raise invalid(f"{name} must be from 1 to {most}, not {value}")
    return value or default


def _read_position(message: api.Position) -> View:
    if (players := len(message.others_left) + 1) not in LAYOUTS:
        raise invalid(f"others_left takes one to three numbers, not {players - 1}")
    holders = [one.seat for one in message.known_hands if one.HasField("seat")]
    if len(message.known_hands) > min(len(set(holders)), players - 1):
        raise invalid("each of known_hands needs a seat of its own, other than the player's")
    rules = rules_pb2.Rules(players=players, wild_cards=bool(message.wild))
    rules.MergeFrom(message.rules)
    try:
        return position_view(
            read_cards(message.hand),
            message.seat,
            message.others_left,
            to_beat=read_play(message.to_beat) if message.to_beat.WhichOneof("form") else (),
            last_player=message.last_player if message.HasField("last_player") else None,
            played=_optional_cards(message.played),
            known={one.seat: read_cards(one.cards) for one in message.known_hands},
            rules=read_rules(rules),
            wild=convert.wild_from_proto(message.wild),
            handicap=message.handicap,
        )
    except ImpossiblePositionError as error:
        raise _impossible(error) from None
    except IllegalMoveError as error:
        raise illegal_move(error, "to_beat: ") from None
    except ValueError as error:
        raise invalid(str(error)) from None


def _optional_cards(message: rules_pb2.CardsInput) -> Hand:
    return read_cards(message) if message.WhichOneof("form") else ()


def _impossible(error: ImpossiblePositionError) -> RefusedError:
    detail = errors_pb2.ErrorDetail.Value(f"ERROR_DETAIL_POSITION_{error.cause.name}")
    return invalid(str(error), detail, impossibility=convert.impossibility_to_proto(error))
