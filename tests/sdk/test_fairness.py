from dataclasses import replace

import pytest

from landlord.rules import Choice, Game, Rank, Rules, commitment, deal_cards
from landlord.tables import games
from landlord.v1.convert import cards_to_proto, view_to_proto
from landlord.v1.game_pb2 import DealProof
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk import LandlordError
from landlord_clients.sdk._fairness import DealChecker
from tests.sdk.network import first_move, play_out, seat_three

SEED = b"seed"
NONCES = (b"mine", b"yours", b"")


def check_game(game, proof, checker=None, falsify=lambda view: None):
    """Plays the game past seat 0's checker, reveals the proof, and returns the id that passed."""
    checker = checker or DealChecker()
    checker.record_nonce(TableView(seat=0, commitment=commitment(SEED)), NONCES[0])
    while True:
        view = TableView(seat=0, game_id="g", game=view_to_proto(game.view(0)))
        falsify(view.game)
        if game.is_over:
            view.proof.CopyFrom(proof)
            checker.observe(view)
            return checker.checked_game
        view.commitment = commitment(SEED)
        checker.observe(view)
        game = game.apply(game.to_act[0], first_move(game.view(game.to_act[0])))


def honest_game(players):
    """Returns a game in which everyone has declined the first deal, and its proof."""
    nonces = (*NONCES, b"")[:players]
    game = Game.from_seed(SEED, nonces, Rules(players=players))
    for _ in range(players):
        game = game.apply(game.to_act[0], Choice.DECLINE)
    return game, DealProof(seed=SEED, nonces=nonces)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_honest_deal_passes(players):
    assert check_game(*honest_game(players)) == "g"


def test_the_cards_aside_must_follow_from_the_proof():
    game, proof = honest_game(2)

    def showing(cards):
        return lambda view: view.aside.extend(cards_to_proto(() if view.to_act else cards))

    assert check_game(game, proof, falsify=showing(game.deal.aside)) == "g"
    with pytest.raises(LandlordError, match="other cards aside"):
        check_game(game, proof, falsify=showing(game.deal.hands[1][:9]))


def test_a_seat_cannot_hold_two_copies_of_a_card_that_it_was_dealt_once():
    game, proof = honest_game(4)
    dealt = [*game.deal.hands[0], *game.deal.kitty]
    single, replaced, *_ = (card for card in game.deal.hands[0] if dealt.count(card) == 1)
    hand = cards_to_proto(single if card == replaced else card for card in game.deal.hands[0])

    def falsify(view):
        if not view.HasField("landlord"):
            del view.hand[:]
            view.hand.extend(hand)

    with pytest.raises(LandlordError, match="seat 0 other cards"):
        check_game(game, proof, falsify=falsify)


@pytest.mark.parametrize(
    ("seed", "nonces", "fault"),
    [
        (b"another", NONCES, "does not match the commitment"),
        (SEED, (b"", *NONCES[1:]), "nonce was left out"),
    ],
)
def test_a_game_dealt_from_another_seed_or_without_the_nonce_fails(seed, nonces, fault):
    with pytest.raises(LandlordError, match=fault):
        check_game(Game.from_seed(seed, nonces), DealProof(seed=seed, nonces=nonces))


def test_a_deal_that_does_not_follow_from_the_proof_fails():
    deal = Game.from_seed(SEED, NONCES).deal
    mine, second, third = deal.hands
    kitty, traded = third[:3], (*deal.kitty, *third[3:])
    for rigged, fault in [
        (replace(deal, hands=(second, mine, third)), "seat 0 other cards"),
        (replace(deal, hands=(mine, third, second)), "seat 2 other cards"),
        (replace(deal, hands=(mine, second, traded), kitty=kitty), "another kitty"),
        (replace(deal, first_bidder=(deal.first_bidder + 1) % 3), "another first bidder"),
    ]:
        with pytest.raises(LandlordError, match=fault):
            check_game(Game.from_deal(rigged), DealProof(seed=SEED, nonces=NONCES))


def test_the_wild_rank_the_clumped_deck_and_shown_hands_must_follow_from_the_proof():
    rules = Rules(wild_cards=True, no_shuffle=True, show_hands=True)
    game, proof = (
        Game.from_seed(SEED, NONCES, rules, shown=[1]),
        DealProof(seed=SEED, nonces=NONCES),
    )
    assert check_game(game, proof) == "g"
    another = Rank.FOUR if game.deal.wild is Rank.THREE else Rank.THREE
    shuffled = replace(Game.from_seed(SEED, NONCES).deal, first_bidder=game.deal.first_bidder)
    for rigged, fault in (replace(game.deal, wild=another), "wild rank"), (shuffled, "other cards"):
        with pytest.raises(LandlordError, match=fault):
            check_game(Game.from_deal(rigged, rules), proof)


def test_a_redeal_fails_unless_everyone_declined():
    proof = DealProof(seed=SEED, nonces=NONCES)
    chosen = Game.from_deal(deal_cards(SEED, NONCES, redeals=1))
    with pytest.raises(LandlordError, match="not everyone had declined"):
        check_game(chosen, proof, falsify=lambda view: setattr(view, "redeals", 1))


def show_another_wild_rank(view):
    view.wild = Rank.FOUR if view.wild == Rank.THREE else Rank.THREE


def show_another_seats_play(view):
    view.history[-1].seat = (view.history[-1].seat + 1) % 3


@pytest.mark.parametrize(
    ("lie", "fault"),
    [(show_another_wild_rank, "wild rank"), (show_another_seats_play, "other cards")],
)
def test_what_was_shown_in_mid_game_cannot_be_taken_back(lie, fault):
    def falsify(view):
        if view.to_act and sum(view.cards_left) < 50 and view.history[-1].play.cards:
            lie(view)

    game = Game.from_seed(SEED, NONCES, Rules(wild_cards=True))
    with pytest.raises(LandlordError, match=fault):
        check_game(game, DealProof(seed=SEED, nonces=NONCES), falsify=falsify)


def test_a_game_that_is_played_again_after_lost_writes_is_checked_again():
    game, checker = Game.from_seed(SEED, NONCES), DealChecker()
    assert check_game(game, DealProof(seed=SEED, nonces=NONCES), checker) == "g"
    checker.reset()
    with pytest.raises(LandlordError, match="does not match the commitment"):
        check_game(game, DealProof(seed=b"another", nonces=NONCES), checker)


def test_a_proof_without_three_nonces_fails():
    with pytest.raises(LandlordError, match="3 nonces"):
        check_game(Game.from_seed(SEED, NONCES), DealProof(seed=SEED))


async def test_a_server_that_ignores_the_nonces_is_caught(connect, target, monkeypatch):
    monkeypatch.setattr(games, "opening", lambda stored, rules: Game.from_seed(stored.seed))
    with pytest.raises(LandlordError, match="was not fair") as caught:
        await play_out(await seat_three(connect, target))
    assert caught.value.reason == "UNFAIR_DEAL"
