import json

from google.protobuf.json_format import Parse, ParseDict
from playwright.sync_api import expect

from landlord.rules import commitment, deal_cards
from landlord.v1 import convert, records
from landlord.v1.game_pb2 import PHASE_BIDDING
from landlord.v1.player_pb2 import ListGamesResponse
from landlord.v1.record_pb2 import GameRecord, GetRecordResponse
from tests.web.scenarios import sit
from tests.web.wire import answer_with, tap_sessions


def check_deal(visitor):
    """The verdict, and the findings that failed or could not be made."""
    visitor.press("Check this deal")
    verdict = visitor.page.locator(".verdict").text_content()
    found = [
        visitor.page.locator(f".findings .{kind}").all_text_contents() for kind in ("loss", "soft")
    ]
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator("dialog")).to_have_count(0)
    return verdict, *found


def forge_records(visitor, server, forge):
    def answer(route):
        real = route.fetch(url=server.url + route.request.url.split("/", 3)[3])
        response = Parse(real.text(), GetRecordResponse())
        forge(response.record)
        answer_with(route, response)

    visitor.page.unroute("**/GetRecord")
    visitor.page.route("**/GetRecord", answer)


def redeal(record):
    """Make the record agree with its own proof, as a careful cheat would."""
    proof = record.proof
    proof.commitment = commitment(proof.seed)
    deal = deal_cards(
        proof.seed, proof.nonces, proof.redeals, convert.rules_from_proto(record.rules)
    )
    record.wild = deal.wild if record.rules.wild_cards else 0
    del record.steps[:], record.hands[:], record.kitty[:]
    for _ in range(3 * proof.redeals):
        record.steps.add(choice="CHOICE_DECLINE")
    record.first_bidder = deal.first_bidder
    record.kitty.extend(convert.cards_to_proto(deal.kitty))
    for hand in deal.hands:
        record.hands.add(cards=convert.cards_to_proto(hand))


def test_the_browser_repeats_the_shuffle_and_catches_each_way_of_rigging_it(ann, server):
    assert ann.page.evaluate("crypto.subtle") is None
    ann.start_game()
    ann.page.reload()
    ann.finish_on_autoplay()
    assert check_deal(ann) == ("This deal checks out", [], [])

    def swap_hands(record):
        record.hands.insert(0, record.hands.pop())

    def change_seed(record):
        record.proof.seed = bytes(32)
        record.proof.redeals += 300
        redeal(record)

    def drop_nonce(record):
        record.proof.nonces[0] = b""
        redeal(record)

    def change_commitment(record):
        record.proof.commitment = bytes(32)

    def deal_as_a_variant(record):
        record.rules.wild_cards = record.rules.no_shuffle = True
        redeal(record)

    def change_wild_rank(record):
        record.rules.wild_cards = True
        redeal(record)
        record.wild = 3 + (record.wild == 3)

    other_cards = "It does not give the cards that you were shown."
    for forge, *failures in [
        (swap_hands, "Shuffling again gives another deal."),
        (change_wild_rank, "Shuffling again gives another deal."),
        (deal_as_a_variant, other_cards),
        (change_seed, "This browser was shown another commitment.", other_cards),
        (drop_nonce, "This browser's random number was left out of the shuffle.", other_cards),
        (change_commitment, "The revealed seed does not match its commitment."),
    ]:
        forge_records(ann, server, forge)
        assert check_deal(ann) == ("This deal does not check out", failures, [])

    ann.page.unroute("**/GetRecord")
    # Browsers already hold deals that were saved in this form.
    record = ann.call("RecordService/GetRecord", gameId=ann.view()["gameId"])["record"]
    record = ParseDict(record, GameRecord())
    proof, cards = record.proof, [5 * card.rank + card.suit for card in record.hands[0].cards]
    saved = {"slot": "table/0", "gameId": record.game_id, "commitment": proof.commitment.hex()}
    saved["nonce"] = {"seat": 0, "hex": proof.nonces[0].hex()}
    saved["hands"] = [{"seat": 0, "redeals": proof.redeals, "cards": cards}]
    text = json.dumps({"version": 1, "value": [saved]})
    ann.page.evaluate("text => localStorage['landlord.deals'] = text", text)
    assert check_deal(ann) == ("This deal checks out", [], [])

    ann.page.evaluate("localStorage.removeItem('landlord.deals')")
    verdict, failed, unknown = check_deal(ann)
    assert (verdict, failed, len(unknown)) == ("This deal checks out", [], 3)


