"""`landlord solve`: the exact answer to an endgame played face up."""

from functools import partial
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
        int | None, typer.Option(min=0, max=3, help="The seat to move.", show_default="landlord")
    ] = None,
    to_beat: Annotated[
        str, typer.Option(metavar="CARDS", help="The play to beat, which is in no hand.")
    ] = "",
    by: Annotated[
        int | None,
        typer.Option(min=0, max=3, help="Who made that play.", show_default="the seat before"),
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

    from landlord.rules import LAYOUTS, Choice, Game, Rules, parse_cards

    if math.isnan(seconds):
        raise typer.BadParameter("--seconds must be a number")
    leader = landlord if leader is None else leader
    if len(hands) not in LAYOUTS:
        raise typer.BadParameter(f"give 2, 3 or 4 hands, not {len(hands)}")
    try:
        rules = Rules(players=len(hands), four_with_pair=four_with_pair)
        position = partial(Game.from_position, landlord=landlord, rules=rules, handicap=handicap)
        game = position(hands, leader=leader)
        if to_beat:
            # The position starts just before that play, so that the rules check it too.
            by = rules.layout.seat((leader - 1) % len(hands) if by is None else by)
            if by == leader:
                raise ValueError("--by must be another seat than the one to move")
            earlier = [parse_cards(hand) for hand in hands]
            earlier[by] += parse_cards(to_beat)
            game = position(earlier, leader=by).apply(by, to_beat)
            while game.to_act != (leader,):
                game = game.apply(game.to_act[0], Choice.PASS)
        elif by is not None:
            raise ValueError("--by goes with --to-beat")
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
    verb = "plays" if to_beat else "leads"
    if landlord_wins != (leader == landlord):
        print(f"{verdict}, whatever seat {leader} {verb}.")
    elif line[0].move is Choice.PASS:
        print(f"{verdict}: seat {leader} passes.")
    else:
        print(f"{verdict}: seat {leader} {verb} {line[0].move}.")
    for step in line:
        role = "landlord" if step.seat == landlord else "peasant"
        print(f"  seat {step.seat}  {role:8}  {step.move}")
