"""The subcommands of `landlord admin` that create and run tournaments."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from landlord_clients.sdk import Admin

_MAX_COINS = 10**12


async def create_tournament(
    admin: "Admin",
    name: str,
    knockout: Annotated[bool, typer.Option("--knockout", help="Instead of duplicate.")] = False,
    fee: Annotated[int, typer.Option(min=0, max=_MAX_COINS, help="Coins to enter.")] = 0,
    prizes: Annotated[
        str, typer.Option(help="From first place down. 50x7 is 50 coins for 7 places: 900,300,50x7")
    ] = "",
    max_players: Annotated[
        int | None, typer.Option(min=1, max=3000, help="It starts when this many have entered.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=100, help="Of a duplicate tournament.")
    ] = None,
    deals_per_round: Annotated[int, typer.Option(min=1, max=10, help="At one table.")] = 2,
    advance: Annotated[
        int | None, typer.Option(min=10, max=75, help="The percentage who go through a round.")
    ] = None,
    rules: Annotated[str, typer.Option(help='Such as "base_stake=10 players=4".')] = "standard",
    start: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2030-05-01T20:00+08:00.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Leave it off the list.")] = False,
) -> "Message":
    """Create a tournament, with any entry fee and prizes."""
    from landlord.v1 import convert
    from landlord.v1 import tournament_pb2 as api
    from landlord.v1.records import parse_rules

    terms = api.TournamentTerms(
        format=api.TOURNAMENT_FORMAT_KNOCKOUT if knockout else api.TOURNAMENT_FORMAT_UNSPECIFIED,
        rules=convert.rules_to_proto(parse_rules(rules)),
        rounds=rounds,
        deals_per_round=deals_per_round,
        advance_percent=advance,
        max_players=max_players,
        entry_fee=fee,
        prizes=[_prize(item) for item in prizes.split(",")] if prizes else [],
    )
    start_time = datetime.fromisoformat(start) if start else None
    made = await admin.create_tournament(name, terms, private=private, start_time=start_time)
    return api.GetStandingsResponse(tournament=made.state)


async def tournaments(
    admin: "Admin",
    limit: Annotated[int, typer.Option(min=1, help="How many, unfinished first.")] = 20,
) -> "Message":
    """List the tournaments that you created."""
    from landlord.v1.tournament_pb2 import ListTournamentsResponse

    return ListTournamentsResponse(tournaments=await admin.tournaments(limit))


async def tournament(
    admin: "Admin",
    tournament_id: str,
    limit: Annotated[int, typer.Option(min=1, help="How many entrants, from the best.")] = 20,
) -> "Message":
    """Show a tournament and its standings."""
    from landlord.v1.tournament_pb2 import GetStandingsResponse

    found = await admin.tournament(tournament_id)
    standings = await found.standings(limit)
    return GetStandingsResponse(tournament=found.state, standings=standings)


async def enter(admin: "Admin", tournament_id: str, user_id: str) -> str:
    """Enter a user in a tournament, and hold their fee."""
    await admin.enter_tournament(tournament_id, user_id)
    return "entered"


async def withdraw(admin: "Admin", tournament_id: str, user_id: str) -> str:
    """Withdraw a user from a tournament. Before the start, their fee is returned."""
    await admin.withdraw_from_tournament(tournament_id, user_id)
    return "withdrawn"


async def start_tournament(admin: "Admin", tournament_id: str) -> str:
    """Start a tournament, with house bots in the empty places."""
    await (await admin.tournament(tournament_id)).start()
    return "started"


async def cancel_tournament(admin: "Admin", tournament_id: str) -> str:
    """Cancel a tournament, even a running one, and return its fees."""
    await (await admin.tournament(tournament_id)).cancel()
    return "cancelled"


def _prize(text: str) -> Any:
    from landlord.v1.tournament_pb2 import Prize

    if not (found := re.fullmatch(r"\s*([1-9][0-9]{0,12})(?:x([0-9]{1,4}))?\s*", text)):
        raise ValueError(f"--prizes takes coins such as 900,300,50x7, not {text!r}")
    return Prize(coins=int(found[1]), places=int(found[2] or 1))


ACTIONS = (
    create_tournament,
    tournaments,
    tournament,
    enter,
    withdraw,
    start_tournament,
    cancel_tournament,
)
