"""Prints what `landlord collusion` found, as text or as JSON."""

import json
from collections.abc import Iterator

import typer

from landlord_clients.cli.reports import plain
from landlord_clients.fair_play import Report, Suspects
from landlord_clients.fair_play.census import Player
from landlord_clients.fair_play.suspects import MIN_SHARED_GAMES, Evidence

_GAMES_SHOWN = 3
_NOTABLE_COST = 0.02
"""A smaller mistake counts towards the score, but is not listed."""


def print_json(report: Report) -> None:
    fields = report._asdict() | {"pairs": [_fields(pair) for pair in report.pairs]}
    typer.echo(plain(json.dumps(fields, ensure_ascii=False)).encode())


def print_text(report: Report) -> None:
    lines = [f"{report.games:,} games, {report.players:,} players."]
    if report.pairs:
        lines.append("Some pair always comes first. Read its games before you act.")
    else:
        lines.append(f"No two players shared {MIN_SHARED_GAMES} games.")
    for rank, pair in enumerate(report.pairs, 1):
        one, other = map(_described, pair.players)
        lines += ["", f"{rank}. Score {pair.score:.1f}: A is {one}, B is {other}"]
        lines += [f"   {line}" for line in _findings(pair)]
    typer.echo("\n".join(map(plain, lines)))


def _findings(pair: Suspects) -> Iterator[str]:
    met, flow = pair.meetings, pair.flow
    yield f"{met.surprise:4.1f}  Sat together {met.tables} times; chance gives {met.expected:.1f}."
    yield (
        f"{flow.surprise:4.1f}  A paid B {flow.amount:,}. B won {flow.wins} of {flow.games} games "
        f"against A; their other games predict {flow.expected_wins:.1f}."
    )
    for giver, taker, given in zip("AB", "BA", pair.help, strict=True):
        usual = "unknown" if given.otherwise is None else f"{given.otherwise:.2f}"
        yield (
            f"{given.surprise:4.1f}  {giver}'s bad {given.kind}: {given.against:.2f} against "
            f"{taker}, and {usual} in other games."
        )
    for evidence in pair.evidence[:_GAMES_SHOWN]:
        yield f"      {_game_text(pair, evidence)}"


def _game_text(pair: Suspects, evidence: Evidence) -> str:
    game, paid = evidence.game, evidence.paid
    text = f"Game {game.number}" + (f" ({game.game_id}): " if game.game_id else ": ")
    if paid is None:
        return text + "both were peasants."
    text += f"A paid B {paid:,}." if paid >= 0 else f"B paid A {-paid:,}."
    for player, worst in evidence.mistakes[:1]:
        if worst.cost >= _NOTABLE_COST:
            who = "AB"[pair.players.index(player)]
            text += f" Move {worst.step_number}, by {who}: {worst.move}, not {worst.better}"
            text += f" (cost {worst.cost:.0%})."
    return text


def _described(player: Player) -> str:
    """Returns the name and id in quotes, so that neither can pass for the report's own words."""
    name, user_id, player_id = (
        json.dumps(text, ensure_ascii=False)
        for text in (player.name, player.user_id, player.player_id)
    )
    if player.user_id:
        return f"{name} (user {user_id})"
    return f"{name} (player {player_id})" if player.player_id else name


def _fields(pair: Suspects) -> dict[str, object]:
    return {
        "score": pair.score,
        "players": [
            {"name": one.name, "player_id": one.player_id, "user_id": one.user_id}
            for one in pair.players
        ],
        "meetings": pair.meetings._asdict(),
        "flow": pair.flow._asdict(),
        "help": [given._asdict() for given in pair.help],
        "games": [
            {
                "number": evidence.game.number,
                "game_id": evidence.game.game_id,
                "paid": evidence.paid,
                "mistakes": [
                    {
                        "by": pair.players.index(player),
                        "step_number": one.step_number,
                        "move": str(one.move),
                        "better": str(one.better),
                        "cost": one.cost,
                    }
                    for player, one in evidence.mistakes
                    if one.cost >= _NOTABLE_COST
                ],
            }
            for evidence in pair.evidence
        ],
    }
