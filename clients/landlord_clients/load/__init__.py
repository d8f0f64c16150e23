"""The load tool: real clients play whole games, and every acknowledged move is audited."""

from landlord_clients.load._plan import Plan
from landlord_clients.load._report import Progress, Report
from landlord_clients.load._run import run_load

__all__ = ["Plan", "Progress", "Report", "run_load"]
