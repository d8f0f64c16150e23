"""Checks that a deal was fair, by the protocol in docs/fair-deal.md.

Before the deal, the server publishes a *commitment*, which is the hash of its secret seed. Each
seat then sends a *nonce*, random bytes that are mixed into the shuffle. After the game, the server
reveals the *proof*, which is the seed and the nonces. The proof must give the cards that were seen.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from landlord.rules import Card, Deal, Hand, commitment, deal_cards, without
from landlord.v1.convert import cards_from_proto, rules_from_proto
from landlord.v1.game_pb2 import CHOICE_DECLINE, DealProof, GameView
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk._errors import LandlordError


@dataclass(slots=True)
class _SeenGame:
    """What was seen of one game. A later view cannot take any of it back."""

    game_id: str
    commitment: bytes
    take_backs: int = 0
    views: dict[tuple[int, ...], GameView] = field(default_factory=dict)
    """The first view of each deal, and each view that first showed the kitty, the wild rank or
    another face-up hand."""
    played: list[tuple[int, Card]] = field(default_factory=list)
    """Each card that was played, with its seat, as it was first seen."""
    steps_seen: int = 0

    def add(self, game: GameView) -> None:
        """Keeps what this view shows for the first time."""
        stage = game.redeals, game.first_bidder, game.wild, len(game.kitty), len(game.shown_hands)
        self.views.setdefault(stage, game)
        for step in game.history[self.steps_seen :]:
            self.played += [(step.seat, card) for card in cards_from_proto(step.play.cards)]
        self.steps_seen = len(game.history)


class DealChecker:
    """Makes a seat's nonces, records what the seat sees, and checks each deal when it ends."""

    def __init__(self) -> None:
        self.checked_game = ""
        """The id of the last game whose deal passed the check."""
        self._nonce_made_for = b""
        """The commitment for which a nonce was made, or empty if the table wants no nonce."""
        self._accepted_nonces: dict[bytes, tuple[int, bytes]] = {}
        """The seat and the nonce that the server accepted, by commitment."""
        self._game = _SeenGame("", b"")

    def nonce_for(self, view: TableView) -> bytes | None:
        """Returns a new nonce the first time that the table asks for one, and otherwise `None`."""
        previous, self._nonce_made_for = (
            self._nonce_made_for,
            view.commitment if view.nonce_wanted else b"",
        )
        return secrets.token_bytes(16) if self._nonce_made_for not in (previous, b"") else None

    def record_nonce(self, view: TableView, nonce: bytes) -> None:
        """Remembers a nonce that the server accepted, which the proof must then contain."""
        self._accepted_nonces[view.commitment] = view.seat, nonce

    def reset(self) -> None:
        """Forgets the current game and its nonce.

        Call it after a resync, because the store may have lost the nonce and dealt again.
        """
        self._nonce_made_for, self._game = b"", _SeenGame("", b"")
        self._accepted_nonces.clear()

    def observe(self, view: TableView) -> None:
        """Records a view, and checks the deal if the view has its proof.

        Raises `LandlordError` if the proof gives a different deal from the one that was played.
        """
        game, seen = view.game, self._game
        if not view.HasField("seat"):
            self._accepted_nonces.clear()
        if game.to_act:
            take_backs = view.practice.take_backs
            if view.game_id != seen.game_id:
                self._game = seen = _SeenGame(view.game_id, view.commitment, take_backs)
            elif take_backs != seen.take_backs:
                # Cards that were played are back in the hands, but the seed must stay the same.
                self._game = seen = _SeenGame(view.game_id, seen.commitment, take_backs)
            if view.game_id == self.checked_game:
                # After lost writes, a game is played again under the same id.
                self.checked_game = ""
            seen.add(game)
        elif view.game_id == seen.game_id != self.checked_game and view.HasField("proof"):
            if view.practice.take_backs != seen.take_backs:
                seen = _SeenGame(view.game_id, seen.commitment)
            nonce = self._accepted_nonces.pop(seen.commitment, None)
            try:
                _check(view.proof, seen, nonce, game)
            except ValueError as fault:
                message = f"the deal of game {view.game_id} was not fair: {fault}"
                raise LandlordError("UNFAIR_DEAL", message) from None
            self.checked_game = view.game_id


def _check(
    proof: DealProof, seen: _SeenGame, nonce: tuple[int, bytes] | None, last: GameView
) -> None:
    """Raises `ValueError` unless the proof fits the nonce, what was seen, and the `last` view.

    `nonce` is this player's seat and nonce, or `None` if the server accepted no nonce.
    """
    if commitment(proof.seed) != seen.commitment:
        raise ValueError("the seed does not match the commitment")
    views = [*seen.views.values(), last]
    # With redeals that no bidding caused, a server could try deals until it liked one.
    rules = rules_from_proto(views[0].rules)
    earlier = [step.choice for step in last.history[: last.deal_start]]
    declines = rules.players * max(view.redeals for view in views)
    if not len(earlier) == earlier.count(CHOICE_DECLINE) == declines:
        raise ValueError("the cards were dealt again though not everyone had declined")
    deals = {n: deal_cards(proof.seed, proof.nonces, n, rules) for n in {v.redeals for v in views}}
    if nonce and proof.nonces[nonce[0]] != nonce[1]:
        raise ValueError("this seat's nonce was left out")
    for view in views:
        deal = deals[view.redeals]
        if view.first_bidder != deal.first_bidder:
            raise ValueError("the seed gives another first bidder")
        if view.kitty and sorted(cards_from_proto(view.kitty)) != sorted(deal.kitty):
            raise ValueError("the seed gives another kitty")
        if view.aside and sorted(cards_from_proto(view.aside)) != sorted(deal.aside):
            raise ValueError("the seed sets other cards aside")
        if view.wild != (deal.wild if rules.wild_cards and view.HasField("landlord") else 0):
            raise ValueError("the seed gives another wild rank")
        played = [(s.seat, card) for s in view.history for card in cards_from_proto(s.play.cards)]
        _check_hands(view, deal, played)
    _check_hands(last, deals[last.redeals], seen.played)


def _check_hands(view: GameView, deal: Deal, played: list[tuple[int, Card]]) -> None:
    """Raises `ValueError` unless each seat was dealt what it played, and what the view shows.

    Copies count: with two decks, a seat that was dealt one 5♠ cannot play it and still hold one.
    """
    left = {
        seat: (*hand, *(deal.kitty if view.HasField("landlord") and view.landlord == seat else ()))
        for seat, hand in enumerate(deal.hands)
    }
    for seat, card in played:
        left[seat] = _take(left, seat, [card])
    for seat, cards in (
        *([(view.seat, view.hand)] if view.HasField("seat") else []),
        *((seat, hand.cards) for seat, hand in enumerate(view.open_hands)),
        *((shown.seat, shown.cards) for shown in view.shown_hands),
    ):
        _take(left, seat, cards_from_proto(cards))


def _take(hands: dict[int, Hand], seat: int, cards: Sequence[Card]) -> Hand:
    """Returns the seat's hand without these cards. Raises `ValueError` if it lacks any."""
    hand = hands.get(seat, ())
    if without(cards, hand):
        raise ValueError(f"the seed gives seat {seat} other cards")
    return without(hand, cards)
