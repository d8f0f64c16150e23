"""Ports, and saying clearly why one cannot be had."""

import errno
import socket
import ssl
from contextlib import suppress
from dataclasses import replace

from landlord.settings import Settings

_HTTP_PORTS = 8000


class ListenError(OSError):
    """The server cannot listen as it was told to."""


def bind(host: str, port: int, purpose: str) -> socket.socket:
    """A socket that has the port to itself, and does not listen yet."""
    try:
        family, *_, address = socket.getaddrinfo(
            host.strip("[]"), port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        # Naming the protocol makes asyncio turn off Nagle's delay on each connection.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    except (OSError, UnicodeError) as error:
        raise ListenError(f"cannot listen on the host {host!r}: {error}") from None
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        listener.close()
        why = "port in use; choose another" if error.errno == errno.EADDRINUSE else error.strerror
        raise ListenError(f"cannot serve {purpose} on {join(host, port)}: {why}") from None
    return listener


def listen_for_http(settings: Settings) -> socket.socket:
    """Left to choose, it tries the same port each time: a browser's login belongs to the port."""
    usual = _HTTP_PORTS + settings.port % 1000
    if not settings.http_port and settings.port not in (0, usual):
        with suppress(ListenError):
            return listen_for_http(replace(settings, http_port=usual))
    listener = bind(settings.host, settings.http_port, "HTTP")
    try:
        listener.listen()
    except OSError:
        listener.close()
        raise ListenError(f"cannot serve HTTP on port {settings.http_port}: port in use") from None
    return listener


def join(host: str, port: int) -> str:
    return f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}"


def reachable(host: str, port: int) -> str:
    """Where a client on this machine finds a listener."""
    return join("localhost" if host.strip("[]") in ("0.0.0.0", "::") else host, port)


def browser_url(settings: Settings, port: int) -> str:
    return f"{'https' if settings.tls_cert else 'http'}://{reachable(settings.host, port)}/"


def read_tls(settings: Settings) -> tuple[bytes, bytes] | None:
    """The key and the certificate chain. gRPC would only say that it could not bind."""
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
