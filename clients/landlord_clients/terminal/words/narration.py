"""A table and its events, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from landlord.v1 import bot_pb2, game_pb2, table_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _

_NEARLY_OUT = 2


def seat_of(view: TableView) -> int | None:
    return view.seat if view.HasField("seat") else None


def names_at(view: TableView) -> list[str]:
    return terms.names([seat.occupant for seat in view.table.seats], seat_of(view))


def said(who: str, what: str) -> str:
    return _("{who}: {what}", who=who, what=what)


def narrate(update: table_pb2.Update, before: TableView) -> Iterator[str]:
    view, names = update.view, names_at(update.view)
    seats = list(before.table.seats)
    if update.resync:
        yield _("Some events were missed. This is the table as it is now.")
    last_plays = {
        event.moved.step.seat: event for event in update.events if event.moved.step.HasField("play")
    }
    for event in update.events:
        match event.WhichOneof("kind"):
            case "seat_changed":
                seat, now = event.seat_changed.seat, event.seat_changed.state
                if change := _seat_change(seats[seat], now, bool(view.ending)):
                    yield said(names[seat] or names_at(before)[seat], change)
                seats[seat] = now
            case "dealt" if event.dealt.redeals:
                yield _("Nobody called, so the cards are dealt again.")
            case "dealt":
                yield _("The cards are dealt.")
            case "moved":
                step = event.moved.step
                line = said(names[step.seat], terms.step(step))
                if event.moved.actor == game_pb2.ACTOR_TIMEOUT:
                    line = _("{move}, out of time", move=line)
                left = view.game.cards_left[step.seat]
                if last_plays.get(step.seat) == event and 0 < left <= _NEARLY_OUT:
                    line = _("{move}, only {count} left!", move=line, count=left)
                yield line
            case "landlord_chosen":
                chosen = event.landlord_chosen
                yield _(
                    "Landlord: {name}, with the kitty {cards}",
                    name=names[chosen.seat],
                    cards=terms.cards(chosen.kitty),
                )
            case "emoted":
                yield said(names[event.emoted.seat], f"“{terms.emote(event.emoted.emote)}”")
            case "clock_restored":
                yield _("The server was out, so the clock starts again.")
            case "closed" if view.table.mode == table_pb2.MODE_LEISURE:
                yield _("The table has closed.")


def _seat_change(was: table_pb2.Seat, now: table_pb2.Seat, between_games: bool) -> str:
    if was.occupant != now.occupant:
        return _("sat down") if now.HasField("occupant") else _("left")
    if was.away != now.away:
        return _("away, and a bot stands in") if now.away else _("back")
    if was.autoplay != now.autoplay:
        return _("autoplay on") if now.autoplay else _("autoplay off")
    return _("ready") if now.ready and not was.ready and between_games else ""


def verdict(ending: int, outcome: game_pb2.Outcome, seat: int | None) -> str:
    if ending == game_pb2.ENDING_NOBODY_CALLED:
        return _("Game over: nobody called, so it is void.")
    if ending != game_pb2.ENDING_PLAYED_OUT:
        return _("Game over: it was voided.")
    side = _("the landlord wins") if outcome.landlord_won else _("the peasants win")
    if seat is None:
        return _("Game over: {side}.", side=side)
    if has_won(outcome, seat):
        return _("Game over: {side}. You win!", side=side)
    return _("Game over: {side}. You lose.", side=side)


def has_won(outcome: game_pb2.Outcome, seat: int) -> bool:
    return outcome.HasField("landlord") and outcome.landlord_won == (seat == outcome.landlord)


def payments(outcome: game_pb2.Outcome, stake: int, names: Sequence[str]) -> Iterator[str]:
    """What each peasant pays or collects, factor by factor."""
    for payment in outcome.payments:
        product, parts = 1, [_("stake {stake:,}", stake=stake)]
        for factor in payment.factors:
            product *= factor.value
            parts.append(f"{terms.cause(factor.cause)} ×{factor.value}")
        sum_ = terms.listed(parts)
        if product > payment.multiplier:
            sum_ = _("{sum}, capped at ×{cap:,}", sum=sum_, cap=payment.multiplier)
        amount = terms.score(outcome.scores[payment.peasant])
        yield said(names[payment.peasant], f"{amount} = {sum_}")
    if outcome.scores:
        amount = terms.score(outcome.scores[outcome.landlord])
        yield said(names[outcome.landlord], _("{score} as the landlord", score=amount))


def stake(game: game_pb2.GameView) -> str:
    return _("Stake {stake:,} ×{times:,}", stake=game.rules.base_stake, times=game.multiplier)


def counter(game: game_pb2.GameView) -> str:
    counts = sorted(Counter(card.rank for card in game.unseen).items())
    unseen = terms.listed(f"{terms.rank(rank)}×{count}" for rank, count in counts)
    return said(_("Not yet seen"), unseen)


def suggestion(advice: bot_pb2.Suggestion) -> str:
    if not advice.HasField("win_chance"):
        return terms.move(advice.move)
    chance = terms.percent(advice.win_chance)
    return _("{move} ({chance} to win)", move=terms.move(advice.move), chance=chance)


def waiting(view: TableView) -> str:
    """Whom the table waits for, when it is not the player."""
    names, seats = names_at(view), view.table.seats
    match view.table.status:
        case table_pb2.TABLE_STATUS_WAITING:
            taken = sum(seat.HasField("occupant") and not seat.away for seat in seats)
            return _("Waiting for players: {taken} of 3 seats are taken.", taken=taken)
        case table_pb2.TABLE_STATUS_SHUFFLING:
            return _("Shuffling…")
        case table_pb2.TABLE_STATUS_CLOSED:
            return _("The table has closed.")
    late = view.game.to_act or [number for number, seat in enumerate(seats) if not seat.ready]
    return _("Waiting for {names}.", names=terms.listed(names[seat] for seat in late))


def question(view: TableView) -> str:
    """What the player must decide."""
    game = view.game
    if game.phase != game_pb2.PHASE_PLAYING:
        no, *others = map(terms.choice, game.choices)
        offer = _(" or ").join(filter(None, [terms.listed(others), no]))
        return _("Your turn: {choices}?", choices=offer)
    if not game.HasField("to_beat"):
        return _("Your turn: lead any play.")
    values = {"play": terms.play(game.to_beat), "name": names_at(view)[game.last_player]}
    if game.legal_plays:
        return _("Your turn: beat {play} from {name}, or pass.", **values)
    return _("Your turn: you cannot beat {play} from {name}, so pass.", **values)
