"""A client that floods the test's own server for a bounded time: flood.py PORT SECONDS."""

import asyncio
import sys
from contextlib import suppress

import grpc

from landlord.v1 import play_pb2, play_pb2_grpc, table_pb2, table_pb2_grpc
from landlord_clients.sdk import Client

CALLERS = 100
MOST_REQUESTS = 1_000_000


async def flood(target, seconds):
    async with Client(target) as client, grpc.aio.insecure_channel(target) as channel:
        table, token = await client.create_table(), (("authorization", f"Bearer {client.token}"),)
        tables = table_pb2_grpc.TableServiceStub(channel)
        budget, refusals = iter(range(MOST_REQUESTS)), set()

        async def call():
            for _ in budget:
                try:
                    await tables.GetView(
                        table_pb2.GetViewRequest(table_id=table.id), metadata=token
                    )
                except grpc.aio.AioRpcError as error:
                    if error.code() not in refusals:
                        refusals.add(error.code())
                        print(error.code().name, error.details(), flush=True)

        async def requests():
            yield play_pb2.SessionRequest(watch={"table_id": table.id})
            for _ in budget:
                yield play_pb2.SessionRequest(move={"turn": 1, "move": {"text": "3"}})

        async def stream():
            with suppress(grpc.aio.AioRpcError):
                async for _ in play_pb2_grpc.GameServiceStub(channel).Session(
                    requests(), metadata=token
                ):
                    pass

        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(stream(), *(call() for _ in range(CALLERS)))


if __name__ == "__main__":
    asyncio.run(flood(f"127.0.0.1:{int(sys.argv[1])}", float(sys.argv[2])))
