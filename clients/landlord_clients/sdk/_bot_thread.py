"""Runs a user's bot on a thread, so that it does not block the event loop.

If the bot raises or runs out of time, the seat makes the *timeout move*: the move that the server
would make if the clock ran out.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from landlord.rules import Card, Declaration, Move, View
from landlord.v1.convert import view_from_proto
from landlord.v1.table_pb2 import TableView

AnyMove = Move | Declaration | Iterable[Card] | str
Bot = Callable[[View], AnyMove]

log = logging.getLogger("landlord.sdk")

_SHARE_OF_CLOCK = 0.9
"""The fraction of a turn's time that a bot may use. The rest is for sending its move."""


class BotThread:
    """Runs one seat's bot on a thread, and never runs it twice at the same time."""

    def __init__(self) -> None:
        self._pending_move: asyncio.Future[AnyMove] | None = None

    async def choose(self, bot: Bot, table: TableView) -> AnyMove:
        """Returns the bot's move, or the timeout move if the bot fails or uses 90% of the clock."""
        view = view_from_proto(table.game)
        try:
            async with asyncio.timeout(_seconds_to_think(table)) as timeout:
                if self._pending_move and not self._pending_move.done():
                    await asyncio.wait([self._pending_move])
                self._pending_move = _start_thread(bot, view)
                return await asyncio.shield(self._pending_move)
        except Exception:
            name = getattr(bot, "__name__", type(bot).__name__)
            if timeout.expired():
                log.warning("The bot %s ran out of time, so it makes the timeout move.", name)
            else:
                log.exception("The bot %s crashed, so it makes the timeout move.", name)
            return view.timeout_move()


def _seconds_to_think(view: TableView) -> float | None:
    if not view.HasField("deadline"):
        return None
    return (view.deadline.ToNanoseconds() - view.view_time.ToNanoseconds()) / 1e9 * _SHARE_OF_CLOCK


def _start_thread(bot: Bot, view: View) -> asyncio.Future[AnyMove]:
    """Starts the bot on a new daemon thread, and returns a future of its move.

    In a thread pool, a bot that hangs would block the other bots and the program's exit.
    """
    move: Future[AnyMove] = Future()
    move.set_running_or_notify_cancel()

    def run() -> None:
        try:
            move.set_result(bot(view))
        except (SystemExit, StopIteration) as error:
            # Neither exception can be passed safely through an asyncio future.
            move.set_exception(RuntimeError(f"the bot raised {error!r}"))
        except Exception as error:
            move.set_exception(error)

    threading.Thread(target=run, name="bot", daemon=True).start()
    return asyncio.wrap_future(move)
