"""Runs the bots of one `landlord bot` process, from signing in to leaving their seats."""

import asyncio
import logging
import signal
import sys
from collections import Counter
from contextlib import aclosing, suppress
from functools import partial
from typing import NamedTuple

from landlord.rules import STANDARD, Rules
from landlord.v1.convert import rules_from_proto
from landlord.v1.table_pb2 import GetViewRequest, GetViewResponse, TableView
from landlord_clients.ai import Bot, load_bot
from landlord_clients.ai.adapters.external_agents import as_external_agent, check_can_play
from landlord_clients.ai.rankings import Objective
from landlord_clients.cli import bot_games
from landlord_clients.sdk import Client, Connection

_MAX_NAME_STEM = 24
"""The most characters of a bot's name to use in its display name, before any number."""


class BotPlayer(NamedTuple):
    client: Client
    bot: Bot


class GameSource(NamedTuple):
    """Where the bots play: at open tables, unless one of the first three fields is set."""

    invite_code: str | None
    queue: str | None
    tournament: str | None
    rules: Rules | None = None
    """The rules to look for at open tables and in the quick queue. `None` is the classic game."""


def load_bots(kinds: list[str], rules: Rules, *, rated: bool = False) -> list[Bot]:
    """Loads a bot for each name in `kinds`. If an agent cannot bid, prints who bids for it.

    Raises `ValueError` if a bot cannot load, or cannot play by these rules.
    """
    objective: Objective = "win" if rated else "points"
    bots = [load_bot(kind, objective=objective) for kind in kinds]
    for kind, bot in dict(zip(kinds, bots, strict=True)).items():
        check_can_play(bot, rules)
        if agent := as_external_agent(bot):
            print(f"{agent.bidder} bids and doubles where {kind} cannot.", file=sys.stderr)
    return bots


def seat_names(kinds: list[str], name: str | None) -> list[str]:
    """Returns a display name for each seat. Names that would repeat get a number."""
    stems = [name or kind.partition(":")[0][-_MAX_NAME_STEM:] for kind in kinds]
    total, so_far = Counter(stems), Counter[str]()
    names = []
    for stem in stems:
        so_far[stem] += 1
        names.append(f"{stem} {so_far[stem]}" if total[stem] > 1 else stem)
    return names


async def run_bots(
    connection: Connection, players: list[BotPlayer], source: GameSource, games: int | None
) -> None:
    """Plays until each bot has played `games` games, or until cancelled.

    SIGTERM also cancels the bots, so that they leave their seats.
    """
    logging.basicConfig(format="%(message)s")
    bots = [player.bot for player in players]
    try:
        async with connection, asyncio.TaskGroup() as group:
            tasks = [group.create_task(_play(player, source, games, bots)) for player in players]
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(
                    signal.SIGTERM, lambda: [task.cancel() for task in tasks]
                )
    except ExceptionGroup as failures:
        # Not `except*`, which before Python 3.11.4 wraps what it raises in another group.
        raise failures.exceptions[0] from None


async def _play(player: BotPlayer, source: GameSource, games: int | None, bots: list[Bot]) -> None:
    def say(news: str) -> None:
        print(player.client.player.name, news, flush=True)

    async with player.client, aclosing(_games(player, source, say)) as results:
        if source.invite_code is not None:
            await _check_table(player.client, source.invite_code, bots)
        played = 0
        async for view in results:
            say(_result(view))
            played += 1
            if played == games:
                break


async def _check_table(client: Client, code: str, bots: list[Bot]) -> None:
    """Raises `ValueError` unless all the bots can play at the table. It takes no seat."""
    view = (await client.call(GetViewRequest(invite_code=code), GetViewResponse)).view
    rules = rules_from_proto(view.table.rules)
    if len(bots) > rules.players:
        raise ValueError(f"the table has {rules.players} seats, not {len(bots)}")
    for bot in bots:
        check_can_play(bot, rules)


def _games(player: BotPlayer, source: GameSource, say: bot_games.Announce) -> bot_games.Games:
    client, bot = player
    if source.invite_code is not None:
        return bot_games.at_invite(client, bot, say, source.invite_code)
    if source.tournament is not None:
        return bot_games.in_tournament(client, bot, say, source.tournament)
    if source.queue:
        quick = partial(client.quick_match, players=(source.rules or STANDARD).players)
        return bot_games.in_queue(
            bot, say, client.rated_match if source.queue == "rated" else quick
        )
    return bot_games.at_open_tables(client, bot, say, source.rules)


def _result(view: TableView) -> str:
    if not view.game.HasField("outcome"):
        return f"played game {view.game_id}, which was void"
    outcome = view.game.outcome
    landlord = outcome.landlord == view.seat
    verb = "won" if outcome.landlord_won == landlord else "lost"
    score = f": {outcome.scores[view.seat]:+,}" if outcome.scores else ""
    return f"{verb} game {view.game_id} as {'the landlord' if landlord else 'a peasant'}{score}"
