"""A simulated player at the full screen, who reads its text and presses keys."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager
from unittest.mock import patch

from textual import events
from textual._compositor import Compositor
from textual.css.stylesheet import Stylesheet

from harness.waiting import PATIENCE
from landlord.v1.game_pb2 import PHASE_PLAYING
from landlord_clients.sdk import Client
from landlord_clients.terminal.pages import NO_CLOCKS
from landlord_clients.terminal.screen.app import LandlordApp
from landlord_clients.terminal.screen.table import TableScreen
from landlord_clients.terminal.startup import StartOptions, prepare_flow, sign_in
from tests.terminal.typed_moves import skilled_move


class _Frames:
    """Counts frames without rendering them, because rendering is most of these tests' time."""

    count = 0

    @staticmethod
    def skip(compositor, **_):
        _Frames.count += 1
        compositor._dirty_regions.clear()


_parse_rules, _parsed_rules = Stylesheet._parse_rules, {}


def _parse_rules_once(stylesheet, *arguments, **options):
    """Shares parsed style sheets among the tests' apps, which would each parse the same ones."""
    key = repr((arguments, options, stylesheet._variables))
    if key not in _parsed_rules:
        _parsed_rules[key] = _parse_rules(stylesheet, *arguments, **options)
    return _parsed_rules[key]


class ScreenPlayer:
    def __init__(self, pilot, client):
        self.pilot, self.app, self.client = pilot, pilot.app, client

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def view(self):
        """The table's view, once its screen is ready for typing."""
        screen = self.app.screen
        is_ready = isinstance(screen, TableScreen) and screen.focused and screen._turn_key
        return screen.session.view if is_ready else None

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := condition()):
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise AssertionError(f"gave up waiting, with the screen at:\n{self.text}") from None
        return found

    async def sees(self, pattern):
        looked_at = None

        def look():
            nonlocal looked_at
            is_new, looked_at = looked_at != _Frames.count, _Frames.count
            return is_new and re.search(pattern, self.text)

        return await self.until(look)

    def press(self, *keys):
        """Presses keys. Unlike `Pilot.press`, it does not wait for an idle processor after each."""
        for key in keys:
            character = {"space": " "}.get(key, key if len(key) == 1 else None)
            self.app.post_message(events.Key(key, character))

    def types(self, line):
        self.press(*(key.replace(" ", "space") for key in line), "enter")

    async def opens(self, *labels):
        """Chooses the menu row with each label, by its number."""
        for label in labels:
            self.press((await self.sees(rf"(\d)  {label}\b"))[1])

    async def clicks(self, text, times=1):
        await self.sees(re.escape(text))
        await self.pilot.pause()
        row, line = [(row, line) for row, line in enumerate(self.lines) if text in line][-1]
        await self.pilot.click(offset=(line.index(text), row), times=times)

    async def has_turn(self, after=None):
        """Waits for the player's turn or the end of the game. Returns whether it is their turn."""

        def settled():
            session = self.view and self.app.screen.session
            return session and (session.has_result or (session.my_move and self.view.turn != after))

        await self.until(settled)
        return self.view.my_turn

    async def hands_over(self):
        """Lets a bot play the rest of the game, and returns the final view."""
        await self.has_turn()
        self.press("f3")
        await self.until(lambda: self.app.screen.session.has_result)
        return self.view

    async def plays_on(self, choose, until=lambda view: False):
        """Types `choose(view)` at each turn."""
        turn = None
        while await self.has_turn(turn) and not until(self.view):
            turn = self.view.turn
            self.types(choose(self.view))


@asynccontextmanager
async def at_screen(target, *, size=(80, 24), name="Ann", token="", **start_options):
    async with sign_in(target, name=name, token=token) as client:
        app = LandlordApp(await prepare_flow(client, target, StartOptions(**start_options)))
        with (
            patch.object(Compositor, "render_update", _Frames.skip),
            patch.object(Stylesheet, "_parse_rules", _parse_rules_once),
        ):
            async with app.run_test(size=size, notifications=True) as pilot:
                await pilot.pause(0)
                try:
                    yield ScreenPlayer(pilot, client)
                finally:
                    await app.end_flow()


@asynccontextmanager
async def with_friends(target, first="Bo", second="Cy", rules=NO_CLOCKS, **options):
    """Yields a player at a table, and the SDK tables of the other seats."""
    async with AsyncExitStack() as stack:
        names = [first, second, "Di"][: rules.players - 1]
        host, *guests = [await stack.enter_async_context(Client(target, name=n)) for n in names]
        table = await host.create_table(rules, private=True)
        tables = [table, *[await guest.join_table(table.view.invite_code) for guest in guests]]
        async with at_screen(target, join=table.view.invite_code, **options) as player:
            await player.sees(f"{rules.layout.hand_size} cards")
            yield player, tables


@asynccontextmanager
async def answering(tables, choose):
    """Plays each of these seats with the bot `choose` while the block runs."""
    playing = [asyncio.create_task(table.play_game(choose)) for table in tables]
    try:
        yield
    finally:
        for task in playing:
            task.cancel()


def timeout_move(view):
    """Declines, never doubles and always passes, so that the player wins every trick."""
    return view.timeout_move()


@asynccontextmanager
async def on_the_lead(target, **options):
    """Yields a player who is the landlord and must lead, against seats that always pass."""
    async with (
        with_friends(target, **options) as (player, friends),
        answering(friends, timeout_move),
    ):
        await player.plays_on(skilled_move, until=lambda view: view.game.phase == PHASE_PLAYING)
        await player.sees("lead any play")
        yield player
