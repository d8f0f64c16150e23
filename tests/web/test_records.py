from playwright.sync_api import expect

from landlord.rules import commitment, deal_cards
from landlord.v1 import convert, records
from landlord.v1.record_pb2 import GetRecordResponse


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
        response = GetRecordResponse.FromString(real.body())
        forge(response.record)
        route.fulfill(body=response.SerializeToString(), content_type="application/proto")

    visitor.page.unroute("**/GetRecord")
    visitor.page.route("**/GetRecord", answer)


def redeal(record):
    """Make the record agree with its own proof, as a careful cheat would."""
    proof = record.proof
    proof.commitment = commitment(proof.seed)
    deal = deal_cards(proof.seed, proof.nonces, proof.redeals)
    del record.steps[:], record.hands[:], record.kitty[:]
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

    other_cards = "It does not give the cards that you were shown."
    for forge, *failures in [
        (swap_hands, "Shuffling again gives another deal."),
        (change_seed, "This browser was shown another commitment.", other_cards),
        (drop_nonce, "This browser's random number was left out of the shuffle.", other_cards),
        (change_commitment, "The revealed seed does not match its commitment."),
    ]:
        forge_records(ann, server, forge)
        assert check_deal(ann) == ("This deal does not check out", failures, [])

    ann.page.unroute("**/GetRecord")
    ann.page.evaluate("localStorage.removeItem('landlord.deals')")
    verdict, failed, unknown = check_deal(ann)
    assert (verdict, failed, len(unknown)) == ("This deal checks out", [], 3)


def test_a_replay_steps_through_the_game_with_its_win_chances_and_saves_it(ann):
    page = ann.page
    ann.start_game()
    ann.finish_on_autoplay()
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
    counts = page.locator(".count")
    expect(counts).to_have_text(["17"] * 3)
    page.keyboard.press("End")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-1].hands])
    assert ann.hand() == left_over
    ann.press("Previous move")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-2].hands])
    ann.press("Play the replay")
    expect(counts).to_have_text([str(len(hand)) for hand in games[-1].hands])
