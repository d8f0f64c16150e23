"""Builds the commands that run the scripts in `lua/`."""

from hashlib import sha1
from importlib.resources import files
from typing import Any

Command = tuple[Any, ...]
"""A Redis command and its arguments. It must be safe to run twice, because it may be resent."""

_SOURCE_BY_DIGEST: dict[bytes, str] = {}


class Scripts:
    """The first two words of each script's command, to be followed by the key count and the rest.

    A full Redis refuses a script without `allow-oom` before it starts, never halfway. Reads and
    removals have that flag, so that retention can make room. `fenced` adds `fence.lua`.
    """

    def __init__(self, *, is_cluster: bool, fenced: bool) -> None:
        fence = _read("fence") if fenced else ""
        reading = "allow-oom" if fenced else "no-writes"
        commit = f"local SHARDED = {str(is_cluster).lower()}\n{_read('commit')}"
        self.commit = _register("", fence + commit)
        self.delete = _register("allow-oom", fence + commit)
        self.rank = _register("", fence + _read("rank"))
        self.unrank = _register("allow-oom", fence + _read("rank"))
        self.read = _register(reading, fence + _read("read"))
        self.read_log = _register(reading, fence + _read("read_log"))
        self.amend_log = _register("", fence + _read("amend_log"))
        self.ranked = _register(reading, fence + _read("ranked"))
        self.lease = _register("allow-oom", _read("lease"))


def with_source(command: Command) -> Command:
    """Turns an `EVALSHA` command into `EVAL`, for a Redis that does not have the script."""
    return "EVAL", _SOURCE_BY_DIGEST[command[1]], *command[2:]


def _read(name: str) -> str:
    return files(__package__).joinpath("lua", f"{name}.lua").read_text()


def _register(flags: str, body: str) -> Command:
    source = f"#!lua flags={flags}\n{body}"
    digest = sha1(source.encode(), usedforsecurity=False).hexdigest().encode()
    _SOURCE_BY_DIGEST[digest] = source
    return "EVALSHA", digest


NO_OP_WRITE = with_source(_register("allow-oom", _read("fence")))
"""The start of a command that writes to one key without changing it."""
