"""The process's limit on open files, of which each connection takes one. Windows has none."""

import socket
import sys
from contextlib import suppress

RESERVE = 32
"""Files that HTTP connections leave free, for the store, the bots and gRPC."""
_MACOS_OPEN_MAX = 10_240


def raise_limit() -> None:
    """Raises the soft limit, which is often 1,024, as far as the system allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, but may refuse a soft one above its own maximum.
        for wanted in hard, max(soft, _MACOS_OPEN_MAX):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return


def are_running_out() -> bool:
    """Returns whether no more than the reserve is left."""
    if sys.platform == "win32":
        return False
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        # A new file gets the lowest free number, so all those below it are in use.
        with socket.socket() as probe:
            return 0 < limit <= probe.fileno() + RESERVE
    except OSError:
        return True
