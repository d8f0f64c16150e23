"""A whole game as an immutable value. A move returns a new game or raises `IllegalMoveError`."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from landlord.rules.bidding import Auction
from landlord.rules.cards import Card, Hand, Rank, Seat, without
from landlord.rules.counts import count_cards, holds
from landlord.rules.deal import Deal, deal_cards, no_nonces
from landlord.rules.hands import allocate_cards, by_rank, take_play, take_ranks
from landlord.rules.layout import LARGEST, LAYOUTS
from landlord.rules.legal import plays_from
from landlord.rules.moves import SHOWS, Choice, Declaration, Move, Phase, Step
from landlord.rules.options import STANDARD, Rules
from landlord.rules.plays import Play, allows, as_cards
from landlord.rules.refusals import cannot_beat, out_of_turn, wrong_choice
from landlord.rules.score import Cause, Outcome, settle, wild_bomb_factors, within_purses
from landlord.rules.view import ShownHand, View, choices_in, doubling_choices, with_secrets
from landlord.rules.wild import wild_rank

T = TypeVar("T")

# These aliases are for speed: `Phase.PLAYING` costs a slow attribute lookup on every move.
_DOUBLING, _PLAYING, _PASS = Phase.DOUBLING, Phase.PLAYING, Choice.PASS
_SHOWN_BEFORE_DEAL, _SHOWN_AFTER_KITTY = 5, 2
"""The stake factor for showing a hand, at each of the two moments when that is allowed."""


class _Terms(NamedTuple):
    """The part of a game that no longer changes once the first card is played."""

    rules: Rules
    deal: Deal
    auction: Auction
    shown: tuple[int, ...]
    """Each seat's stake factor for showing its hand: 5 or 2, or 0 if the hand is hidden."""
    doubles: tuple[bool | None, ...]
    super_doubles: tuple[bool, ...]
    handicaps: tuple[int, ...]
    """How many cards each seat may have left when it wins."""
    next_to_act: tuple[tuple[Seat], ...]
    """For each seat, `Game.to_act` after that seat has played or passed."""
    shuffle: tuple[bytes, tuple[bytes, ...]] | None = None
    redeals: int = 0
    landlord: Seat | None = None
    face_up: bool = False
    wild: Rank | None = None

    @classmethod
    def before_bidding(
        cls,
        rules: Rules,
        deal: Deal,
        shown: tuple[int, ...],
        shuffle: tuple[bytes, tuple[bytes, ...]] | None = None,
        redeals: int = 0,
    ) -> "_Terms":
        auction, players = Auction.opened_by(deal.first_bidder, rules), rules.players
        undecided = (None,) * players, (False,) * players, (0,) * players
        return cls(rules, deal, auction, shown, *undecided, _NEXT_TO_ACT[players], shuffle, redeals)

    def after_bidding(self, landlord: Seat) -> "_Terms":
        layout = self.rules.layout
        handicaps = (layout.handicap_after(self.auction.robs),) * layout.players
        return self._replace(
            landlord=landlord,
            handicaps=_with_item(handicaps, landlord, 0),
            wild=self.deal.wild if self.rules.wild_cards else None,
        )


