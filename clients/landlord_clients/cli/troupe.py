"""The bots of one `landlord bot` process, from signing in to leaving their seats."""

import asyncio
import logging
import signal
import sys
from collections import Counter
from contextlib import aclosing, suppress
from typing import NamedTuple

from landlord.v1.table_pb2 import TableView
from landlord_clients.ai import Bot, load_bot
from landlord_clients.ai.adapters.external_agents import as_external_agent
from landlord_clients.ai.rankings import Objective
from landlord_clients.cli import seating
from landlord_clients.sdk import Client, Connection, LandlordError

_LONGEST_STEM = 24


class Member(NamedTuple):
    client: Client
    bot: Bot


class Venue(NamedTuple):
    """At most one is set; with none, the bots play at open tables."""

    invite_code: str | None
    queue: str | None
    tournament: str | None


def load_bots(kinds: list[str], rated: bool = False) -> list[Bot]:
    """A bot for each seat. Says who bids for an agent that cannot."""
    objective: Objective = "win" if rated else "points"
    bots = [load_bot(kind, objective=objective) for kind in kinds]
    for kind, bot in dict(zip(kinds, bots, strict=True)).items():
        if agent := as_external_agent(bot):
            print(f"{agent.bidder} bids and doubles where {kind} cannot.", file=sys.stderr)
    return bots


def seat_names(kinds: list[str], name: str | None) -> list[str]:
    """A name for each seat, numbered where it would repeat."""
    stems = [name or kind.partition(":")[0][-_LONGEST_STEM:] for kind in kinds]
    total, so_far = Counter(stems), Counter[str]()
    names = []
    for stem in stems:
        so_far[stem] += 1
        names.append(f"{stem} {so_far[stem]}" if total[stem] > 1 else stem)
    return names


async def perform(
    connection: Connection, members: list[Member], venue: Venue, games: int | None
) -> None:
    """Play until done or cancelled. SIGTERM cancels too, so that the seats are given up."""
    logging.basicConfig(format="%(message)s")
    try:
        async with connection, asyncio.TaskGroup() as group:
            tasks = [group.create_task(_play(member, venue, games)) for member in members]
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(
                    signal.SIGTERM, lambda: [task.cancel() for task in tasks]
                )
    except* (LandlordError, ValueError, OSError) as failures:
        raise failures.exceptions[0] from None


async def _play(member: Member, venue: Venue, games: int | None) -> None:
    def say(news: str) -> None:
        print(member.client.player.name, news, flush=True)

    async with member.client, aclosing(_games(member, venue, say)) as results:
        played = 0
        async for view in results:
            say(_result(view))
            played += 1
            if played == games:
                break


def _games(member: Member, venue: Venue, say: seating.Announce) -> seating.Games:
    client, bot = member
    if venue.invite_code is not None:
        return seating.at_invite(client, bot, say, venue.invite_code)
    if venue.tournament is not None:
        return seating.in_tournament(client, bot, say, venue.tournament)
    if venue.queue:
        match = client.rated_match if venue.queue == "rated" else client.quick_match
        return seating.in_queue(bot, say, match)
    return seating.at_open_tables(client, bot, say)


def _result(view: TableView) -> str:
    if not view.game.HasField("outcome"):
        return f"played game {view.game_id}, which was void"
    outcome = view.game.outcome
    landlord = outcome.landlord == view.seat
    verb = "won" if outcome.landlord_won == landlord else "lost"
    score = f": {outcome.scores[view.seat]:+,}" if outcome.scores else ""
    return f"{verb} game {view.game_id} as {'the landlord' if landlord else 'a peasant'}{score}"
