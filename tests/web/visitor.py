"""A simulated user of the real page, in Chromium."""

import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from harness.waiting import PATIENCE, wait_until

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LAN_NAME = "table.test"
"""Leads to loopback, but to the browser it is as insecure as any address on a LAN."""

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    # The shell is Chromium without its own windows, and much quicker to start.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "these tests need chromium on PATH"
    flags = [
        f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
        "--disable-quic",
        # A test's page is too short-lived to repay more processes, threads or optimised code.
        "--in-process-gpu",
        "--enable-features=NetworkServiceInProcess2",
        "--js-flags=--no-opt --no-maglev --single-threaded",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


class Visitor:
    """A user with a separate browser profile. `faults` collects errors that fail the test."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.context = browser.new_context(**DESKTOP | {"reduced_motion": "reduce"} | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.add_init_script(_UNPAINTED + _SILENT)
        self.page = page = self.context.new_page()
        self.faults = []
        self.staged = None
        """What `scenarios.stage` last put up."""
        self.staged_socket = None
        page.on("pageerror", lambda error: self.faults.append(f"threw {error}"))
        page.on("dialog", lambda dialog: (self.faults.append("ran a script"), dialog.dismiss()))
        page.on("console", self._check_message)
        page.on("request", self._check_request)
        page.on("websocket", self._check_request)
        self.cards = page.locator(".hand button")
        self.chosen = page.locator(".hand [aria-pressed=true]")
        self.choices = page.locator(".actions .buttons")
        self.result = page.locator(".result")
        self.notice = page.locator(".notice:not([hidden])")
        page.goto(url)

    def _check_message(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _check_request(self, request):
        if urlsplit(request.url.removeprefix("blob:")).netloc != urlsplit(self.url).netloc:
            self.faults.append(f"fetched {request.url}")

    def sign_in(self, name):
        field = self.page.locator(".welcome > form input")
        field.fill(name)
        field.press("Enter")
        expect(field).to_be_hidden()
        return self

    def open(self, screen):
        self.page.goto(f"{self.url.partition('#')[0]}#/{screen}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def confirm(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=re.compile(f"^{name}(:|$)")).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def call(self, method, token=None, **request):
        """The API in JSON, from the page, as its player or with this token."""
        return self.page.evaluate(_CALL, [method, request, token])

    def view(self):
        table_id = self.page.url.split("/")[5]
        return self.call("TableService/GetView", tableId=table_id, options={"legalPlays": True})[
            "view"
        ]

    def until(self, condition):
        """Unlike a sleep, this lets the page's taps and routes run."""
        wait_until(lambda: self.page.wait_for_timeout(1) or condition())

    def hand(self):
        return self.cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")

    def state(self):
        """The turn on screen, the keys that answer it, and whether the game is over."""
        return self.page.evaluate(STATE)

    def await_turn(self):
        """Whether a move is wanted, and not the game over."""
        self.page.wait_for_selector(".actions .buttons, .result", state="attached")
        return not self.state()["over"]

    def move(self):
        """By keyboard: bid and double, pass where possible, and else lead the lowest card."""
        state = self.state()
        keys = [key for key in "y3p" if key in state["keys"]]
        self.answer(state, *keys[:1] or ("Escape", state["lowest"], "Enter"))

    def move_as_hinted(self):
        state = self.state()
        if "Enter" not in state["keys"]:
            return self.move()
        self.page.keyboard.press("h")
        hint = self.page.locator(".advice").filter(has_text=re.compile("^(Hint|建议)"))
        expect(hint.or_(self.notice).first).to_be_visible()
        if not hint.count():
            return self.move()  # The bots are still starting.
        return self.answer(state, "Enter" if self.chosen.count() else "p")

    def answer(self, state, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        expect(self.page.locator(f"[data-turn='{state['turn']}']")).to_have_count(0)

    def start_game(self):
        """Against two bots without clocks, up to the first turn of the play."""
        self.page.locator(".hero .primary").click()
        self.bid_until_play()

    def bid_until_play(self):
        while self.await_turn() and not {"Enter", "p"} & {*self.state()["keys"]}:
            self.move()

    def finish(self, move=None):
        while self.await_turn():
            (move or self.move)()

    def finish_on_autoplay(self):
        self.press("Autoplay")
        expect(self.result).to_be_visible()

    def scores(self):
        """By name, from the result."""
        names = self.result.locator("thead .name").all_text_contents()
        scores = self.result.locator("tfoot td").all_text_contents()
        numbers = [int(score.replace("−", "-").replace(",", "")) for score in scores]
        return list(zip(names, numbers, strict=True))

    def overflowing(self):
        """What sticks out of the window sideways."""
        return self.page.evaluate(_OVERFLOWING)


# Painting without a GPU would be much of these tests' time. Layout and clicks do not need it.
_UNPAINTED = """window.unpainted = new CSSStyleSheet();
unpainted.replaceSync(":root, dialog, ::backdrop { opacity: 0 !important }");
document.adoptedStyleSheets = [unpainted];"""

# A real one would mix silence for as long as its page is open.
_SILENT = """window.AudioContext = class extends OfflineAudioContext {
  constructor() { super(1, 1, 8000) }
};"""

_CALL = """async ([method, request, token]) => {
  token ??= JSON.parse(localStorage["landlord.login"]).value.token;
  const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
  const body = JSON.stringify(request);
  return (await fetch(`landlord.v1.${method}`, { method: "POST", headers, body })).json();
}"""

STATE = """() => ({
  turn: document.querySelector(".screen").dataset.turn,
  keys: [...document.querySelectorAll(".actions button")].map(button => button.ariaKeyShortcuts),
  lowest: (card => card && (card.querySelector(".rank")?.textContent.slice(-1)
    ?? (card.matches(".red") ? "r" : "b")))(document.querySelector(".hand :last-of-type > .card")),
  over: !!document.querySelector(".result"),
})"""

_OVERFLOWING = """() => [...document.querySelectorAll(".name, .button, .card, .tag, input, h1, h2")]
  .filter(element => {
    const { left, right } = element.getBoundingClientRect();
    return left < -1 || right > document.documentElement.clientWidth + 1;
  })
  .map(element => element.outerHTML.slice(0, 120))"""
