"""Opens the server's ports, with a clear error if one cannot be opened."""

import errno
import socket
import ssl
import sys
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from landlord.settings import Settings

_HTTP_PORT_BASE = 8000
# These close the connection to a dead peer after 15 s, whether or not data is in flight. macOS
# calls the first option TCP_KEEPALIVE, and only Linux has the last.
_KEEPALIVE = {
    "TCP_KEEPIDLE": 6,
    "TCP_KEEPALIVE": 6,
    "TCP_KEEPINTVL": 3,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 15_000,
}


class ListenError(OSError):
    """The server cannot listen as it was told to."""


def bind(host: str, port: int, purpose: str) -> socket.socket:
    """Returns a socket that is bound to the port exclusively, and does not listen yet."""
    try:
        family, *_, address = socket.getaddrinfo(
            host.strip("[]"), port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        # Naming the protocol makes asyncio turn off Nagle's delay on each connection.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    except (OSError, UnicodeError) as error:
        raise ListenError(f"cannot listen on the host {host!r}: {error}") from None
    try:
        # On Windows, SO_REUSEADDR would let two servers hold one port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind(address)
    except OSError as error:
        listener.close()
        why = "port in use; choose another" if error.errno == errno.EADDRINUSE else error.strerror
        raise ListenError(f"cannot serve {purpose} on {join(host, port)}: {why}") from None
    return listener


class HttpListeners(NamedTuple):
    players: socket.socket
    metrics: socket.socket | None = None

    @property
    def metrics_port(self) -> int | None:
        return self.metrics.getsockname()[1] if self.metrics else None


def listen_for_http(settings: Settings, stack: AsyncExitStack) -> HttpListeners:
    """Opens the HTTP ports. The default is stable, since a browser's login is tied to the port."""

    def listen(port: int, purpose: str) -> socket.socket:
        return stack.enter_context(_listen(settings.host, port, purpose))

    metrics = None if settings.metrics_port is None else listen(settings.metrics_port, "metrics")
    usual = _HTTP_PORT_BASE + settings.port % 1000
    if not settings.http_port and settings.port not in (0, usual):
        with suppress(ListenError):
            return HttpListeners(listen(usual, "HTTP"), metrics)
    return HttpListeners(listen(settings.http_port, "HTTP"), metrics)


def _listen(host: str, port: int, purpose: str) -> socket.socket:
    listener = bind(host, port, purpose)
    # Each connection inherits these.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    try:
        listener.listen()
    except OSError:
        listener.close()
        raise ListenError(f"cannot serve {purpose} on port {port}: port in use") from None
    return listener


def join(host: str, port: int) -> str:
    return f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}"


def reachable(host: str, port: int) -> str:
    """Returns the address at which a client on this machine finds a listener."""
    return join("localhost" if host.strip("[]") in ("0.0.0.0", "::") else host, port)


def url(settings: Settings, port: int) -> str:
    return f"{'https' if settings.tls_cert else 'http'}://{reachable(settings.host, port)}/"


def read_tls(settings: Settings) -> tuple[bytes, bytes] | None:
    """Returns the key and certificate chain. It checks them, as gRPC's own error is unclear."""
    if not (settings.tls_key and settings.tls_cert):
        return None
    try:
        pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except ssl.SSLError:
        raise ListenError(
            f"{settings.tls_cert} and {settings.tls_key} are not a PEM certificate and its "
            "unencrypted key"
        ) from None
    except OSError as error:
        raise ListenError(f"cannot read {error.filename} for TLS: {error.strerror}") from None
    return pair
