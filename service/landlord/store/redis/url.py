"""Reads a Redis URL. No error repeats any part of it, since any part may be a stray password."""

import re
import ssl
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from landlord.store.protocol import StoreError

_URL = re.compile(
    r"redis(?P<tls>s?)(?:\+(?P<mode>sentinel|cluster))?://"
    r"(?:(?P<login>[^/?#]*)@)?(?P<nodes>[^/?#@]+)(?:/(?P<path>[^?#@]*))?(?:\?(?P<query>[^#@]*))?",
    re.IGNORECASE,
)
_NODE = re.compile(r"(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")
_FORMS = {
    "standalone": "redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]",
    "sentinel": "redis+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]…]/MASTER[/DB]",
    "cluster": "redis+cluster://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]…]",
}
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_check_hostname")
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")


class Node(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class RedisUrl:
    mode: str
    """`standalone`, `sentinel` or `cluster`."""
    nodes: tuple[Node, ...]
    master_name: str
    database: int
    tls: ssl.SSLContext | None
    login: tuple[bytes, ...] = field(repr=False)
    """The arguments of `AUTH`, if any."""
    sentinel_login: tuple[bytes, ...] = field(repr=False)


def parse_url(text: str) -> RedisUrl:
    """Raises `StoreError`, showing the right form, if the URL is malformed."""
    url = _URL.fullmatch(text.strip())
    if not url:
        raise _malformed("it cannot be read", *_FORMS)
    mode = (url["mode"] or "standalone").lower()
    nodes = tuple(_node(name, mode) for name in url["nodes"].split(","))
    if mode == "standalone" and len(nodes) > 1:
        raise _malformed("only Sentinel and Cluster take several hosts", "sentinel", "cluster")

    path = (url["path"] or "").rstrip("/")
    master_name, _, database = path.partition("/") if mode == "sentinel" else ("", "", path)
    if mode == "sentinel" and not master_name:
        raise _malformed("it does not name the master", mode)
    if not re.fullmatch("0?" if mode == "cluster" else "[0-9]{0,9}", database):
        raise _malformed("its database is not a number that this kind of Redis has", mode)

    options = _options(url["query"] or "", mode, tls=bool(url["tls"]))
    user, _, password = (url["login"] or "").partition(":")
    login = _login(user, password) if ":" in (url["login"] or "") else _login("", user)
    return RedisUrl(
        mode=mode,
        nodes=nodes,
        master_name=unquote(master_name),
        database=int(database or 0),
        tls=_tls_context(options) if url["tls"] else None,
        login=login,
        sentinel_login=_login(*(options.get(name, "") for name in _SENTINEL_OPTIONS)) or login,
    )


def _node(text: str, mode: str) -> Node:
    node = _NODE.fullmatch(text)
    port = int(node["port"] or (26379 if mode == "sentinel" else 6379)) if node else 0
    if not node or not 0 < port < 65536:
        raise _malformed("a host or port is not valid", mode)
    return Node(node["ipv6"] or node["host"], port)


def _login(user: str, password: str) -> tuple[bytes, ...]:
    if user:
        return unquote_to_bytes(user), unquote_to_bytes(password)
    return (unquote_to_bytes(password),) if password else ()


def _options(query: str, mode: str, *, tls: bool) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    options = {name: value for name, _, value in pairs}
    known = (_TLS_OPTIONS if tls else ()) + (_SENTINEL_OPTIONS if mode == "sentinel" else ())
    if options.keys() - set(known):
        raise _malformed(
            f"it has an unknown option (rediss URLs take {', '.join(_TLS_OPTIONS)}; "
            f"Sentinel URLs take {', '.join(_SENTINEL_OPTIONS)})",
            mode,
        )
    return options


def _tls_context(options: dict[str, str]) -> ssl.SSLContext:
    authority, certificate, key, check = (unquote(options.get(name, "")) for name in _TLS_OPTIONS)
    if check.lower() not in ("", "true", "false"):
        raise StoreError("ssl_check_hostname in the Redis URL must be true or false")
    try:
        context = ssl.create_default_context(cafile=authority or None)
        if certificate:
            context.load_cert_chain(certificate, key or None, password="")
    except (OSError, ValueError) as error:
        raise StoreError(
            "ssl_ca_certs, ssl_certfile and ssl_keyfile in the Redis URL must name readable, "
            f"unencrypted PEM files: {error}"
        ) from None
    context.check_hostname = check.lower() != "false"
    return context


def _malformed(cause: str, *modes: str) -> StoreError:
    forms = " or ".join(form for mode, form in _FORMS.items() if mode in modes)
    return StoreError(
        f"the Redis URL is malformed: {cause}. Write {forms}, with rediss for TLS, "
        "and percent-encode any of / ? # @ % in a password"
    )
