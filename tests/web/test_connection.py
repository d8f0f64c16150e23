from playwright.sync_api import expect

from harness.ports import free_port
from harness.processes import Serve
from tests.web.scenarios import sit
from tests.web.visitor import UNDRAW
from tests.web.wire import tap_sessions


def test_a_game_goes_on_after_the_server_is_killed_and_restarted(visit, tmp_path):
    no_bots = "--bot-service", f"127.0.0.1:{free_port()}", "--house-delay", 0
    with Serve(tmp_path, "--http-port", free_port(), *no_bots) as server:
        ann = visit(server.url).sign_in("Ann")
        ann.start_game()
        hand, turn = ann.hand(), ann.state()["turn"]
        server.kill()
        ann.sees("Reconnecting")
        server.start()
        expect(ann.notice).to_have_count(0)
        assert (ann.hand(), ann.state()["turn"]) == (hand, turn)
        ann.move()
        if ann.await_turn():
            ann.finish_on_autoplay()
        assert sum(score for _, score in ann.scores()) == 0


def test_a_move_whose_answer_is_lost_is_sent_again_and_lands_once(ann):
    ann.start_game()
    moves, answers = [], []

    def note_move(request):
        if request.HasField("move"):
            moves.append(request)

    def lose_the_first_answer(response):
        if response.answer.HasField("receipt"):
            answers.append(response.answer)
        return len(answers) != 1 or not response.HasField("answer")

    tap_sessions(ann.page, note_move, lose_the_first_answer)
    ann.page.reload()
    ann.await_turn()
    ann.move()
    ann.until(lambda: len(answers) == 2)
    assert moves == [moves[0]] * 2
    assert answers == [answers[0]] * 2
    expect(ann.notice).to_have_count(0)


def test_changes_draw_the_same_table_as_whole_views_do(ann):
    changes, whole = [], ann.context.new_page()
    tap_sessions(ann.page, on_response=lambda sent: changes.append(sent.update.HasField("change")))
    tap_sessions(
        whole,
        lambda request: request.watch.ClearField("changes") if request.HasField("watch") else None,
    )
    ann.page.reload()
    sit(ann)
    ann.await_turn()
    whole.goto(ann.page.url)
    whole.evaluate(UNDRAW)
    drawn = "[...document.querySelectorAll('.top, .place, .hand')].map(part => part.textContent)"

    def compare_and_move():
        whole.wait_for_selector(f"[data-turn='{ann.state()['turn']}']", state="attached")
        ann.until(lambda: ann.page.evaluate(drawn) == whole.evaluate(drawn))
        ann.move()

    ann.finish(compare_and_move)
    assert changes.count(True) > changes.count(False)


def test_eight_tabs_follow_a_table_at_once_and_no_address_holds_the_token(ann):
    sockets = []
    ann.page.on("websocket", lambda socket: sockets.append(socket.url))
    sit(ann)
    ann.await_turn()
    tabs = [ann.context.new_page() for _ in range(7)]
    for tab in tabs:
        tab.goto(ann.page.url)
        tab.evaluate(UNDRAW)
    ann.move()
    ann.await_turn()
    for tab in tabs:
        expect(tab.locator(".hand button")).to_have_count(len(ann.hand()))
    ann.press("Card counter")
    session = f"landlord.v1.GameService/Session?table={ann.view()['table']['tableId']}"
    assert {url.split("/", 3)[3] for url in sockets} == {session}
