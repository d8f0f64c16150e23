"""`landlord admin`: makes an operator's API calls from a shell."""

import inspect
import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from landlord_clients.cli import tournament_admin
from landlord_clients.cli.errors import CommandError, as_command_error
from landlord_clients.cli.options import (
    DEFAULT_TARGET,
    AdminKey,
    Target,
    Tls,
    TlsCa,
    silence_grpc_logs,
)

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from landlord_clients.sdk import Admin

command = typer.Typer(
    help="Look up and manage players, coins, rooms and matches.", no_args_is_help=True
)

User = Annotated[str, typer.Argument(metavar="USER_ID")]
ByPlayerId = Annotated[
    bool, typer.Option("--player", help="USER_ID is a player's public id, such as a guest's.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Limit = Annotated[int, typer.Option(min=1, help="How many, from the newest.")]
InRoom = Annotated[str, typer.Option(metavar="ROOM_ID", help="Only those in this room.")]
AidNames = Annotated[str, typer.Option(help='Any of "hints,card_counter,emotes", or "all".')]
BotNames = Annotated[list[str] | None, typer.Option(help="A house bot's name. Repeat it for more.")]
Coins = Annotated[int, typer.Option(min=0, max=10**15)]
Action = Callable[..., Awaitable["Message | str"]]

_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


def _run(
    action: Action,
    *,
    admin_key: AdminKey,
    target: Target = DEFAULT_TARGET,
    as_json: AsJson = False,
    tls: Tls = False,
    tls_ca: TlsCa = None,
    **arguments: Any,
) -> None:
    """Connects with the admin key, runs the action, and prints its result."""
    import asyncio

    silence_grpc_logs()
    from landlord_clients.cli import reports
    from landlord_clients.sdk import Admin, LandlordError

    async def call() -> "Message | str":
        async with Admin(target, key=admin_key, tls=tls_ca or tls) as admin:
            return await action(admin, **arguments)

    try:
        with as_command_error(ValueError):
            answer = asyncio.run(call())
    except LandlordError as error:
        raise CommandError(reports.plain(str(error))) from None
    (reports.print_json if as_json else reports.print_tables)(answer)
    if not getattr(answer, "adds_up", True):
        raise CommandError("the coins do not add up")


def _subcommand(action: Action) -> Action:
    """Registers an action as a subcommand.

    The subcommand's flags are the action's own parameters, followed by the parameters of `_run`.
    """

    def run(**arguments: Any) -> None:
        _run(action, **arguments)

    own = [*inspect.signature(action).parameters.values()][1:]
    shared = [*inspect.signature(_run).parameters.values()][1:-1]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    command.command(action.__name__.replace("_", "-"), help=action.__doc__)(run)
    return action


def _player_argument(user: str, by_player_id: bool) -> dict[str, Any]:
    return {"player_id" if by_player_id else "user_id": user}


def _aid_names(text: str) -> bool | list[str]:
    names = text.lower().replace("-", "_").replace(",", " ").split()
    return names == ["all"] or names


@_subcommand
async def user(admin: "Admin", user: User, player: ByPlayerId = False) -> "Message":
    """Show a user, with their coins, any ban and their live tables."""
    return await admin.player(**_player_argument(user, player))


@_subcommand
async def games(
    admin: "Admin",
    user: User,
    player: ByPlayerId = False,
    limit: Limit = 20,
) -> "Message":
    """List a user's games."""
    from landlord.v1.player_pb2 import ListGamesResponse

    return ListGamesResponse(games=await admin.games(**_player_argument(user, player), limit=limit))


@_subcommand
async def add_coins(
    admin: "Admin",
    user: User,
    amount: Annotated[int, typer.Argument(min=1, max=10**15)],
    transfer_id: Annotated[str, typer.Option(help="Applied once, however often it is sent.")],
    take: Annotated[bool, typer.Option("--take", help="Take the coins instead.")] = False,
    note: Annotated[str, typer.Option(help="For the player's ledger.")] = "",
    player: ByPlayerId = False,
) -> "Message":
    """Add coins to a user's balance, or take them."""
    from landlord.v1.admin_pb2 import AddCoinsRequest, AddCoinsResponse

    request = AddCoinsRequest(
        transfer_id=transfer_id,
        amount=-amount if take else amount,
        note=note,
        **_player_argument(user, player),
    )
    return await admin.call(request, AddCoinsResponse)


@_subcommand
async def ledger(
    admin: "Admin", user: User, player: ByPlayerId = False, limit: Limit = 20
) -> "Message":
    """List the changes of a user's balance."""
    from landlord.v1.player_pb2 import ListLedgerResponse

    entries = await admin.ledger(**_player_argument(user, player), limit=limit)
    return ListLedgerResponse(entries=entries)


@_subcommand
async def audit(admin: "Admin") -> "Message":
    """Check that all the coins add up. The exit status is 1 if they do not."""
    return await admin.audit()


@_subcommand
async def rooms(admin: "Admin") -> "Message":
    """List the rooms, with how many players are in each."""
    from landlord.v1.lobby_pb2 import ListRoomsRequest, ListRoomsResponse

    return await admin.call(ListRoomsRequest(), ListRoomsResponse)


@_subcommand
async def set_room(
    admin: "Admin",
    room_id: str,
    name: Annotated[str, typer.Option(help="Shown to players.")] = "",
    rules: Annotated[str, typer.Option(help='Such as "base_stake=10 players=4".')] = "standard",
    min_coins: Coins = 0,
    max_coins: Coins = 0,
    fee: Coins = 0,
    aids: AidNames = "",
    bots: Annotated[str, typer.Option(metavar="LEVEL", help="Let house bots fill in.")] = "",
    bot_name: BotNames = None,
    play_coins: Annotated[bool, typer.Option("--play-coins", help="For guests.")] = False,
) -> "Message":
    """Create a coin room, or replace one."""
    from landlord.v1.records import parse_rules

    return await admin.set_room(
        room_id,
        name=name,
        rules=parse_rules(rules),
        min_coins=min_coins,
        max_coins=max_coins,
        fee=fee,
        aids=_aid_names(aids),
        bots=bots,
        bot_names=bot_name or (),
        play_coins=play_coins,
    )


@_subcommand
async def delete_room(admin: "Admin", room_id: str) -> str:
    """Delete a coin room. Its games in progress go on."""
    await admin.delete_room(room_id)
    return "deleted"


@_subcommand
async def tables(admin: "Admin", room: InRoom = "", limit: Limit = 100) -> "Message":
    """List the live tables."""
    from landlord.v1.admin_pb2 import ListLiveTablesRequest, ListLiveTablesResponse

    listed = await admin.call(
        ListLiveTablesRequest(room_id=room, page_size=1), ListLiveTablesResponse
    )
    found = await admin.live_tables(room, limit=limit)
    return ListLiveTablesResponse(tables=found, total_size=listed.total_size)


@_subcommand
async def online(admin: "Admin", room: InRoom = "", limit: Limit = 100) -> "Message":
    """List the players who are online."""
    from landlord.v1.admin_pb2 import ListOnlinePlayersRequest, ListOnlinePlayersResponse

    request = ListOnlinePlayersRequest(room_id=room, page_size=1)
    listed = await admin.call(request, ListOnlinePlayersResponse)
    found = await admin.online_players(room, limit=limit)
    return ListOnlinePlayersResponse(players=found, total_size=listed.total_size)


@_subcommand
async def update_account(
    admin: "Admin",
    user: User,
    data: Annotated[str | None, typer.Option(help="Your own text, such as an avatar.")] = None,
    card_counter: Annotated[bool | None, typer.Option(help="At tables that lack it.")] = None,
) -> "Message":
    """Change a user's data, or give them the card counter."""
    await admin.update_account(user, data=data, card_counter=card_counter)
    return await admin.player(user)


@_subcommand
async def match(admin: "Admin", match_id: str) -> "Message":
    """Show a match's table and results."""
    return await admin.match(match_id)


@_subcommand
async def table(admin: "Admin", table_id: str) -> "Message":
    """Show a live table, as a spectator sees it."""
    return await admin.view(table_id)


@_subcommand
async def record(admin: "Admin", game_id: str) -> "Message":
    """Show who made each move of a game and when, and lost connections."""
    return await admin.record(game_id)


@_subcommand
async def results(
    admin: "Admin", cursor: Annotated[str, typer.Option(help="From the last page.")] = ""
) -> "Message":
    """Read one page of the feed."""
    return await admin.results(cursor)


@_subcommand
async def ban(
    admin: "Admin",
    user: User,
    reason: Annotated[str, typer.Option(help="What the player is told.")],
    length: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Such as 30m, 12h or 7d.")
    ] = None,
    player: ByPlayerId = False,
) -> "Message":
    """Ban a user, for a time or until `unban`."""
    until = None
    if length is not None:
        if not (found := re.fullmatch("([0-9]{1,5}) ?([mhd])", length.strip().lower())):
            raise ValueError("--for takes minutes, hours or days, such as 30m, 12h or 7d")
        until = datetime.now(UTC) + timedelta(**{_UNITS[found[2]]: int(found[1])})
    await admin.ban(**_player_argument(user, player), reason=reason, until=until)
    return await admin.player(**_player_argument(user, player))


@_subcommand
async def unban(admin: "Admin", user: User, player: ByPlayerId = False) -> "Message":
    """End a user's ban."""
    await admin.unban(**_player_argument(user, player))
    return await admin.player(**_player_argument(user, player))


@_subcommand
async def token(
    admin: "Admin", user: User, name: Annotated[str, typer.Option(help="Shown to others.")] = ""
) -> "Message":
    """Issue a token, and create the account if it is new."""
    return await admin.issue_token(user, name=name)


@_subcommand
async def revoke(admin: "Admin", user: User, player: ByPlayerId = False) -> str:
    """Make all of a user's tokens invalid."""
    await admin.revoke_tokens(**_player_argument(user, player))
    return "revoked"


@_subcommand
async def delete(admin: "Admin", user: User, player: ByPlayerId = False) -> str:
    """Delete a user's player permanently."""
    await admin.delete_player(**_player_argument(user, player))
    return "deleted"


@_subcommand
async def create_match(
    admin: "Admin",
    match_id: str,
    users: Annotated[list[str], typer.Argument(metavar="USER_ID...")],
    bot: Annotated[str, typer.Option(metavar="LEVEL", help="For the other seats.")] = "skilled",
    games: Annotated[int, typer.Option(min=0, max=100, help="Make it a series.")] = 0,
    purse: Annotated[int | None, typer.Option(min=1, max=10**15, help="For each user.")] = None,
    rules: Annotated[str, typer.Option(help='Such as "base_stake=10 players=4".')] = "standard",
    wait: Annotated[float | None, typer.Option(min=0, max=3600, help="Seconds to join.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Keep spectators out.")] = False,
    aids: AidNames = "",
    bot_name: BotNames = None,
) -> "Message":
    """Seat users, with house bots in any other seats."""
    from landlord.v1.records import parse_rules

    options = parse_rules(rules)
    return await admin.create_match(
        users,
        bots=[bot] * (options.players - len(users)),
        match_id=match_id,
        rules=options,
        private=private,
        aids=_aid_names(aids),
        bot_names=bot_name or (),
        games=games,
        purses=[purse] * len(users),
        wait=wait,
    )


@_subcommand
async def void(
    admin: "Admin",
    match_id: str,
    table: Annotated[bool, typer.Option("--table", help="MATCH_ID is any table's id.")] = False,
) -> "Message":
    """Close a table, ending its game without scores."""
    from landlord.v1.admin_pb2 import VoidTableResponse

    voiding = admin.void_table(match_id) if table else admin.void_table(match_id=match_id)
    return VoidTableResponse(ending=await voiding)


for _action in tournament_admin.ACTIONS:
    _subcommand(_action)
