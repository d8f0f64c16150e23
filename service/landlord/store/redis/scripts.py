"""The Lua scripts, each with the flags that tell Redis when it may run."""

from hashlib import sha1
from importlib.resources import files

from landlord.store.redis.connection import Argument, pack
from landlord.store.redis.router import Attempt, Command


class Script:
    def __init__(self, flags: str, *names: str) -> None:
        parts = (files(__package__).joinpath("lua", f"{name}.lua").read_text() for name in names)
        self._source = "\n".join((f"#!lua flags={flags}", *parts))
        self._digest = sha1(self._source.encode(), usedforsecurity=False).hexdigest()

    def pack(self, attempt: Attempt, *arguments: Argument) -> bytes:
        """The arguments are those of `EVAL`: the number of keys, the keys, and the rest."""
        if attempt.script_missing:
            return pack(("EVAL", self._source, *arguments))
        return pack(("EVALSHA", self._digest, *arguments))

    def __call__(self, *arguments: Argument) -> Command:
        return lambda attempt: self.pack(attempt, *arguments)


class Scripts:
    """Without `allow-oom`, a full Redis refuses a script before it starts, never halfway.

    Reading and removing stay possible when it is full, so that retention can make room.
    """

    def __init__(self, *, durable: bool) -> None:
        fence = ("fence",) if durable else ()
        reading = "allow-oom" if durable else "no-writes"
        self.commit = Script("", *fence, "commit")
        self.delete = Script("allow-oom", *fence, "commit")
        self.rank = Script("", *fence, "rank")
        self.unrank = Script("allow-oom", *fence, "rank")
        self.read = Script(reading, *fence, "read")
        self.read_log = Script(reading, *fence, "read_log")
        self.ranked = Script(reading, *fence, "ranked")
        self.lease = Script("allow-oom", "lease")
