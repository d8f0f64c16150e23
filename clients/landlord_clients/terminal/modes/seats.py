"""Sitting down at a table of any mode, and getting up again."""

import asyncio
from contextlib import suppress

from landlord_clients.sdk import LandlordError
from landlord_clients.terminal.modes.reviews import review
from landlord_clients.terminal.pages import Visit, reporting
from landlord_clients.terminal.sitting import Exit, Sitting

_PARTING_SECONDS = 3


async def sit(visit: Visit, sitting: Sitting) -> bool:
    """Returns whether the player wants the mode's next game."""
    way_out = None
    try:
        while (way_out := await visit.front.sit(sitting)) is Exit.REVIEW:
            with reporting(visit.front):
                await review(visit, sitting.view.game_id)
        return way_out is Exit.NEXT_GAME
    finally:
        # A game in play is kept, to be resumed. Between games the others need the seat.
        if sitting.in_game and way_out is not Exit.LEAVE:
            await sitting.table.close()
        else:
            with suppress(LandlordError, TimeoutError):
                await asyncio.wait_for(sitting.table.leave(), _PARTING_SECONDS)
