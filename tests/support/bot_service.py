"""One bot service for several servers, which would each spend seconds starting their own."""

from contextlib import contextmanager

from harness.processes import LANDLORD, Process


@contextmanager
def shared_bots(directory):
    """Starts a bot service, and yields the flags that make a server use it."""
    with Process(directory, LANDLORD, "bot-service", "--port", 0) as bots:
        yield "--bot-service", bots.await_output(r"listening on (\S+)\n")[1]
