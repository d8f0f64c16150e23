"""Adds Sentinel and Cluster to redis-py's URLs. No error quotes a URL: it may hold a password."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from redis import RedisError
from redis.asyncio import connection

from landlord.store.protocol import StoreError

TIMEOUT_SECONDS = 2.0

_URL = re.compile(
    r"(?P<scheme>rediss?|unix)(?:\+(?P<mode>sentinel|cluster))?://(?P<login>[^/?#]*@)?"
    r"(?P<hosts>[^/?#@]*)(?P<path>/[^?#]*)?(?:\?(?P<query>\w+=[^#]*)?)?",
    re.IGNORECASE,
)
_PATHS = {
    "standalone": r"(?P<master>)(?P<db>/[0-9]*)?/?",
    "sentinel": r"/(?P<master>[^/@]+)(?P<db>/[0-9]*)?/?",
    "cluster": r"(?P<master>)(?P<db>/0?)?",
    "unix": r"(?P<master>)(?P<db>/.+)",
}
# redis-py must never retry, because a commit has to know when it is being resent.
_NO_RETRIES: dict[str, Any] = {"retry_on_timeout": False, "retry_on_error": []}
_TIMEOUTS = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
_RAW_REPLIES = {"protocol": 2, "decode_responses": False, "health_check_interval": 0}


class Node(NamedTuple):
    """A server's address. If `port` is `None`, `host` is the path of a Unix socket."""

    host: str
    port: int | None

    def __str__(self) -> str:
        if self.port is None:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class RedisUrl:
    """A parsed URL. `mode` is `standalone`, `sentinel` or `cluster`; `options` are redis-py's."""

    mode: str
    nodes: tuple[Node, ...]
    master_name: str
    options: dict[str, Any] = field(repr=False)
    sentinel_login: dict[str, str] = field(repr=False)

    def pool(self, node: Node, **overrides: Any) -> connection.ConnectionPool:
        address = {"path": node.host} if node.port is None else node._asdict()
        return connection.ConnectionPool(**self.options | address | overrides)


def parse_url(text: str) -> RedisUrl:
    """Parses and checks a URL. Raises `StoreError`, showing the right form, if it is malformed."""
    try:
        url = _parse(text.strip())
        trial = url.pool(url.nodes[0]).make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RedisError):
        raise StoreError(
            "the Redis URL is malformed, or has an unknown option. Write "
            "redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], unix:///PATH, "
            "redis+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]…]/MASTER[/DB] or "
            "redis+cluster://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]…], with rediss for TLS, "
            "and percent-encode any of / ? # @ % in a password"
        ) from None
    try:
        if isinstance(trial, connection.SSLConnection):
            trial.ssl_context.get()
    except (OSError, ValueError, TypeError) as error:
        raise StoreError(
            "ssl_ca_certs, ssl_certfile and ssl_keyfile in the Redis URL must name readable "
            f"PEM files: {error}"
        ) from None
    return url


def _parse(text: str) -> RedisUrl:
    if not (url := _URL.fullmatch(text)):
        raise ValueError
    scheme, mode = url["scheme"].lower(), (url["mode"] or "standalone").lower()
    path = re.fullmatch(_PATHS["unix" if scheme == "unix" else mode], url["path"] or "")
    hosts = url["hosts"].split(",")
    if not path or (len(hosts) > 1 if mode == "standalone" else scheme == "unix"):
        raise ValueError
    # A password may hold brackets, and a file's name or a Sentinel's password may hold a plus.
    login = quote(url["login"] or "", safe="%:@")
    query = re.sub(
        r"\b(ssl|sentinel)_[^&]*", lambda m: m[0].replace("+", "%2B"), url["query"] or ""
    )
    nodes = []
    for host in hosts:
        options: Any = connection.parse_url(f"{scheme}://{login}{host}{path['db'] or ''}?{query}")
        port = options.pop("port", 26379 if mode == "sentinel" else 6379)
        node = Node(options.pop("host", "localhost"), port)
        nodes.append(Node(options.pop("path"), None) if scheme == "unix" else node)
    names = ("username", "password") if mode == "sentinel" else ()
    explicit = {name: options.pop(key) for name in names if (key := f"sentinel_{name}") in options}
    sentinel_login = explicit or {name: options[name] for name in names if name in options}
    options |= _NO_RETRIES | _TIMEOUTS | _RAW_REPLIES
    return RedisUrl(mode, tuple(nodes), unquote(path["master"]), options, sentinel_login)
