"""The two directions of a Session, woven into one stream of responses."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable

from landlord.rpc import status
from landlord.tables.watcher import Watcher
from landlord.v1.convert import _wire as wire
from landlord.v1.play_pb2 import SessionRequest, SessionResponse

LINGER_SECONDS = 1.0
"""After the table closes, time for the retry of a last move to arrive and get its receipt."""
_MOST_UNSENT = 16


async def converse(
    watcher: Watcher,
    requests: AsyncIterator[SessionRequest],
    answer: Callable[[SessionRequest], Awaitable[SessionResponse.Answer]],
) -> AsyncGenerator[bytes, None]:
    """Ends once the table has closed, or the client has no more to send and has its answers.

    A move's commit wakes the watcher and its answer is queued in the same step of the event
    loop, so the two usually leave as one message.
    """
    answers: deque[bytes] = deque()
    room = asyncio.Semaphore(_MOST_UNSENT)
    ending = answering = False

    def end() -> None:
        nonlocal ending
        ending = True
        watcher.wake()

    async def read() -> None:
        nonlocal answering
        try:
            async for request in requests:
                answering = True
                await room.acquire()
                # A stream that is not being read cannot be told that it has ended, but it has.
                watcher.check()
                answered = (await answer(request)).SerializeToString()
                answers.append(wire.field(SessionResponse.ANSWER_FIELD_NUMBER, answered))
                answering = False
                watcher.wake()
        except Exception as error:
            watcher.end(status.as_refusal(error))
        end()

    reader = asyncio.create_task(read())
    linger: asyncio.TimerHandle | None = None
    try:
        while True:
            watcher.check()
            if answers:
                response = answers.popleft()
                room.release()
            elif watcher.has_update:
                response = b""
            elif ending and not answering:
                return
            else:
                await watcher.woken()
                continue
            if watcher.has_update:
                response += wire.field(SessionResponse.UPDATE_FIELD_NUMBER, watcher.take_update())
                if watcher.snapshot.is_closed and not linger:
                    linger = asyncio.get_running_loop().call_later(LINGER_SECONDS, end)
            yield response
    finally:
        reader.cancel()
        if linger:
            linger.cancel()
