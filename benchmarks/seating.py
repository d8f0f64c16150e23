"""The CPU time for seating one player in a coin room, with 300 and with 3,000 waiting.

python -m benchmarks.seating
"""

import argparse
import asyncio
import time
from statistics import median

from landlord.coins import Coins
from landlord.matchmaking.queues import Queues
from landlord.matchmaking.rooms import Rooms
from landlord.matchmaking.tickets import waiting_key
from landlord.players.profiles import as_caller
from landlord.players.service import Players
from landlord.settings import Settings
from landlord.store import open_store
from landlord.tables import Runtime
from landlord.v1 import lobby_pb2

_ROOM = "play-beginner"


async def cpu_per_seat(waiting: int) -> float:
    """Fills the queue, and returns the CPU seconds for each player of emptying it."""
    store, now = await open_store(redis=None, data=None, durability="none"), 1_800_000_000_000
    runtime = Runtime(store, Settings(), lambda: now, None)
    players = Players(runtime)
    queues = Queues(runtime, Rooms(runtime), players.profiles, Coins(runtime, players.profiles))

    async def join() -> None:
        _, player = await players.sign_in("", "", False)
        await queues.join(as_caller(player), lobby_pb2.JoinQueueRequest(room_id=_ROOM))

    # Holding the matcher's lock lets the queue grow.
    async with queues._matcher._locks[_ROOM]:
        for _ in range(waiting // 100):
            await asyncio.gather(*(join() for _ in range(100)))
            now += 100
        now += 500
        started = time.process_time()
    await queues._matcher._tick(_ROOM)
    seconds = time.process_time() - started
    assert not await store.count(waiting_key(_ROOM))
    assert await runtime.tables.indexes.count_players(_ROOM) == waiting
    await runtime.background.close()
    await store.close()
    return seconds / waiting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = [
        [asyncio.run(cpu_per_seat(waiting)) for waiting in (300, 3000)]
        for _ in range(parser.parse_args().rounds)
    ]
    few, many = map(median, zip(*rounds, strict=True))
    print(f"300 waiting: {few * 1e6:.0f} µs. 3,000: {many * 1e6:.0f} µs. Ratio: {many / few:.2f}")


if __name__ == "__main__":
    main()
