"""Shares a server or a browser among the tests of one folder, and stops it when they have run.

With pytest's `session` scope, it would use CPU time until the whole run ends. The `package` scope
needs `__init__.py` files, which the tests do not have.
"""

from contextlib import ExitStack

_running, _shared = ExitStack(), {}


def shared_in_folder(start, *arguments):
    """Returns the value of the context manager `start(*arguments)`, entering it on first use."""
    if start not in _shared:
        _shared[start] = _running.enter_context(start(*arguments))
    return _shared[start]


def leave_folder():
    """Stops everything that was shared. tests/conftest.py calls this after a folder's last test."""
    _shared.clear()
    _running.close()
