"""A whole game in the system's Firefox. It is not part of the suite: name this file to run it.

Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi.
"""

import json
import re
import shutil

import pytest
from websockets.sync.client import connect

from harness.processes import Process
from harness.waiting import wait_until
from tests.web.visitor import STATE

ENTER, ESCAPE = "\ue007", "\ue00c"


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._ask("input.performActions", context=self._context, actions=[source])

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def read(self, expression):
        script = {"expression": f"JSON.stringify({expression} ?? null)", "awaitPromise": False}
        found = self._ask("script.evaluate", target={"context": self._context}, **script)
        return json.loads(found["result"]["value"])

    def text(self, selector):
        return wait_until(lambda: self.read(f"document.querySelector({selector!r})?.innerText"))

    def click(self, selector):
        self.text(selector)
        box = self.read(f"document.querySelector({selector!r}).getBoundingClientRect()")
        to = {"type": "pointerMove", "x": int(box["x"]) + 20, "y": int(box["y"]) + 15}
        self._act(
            "pointer", [to, *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))]
        )

    def type(self, keys):
        self._act(
            "key", [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")]
        )


@pytest.fixture
def tab(tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    assert program, "this test needs firefox on PATH"
    flags = "--headless", "--profile", tmp_path, "--remote-debugging-port", 0
    with Process(tmp_path, program, *flags) as firefox:
        address = firefox.await_output(r"BiDi listening on (\S+)\n")[1]
        with connect(f"{address}/session", proxy=None) as socket:
            yield Tab(socket)


def test_a_game_is_played_checked_and_replayed_in_firefox(server, tab):
    def next_turn(last):
        state = tab.read(f"({STATE})()")
        return state if state["over"] or (state["keys"] and state["turn"] != last["turn"]) else None

    tab.open(server.url)
    tab.click(".welcome .primary")
    tab.click(".hero .primary")
    tab.text(".screen")
    state = {"turn": None}
    while not (state := wait_until(lambda last=state: next_turn(last)))["over"]:
        choices = [key for key in "yp" if key in state["keys"]]
        tab.type(choices[:1] or [ESCAPE, state["lowest"], ENTER])

    scores = re.findall(r"[-+]\d+", tab.text(".scores").replace("−", "-"))
    assert len(scores) == 3 and sum(map(int, scores)) == 0
    wait_until(lambda: not tab.read("document.querySelector('.result').getAnimations().length"))
    tab.click(".result > .buttons > a")
    tab.text(".transport")
    tab.read("[...document.querySelectorAll('aside .buttons button')][1].click()")
    assert tab.text(".verdict") == "This deal checks out"
