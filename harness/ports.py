"""Finds free ports for servers that need a port in advance, or that restart on the same port."""

import os
import random
import socket
from itertools import cycle

# The range is below the system's ephemeral ports, and differs for each xdist worker, so that
# nothing takes a port while its server is down.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 16
_RANGE = range(16_000 + 1000 * _WORKER, 17_000 + 1000 * _WORKER)
_PORTS = cycle(random.SystemRandom().sample(_RANGE, len(_RANGE)))


def free_port():
    for _ in _RANGE:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port := next(_PORTS)))
            except OSError:
                continue
            return port
    raise AssertionError(f"no port is free in {_RANGE}")
