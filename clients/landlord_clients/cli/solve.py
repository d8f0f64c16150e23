"""`landlord solve`: the exact answer to an endgame played face up."""

from typing import Annotated

import typer

from landlord_clients.cli.errors import CommandError


def command(
    hands: Annotated[
        list[str],
        typer.Argument(
            metavar="HAND0 HAND1 [HAND2 [HAND3]]",
            help='The cards of each seat: 3445K 77A "10 J 2". Their number selects the game.',
        ),
    ],
    landlord: Annotated[int, typer.Option(min=0, max=3, help="The landlord's seat.")] = 0,
    leader: Annotated[
        int | None, typer.Option(min=0, max=3, help="The seat on lead.", show_default="landlord")
    ] = None,
    four_with_pair: Annotated[
        bool, typer.Option("--four-with-pair", help="Let a four carry one pair as its two solos.")
    ] = False,
    handicap: Annotated[
        int, typer.Option(min=0, help="With two players, how many cards the peasant may keep.")
    ] = 0,
    seconds: Annotated[
        float, typer.Option(min=0, max=86_400, help="Give up after this long.")
    ] = 30,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Solve an open-hand endgame and show a winning line."""
    import json
    import math

    from landlord.rules import LAYOUTS, Game, Rules

    if math.isnan(seconds):
        raise typer.BadParameter("--seconds must be a number")
    leader = landlord if leader is None else leader
    if len(hands) not in LAYOUTS:
        raise typer.BadParameter(f"give 2, 3 or 4 hands, not {len(hands)}")
    try:
        rules = Rules(players=len(hands), four_with_pair=four_with_pair)
        game = Game.from_position(
            hands, landlord=landlord, leader=leader, rules=rules, handicap=handicap
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None

    from landlord_clients.ai.endgames import solve

    try:
        landlord_wins, line = solve(game, seconds)
    except TimeoutError:
        raise CommandError(f"not solved within {seconds:g} s: allow more with --seconds") from None

    if as_json:
        steps = [{"seat": step.seat, "move": str(step.move)} for step in line]
        print(json.dumps({"winner": "landlord" if landlord_wins else "peasants", "line": steps}))
        return
    peasants_win = "The peasants win" if len(hands) > 2 else "The peasant wins"
    verdict = "The landlord wins" if landlord_wins else peasants_win
    if landlord_wins == (leader == landlord):
        print(f"{verdict}: seat {leader} leads {line[0].move}.")
    else:
        print(f"{verdict}, whatever seat {leader} leads.")
    for step in line:
        role = "landlord" if step.seat == landlord else "peasant"
        print(f"  seat {step.seat}  {role:8}  {step.move}")
