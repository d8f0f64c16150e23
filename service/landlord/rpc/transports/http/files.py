"""Serves the browser table's files, which `scripts/build-web` writes to page/."""

import gzip
import re
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from landlord.rpc.transports.http.asgi import Scope, Send, header, respond, respond_text

FILES = {
    "/": ("index.html", "text/html"),
    "/table.js": ("table.js", "text/javascript"),
    "/table.css": ("table.css", "text/css"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
    "/icon-192.png": ("icon-192.png", "image/png"),
    "/icon-512.png": ("icon-512.png", "image/png"),
    "/icon-maskable.png": ("icon-maskable.png", "image/png"),
    "/apple-touch-icon.png": ("apple-touch-icon.png", "image/png"),
    "/en.webmanifest": ("en.webmanifest", "application/manifest+json"),
    "/zh.webmanifest": ("zh.webmanifest", "application/manifest+json"),
    "/licenses.txt": ("licenses.txt", "text/plain"),
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "connect-src 'self'"
)
_HOST = re.compile(r"[A-Za-z0-9.-]+(:\d+)?")
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
    "vary": "Accept-Encoding",
}


class _File(NamedTuple):
    plain: bytes
    gzipped: bytes
    tag: str


@cache
def _load(name: str) -> _File:
    content = files(__package__).joinpath("page", name).read_bytes()
    return _File(content, gzip.compress(content, 6), f'W/"{sha256(content).hexdigest()[:16]}"')


async def send_file(scope: Scope, send: Send) -> None:
    if scope["method"] not in ("GET", "HEAD"):
        await respond_text(send, 405, "this is a file: GET it", allow="GET, HEAD")
        return
    name, kind = FILES[scope["path"]]
    file = _load(name)
    charset = "" if kind == "image/png" else "; charset=utf-8"
    headers = _HEADERS | {"content-type": kind + charset, "etag": file.tag}
    # Not every Safari takes 'self' to cover the page's own WebSockets.
    host = header(scope, "host")
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) else ""
    headers["content-security-policy"] = _POLICY + sockets
    if file.tag in header(scope, "if-none-match"):
        await respond(send, 304, headers)
    elif "gzip" in header(scope, "accept-encoding"):
        await respond(send, 200, headers | {"content-encoding": "gzip"}, file.gzipped)
    else:
        await respond(send, 200, headers, file.plain)
