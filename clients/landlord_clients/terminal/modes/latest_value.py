"""Keeps the latest message of a stream, for a page that is rebuilt when its data changes."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class LatestValue(Generic[T]):
    """Reads a stream in the background. Entering its `async with` waits for the first value."""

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
        """Returns the latest value, or raises the error that ended the stream."""
        if self._error:
            raise self._error
        self._changed.clear()
        return self._latest

    async def wait_for_change(self) -> None:
        """Waits until there is a value or error that `latest` has not yet returned."""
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
