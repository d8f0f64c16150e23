"""The callers that try hardest to slow other tables. Each case runs in a process of its own.

`python -m benchmarks.heavy_callers CASE URL TARGET` prepares a case, and prints "ready". Each
SIGUSR1 then starts the calls, and each SIGUSR2 stops them. When the last call has ended, the
process prints a count of the answers so far.
"""

import asyncio
import gzip
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from itertools import count
from typing import NamedTuple

import uvloop

from benchmarks.raw_calls import RawCalls
from benchmarks.staged_tables import StagedTable
from harness.waiting import eventually
from landlord.rules import View
from landlord_clients.sdk import Client, Connection, LandlordError

_WIDEST_HAND = {
    "hand": {"text": "58677849AJKJTQ3T2222"},
    "wild": "RANK_TWO",
    "rules": {"wildCards": True, "fourWithPair": True},
}
"""The hand with the most legal plays that `benchmarks.variants` finds: 2,954."""
_HUGE_HAND, _LARGE_HAND = 1500, 600
"""Numbers of legal plays. They take about four wild cards, and about three."""
_CONNECTIONS, _SPECTATORS, _ADVISED_GUESTS = 32, 200, 8
_SECONDS_BETWEEN_HINTS = 0.5
"""The default limit allows this pace."""

Calls = Callable[[], Coroutine]
"""Makes calls while `RawCalls.active` is set."""


class Case(NamedTuple):
    description: str
    prepare: Callable[[RawCalls, Connection], Awaitable[list[Calls]]]
    needs_bots: bool = False


async def _guests(connection: Connection, number: int) -> list[Client]:
    return [await Client(connection).__aenter__() for _ in range(number)]


async def _list_plays(raw: RawCalls, _: Connection) -> list[Calls]:
    return [partial(raw.post_repeatedly, "RulesService/ListPlays", _WIDEST_HAND)]


async def _get_view(raw: RawCalls, connection: Connection) -> list[Calls]:
    players = await _guests(connection, 3)
    table = await StagedTable.on_lead(players, _HUGE_HAND)
    request = {"tableId": table.landlord.id, "options": {"legalPlays": True}}
    return [partial(raw.post_repeatedly, "TableService/GetView", request, players[0].token)]


async def _shared_record(raw: RawCalls, connection: Connection) -> list[Calls]:
    players = await _guests(connection, 3)
    code = await players[0].share(await (await StagedTable.on_lead(players)).play_out())
    request = {"shareCode": code, "format": "RECORD_FORMAT_JSON"}
    return [partial(raw.post_repeatedly, "RecordService/GetSharedRecord", request)] * _CONNECTIONS


async def _spectators(stream: Callable, raw: RawCalls, connection: Connection) -> list[Calls]:
    table = await StagedTable.on_lead(await _guests(connection, 3))
    # A view grows with the game's history, so the game starts about a third of the way through.
    for _ in range(20):
        await table.move()
    request = {"inviteCode": table.landlord.view.watch_code}
    streams = [
        asyncio.create_task(stream(raw, "TableService/Watch", request, guest.token))
        for guest in await _guests(connection, _SPECTATORS)
    ]
    await eventually(lambda: raw.statuses.total() >= _SPECTATORS, "the spectators' first views")

    async def move_each_second() -> None:
        while raw.active:
            await asyncio.gather(table.move(), asyncio.sleep(1))
        if any(each.done() for each in streams):
            raise RuntimeError(f"a spectator's stream has ended: {raw.statuses}")

    return [move_each_second]


async def _advice(raw: RawCalls, connection: Connection) -> list[Calls]:
    calls: list[Calls] = []
    for _ in range(_ADVISED_GUESTS):
        players = await _guests(connection, 3)
        # Timeout moves are single cards and passes, so the landlord leads from a large hand often.
        played = await StagedTable.on_lead(players, _LARGE_HAND)
        review = {"gameId": await played.play_out(View.timeout_move)}
        table = (await StagedTable.on_lead(players, _LARGE_HAND)).landlord
        post = partial(raw.post_repeatedly, token=players[0].token)
        calls += (
            partial(post, "RecordService/ReviewGame", review),
            partial(
                post, "GameService/GetHint", {"tableId": table.id}, pause=_SECONDS_BETWEEN_HINTS
            ),
        )

    async def hint_has_a_chance() -> bool:
        return (await table.hint())[0].HasField("win_chance")

    await _wait_for_bots(hint_has_a_chance)
    return calls


