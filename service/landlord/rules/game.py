"""A whole game as an immutable value: a move gives a new game, or a refusal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from landlord.rules.bidding import Auction
from landlord.rules.cards import DECK, SEATS, Card, Hand, Seat, count_cards, holds, next_seat
from landlord.rules.deal import HAND_SIZE, NO_NONCES, Deal, deal_cards
from landlord.rules.hands import share_out, take_cards, take_ranks
from landlord.rules.legal import plays_from
from landlord.rules.moves import Choice, Move, Phase, Step
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import MAX_PLAY_SIZE, Play, allows, as_cards, classify
from landlord.rules.refusals import cannot_beat, not_a_play, not_held, out_of_turn, wrong_choice
from landlord.rules.score import Outcome, settle
from landlord.rules.view import View, choices_in

T = TypeVar("T")


class _Terms(NamedTuple):
    """Everything that is settled by the time the first card is played."""

    rules: Rules
    deal: Deal
    auction: Auction
    shuffle: tuple[bytes, tuple[bytes, ...]] | None = None
    redeals: int = 0
    landlord: Seat | None = None
    doubles: tuple[bool | None, ...] = (None, None, None)
    face_up: bool = False


@dataclass(frozen=True, slots=True)
class Game:
    """A game with all its secrets. Start one with `from_seed`, `from_deal` or `from_position`."""

    _terms: _Terms = field(repr=False)
    phase: Phase
    to_act: tuple[Seat, ...]
    hands: tuple[Hand, ...] = field(repr=False)
    """By seat, each in the order in which bare ranks pick their suits."""
    _counts: tuple[int, ...] = field(repr=False)
    history: tuple[Step, ...] = field(default=(), repr=False)
    to_beat: Play | None = None
    _last_player: Seat | None = field(default=None, repr=False)
    _bombs: int = field(default=0, repr=False)
    outcome: Outcome | None = None

    @classmethod
    def from_seed(
        cls, seed: bytes, nonces: Sequence[bytes] = NO_NONCES, rules: Rules = STANDARD
    ) -> "Game":
        """A game dealt by `deal_cards`, and dealt afresh whenever all three decline."""
        return _dealt(rules, deal_cards(seed, nonces), (seed, tuple(nonces)))

    @classmethod
    def from_deal(cls, deal: Deal, rules: Rules = STANDARD) -> "Game":
        """A game of these very cards, which is void if all three decline.

        Raises `ValueError` unless the deal shares out one deck.
        """
        sizes = [len(hand) for hand in deal.hands]
        cards = [*deal.kitty, *(card for hand in deal.hands for card in hand)]
        if sizes != [HAND_SIZE] * 3 or len(cards) != len(DECK) or set(cards) != set(DECK):
            raise ValueError("a deal shares one deck into three hands of 17 and a kitty of 3")
        return _dealt(rules, deal, None)

    @classmethod
    def from_position(
        cls,
        hands: Sequence[Iterable[Card] | str],
        *,
        landlord: int = 0,
        leader: int = 0,
        rules: Rules = STANDARD,
        face_up: bool = True,
    ) -> "Game":
        """An endgame with `leader` on lead. Raises `ValueError` if one deck cannot make it."""
        wanted = [as_cards(hand) for hand in hands]
        if len(wanted) != 3 or not all(0 < len(hand) <= MAX_PLAY_SIZE for hand in wanted):
            raise ValueError("a position has three hands, each of 1 to 20 cards")
        if landlord not in SEATS or leader not in SEATS:
            raise ValueError("seats are 0, 1 and 2")
        held = share_out(wanted)
        deal = Deal(held, (), SEATS[leader])
        auction = Auction((), SEATS[landlord], bid=1)
        terms = _Terms(rules, deal, auction, landlord=SEATS[landlord], face_up=face_up)
        return cls(terms, Phase.PLAYING, (SEATS[leader],), held, tuple(map(count_cards, held)))

    @property
    def rules(self) -> Rules:
        return self._terms.rules

    @property
    def deal(self) -> Deal:
        """The deal in play: after a redeal, the latest one."""
        return self._terms.deal

    @property
    def redeals(self) -> int:
        return self._terms.redeals

    @property
    def landlord(self) -> Seat | None:
        return self._terms.landlord

    @property
    def is_over(self) -> bool:
        return not self.to_act

    def legal_moves(self) -> list[Move]:
        """What a seat in `to_act` may do: its plays, then its choices."""
        if self.phase is not Phase.PLAYING:
            return list(self._choices()) if self.to_act else []
        plays = plays_from(self._counts[self.to_act[0]], self.to_beat, self._terms.rules)
        return [*plays, Choice.PASS] if self.to_beat else [*plays]

    def apply(self, seat: int, move: Move | Iterable[Card] | str, *, redeal: bool = True) -> "Game":
        """The game after this move. Cards may be exact, bare ranks or text.

        With `redeal` off, a third decline voids the game. Raises `IllegalMoveError` with the
        reason, or `ValueError` for text that is not cards.
        """
        if seat not in self.to_act:
            raise out_of_turn(self.to_act)
        seat = SEATS[seat]
        if self.phase is Phase.PLAYING:
            if not isinstance(move, Choice):
                return self._after_cards(seat, move)
            if move is Choice.PASS and self.to_beat:
                return self._after_pass(seat)
        elif isinstance(move, Choice) and move in self._choices():
            if self.phase is Phase.BIDDING:
                return self._after_bid(seat, move, redeal)
            return self._after_double(seat, move)
        raise wrong_choice(move if isinstance(move, Choice) else None, self.phase, self._choices())

    def void(self) -> "Game":
        """The game ended here, without a result. A game that is over stays as it is."""
        return self if self.is_over else replace(self, phase=Phase.VOID, to_act=())

    def view(self, seat: int | None) -> View:
        """What `seat` can see; for `None`, what a spectator can."""
        if seat is not None and seat not in SEATS:
            raise ValueError(f"seats are 0, 1 and 2, not {seat}")
        terms = self._terms
        history, doubles = self.history, terms.doubles
        if doubles.count(None) == 1:
            # One peasant has chosen, and that stays secret until the other has too.
            if history[-1].seat != seat:
                doubles = _with(doubles, history[-1].seat, None)
            history = history[:-1]
        return View(
            rules=terms.rules,
            seat=None if seat is None else SEATS[seat],
            phase=self.phase,
            hand=() if seat is None else tuple(sorted(self.hands[seat])),
            cards_left=tuple(map(len, self.hands)),
            first_bidder=terms.deal.first_bidder,
            redeals=terms.redeals,
            history=history,
            to_act=self.to_act,
            landlord=terms.landlord,
            kitty=() if terms.landlord is None else tuple(sorted(terms.deal.kitty)),
            bid=terms.auction.bid,
            robs=terms.auction.robs,
            doubles=doubles,
            bombs=self._bombs,
            to_beat=self.to_beat,
            last_player=self._last_player,
            open_hands=tuple(tuple(sorted(h)) for h in self.hands) if terms.face_up else None,
            outcome=self.outcome,
        )

    def _choices(self) -> tuple[Choice, ...]:
        return choices_in(self.phase, self.rules, self._terms.auction.bid, self.to_beat)

    def _after_bid(self, seat: Seat, choice: Choice, redeal: bool) -> "Game":
        auction = self._terms.auction.after(choice, self.rules)
        terms = self._terms._replace(auction=auction)
        history = (*self.history, Step(seat, choice))
        if auction.waiting:
            return Game(terms, self.phase, auction.waiting[:1], self.hands, self._counts, history)
        if (landlord := auction.leader) is not None:
            # The kitty goes first, so that bare ranks play the cards everyone has seen.
            hand = (*terms.deal.kitty, *self.hands[landlord])
            return Game(
                terms._replace(landlord=landlord),
                Phase.DOUBLING if self.rules.doubling else Phase.PLAYING,
                (landlord,),
                _with(self.hands, landlord, hand),
                _with(self._counts, landlord, count_cards(hand)),
                history,
            )
        if not (redeal and terms.shuffle):
            return Game(terms, Phase.VOID, (), self.hands, self._counts, history)
        redeals = terms.redeals + 1
        deal = deal_cards(*terms.shuffle, redeals)
        return _dealt(self.rules, deal, terms.shuffle, redeals, history)

    def _after_double(self, seat: Seat, choice: Choice) -> "Game":
        doubles = _with(self._terms.doubles, seat, choice is Choice.DOUBLE)
        waiting = tuple(other for other in SEATS if doubles[other] is None)
        return Game(
            self._terms._replace(doubles=doubles),
            Phase.DOUBLING if waiting else Phase.PLAYING,
            waiting or tuple(other for other in SEATS if other == self.landlord),
            self.hands,
            self._counts,
            (*self.history, Step(seat, choice)),
        )

    def _after_pass(self, seat: Seat) -> "Game":
        following = next_seat(seat)
        trick_over = following == self._last_player
        return Game(
            self._terms,
            Phase.PLAYING,
            (following,),
            self.hands,
            self._counts,
            (*self.history, _PASSES[seat]),
            None if trick_over else self.to_beat,
            None if trick_over else self._last_player,
            self._bombs,
        )

    def _after_cards(self, seat: Seat, move: Play | Iterable[Card] | str) -> "Game":
        play, cards, left = self._take(seat, move)
        if self.to_beat and not play.beats(self.to_beat):
            raise cannot_beat(play, self.to_beat)
        game = Game(
            self._terms,
            Phase.PLAYING,
            (next_seat(seat),),
            _with(self.hands, seat, left),
            _with(self._counts, seat, self._counts[seat] - play.counts),
            (*self.history, Step(seat, play, cards)),
            play,
            seat,
            self._bombs + play.is_bomb,
        )
        return game if left else game._won_by(seat)

    def _take(self, seat: Seat, move: Play | Iterable[Card] | str) -> tuple[Play, Hand, Hand]:
        """The play, its exact cards in the play's order, and what the seat has left."""
        hand, rules = self.hands[seat], self._terms.rules
        if isinstance(move, Play):
            if holds(self._counts[seat], move.counts) and allows(rules, move):
                return move, *take_ranks(hand, move.ranks)
            move = [Card(rank) for rank in move.ranks]
        wanted = as_cards(move)
        try:
            cards, left = take_cards(hand, wanted)
        except LookupError as missing:
            raise not_held(missing.args[0], hand) from None
        play = classify(cards, rules)
        if play is None:
            raise not_a_play(cards)
        return play, take_ranks(cards, play.ranks)[0], left

    def _won_by(self, seat: Seat) -> "Game":
        terms = self._terms
        assert terms.landlord is not None
        players = [step.seat for step in self.history if step.cards]
        landlord_won = seat == terms.landlord
        shut_out = players.count(terms.landlord) == (len(players) if landlord_won else 1)
        outcome = settle(
            terms.rules,
            terms.auction,
            terms.doubles,
            landlord=terms.landlord,
            landlord_won=landlord_won,
            bombs=self._bombs,
            # A position has no kitty, and no past in which to look for a spring.
            spring=shut_out and terms.rules.spring and bool(terms.deal.kitty),
        )
        return replace(self, phase=Phase.FINISHED, to_act=(), outcome=outcome)


_PASSES = tuple(Step(seat, Choice.PASS) for seat in SEATS)


def _dealt(
    rules: Rules,
    deal: Deal,
    shuffle: tuple[bytes, tuple[bytes, ...]] | None,
    redeals: int = 0,
    history: tuple[Step, ...] = (),
) -> Game:
    terms = _Terms(rules, deal, Auction.opened_by(deal.first_bidder), shuffle, redeals)
    counts = tuple(map(count_cards, deal.hands))
    return Game(terms, Phase.BIDDING, (deal.first_bidder,), deal.hands, counts, history)


def _with(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    changed = list(values)
    changed[seat] = value
    return tuple(changed)