# A frozen dataclass is five times slower to construct, so read-only properties are used instead.
@dataclass(slots=True, unsafe_hash=True, repr=False)
class Game:
    """A game with all its secrets. Start one with `from_seed`, `from_deal` or `from_position`."""

    _terms: _Terms
    _phase: Phase
    _to_act: tuple[Seat, ...]
    _hands: tuple[Hand, ...]
    _counts: tuple[int, ...]
    _history: tuple[Step, ...] = ()
    _to_beat: Play | None = None
    _last_player: Seat | None = None
    _bombs: int = 0
    _outcome: Outcome | None = None
    _public: View | None = field(default=None, compare=False)
    """The spectator's view, cached when it is first needed."""

    def __repr__(self) -> str:
        return f"<Game {self._phase.name.lower()} after {len(self._history)} steps>"

    @classmethod
    def from_seed(
        cls,
        seed: bytes,
        nonces: Sequence[bytes] | None = None,
        rules: Rules = STANDARD,
        *,
        shown: Collection[int] = (),
    ) -> "Game":
        """Starts a game with cards from `deal_cards`. If every seat declines, it deals again.

        `shown` lists the seats that asked to play face up. Showing needs the rule `show_hands`.
        """
        shuffle = seed, no_nonces(rules) if nonces is None else tuple(nonces)
        deal = deal_cards(*shuffle, 0, rules)
        return _start_game(rules, deal, _shown_from_the_start(shown, rules), shuffle)

    @classmethod
    def from_deal(
        cls, deal: Deal, rules: Rules = STANDARD, *, shown: Collection[int] = ()
    ) -> "Game":
        """Starts a game with the given cards. The game is void if every seat declines.

        Raises `ValueError` unless the deal consists of exactly the deck. The cards set aside may be
        left out.
        """
        layout = rules.layout
        dealt = [*deal.kitty, *(card for hand in deal.hands for card in hand)]
        aside = deal.aside or without(layout.deck, dealt)
        sizes = [*map(len, deal.hands), len(deal.kitty)]
        expected = [layout.hand_size] * layout.players + [layout.kitty_size]
        if sizes != expected or Counter([*dealt, *aside]) != Counter(layout.deck):
            raise ValueError(
                f"a deal shares the deck into {layout.players} hands of {layout.hand_size} "
                f"and a kitty of {layout.kitty_size}"
            )
        if rules.wild_cards and not wild_rank(deal.wild, rules):
            raise ValueError("a deal with wild cards needs its wild rank")
        shown = _shown_from_the_start(shown, rules)
        return _start_game(rules, replace(deal, aside=aside), shown, None)

    @classmethod
    def from_position(
        cls,
        hands: Sequence[Iterable[Card] | str],
        *,
        landlord: int = 0,
        leader: int = 0,
        rules: Rules = STANDARD,
        face_up: bool = True,
        wild: Rank | str | None = None,
        handicap: int = 0,
    ) -> "Game":
        """Starts an endgame in which `leader` plays first.

        In the game for two, a `handicap` counts as that many robs. Raises `ValueError` if the hands
        cannot come from the deck.
        """
        layout, wanted = rules.layout, [as_cards(hand) for hand in hands]
        most = layout.max_hand_size
        if len(wanted) != layout.players or not all(0 < len(hand) <= most for hand in wanted):
            raise ValueError(f"a position has {layout.players} hands, each of 1 to {most} cards")
        landlord, leader, wild = layout.seat(landlord), layout.seat(leader), wild_rank(wild, rules)
        if rules.wild_cards != bool(wild):
            raise ValueError("a position has a wild rank exactly when its rules have wild_cards")
        if handicap not in range(layout.max_handicap + 1):
            raise ValueError(f"the handicap is at most {layout.max_handicap}, not {handicap}")
        if len(wanted[layout.next_seat(landlord)]) <= handicap:
            raise ValueError("the peasant needs more cards than the handicap")
        held = tuple(map(by_rank, allocate_cards(wanted, rules)))
        terms = _Terms.before_bidding(rules, Deal(held, (), leader, wild), (0,) * layout.players)
        terms = terms._replace(auction=Auction((), landlord, 1, handicap), face_up=face_up)
        counts = tuple(map(count_cards, held))
        return cls(terms.after_bidding(landlord), Phase.PLAYING, (leader,), held, counts)

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def to_act(self) -> tuple[Seat, ...]:
        """The seats that must move. All peasants double at once, and a finished game has none."""
        return self._to_act

    @property
    def hands(self) -> tuple[Hand, ...]:
        """Each seat's cards, lowest rank first. A move without suits takes the first matches."""
        return self._hands

    @property
    def history(self) -> tuple[Step, ...]:
        return self._history

    @property
    def to_beat(self) -> Play | None:
        return self._to_beat

    @property
    def outcome(self) -> Outcome | None:
        return self._outcome

    @property
    def rules(self) -> Rules:
        return self._terms.rules

    @property
    def deal(self) -> Deal:
        """The deal in play: after a redeal, the latest one."""
        return self._terms.deal

    @property
    def shuffle(self) -> tuple[bytes, tuple[bytes, ...]] | None:
        """The seed and the nonces, or `None` if the cards were given."""
        return self._terms.shuffle

    @property
    def redeals(self) -> int:
        return self._terms.redeals

    @property
    def landlord(self) -> Seat | None:
        return self._terms.landlord

    @property
    def wild(self) -> Rank | None:
        """The wild rank. It is `None` without `wild_cards`, and until the landlord is known."""
        return self._terms.wild

    @property
    def shown_before_deal(self) -> tuple[Seat, ...]:
        shown = self._terms.shown
        return tuple(seat for seat in self.rules.layout.seats if shown[seat] == _SHOWN_BEFORE_DEAL)

    @property
    def is_over(self) -> bool:
        return not self._to_act

    def legal_moves(self) -> list[Move]:
        """Returns the moves of a seat in `to_act`: its plays, and then its choices."""
        if self._phase is not _PLAYING:
            return list(self.choices())
        terms = self._terms
        plays = plays_from(self._counts[self._to_act[0]], self._to_beat, terms.rules, terms.wild)
        return [*plays, _PASS] if self._to_beat else [*plays]

    def apply(
        self, seat: int, move: Move | Declaration | Iterable[Card] | str, *, redeal: bool = True
    ) -> "Game":
        """Returns the game after this move. Cards may have suits, be ranks alone, or be text.

        If the cards can be read as several legal plays, say which play is meant: give a `Play`, a
        `Declaration`, or text such as `45677 as 45678`. If `redeal` is false, the game is void when
        every seat declines.

        Raises `IllegalMoveError` with the reason, or `ValueError` for text that is not cards.
        """
        if seat not in self._to_act:
            raise out_of_turn(self._to_act)
        seat = _SEATS[seat]
        if self._phase is _PLAYING:
            if move is _PASS and self._to_beat:
                return self._after_pass(seat)
            if isinstance(move, Play) or not isinstance(move, Choice):
                return self._after_cards(seat, move)
        elif isinstance(move, Choice) and move in self.choices():
            if self._phase is Phase.BIDDING:
                return self._after_bid(seat, move, redeal)
            return (self._after_show if move in SHOWS else self._after_double)(seat, move)
        raise wrong_choice(move if isinstance(move, Choice) else None, self._phase, self.choices())

    def fast_forward(self, steps: Sequence[Step], *, redeal: bool = True) -> "Game | None":
        """Returns the game after these steps, or `None` if any step is illegal.

        This is much quicker than calling `apply` for each step, but it gives no reason for a
        failure. `redeal` is as in `apply`, and affects only the last step.
        """
        game = self
        for at, step in enumerate(steps):
            if game._phase is _PLAYING and not game._terms.wild:
                return game._fast_forward_plays(steps[at:])
            try:
                game = game.apply(step.seat, step.exactly, redeal=redeal or at + 1 < len(steps))
            except ValueError:
                return None
            if game._history[-1] != step:
                return None
        return game

    def _fast_forward_plays(self, steps: Sequence[Step]) -> "Game | None":
        """Fast-forwards through card play without wild cards. It builds only the final game."""
        hands, counts = list(map(list, self._hands)), list(self._counts)
        turn, to_beat, last_player = self._to_act, self._to_beat, self._last_player
        terms, bombs = self._terms, self._bombs
        for seat, move, cards in steps:
            if seat not in turn:
                return None
            turn = terms.next_to_act[seat]
            if move is _PASS and to_beat and not cards:
                if last_player in turn:
                    to_beat = last_player = None
                continue
            if type(move) is not Play or not allows(terms.rules, move):
                return None
            hand = hands[seat]
            try:
                for card, rank in zip(cards, move.ranks, strict=True):
                    if card[0] is not rank:
                        return None
                    hand.remove(card)
            except ValueError:
                return None
            if to_beat and not move.beats(to_beat):
                return None
            counts[seat] -= move.counts
            to_beat, last_player = move, seat
            bombs += bool(move.tier) and move.raises_stake(terms.rules)
            turn = turn if len(hand) > terms.handicaps[seat] else ()
        left, history = tuple(map(tuple, hands)), (*self._history, *steps)
        game = Game(
            terms, _PLAYING, turn, left, tuple(counts), history, to_beat, last_player, bombs
        )
        return game if turn else game._won_by(history[-1].seat)

    def void(self) -> "Game":
        """Returns the game ended without a result. A game that is already over is unchanged."""
        return self if self.is_over else self._ended(Phase.VOID, None)

    def within(self, purses: Sequence[int]) -> "Game":
        """Returns the game with its payments kept within each seat's purse. 0 means no limit."""
        if not (purses and self._outcome):
            return self
        return replace(self, _outcome=within_purses(self._outcome, purses), _public=None)

    def view(self, seat: int | None) -> View:
        """Returns what `seat` can see. If `seat` is `None`, returns what a spectator can see."""
        if self._public is None:
            self._public = self._spectators_view()
        if seat is None:
            return self._public
        view, terms = self._public, self._terms
        seat = terms.rules.layout.seat(seat)
        if view.doubles[seat] is None and terms.doubles[seat] is not None:
            view = with_secrets(
                view,
                doubles=_with_item(view.doubles, seat, terms.doubles[seat]),
                super_doubles=_with_item(view.super_doubles, seat, terms.super_doubles[seat]),
            )
        return with_secrets(view, seat=seat, hand=tuple(sorted(self._hands[seat])))

    def _spectators_view(self) -> View:
        terms = self._terms
        history, doubles, super_doubles = self._history, terms.doubles, terms.super_doubles
        if waiting := doubles.count(None):
            # The peasants' doubles stay secret until all of them have chosen. They are the last
            # steps, because the landlord chooses first.
            for _ in range(len(doubles) - waiting - 1):
                history, chooser = history[:-1], history[-1].seat
                doubles = _with_item(doubles, chooser, None)
                super_doubles = _with_item(super_doubles, chooser, False)
        return View(
            rules=terms.rules,
            seat=None,
            phase=self._phase,
            hand=(),
            cards_left=tuple(map(len, self._hands)),
            first_bidder=terms.deal.first_bidder,
            redeals=terms.redeals,
            history=history,
            to_act=self._to_act,
            landlord=terms.landlord,
            kitty=() if terms.landlord is None else tuple(sorted(terms.deal.kitty)),
            bid=terms.auction.bid,
            robs=terms.auction.robs,
            doubles=doubles,
            bombs=self._bombs,
            to_beat=self._to_beat,
            last_player=self._last_player,
            open_hands=tuple(tuple(sorted(h)) for h in self._hands) if terms.face_up else None,
            outcome=self._outcome,
            wild=terms.wild,
            shown_hands=self._shown_hands() if terms.rules.show_hands else (),
            super_doubles=super_doubles,
        )

    def _shown_hands(self) -> tuple[ShownHand, ...]:
        return tuple(
            ShownHand(seat, factor, tuple(sorted(self._hands[seat])))
            for seat, factor in zip(self.rules.layout.seats, self._terms.shown, strict=True)
            if factor
        )

    def choices(self) -> tuple[Choice, ...]:
        """Returns the moves without cards that a seat in `to_act` may make."""
        terms = self._terms
        if not self._to_act:
            return ()
        if self._phase is _DOUBLING and terms.landlord is not None:
            return doubling_choices(terms.rules, terms.shown[terms.landlord] > 0, self._history)
        return choices_in(self._phase, terms.rules, terms.auction.bid, self._to_beat)

    def _after_bid(self, seat: Seat, choice: Choice, redeal: bool) -> "Game":
        auction = self._terms.auction.after(choice, self.rules)
        terms = self._terms._replace(auction=auction)
        history = (*self._history, Step(seat, choice))
        if auction.waiting:
            return Game(terms, self._phase, auction.waiting[:1], self._hands, self._counts, history)
        if (landlord := auction.leader) is not None:
            # The kitty's cards come first in the hand. A move without suits then plays a card that
            # everyone has already seen, and reveals nothing new.
            hand = by_rank((*terms.deal.kitty, *self._hands[landlord]))
            rules = terms.rules
            may_show = rules.show_hands and not terms.shown[landlord]
            return Game(
                terms.after_bidding(landlord),
                _DOUBLING if rules.doubling or may_show else _PLAYING,
                (landlord,),
                _with_item(self._hands, landlord, hand),
                _with_item(self._counts, landlord, count_cards(hand)),
                history,
            )
        if not (redeal and terms.shuffle):
            return Game(terms, Phase.VOID, (), self._hands, self._counts, history)
        redeals = terms.redeals + 1
        deal = deal_cards(*terms.shuffle, redeals, terms.rules)
        return _start_game(terms.rules, deal, terms.shown, terms.shuffle, redeals, history)

    def _after_show(self, seat: Seat, choice: Choice) -> "Game":
        shown = _with_item(
            self._terms.shown, seat, _SHOWN_AFTER_KITTY if choice is Choice.SHOW else 0
        )
        return Game(
            self._terms._replace(shown=shown),
            _DOUBLING if self.rules.doubling else _PLAYING,
            self._to_act,
            self._hands,
            self._counts,
            (*self._history, Step(seat, choice)),
        )

    def _after_double(self, seat: Seat, choice: Choice) -> "Game":
        terms = self._terms
        if choice is Choice.SUPER_DOUBLE:
            terms = terms._replace(super_doubles=_with_item(terms.super_doubles, seat, True))
        doubles = _with_item(terms.doubles, seat, choice is not Choice.NO_DOUBLE)
        seats = terms.rules.layout.seats
        waiting = tuple(other for other in seats if doubles[other] is None)
        return Game(
            terms._replace(doubles=doubles),
            _DOUBLING if waiting else _PLAYING,
            waiting or tuple(other for other in seats if other == self.landlord),
            self._hands,
            self._counts,
            (*self._history, Step(seat, choice)),
        )

    def _after_pass(self, seat: Seat) -> "Game":
        following = self._terms.next_to_act[seat]
        trick_over = self._last_player in following
        return Game(
            self._terms,
            _PLAYING,
            following,
            self._hands,
            self._counts,
            (*self._history, _PASSES[seat]),
            None if trick_over else self._to_beat,
            None if trick_over else self._last_player,
            self._bombs,
        )

    def _after_cards(self, seat: Seat, move: Play | Declaration | Iterable[Card] | str) -> "Game":
        hands, counts, terms = list(self._hands), list(self._counts), self._terms
        if (
            type(move) is Play
            and not terms.wild
            and holds(counts[seat], move.counts)
            and allows(terms.rules, move)
        ):
            play = move
            cards, hands[seat] = take_ranks(hands[seat], play.ranks)
        else:
            play, cards, hands[seat] = take_play(
                hands[seat], move, self._to_beat, terms.rules, terms.wild
            )
        if self._to_beat and not play.beats(self._to_beat):
            raise cannot_beat(play, self._to_beat)
        counts[seat] -= play.counts
        game = Game(
            terms,
            _PLAYING,
            terms.next_to_act[seat],
            tuple(hands),
            tuple(counts),
            (*self._history, Step(seat, play, cards)),
            play,
            seat,
            self._bombs + 1 if play.tier and play.raises_stake(terms.rules) else self._bombs,
        )
        return game if len(hands[seat]) > terms.handicaps[seat] else game._won_by(seat)

    def _won_by(self, seat: Seat) -> "Game":
        """Returns the finished and scored game that `seat` has just won."""
        terms = self._terms
        assert terms.landlord is not None
        players = [step.seat for step in self._history if step.cards]
        landlord_won = seat == terms.landlord
        one_sided = players.count(terms.landlord) == (len(players) if landlord_won else 1)
        # A game from `from_position` has no kitty and no earlier plays, so it has no spring.
        spring = one_sided and terms.rules.spring and bool(terms.deal.kitty)
        shared = {
            Cause.BID: terms.auction.bid,
            Cause.ROBS: 1 << terms.auction.robs,
            **(wild_bomb_factors(self._history) if terms.wild else {Cause.BOMBS: 1 << self._bombs}),
            Cause.SPRING: 2 if spring else 1,
            Cause.SHOWN_HAND: max(*terms.shown, 1),
        }
        outcome = settle(
            terms.rules,
            tuple(shared.items()),
            terms.doubles,
            terms.super_doubles,
            landlord=terms.landlord,
            landlord_won=landlord_won,
        )
        return self._ended(Phase.FINISHED, outcome)

    def _ended(self, phase: Phase, outcome: Outcome | None) -> "Game":
        table = self._hands, self._counts, self._history, self._to_beat, self._last_player
        return Game(self._terms, phase, (), *table, self._bombs, outcome)


