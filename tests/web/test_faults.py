"""The page's behaviour while the server or its store fails."""

import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from harness.ports import free_port
from harness.processes import Process, Serve
from harness.redis import RedisServer
from harness.waiting import wait_until
from landlord.heartbeat import OUTAGE_MS
from tests.deploy.test_proxy import is_listening
from tests.support.engine import ADMIN_KEY
from tests.web.scenarios import NO_CLOCKS, sit
from tests.web.test_records import check_deal

PROXY = """
pid nginx.pid;
events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    access_log off;
    upstream engines { server 127.0.0.1:%d; server 127.0.0.1:%d backup; }
    server {
        listen 127.0.0.1:%d;
        location /games/ddz/ {
            proxy_pass http://engines/;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
        }
    }
}
"""


def test_a_game_under_a_path_prefix_outlives_the_crash_of_one_of_two_replicas(visit, tmp_path):
    *ports, front = free_port(), free_port(), free_port()
    (config := tmp_path / "nginx.conf").write_text(PROXY % (*ports, front))
    with ExitStack() as running:
        redis = running.enter_context(RedisServer(tmp_path))
        flags = (
            "--redis",
            redis.url,
            "--house-delay",
            0,
            "--bot-service",
            f"127.0.0.1:{free_port()}",
        )
        first, _ = replicas = [Serve(tmp_path, *flags, "--http-port", port) for port in ports]
        for replica in replicas:
            replica.launch()
            running.callback(replica.kill)
        for replica in replicas:
            replica.await_ready()
        command = "nginx", "-p", tmp_path, "-c", config, "-e", "stderr", "-g", "daemon off;"
        nginx = running.enter_context(Process(tmp_path, *command))
        wait_until(lambda: is_listening(nginx, front))

        ann, sockets = visit(f"http://127.0.0.1:{front}/games/ddz/").sign_in("Ann"), []
        ann.page.on("websocket", lambda socket: sockets.append(socket))
        ann.start_game()
        first.kill()
        ann.move()
        if ann.await_turn():
            ann.finish_on_autoplay()
        assert sum(score for _, score in ann.scores()) == 0
        assert sockets[0].is_closed() and len(sockets) > 1


@pytest.mark.parametrize(
    ("nonce_time", "unchecked"), [(60, 0), pytest.param(0, 2, marks=pytest.mark.long)]
)
def test_a_deal_checks_out_though_a_restart_has_renewed_its_seed(
    visit, tmp_path, nonce_time, unchecked
):
    """With no time for nonces, the page first sees the new commitment with the cards."""
    no_bots = "--bot-service", f"127.0.0.1:{free_port()}", "--house-delay", 0
    with Serve(
        tmp_path, *no_bots, "--nonce-time", nonce_time, "--http-port", free_port()
    ) as server:
        ann = visit(server.url).sign_in("Ann")
        waiting = ann.call("TableService/CreateTable", private=True, rules=NO_CLOCKS)["view"]
        table = {"tableId": waiting["table"]["tableId"]}
        ann.call("TableService/AddBot", level="BOT_LEVEL_NOVICE", **table)
        ann.open(f"table/{table['tableId']}")
        wait_until(lambda: "nonce" in ann.page.evaluate("JSON.stringify(localStorage)"))
        ann.open("")
        expect(ann.page.locator(".board")).to_have_count(0)
        server.kill()
        time.sleep(OUTAGE_MS / 1000)
        server.start()
        ann.call("TableService/AddBot", level="BOT_LEVEL_NOVICE", **table)
        ann.open(f"table/{table['tableId']}")
        ann.await_turn()
        assert ann.view()["commitment"] != waiting["commitment"]
        ann.bid_until_play()
        ann.finish_on_autoplay()
        verdict, failed, not_made = check_deal(ann)
        assert (verdict, failed, len(not_made)) == ("This deal checks out", [], unchecked)


def test_a_puzzle_waits_for_bots_that_are_down_and_is_void_and_not_solved(visit, tmp_path):
    with Serve(
        tmp_path,
        "--house-delay",
        0,
        "--bot-service",
        f"127.0.0.1:{free_port()}",
        "--bot-patience",
        2,
    ) as server:
        ann = visit(server.url).sign_in("Ann")
        ann.page.evaluate(
            """() => new MutationObserver(() => {
                window.stalled ??= document.querySelector(".stalled")?.textContent;
            }).observe(document.body, { childList: true, subtree: true })"""
        )
        ann.follow("Master")
        ann.press("Next puzzle")
        ann.await_turn()
        ann.move()
        ann.sees("counts neither for you nor against you")
        assert "this game is void" in ann.page.evaluate("stalled")
        expect(ann.result.locator("h2")).to_have_text("Void: the bots were not available")
        expect(ann.button("Try again")).to_be_visible()


def test_a_login_that_ends_in_mid_game_is_explained_and_a_new_one_returns_to_the_seat(visit):
    ann = visit()

    def sign_in():
        issued = ann.call("AdminService/IssueToken", ADMIN_KEY, userId="ann", name="Ann")
        ann.page.get_by_label("Login token").fill(issued["token"])
        ann.press("Sign in")
        return issued["player"]["playerId"]

    ann.page.get_by_text("I have a login token").click()
    player_id = sign_in()
    ann.start_game()
    hand = ann.hand()
    ann.call("AdminService/RevokeTokens", ADMIN_KEY, playerId=player_id)
    ann.sees("Your login has expired")
    sign_in()
    ann.await_turn()
    assert ann.hand() == hand


def test_a_move_made_without_a_network_says_so_and_lands_when_it_is_back(visit):
    ann = visit(guest="Ann", reusable=False)
    sit(ann)
    ann.bid_until_play()
    state = ann.state()
    ann.context.set_offline(True)
    for key in ["p"] if "p" in state["keys"] else [state["lowest"], "Enter"]:
        ann.page.keyboard.press(key)
    ann.sees("Sending your move")
    ann.sees("Reconnecting")
    ann.context.set_offline(False)
    ann.answer(state)
    expect(ann.notice).to_have_count(0)
