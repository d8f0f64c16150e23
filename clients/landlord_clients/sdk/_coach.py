"""The calls with which a player's client asks the coach."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from landlord.rules import Card, Declaration, Play, Rank, Rules, wild_rank
from landlord.v1 import bot_pb2, coach_pb2, convert, game_pb2, rules_pb2
from landlord_clients.sdk._bot_thread import AnyMove
from landlord_clients.sdk._enums import enum_number
from landlord_clients.sdk._moves import move_message
from landlord_clients.sdk._queries import QueryClient

AnyCards = Iterable[Card] | str
Objective = Literal["win", "points"]


class CoachClient(QueryClient):
    """The coach's calls of `Client`, which inherits them."""

    async def analyse(
        self,
        hand: AnyCards,
        seat: int,
        left: Sequence[int],
        *,
        to_beat: AnyCards | Play | Declaration = "",
        last_player: int | None = None,
        played: AnyCards = "",
        known: Mapping[int, AnyCards] | None = None,
        rules: Rules | None = None,
        wild: Rank | str | None = None,
        handicap: int = 0,
        objective: Objective = "win",
        max_moves: int = 5,
    ) -> coach_pb2.AnalysePositionResponse:
        """Returns the best moves in a position, as `suggestions` with explanations.

        The position is given as to `landlord.rules.position_view`. The landlord has seat 0, and
        `left` counts the other seats' cards in the order of play from `seat`. If no game can reach
        the position, the `LandlordError` has a `detail` and an `impossibility`.
        """
        position = coach_pb2.Position(
            hand=_cards_input(hand),
            seat=seat,
            others_left=left,
            to_beat=_cards_input(to_beat),
            last_player=last_player,
            played=_cards_input(played),
            rules=convert.rules_to_proto(rules) if rules else None,
            wild=convert.rank_to_proto(wild_rank(wild)),
            handicap=handicap,
        )
        for holder, cards in (known or {}).items():
            position.known_hands.add(seat=holder, cards=_cards_input(cards))
        request = coach_pb2.AnalysePositionRequest(
            position=position,
            objective=enum_number(bot_pb2.Objective, objective),
            max_moves=max_moves,
        )
        return await self.call(request, coach_pb2.AnalysePositionResponse)

    async def analyse_game(
        self,
        game_id: str = "",
        steps: int = 0,
        *,
        invite_code: str = "",
        share_code: str = "",
        objective: Objective | None = None,
        max_moves: int = 5,
    ) -> coach_pb2.AnalysePositionResponse:
        """Returns the best moves after `steps` steps of an ended game, and the move `made`.

        The position is seen from the seat that moved next. A shared game needs only `share_code`.
        """
        point = coach_pb2.GamePoint(
            game_id=game_id, invite_code=invite_code, share_code=share_code, steps=steps
        )
        request = coach_pb2.AnalysePositionRequest(point=point, max_moves=max_moves)
        if objective:
            request.objective = enum_number(bot_pb2.Objective, objective)
        return await self.call(request, coach_pb2.AnalysePositionResponse)

    async def weaknesses(self, games: int = 50) -> coach_pb2.GetWeaknessesResponse:
        """Returns the `weaknesses` of this player's latest games, as far as they are reviewed.

        The call starts any missing reviews. Repeat it while `progress.pending` is not 0.
        """
        request = coach_pb2.GetWeaknessesRequest(games=games)
        return await self.call(request, coach_pb2.GetWeaknessesResponse)

    async def exercises(self) -> coach_pb2.ListExercisesResponse:
        """Returns the `exercises` that this player has yet to get right, and a `progress`."""
        return await self.call(coach_pb2.ListExercisesRequest(), coach_pb2.ListExercisesResponse)

    async def answer_exercise(
        self, exercise_id: str, move: AnyMove | game_pb2.Move
    ) -> coach_pb2.AnswerExerciseResponse:
        """Answers an exercise with a move, as `Table.move` takes it. The reply explains."""
        request = coach_pb2.AnswerExerciseRequest(exercise_id=exercise_id, move=move_message(move))
        return await self.call(request, coach_pb2.AnswerExerciseResponse)


def _cards_input(cards: AnyCards | Play | Declaration) -> rules_pb2.CardsInput:
    move = convert.move_to_proto(cards)
    if move.HasField("text"):
        return rules_pb2.CardsInput(text=move.text)
    return rules_pb2.CardsInput(cards=move.cards, reading=move.reading)
