"""A simulated user of the real page, in Chromium."""

import json
import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from harness.waiting import PATIENCE, wait_until
from tests.web.fit import chinese_font_script, misfits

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
        "--process-per-site",
        "--enable-features=NetworkServiceInProcess2",
        "--js-flags=--no-opt --no-maglev --single-threaded"
        # The tests share a few processes, which should seldom collect garbage.
        " --min-semi-space-size=32 --initial-old-space-size=256 --no-flush-bytecode"
        " --no-memory-reducer",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@contextmanager
def undrawn(*visitors):
    """Stops laying out their pages, which is half a move's cost. Keys and the DOM still work."""
    for visitor in visitors:
        visitor.page.evaluate(UNDRAW)
    yield
    for visitor in visitors:
        visitor.page.evaluate("document.body.hidden = false")


class Profile:
    """A browser profile, which one visitor after another can use. Options are Playwright's.

    Its tab stays open between visitors. Starting a tab and its process, and warming the fonts and
    the compiled scripts, would cost more than most tests do.
    """

    _LASTING_CHANGES = ("add_init_script", "emulate_media", "route_web_socket")

    def __init__(self, browser, site, **options):
        options = DESKTOP | {"reduced_motion": "reduce"} | options
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.add_init_script(_UNPAINTED + _SILENT + chinese_font_script())
        self._viewport, self._idle_url = options["viewport"], f"{site}healthz"
        self._open_tab()

    def _open_tab(self):
        self.tab, self._is_changed = self.context.new_page(), False

        def noting(change):
            def noted(*arguments, **keywords):
                self._is_changed = True
                return change(*arguments, **keywords)

            return noted

        for name in self._LASTING_CHANGES:
            setattr(self.tab, name, noting(getattr(self.tab, name)))

    def save_login(self, token, player):
        if self.tab.url != self._idle_url:
            self.tab.goto(self._idle_url)
        value = {"token": token, "playerId": player["playerId"], "name": player["name"]}
        text = json.dumps({"version": 1, "value": value})
        self.tab.evaluate("text => localStorage['landlord.login'] = text", text)

    def clear(self):
        """Leaves one idle tab, and nothing that the visitor saved or changed."""
        if self._is_changed or self.tab.is_closed():
            self._open_tab()
        self.tab.unroute_all()
        self.tab.goto(self._idle_url)
        for page in self.context.pages:
            if page != self.tab:
                page.close()
        if self.tab.viewport_size != self._viewport:
            self.tab.set_viewport_size(self._viewport)
        self.tab.evaluate("localStorage.clear()")


class Visitor:
    """A user with a browser profile of their own. `faults` collects errors that fail the test."""

    def __init__(self, profile, url, opens=True):
        self.url = url
        self.context = profile.context
        self.page = page = profile.tab
        self.faults = []
        self.staged = None
        """What `scenarios.stage` last put up."""
        self.staged_socket = None
        self._listeners = {
            "pageerror": lambda error: self.faults.append(f"threw {error}"),
            "dialog": lambda dialog: (self.faults.append("ran a script"), dialog.dismiss()),
            "console": self._check_message,
            "request": self._check_request,
            "websocket": self._check_request,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self.cards = page.locator(".hand button")
        self.chosen = page.locator(".hand [aria-pressed=true]")
        self.choices = page.locator(".actions .buttons")
        self.result = page.locator(".result")
        self.notice = page.locator(".notice:not([hidden])")
        if opens:
            page.goto(url)

    def stop_listening(self):
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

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
        self.page.evaluate(_PRESS, ["button", name, PATIENCE])

    def confirm(self, name):
        self.page.evaluate(_PRESS, ["dialog button", name, PATIENCE])

    def follow(self, name):
        self.page.get_by_role("link", name=re.compile(f"^{name}(:|$)")).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def call(self, method, token=None, **request):
        """The API in JSON, from the page, as its player or with this token."""
        return self.page.evaluate(_CALL, [method, request, token])

    def player_id(self):
        return self.page.evaluate("JSON.parse(localStorage['landlord.login']).value.playerId")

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

    def await_selector(self, selector, matches=True):
        self.page.evaluate(_UNTIL, [selector, matches, PATIENCE])

    def await_turn(self):
        """Whether a move is wanted, and not the game over."""
        self.await_selector(".actions .buttons, .result")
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
        self.await_selector(f"[data-turn='{state['turn']}']", matches=False)

    def start_game(self):
        """Against two bots without clocks, up to the first turn of the play."""
        self.page.locator(".hero .primary").click()
        self.bid_until_play()

    def bid_until_play(self):
        while self.await_turn() and not {"Enter", "p"} & {*self.state()["keys"]}:
            self.move()

    def finish(self, move=None):
        with undrawn(self):
            while self.await_turn():
                (move or self.move)()

    def finish_on_autoplay(self, *watchers):
        """Without a bot service, bid first: the server's own fallback never calls."""
        self.press("Autoplay")
        with undrawn(self, *watchers):
            self.await_selector(".result")
        expect(self.result).to_be_visible()

    def scores(self):
        """By name, from the result."""
        names = self.result.locator(".scores .name").all_text_contents()
        scores = self.result.locator(".scores .score").all_text_contents()
        numbers = [int(score.replace("−", "-").replace(",", "")) for score in scores]
        return list(zip(names, numbers, strict=True))

    def overflowing(self):
        """Returns what is covered or cut off on the screen as it is."""
        return misfits(self.page)


# Painting without a GPU would be much of these tests' time. Layout and clicks do not need it,
# nor the drawings inside cards, icons and portraits, which are most of a table's elements.
_UNPAINTED = """window.unpainted = new CSSStyleSheet();
unpainted.replaceSync(":root, dialog, ::backdrop { opacity: 0 !important }");
const plain = new CSSStyleSheet();
plain.replaceSync(".card > svg, :is(.icon, .avatar) > * { display: none !important }");
document.adoptedStyleSheets = [unpainted, plain];"""

# A real one would mix silence for as long as its page is open.
_SILENT = """window.AudioContext = class extends OfflineAudioContext {
  constructor() { super(1, 1, 8000) }
};"""

UNDRAW = "document.body.hidden = true"

# Waits until a selector matches, or does not. Playwright's own waits poll, which costs far more.
_UNTIL = """([selector, matches, seconds]) => new Promise((resolve, reject) => {
  const observer = new MutationObserver(check);
  const timer = setTimeout(reject, seconds * 1000, new Error(`${selector}: never ${matches}`));
  function check() {
    if (!!document.querySelector(selector) !== matches) return;
    observer.disconnect();
    clearTimeout(timer);
    resolve();
  }
  observer.observe(document, { childList: true, subtree: true, attributes: true });
  check();
})"""

# Clicks the one button of that name, once it is enabled and nothing covers it. Playwright's own
# click does the same at several times the cost, because it waits for frames to be drawn.
_PRESS = """([selector, name, seconds]) => new Promise((resolve, reject) => {
  const isOnTop = button => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const deadline = performance.now() + seconds * 1000;
  (function check() {
    const named = [...document.querySelectorAll(selector)].filter(button =>
      (button.ariaLabel ?? button.textContent.trim()) === name && button.checkVisibility());
    const [button] = named;
    if (named.length === 1 && !button.disabled && button.ariaBusy !== "true") {
      if (!isOnTop(button)) button.scrollIntoView({ block: "center" });
      if (isOnTop(button)) return resolve(button.click());
    }
    if (performance.now() < deadline) setTimeout(check, 20);
    else reject(new Error(`cannot press "${name}": ${named.length} buttons have that name`));
  })();
})"""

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
