"""A TCP relay in front of a test's own Redis, which can lose replies."""

import asyncio
from contextlib import suppress


class RedisRelay:
    def __init__(self, server):
        self.server = server
        self._losses = []
        self._pumps = set()
        self.replies_lost = 0

    def lose_reply(self, marker, meanwhile=None):
        """Forwards the next request that contains `marker`, and disconnects instead of replying.

        `meanwhile` is awaited after Redis has run the request, and before the caller is
        disconnected.
        """
        self._losses.append((marker, meanwhile))

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for pump in self._pumps:
            pump.cancel()
        await asyncio.gather(*self._pumps, return_exceptions=True)

    async def _relay(self, from_caller, to_caller):
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", self.server.port)
        doomed = []

        async def requests():
            while data := await from_caller.read(1 << 16):
                if not doomed and self._losses and self._losses[0][0] in data:
                    doomed.append(self._losses.pop(0)[1])
                to_redis.write(data)

        async def replies():
            while data := await from_redis.read(1 << 16):
                if doomed:
                    self.replies_lost += 1
                    if meanwhile := doomed[0]:
                        await meanwhile()
                    return
                to_caller.write(data)

        async def pump(direction):
            try:
                with suppress(ConnectionError):
                    await direction()
            finally:
                to_caller.close()
                to_redis.close()

        for direction in (requests, replies):
            self._pumps.add(asyncio.create_task(pump(direction)))
