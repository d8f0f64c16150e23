"""The text of a game's review: its summary, and the details of each move."""

from collections.abc import Callable, Iterator

from landlord.v1 import game_pb2
from landlord.v1.convert import cards_to_proto
from landlord.v1.record_pb2 import GameRecord, Review, ReviewedMove
from landlord.v1.records import replay
from landlord_clients.terminal.words import coach, narration, terms
from landlord_clients.terminal.words.columns import GAP
from landlord_clients.terminal.words.language import _

_MIN_HARM_TO_MENTION = 0.02
_EVEN_CHANCE = 0.5


def position(record: GameRecord, move: ReviewedMove) -> list[str]:
    """Returns lines that give the player's position, their move, and any better move."""
    made_by = {game_pb2.ACTOR_HOUSE: _("A bot played"), game_pb2.ACTOR_TIMEOUT: _("Out of time")}
    wild = record.wild if move.step.HasField("play") or move.HasField("to_beat") else 0
    facts = [
        (_("Your cards"), terms.cards(move.hand, wild)),
        (_("To beat"), move.HasField("to_beat") and terms.play(move.to_beat)),
        (made_by.get(move.actor, _("You played")), terms.step(move.step, _earlier(record, move))),
        (_("Win chance"), terms.percent(move.win_chance)),
        (_("Expected points"), points(move)),
    ]
    lines = [narration.labelled(label, fact) for label, fact in facts if fact]
    if better := better_move(record, move):
        names = terms.names(record.players, move.step.seat)
        label = _("Better, by points") if move.by_points else _("Better")
        lines += (GAP + line for line in coach.details(move.explanation, names))
        lines.append(narration.labelled(label, better))
        lines += (GAP + line for line in coach.details(move.better.explanation, names))
    return lines


def points(move: ReviewedMove) -> str:
    return terms.expected_points(move.expected_points) if move.HasField("expected_points") else ""


def short_move(record: GameRecord, move: ReviewedMove) -> str:
    """Returns the move that was made, with a mark if the player did not make it."""
    text = terms.brief_move(move.step.play, move.step.choice, _earlier(record, move))
    return {
        game_pb2.ACTOR_HOUSE: _("{move} (autoplay)", move=text),
        game_pb2.ACTOR_TIMEOUT: _("{move} (timed out)", move=text),
    }.get(move.actor, text)


def better_move(record: GameRecord, move: ReviewedMove, *, brief: bool = False) -> str:
    """Returns a better move than the player's own, or `""` if there is none that gains much."""
    if move.actor != game_pb2.ACTOR_PLAYER or move.harm < _MIN_HARM_TO_MENTION:
        return ""
    if brief:
        return terms.brief_move(move.better.play, move.better.move.choice, _earlier(record, move))
    return narration.suggestion(move.better, _earlier(record, move))


def summary(
    record: GameRecord, review: Review, number_of: Callable[[ReviewedMove], int]
) -> list[str]:
    """Returns a line for each of the costliest moves. `number_of` gives a move's shown number."""
    costs = [
        _(
            "Move {number} cost {cost}: {better} was better than {move}.",
            number=number_of(move),
            cost=_shown_cost(move),
            better=better_move(record, move, brief=True),
            move=short_move(record, move),
        )
        for move in review.costliest
    ]
    own = [move for move in review.moves if move.actor == game_pb2.ACTOR_PLAYER]
    if not costs:
        costs = [_("None of your moves cost much.") if own else _("You made none of these moves.")]
    elif any(move.by_points for move in review.costliest):
        costs.append(_("These are judged by points, so a better move may win less often."))
    return [*costs, *_hidden_hands(record, review)]


def _shown_cost(move: ReviewedMove) -> str:
    """Returns what a move cost.

    The two figures are rounded before they are subtracted, so that the cost matches the figures
    that the player sees.
    """
    if move.by_points:
        lost = round(move.better.expected_points, 1) - round(move.expected_points, 1)
        return _("{points} points", points=terms.expected_points(lost, sign=""))
    lost = (round(100 * move.better.win_chance) - round(100 * move.win_chance)) / 100
    return _("{lost} of the chance to win", lost=terms.percent(lost))


def _earlier(record: GameRecord, move: ReviewedMove) -> list[game_pb2.Step]:
    """Returns the game's steps before this move."""
    return record.steps[: move.step_number - 1]


def _hidden_hands(record: GameRecord, review: Review) -> Iterator[str]:
    """Yields the other players' hands if the last win chance predicted the wrong result."""
    if not (review.moves and record.HasField("outcome")):
        return
    last = review.moves[-1]
    if (last.win_chance > _EVEN_CHANCE) != narration.has_won(record.outcome, review.seat):
        hands, names = replay(record)[last.step_number].hands, terms.names(record.players)
        yield _("The last chance could not allow for what was hidden:")
        for seat, hand in enumerate(hands):
            if seat != review.seat:
                yield narration.labelled(
                    names[seat], terms.cards(cards_to_proto(sorted(hand)), record.wild)
                )
