"""CORS, which lets other sites' pages call the API. Tokens are in a header, so no cookies."""

from collections.abc import Callable

from landlord.rpc.transports.http.asgi import (
    App,
    Receive,
    Scope,
    Send,
    header,
    respond,
    respond_text,
    with_headers,
)

_PREFLIGHT = {
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": (
        "authorization, content-type, connect-protocol-version, connect-timeout-ms, "
        "grpc-timeout, x-grpc-web, x-user-agent"
    ),
    "access-control-max-age": "7200",
}
_EXPOSED = "grpc-status, grpc-message, grpc-status-details-bin"


def origin_matcher(origins: str) -> Callable[[str], bool]:
    """Returns a test for these comma-separated origins. `*` matches any origin."""
    allowed = {name.strip().rstrip("/").lower() for name in origins.split(",")} - {""}
    return lambda origin: bool(origin) and bool({"*", origin.lower()} & allowed)


def with_cors(origins: str, api: App) -> App:
    is_allowed = origin_matcher(origins)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        origin = header(scope, "origin")
        may_call = is_allowed(origin)
        grant = {"access-control-allow-origin": origin, "access-control-expose-headers": _EXPOSED}
        send = with_headers({"vary": "Origin"} | (grant if may_call else {}), send)
        if scope["method"] != "OPTIONS":
            await api(scope, receive, send)
        elif may_call:
            await respond(send, 204, _PREFLIGHT)
        else:
            await respond_text(send, 403, "that origin is not among the server's --cors-origins")

    return app
