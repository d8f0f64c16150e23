"""Checks that a deal was fair, by the protocol in docs/fair-deal.md.

Before the deal, the server publishes a *commitment*, which is the hash of its secret seed. Each
seat then sends a *nonce*, random bytes that are mixed into the shuffle. After the game, the server
reveals the *proof*, which is the seed and the nonces. The proof must give the cards that were seen.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from landlord.rules import commitment, deal_cards
from landlord.v1.cards_pb2 import Card
from landlord.v1.convert import cards_from_proto, rules_from_proto
from landlord.v1.game_pb2 import DealProof, GameView
from landlord.v1.table_pb2 import TableView
from landlord_clients.sdk._errors import LandlordError


@dataclass(slots=True)
class _SeenGame:
    """What was seen of one game: its commitment, and the first view of each of its deals."""

    game_id: str
    commitment: bytes
    deals: dict[int, GameView] = field(default_factory=dict)
    """The first view of each deal, by its number of redeals."""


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
            if view.game_id != seen.game_id:
                self._game = seen = _SeenGame(view.game_id, view.commitment)
            if view.game_id == self.checked_game:
                # After lost writes, a game is played again under the same id.
                self.checked_game = ""
            seen.deals.setdefault(game.redeals, game)
        elif view.game_id == seen.game_id != self.checked_game and view.HasField("proof"):
            nonce = self._accepted_nonces.pop(seen.commitment, None)
            try:
                _check(view.proof, seen.commitment, nonce, [*seen.deals.values(), game])
            except ValueError as fault:
                message = f"the deal of game {view.game_id} was not fair: {fault}"
                raise LandlordError("UNFAIR_DEAL", message) from None
            self.checked_game = view.game_id


def _check(
    proof: DealProof, seen_commitment: bytes, nonce: tuple[int, bytes] | None, views: list[GameView]
) -> None:
    """Raises `ValueError` unless the proof fits the commitment, the nonce and the views.

    `nonce` is this player's seat and nonce, or `None` if the server accepted no nonce.
    """
    if commitment(proof.seed) != seen_commitment:
        raise ValueError("the seed does not match the commitment")
    rules = rules_from_proto(views[0].rules)
    deals = {n: deal_cards(proof.seed, proof.nonces, n, rules) for n in {v.redeals for v in views}}
    if nonce and proof.nonces[nonce[0]] != nonce[1]:
        raise ValueError("this seat's nonce was left out")
    for view in views:
        deal = deals[view.redeals]
        if view.first_bidder != deal.first_bidder:
            raise ValueError("the seed gives another first bidder")
        if view.kitty and set(cards_from_proto(view.kitty)) != set(deal.kitty):
            raise ValueError("the seed gives another kitty")
        if view.wild != (deal.wild if rules.wild_cards and view.HasField("landlord") else 0):
            raise ValueError("the seed gives another wild rank")
        for seat, cards in _cards_shown(view):
            won = deal.kitty if view.HasField("landlord") and view.landlord == seat else ()
            if not {*deal.hands[seat], *won}.issuperset(cards_from_proto(list(cards))):
                raise ValueError(f"the seed gives seat {seat} other cards")


def _cards_shown(view: GameView) -> Iterable[tuple[int, Iterable[Card]]]:
    """Yields pairs of a seat and cards that, according to the view, the seat held or played."""
    if view.HasField("seat"):
        yield view.seat, view.hand
    for seat, hand in enumerate(view.open_hands):
        yield seat, hand.cards
    for shown in view.shown_hands:
        yield shown.seat, shown.cards
    played: tuple[list[Card], ...] = ([], [], [])
    for step in view.history:
        played[step.seat].extend(step.play.cards)
    yield from enumerate(played)
