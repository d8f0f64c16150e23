"""The parts that only the `landlord load` command needs: its event loop, display and reports."""

from landlord_clients.load._console import run_in_console
from landlord_clients.load._display import summary
from landlord_clients.load._event_loop import run_on_fastest_loop
from landlord_clients.load._html import html_report

__all__ = ["html_report", "run_in_console", "run_on_fastest_loop", "summary"]
