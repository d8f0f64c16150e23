"""The base class of `Client` and `Admin`."""

from collections.abc import AsyncGenerator, Iterable
from pathlib import Path
from typing import Any, Self

from google.protobuf.message import Message

from landlord_clients.sdk._connection import Connection, Metadata, Response
from landlord_clients.sdk._replica import request_type_for
from landlord_clients.sdk._resumable_stream import resumable_stream

Server = str | Iterable[str] | Connection

_PAGE_SIZE = 100


class BaseClient:
    """Makes calls over a `Connection`, with a player's token or the admin key."""

    def __init__(self, server: Server, tls: bool | Path | str) -> None:
        if tls and isinstance(server, Connection):
            raise ValueError("give tls to the Connection, and not to a client that shares it")
        self._owns_connection = not isinstance(server, Connection)
        self._connection = server if isinstance(server, Connection) else Connection(server, tls=tls)
        self._metadata: Metadata = ()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Closes the connection, unless the caller supplied it."""
        if self._owns_connection:
            await self._connection.close()

    async def call(self, request: Message, response_type: type[Response]) -> Response:
        """Makes any unary call of the API, with the token, a request id and retries.

        `response_type` selects the method. Raises `TypeError` if `request` is not that method's
        request, and `LandlordError` if the call fails.
        """
        if not isinstance(request, wanted := request_type_for(response_type)):
            raise TypeError(f"a {response_type.__name__} answers a {wanted.__name__}")
        return await self._connection._call(request, response_type, self._metadata)

    def stream(
        self, request: Message, response_type: type[Response]
    ) -> AsyncGenerator[Response, None]:
        """Yields the messages of `WatchTicket`, `WatchTournament` or `WatchResults`.

        The stream is opened again if the connection breaks.
        """
        if not isinstance(request, wanted := request_type_for(response_type)):
            raise TypeError(f"a {response_type.__name__} answers a {wanted.__name__}")
        return resumable_stream(self._connection, self._metadata, request, response_type)

    async def _list(
        self, request: Any, response_type: type[Message], field: str, limit: int | None
    ) -> list[Any]:
        """Returns up to `limit` items of a paged list, taken from each response's `field`."""
        items: list[Any] = []
        while limit is None or len(items) < limit:
            request.page_size = min(limit - len(items), _PAGE_SIZE) if limit else _PAGE_SIZE
            page: Any = await self.call(request, response_type)
            items += getattr(page, field)
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token
        return items