async def _wait_for_bots(ask: Callable[[], Awaitable[object]]) -> None:
    """Waits until `ask`, which needs the bots, gets a true answer."""

    async def bots_have_loaded() -> bool:
        try:
            return bool(await ask())
        except LandlordError as error:
            if error.reason not in ("BOTS_UNAVAILABLE", "RATE_LIMITED"):
                raise
            return False

    await eventually(bots_have_loaded, "the bots to load", patience=300)


async def _analysis(raw: RawCalls, connection: Connection) -> list[Calls]:
    hand, left = "3345567789TJQKKA222R", [17, 17]
    guests = await _guests(connection, _ADVISED_GUESTS)
    position = {"hand": {"text": hand}, "othersLeft": left, "wild": "RANK_SEVEN"}
    await _wait_for_bots(partial(guests[0].analyse, hand, 0, left))
    post = partial(raw.post_repeatedly, "CoachService/AnalysePosition", {"position": position})
    return [partial(post, guest.token, _SECONDS_BETWEEN_HINTS) for guest in guests]


async def _busy_core(raw: RawCalls, _: Connection) -> list[Calls]:
    async def spin() -> None:
        while raw.active:
            sum(range(100_000))
            await asyncio.sleep(0)

    return [spin]


async def _json_flood(
    method: str, cards: int, depth: int, raw: RawCalls, connection: Connection, guest: bool = False
) -> list[Calls]:
    listed = b"[%s]" % b",".join([b"{}"] * cards)
    body = gzip.compress(b'{"cards":' * depth + listed + b"}" * depth)
    token = (await _guests(connection, 1))[0].token if guest else ""
    return [partial(raw.post_repeatedly, method, body, token)] * _CONNECTIONS


async def _grpc_flood(raw: RawCalls, _: Connection) -> list[Calls]:
    return [partial(raw.call_grpc_repeatedly, _CLASSIFY, b"\n\0" * 130_000, _CONNECTIONS)]


VALID_CALLERS = {
    "list-plays": Case("`ListPlays` for the hand with the most plays, no token", _list_plays),
    "get-view": Case("a guest polling `GetView` with a large wild hand's legal plays", _get_view),
    "shared-record": Case("`GetSharedRecord` on 32 connections, no token", _shared_record),
    "spectators-websocket": Case(
        "200 spectators by WebSocket", partial(_spectators, RawCalls.stream_by_websocket)
    ),
    "spectators-connect": Case(
        "200 spectators by Connect", partial(_spectators, RawCalls.stream_by_connect)
    ),
    "advice": Case("8 guests asking for hints and reviews of wild games", _advice, needs_bots=True),
    "analysis": Case("8 guests asking for analyses of a wild hand", _analysis, needs_bots=True),
    # Advice keeps the bot service busy on one core. This shows what that alone costs on a machine.
    "busy-core": Case("a process that keeps a core busy and makes no call", _busy_core),
}
"""Callers whose requests are all valid, and in JSON. The last case is a control."""

_PLAY, _CLASSIFY = "GameService/Play", "RulesService/Classify"
FLOODS = {
    "no-token": Case("260 KB of JSON, no token", partial(_json_flood, _PLAY, 86_000, 2)),
    "guest": Case(
        "260 KB of JSON from a guest", partial(_json_flood, _PLAY, 86_000, 2, guest=True)
    ),
    "open-method": Case(
        "260 KB of JSON to an open method", partial(_json_flood, _CLASSIFY, 86_000, 3)
    ),
    "most-parsed": Case(
        "as much JSON as an open method parses", partial(_json_flood, _CLASSIFY, 80, 3)
    ),
    "grpc": Case("260 KB by gRPC to an open method", _grpc_flood),
}
"""Floods of invalid requests from 32 callers. Each request is about 300 bytes when gzipped."""

CASES = VALID_CALLERS | FLOODS


async def _run(name: str, url: str, target: str) -> None:
    raw, start, stop = RawCalls(url, target), asyncio.Event(), asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, start.set)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR2, stop.set)
    all_calls = await CASES[name].prepare(raw, Connection(target))
    raw.statuses.clear()
    print("ready", flush=True)
    for period in count(1):
        await start.wait()
        raw.active = True
        async with asyncio.TaskGroup() as tasks:
            for calls in all_calls:
                tasks.create_task(calls())
            await stop.wait()
            raw.active = False
        start.clear()
        stop.clear()
        answers = [f"{number:,} × {status}" for status, number in sorted(raw.statuses.items())]
        size = f"; the largest is {raw.largest:,} bytes" if raw.largest else ""
        print(f"after period {period}: {', '.join(answers) or 'no answer'}{size}", flush=True)


if __name__ == "__main__":
    uvloop.run(_run(*sys.argv[1:]))
