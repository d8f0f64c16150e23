"""How a command reports a failure that it expects."""

from collections.abc import Iterator
from contextlib import contextmanager


class CommandError(Exception):
    """Ends the command with `Error: MESSAGE` on standard error, and exit status 1."""


@contextmanager
def as_command_error(*kinds: type[Exception]) -> Iterator[None]:
    """Converts errors of these kinds to `CommandError`, so that no traceback is printed."""
    try:
        yield
    except kinds as error:
        raise CommandError(str(error)) from None
