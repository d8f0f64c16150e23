"""One bot service for several servers. Each would otherwise start its own, which takes seconds."""

from contextlib import contextmanager

from harness.processes import LANDLORD, Process


@contextmanager
def shared_bots(directory):
    """Gives the flags by which a server finds it."""
    with Process(directory, LANDLORD, "bot-service", "--port", 0) as bots:
        yield "--bot-service", bots.await_output(r"listening on (\S+)\n")[1]
