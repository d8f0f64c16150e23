"""Turns redis-py's errors into `StoreError`s that give advice and never quote a password."""

import os
import ssl

import redis

from landlord.store.protocol import StoreError
from landlord.store.redis.url import TIMEOUT_SECONDS, Node, RedisUrl

_ADVICE = {
    "OOM": "is out of memory: raise its maxmemory, or shorten the retention settings",
    "TRYAGAIN": "is moving a slot to another master: try again when that ends",
    "MOVED": "keeps redirecting: if it is part of a Cluster, write redis+cluster://",
    "NOPERM": "refused ({}): its user needs `~lw:* &lw:* +@all -@dangerous +info`",
}


class NotSentError(StoreError):
    """The command was not sent, because its master cannot be used for now."""


class UnconfirmedError(StoreError):
    """The command may have run, but its reply was lost or the wait for durability failed."""


def command_error(node: Node, error: Exception) -> StoreError:
    """Returns the error to raise for a command that has failed for the last time."""
    if not isinstance(error, redis.RedisError):
        return StoreError(str(error))
    advice = _ADVICE.get(error.status_code or "", "refused a command: {}")
    return StoreError(f"Redis at {node} {advice.format(error)}")


def connection_error(
    url: RedisUrl, node: Node, error: Exception, example: str = "redis://:PASSWORD@HOST"
) -> StoreError:
    """Returns the error for a failed connection. `example` shows where the password goes."""
    advice = f"give the right one in the URL, percent-encoded, as in {example}"
    match error:
        case StoreError():
            return error
        case redis.RedisError(status_code="NOAUTH"):
            return StoreError(f"Redis at {node} needs a password: {advice}")
        case redis.RedisError(status_code="WRONGPASS"):
            return StoreError(f"Redis at {node} refused the password or the user: {advice}")
        case redis.AuthenticationError():
            return StoreError(f"Redis at {node} asks for no password: leave it out of the URL")
        case redis.ResponseError() if "DB index" in str(error):
            return StoreError(f"Redis at {node} has no database {url.options.get('db')}")
        case redis.ResponseError():
            return StoreError(f"Redis at {node} refused the URL's login or database")
        case redis.RedisError(__cause__=ssl.SSLCertVerificationError(verify_message=reason)):
            return StoreError(
                f"the certificate of Redis at {node} is not trusted ({reason}): "
                "name its authority with ?ssl_ca_certs=FILE, and use a host name that it covers"
            )
    return NotSentError(
        f"cannot reach Redis at {node} ({describe(error)}): check that it is running there, "
        "and that the URL asks for TLS (rediss) only if it speaks that"
    )


def describe(error: Exception) -> str:
    """Returns a few words on why a connection failed."""
    if isinstance(error, redis.TimeoutError):
        return f"no reply came in {TIMEOUT_SECONDS:g} s"
    if isinstance(error, redis.InvalidResponse):
        return "what answered is not Redis"
    if isinstance(cause := error.__cause__, ConnectionError | FileNotFoundError) and cause.errno:
        return os.strerror(cause.errno).lower()
    return str(error).rstrip(".")