_SEATS = LARGEST.seats
_NEXT_TO_ACT = {
    players: tuple((layout.next_seat(seat),) for seat in layout.seats)
    for players, layout in LAYOUTS.items()
}
_PASSES = tuple(Step(seat, Choice.PASS) for seat in _SEATS)


def _start_game(
    rules: Rules,
    deal: Deal,
    shown: tuple[int, ...],
    shuffle: tuple[bytes, tuple[bytes, ...]] | None,
    redeals: int = 0,
    history: tuple[Step, ...] = (),
) -> Game:
    terms = _Terms.before_bidding(rules, deal, shown, shuffle, redeals)
    hands, counts = tuple(map(by_rank, deal.hands)), tuple(map(count_cards, deal.hands))
    return Game(terms, Phase.BIDDING, (deal.first_bidder,), hands, counts, history)


def _shown_from_the_start(seats: Collection[int], rules: Rules) -> tuple[int, ...]:
    """Returns `_Terms.shown` when these seats show. Raises `ValueError` if that is not allowed."""
    if not seats:
        return (0,) * rules.players
    if not rules.show_hands:
        raise ValueError("a seat can be shown only under show_hands")
    shown = [rules.layout.seat(seat) for seat in seats]
    return tuple([_SHOWN_BEFORE_DEAL if seat in shown else 0 for seat in rules.layout.seats])


def _with_item(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    """Returns a copy of the tuple with the seat's item replaced."""
    changed = list(values)
    changed[seat] = value
    return tuple(changed)