def test_a_private_game_is_replayed_saved_and_shared_and_a_seat_is_freed(ann, visit):
    view = sit(ann)
    ann.finish_on_autoplay()
    check_the_replay(ann)
    ann.page.go_back()
    check_sharing(ann, visit, view)


def check_the_replay(ann):
    page = ann.page
    scores, left_over = ann.scores(), ann.hand()
    ann.follow("Review")
    # On a first run, the bots compile before they can judge.
    expect(page.locator(".plot")).to_be_visible(timeout=180_000)
    with page.expect_download() as download:
        ann.press("Text")
    record = records.read_record(download.value.path().read_bytes())
    games = records.replay(record)
    assert sorted(record.outcome.scores) == sorted(score for _, score in scores)

    thrown_in = 3 * record.proof.redeals
    own_steps = [step for step in record.steps[thrown_in:] if step.seat == 0]
    expect(page.locator(".plot circle")).to_have_count(len(own_steps))
    expect(page.locator(".position")).to_have_text("You made no move yourself in this game.")
    counts = page.locator(".count")
    expect(counts).to_have_text(["17"] * 3)
    page.keyboard.press("End")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-1].hands])
    assert ann.hand() == left_over
    ann.press("Previous move")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-2].hands])
    ann.press("Play the replay")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-1].hands])


def check_sharing(ann, visit, view):
    ann.press("Share")
    link = ann.page.get_by_label("Replay link").input_value()
    assert view["inviteCode"] not in link.upper()
    stranger = visit(f"{link}.")
    expect(stranger.page.locator(".scores")).to_have_text(
        ann.result.locator(".scores").text_content()
    )
    assert check_deal(stranger)[:2] == ("This deal checks out", [])
    stranger.press("Back")
    expect(stranger.button("Come in")).to_be_visible()
    ann.press("Close")
    ann.press("Remove Novice bot B")
    ann.confirm("Remove")
    expect(ann.page.get_by_label("Invite link")).to_be_visible()
    ann.page.goto(link)
    ann.press("Back")
    expect(ann.page.get_by_label("Invite link")).to_be_visible()


def test_a_server_that_deals_other_cards_than_it_committed_to_is_caught(ann):
    def stack_the_deck(response):
        game = response.update.view.game
        if game.phase == PHASE_BIDDING:
            for number, card in enumerate(game.hand):
                card.rank, card.suit = 3 + number // 4, 1 + number % 4

    tap_sessions(ann.page, on_response=stack_the_deck)
    ann.page.reload()
    sit(ann)
    ann.await_turn()
    ann.finish_on_autoplay()
    failure = "It does not give the cards that you were shown."
    assert check_deal(ann) == ("This deal does not check out", [failure], [])


def test_the_history_names_opponents_and_keeps_its_place_behind_a_replay(ann):
    def list_games(route):
        token = route.request.post_data_json["pageToken"]
        players = [{"name": "Ann"}, {"name": f"Bob{token}"}, {"house_level": "BOT_LEVEL_NOVICE"}]
        games = [{"game_id": f"game{token}{n}", "players": players} for n in range(20)]
        page = ListGamesResponse(games=games, next_page_token="" if token else "2")
        answer_with(route, page)

    ann.page.route("**/ListGames", list_games)
    ann.follow("Profile")
    ann.press("Show more")
    line = ann.page.locator(".list li").nth(30)
    expect(line.locator(".others")).to_have_text("Bob2Novice bot C")
    line.get_by_role("link").click()
    ann.sees("no such game")
    ann.page.go_back()
    expect(line).to_be_in_viewport()
