"""`landlord analyse`: the best moves in a position, from what one player knows of it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from landlord.rules import LAYOUTS, ImpossiblePositionError, Move, Play, Rules, View, position_view

if TYPE_CHECKING:
    from landlord_clients.ai.coach.analysis import Explanation
    from landlord_clients.ai.rankings import RankedMove

_ROLES = "landlord, or peasant1, peasant2 or peasant3 in the order of play after the landlord"


def command(
    hand: Annotated[str, typer.Argument(metavar="HAND", help='Your cards: 3445K, or "10 J 2".')],
    role: Annotated[str, typer.Option("--role", metavar="ROLE", help=f"Your role: {_ROLES}.")],
    left: Annotated[
        str,
        typer.Option(
            metavar="N,N",
            help="How many cards each other seat holds, in the order of play after you. "
            "One number selects the game for two, and three numbers the game for four.",
        ),
    ],
    to_beat: Annotated[str, typer.Option(metavar="CARDS", help="The play to beat.")] = "",
    by: Annotated[
        str, typer.Option(metavar="ROLE", help="Who made that play. Default: the seat before you.")
    ] = "",
    played: Annotated[
        str, typer.Option(metavar="CARDS", help="Any cards that went before the play to beat.")
    ] = "",
    known: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=CARDS", help="Another seat's hand. It may be repeated."),
    ] = None,
    wild: Annotated[str, typer.Option(metavar="RANK", help="The wild rank, if any.")] = "",
    handicap: Annotated[
        int, typer.Option(min=0, help="With two players, how many cards the peasant may keep.")
    ] = 0,
    four_with_pair: Annotated[
        bool, typer.Option("--four-with-pair", help="Let a four carry one pair as its two solos.")
    ] = False,
    objective: Annotated[
        Literal["win", "points"], typer.Option(help="What to order the moves by.")
    ] = "win",
    moves: Annotated[int, typer.Option(min=1, max=20, help="The most moves to show.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    lang: Annotated[
        Literal["en", "zh"] | None,
        typer.Option(envvar="LANDLORD_LANG", help="The language. Default: the locale's."),
    ] = None,
) -> None:
    """Find the best moves in a position, and say why."""
    import json

    try:
        counts = _parse_counts(left)
        players = len(counts) + 1
        view = position_view(
            hand,
            _parse_role(role, players),
            counts,
            to_beat=to_beat,
            last_player=_parse_role(by, players) if by else None,
            played=played,
            known=dict(_parse_known(text, players) for text in known or ()),
            rules=Rules(players=players, wild_cards=bool(wild), four_with_pair=four_with_pair),
            wild=wild or None,
            handicap=handicap,
        )
    except ValueError as error:
        raise typer.BadParameter(_explain(error, lang)) from None

    from landlord_clients.ai.cores import limit_blas_threads

    limit_blas_threads()
    from landlord_clients.ai.coach.analysis import analyse

    analysis = analyse(view, moves, objective)
    if as_json:
        print(json.dumps({"moves": [_as_json(*each) for each in analysis]}))
        return

    from landlord_clients.terminal.words import language

    language.set_language(lang or language.locale_language())
    print("\n".join(_as_text(view, analysis)))


def _explain(error: ValueError, lang: Literal["en", "zh"] | None) -> str:
    """Returns why a position is refused. An impossible one is explained in the user's language."""
    from landlord.v1.convert import impossibility_to_proto
    from landlord_clients.terminal.words import language, refusals

    language.set_language(lang or language.locale_language())
    if isinstance(error, ImpossiblePositionError) and language.current_language() != "en":
        return refusals.impossibilities(impossibility_to_proto(error))[
            f"POSITION_{error.cause.name}"
        ]
    return str(error)


def _parse_counts(text: str) -> list[int]:
    words = text.replace("，", " ").replace(",", " ").split()
    if len(words) + 1 not in LAYOUTS or not all(word.isdecimal() for word in words):
        raise ValueError(f"--left takes one to three whole numbers, such as 5,2, not {text!r}")
    return [int(word) for word in words]


def _parse_role(text: str, players: int) -> int:
    """Returns the role's seat. `down` and `up` are the usual names of two peasants."""
    seats = {"landlord": 0, "down": 1, "up": players - 1}
    seats |= {f"peasant{seat}": seat for seat in range(1, players)}
    if players == 2:
        seats["peasant"] = 1
    name = "".join(filter(str.isalnum, text.lower()))
    if name not in seats:
        peasants = ", ".join(f"peasant{seat}" for seat in range(1, players))
        raise ValueError(
            f"{text!r} is not a role. In the order of play, the roles are landlord, {peasants}"
        )
    return seats[name]


def _parse_known(text: str, players: int) -> tuple[int, str]:
    role, equals, cards = text.partition("=")
    if not equals:
        raise ValueError(f"--known takes a role and its cards, such as peasant1=45K, not {text!r}")
    return _parse_role(role, players), cards


def _typed(move: Move) -> str:
    return move.declared if isinstance(move, Play) else str(move)


def _as_json(ranked: "RankedMove", why: "Explanation") -> dict[str, object]:
    return {
        "move": _typed(ranked.move),
        "win_chance": round(ranked.win_chance or 0, 4),
        "expected_points": round(ranked.points or 0, 3),
        "plan": [*map(_typed, why.plan)],
        "forecast": [{"seat": step.seat, "move": _typed(step.move)} for step in why.forecast],
        "flaw": why.flaw and why.flaw.value,
    }


def _as_text(view: View, analysis: list[tuple["RankedMove", "Explanation"]]) -> Iterator[str]:
    from landlord.v1 import bot_pb2, convert
    from landlord_clients.ai.coach.messages import explanation_to_proto
    from landlord_clients.terminal.words import coach

    game = convert.view_to_proto(view)
    for number, ((move, chance, points), why) in enumerate(analysis, 1):
        advice = bot_pb2.Suggestion(
            move=convert.move_to_proto(move),
            play=convert.play_to_proto(move) if isinstance(move, Play) else None,
            win_chance=chance,
            expected_points=points,
            explanation=explanation_to_proto(why),
        )
        yield from coach.explained(str(number), advice, game)
