"""The latest of what a stream has sent, for a page that is built again on news."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class LatestValue(Generic[T]):
    """Entering it waits for the first value."""

    _latest: T

    def __init__(self, stream: AsyncGenerator[T, None]) -> None:
        self._stream = stream
        self._error: Exception | None = None
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._reader = asyncio.create_task(self._read())
        try:
            await self.wait_for_change()
        except BaseException:
            self._reader.cancel()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])

    def latest(self) -> T:
        """Raises what broke the stream, if anything has."""
        if self._error:
            raise self._error
        self._changed.clear()
        return self._latest

    async def wait_for_change(self) -> None:
        """Wait until there is something that `latest` has not given."""
        await self._changed.wait()

    async def _read(self) -> None:
        try:
            async with aclosing(self._stream):
                async for value in self._stream:
                    self._latest = value
                    self._changed.set()
        except Exception as error:
            self._error = error
            self._changed.set()
