"""Keeps one logged-in connection to each node."""

import asyncio
import os
import ssl
import time
from collections.abc import Callable, Collection
from typing import Generic, TypeVar

from landlord.store.protocol import StoreError
from landlord.store.redis.connection import SILENCE_SECONDS, Connection, Failure, pack
from landlord.store.redis.url import Node, RedisUrl

C = TypeVar("C", bound=Connection)


class UnreachableError(StoreError):
    """A node cannot be used for now, and has not been since `since`, on the monotonic clock."""

    since = 0.0


class Pool(Generic[C]):
    """With `for_discovery` it connects to Sentinels and replicas; otherwise to masters alone."""

    def __init__(
        self, url: RedisUrl, make: Callable[[Node], C], *, for_discovery: bool = False
    ) -> None:
        self.connections: dict[Node, C] = {}
        self._url, self._make, self._for_discovery = url, make, for_discovery
        self._dials: dict[Node, asyncio.Task[C]] = {}
        self._unreachable_since: dict[Node, float] = {}
        self._closed = False

    async def connect(self, node: Node) -> C:
        """The node's connection. Concurrent callers share one attempt to make it."""
        connection = self.connections.get(node)
        if connection and not connection.lost:
            return connection
        if not self._closed:
            dial = self._dials.get(node)
            if not dial or dial.done():
                dial = self._dials[node] = asyncio.create_task(self._dial(node))
                # Every caller may have been cancelled by the time that it fails.
                dial.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([dial])
            if not dial.cancelled():
                return dial.result()
        raise StoreError("the store is closed")

    def keep_only(self, nodes: Collection[Node]) -> None:
        for node in self.connections.keys() - nodes:
            self.drop(node)

    def drop(self, node: Node) -> None:
        if connection := self.connections.pop(node, None):
            connection.close("it is no longer a master")

    async def close(self) -> None:
        self._closed = True
        for dial in self._dials.values():
            dial.cancel()
        for connection in self.connections.values():
            connection.close()
        await asyncio.gather(*self._dials.values(), return_exceptions=True)

    async def _dial(self, node: Node) -> C:
        started = time.monotonic()
        try:
            connection = await self._open_socket(node)
            try:
                await self._greet(connection)
            except BaseException:
                connection.close()
                raise
        except UnreachableError as error:
            error.since = self._unreachable_since.setdefault(node, started)
            raise
        self._unreachable_since.pop(node, None)
        connection.begin()
        self.connections[node] = connection
        return connection

    async def _open_socket(self, node: Node) -> C:
        tls = self._url.tls
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                _, connection = await asyncio.get_running_loop().create_connection(
                    lambda: self._make(node), node.host, node.port, ssl=tls
                )
            return connection
        except ssl.SSLCertVerificationError as error:
            raise StoreError(
                f"the certificate of Redis at {node} is not trusted ({error.verify_message}): "
                "name its authority with ?ssl_ca_certs=FILE, and use a host name that it covers"
            ) from None
        except (OSError, UnicodeError) as error:
            raise self._unreachable(node, _describe(error)) from None

    async def _greet(self, connection: C) -> None:
        url, node = self._url, connection.node
        sentinel = self._for_discovery and url.mode == "sentinel"
        login = url.sentinel_login if sentinel else url.login
        # A failed AUTH's reply can quote the password, so what follows it is judged instead.
        # That also lets a Sentinel that wants no password be offered the master's.
        auth = connection.send(pack(("AUTH", *login))) if login else None
        selects = url.database and not sentinel
        select = connection.send(pack(("SELECT", url.database))) if selects else None
        connection.send(pack(("CLIENT", "SETNAME", "landlord")))
        role = await connection.send(pack(("ROLE",)))

        if isinstance(role, Failure) and role.code == "LOST":
            raise self._unreachable(node, role.detail)
        if isinstance(role, Failure) and role.code == "NOAUTH":
            place = "?sentinel_password=PASSWORD" if sentinel else "redis://:PASSWORD@HOST"
            raise StoreError(
                f"Redis at {node} {'refused the' if login else 'needs a'} password: "
                f"give the right one in the URL, percent-encoded, as in {place}"
            )
        if auth and not sentinel and isinstance(auth.result(), Failure):
            raise StoreError(
                f"Redis at {node} refused the user or password, and asks for none: "
                "correct them in the URL, or leave them out"
            )
        if select and isinstance(refusal := select.result(), Failure):
            raise StoreError(f"Redis at {node} has no database {url.database}: {refusal.detail}")
        if self._for_discovery or not isinstance(role, list):
            return
        if role[:1] == [b"sentinel"]:
            raise StoreError(f"{node} is a Sentinel: write redis+sentinel://{node}/MASTER")
        if role[:1] != [b"master"]:
            raise UnreachableError(f"Redis at {node} is a replica, and the engine needs a master")

    def _unreachable(self, node: Node, cause: str) -> UnreachableError:
        tls = "speaks TLS" if self._url.tls else "does not need TLS (rediss)"
        return UnreachableError(
            f"cannot reach Redis at {node} ({cause}): check that it is running there and {tls}"
        )


def _describe(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no reply came in {SILENCE_SECONDS:g} s"
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno).lower()
    return str(error) or "the connection was closed"
