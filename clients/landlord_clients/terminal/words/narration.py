"""Describes a table and its events in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence

from landlord.v1 import bot_pb2, cards_pb2, game_pb2, rules_pb2, table_pb2
from landlord.v1.table_pb2 import TableView
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.language import _

_FEW_CARDS = 2
_ROCKET_FACTORS = {game_pb2.CAUSE_BOMBS: 2, game_pb2.CAUSE_HARD_BOMBS: 4}


def seat_of(view: TableView) -> int | None:
    return view.seat if view.HasField("seat") else None


def names_at(view: TableView) -> list[str]:
    """Returns the names of those who now sit at the table, by seat."""
    return terms.names([seat.occupant for seat in view.table.seats], seat_of(view))


def players_of(view: TableView) -> list[str]:
    """Returns the names of the players of the view's game, by seat.

    After the game, they may differ from `names_at`, because other players may have taken the seats.
    """
    if not view.played_by:
        return names_at(view)
    return terms.names(view.played_by, view.game.seat if view.game.HasField("seat") else None)


def face_up(game: game_pb2.GameView) -> dict[int, Sequence[cards_pb2.Card]]:
    """Returns the hands that everyone can see, by seat."""
    shown = {hand.seat: hand.cards for hand in game.shown_hands}
    return shown | {seat: hand.cards for seat, hand in enumerate(game.open_hands)}


def labelled(who: str, what: str) -> str:
    return _("{who}: {what}", who=who, what=what)


def narrate(update: table_pb2.Update, before: TableView) -> Iterator[str]:
    """Yields a line for each event of an update. `before` is the previous view."""
    view, names = update.view, names_at(update.view)
    seats = list(before.table.seats)
    earlier = list(before.game.history) if before.game_id == view.game_id else []
    if update.resync:
        yield _("Some events were missed. This is the table as it is now.")
    last_plays = {
        event.moved.step.seat: event for event in update.events if event.moved.step.HasField("play")
    }
    for event in update.events:
        match event.WhichOneof("kind"):
            case "seat_changed":
                seat, now = event.seat_changed.seat, event.seat_changed.state
                if change := _seat_change(seats[seat], now, view):
                    yield labelled(names[seat] or names_at(before)[seat], change)
                seats[seat] = now
            case "dealt" if event.dealt.redeals:
                yield _("Nobody called, so the cards are dealt again.")
            case "dealt":
                yield _("The cards are dealt.")
            case "moved":
                step = event.moved.step
                line = labelled(names[step.seat], terms.step(step, earlier))
                earlier.append(step)
                if event.moved.actor == game_pb2.ACTOR_TIMEOUT:
                    line = _("{move}, out of time", move=line)
                if last_plays.get(step.seat) == event:
                    line = _with_warning(line, view.game, step.seat)
                yield line
            case "landlord_chosen":
                chosen = event.landlord_chosen
                yield _(
                    "Landlord: {name}, with the kitty {cards}",
                    name=names[chosen.seat],
                    cards=terms.cards(chosen.kitty, chosen.wild),
                )
                if chosen.wild:
                    yield wild_rank(view.game)
                if view.game.handicap:
                    yield handicap(view.game.handicap)
            case "emoted":
                yield labelled(names[event.emoted.seat], f"“{terms.emote(event.emoted.emote)}”")
            case "taken_back":
                del earlier[event.taken_back.steps :]
                yield _("The move is taken back, so this game is practice.")
            case "clock_restored":
                yield _("The server was out, so the clock starts again.")
            case "closed" if view.table.mode == table_pb2.MODE_LEISURE:
                yield _("The table has closed.")
    if view.HasField("void_time") and not before.HasField("void_time"):
        yield waiting(view)


def _with_warning(move: str, game: game_pb2.GameView, seat: int) -> str:
    """Returns a move's line, with a warning if the seat is now close to winning."""
    needed = game.cards_to_win[seat]
    if not 0 < needed <= _FEW_CARDS:
        return move
    if needed < game.cards_left[seat]:
        return _("{move}, only {count} more to win!", move=move, count=needed)
    return _("{move}, only {count} left!", move=move, count=needed)


def departure(cause: table_pb2.Departure.ValueType) -> str:
    """Returns why the player has no seat."""
    return {
        table_pb2.DEPARTURE_LEFT: _("You have left this table."),
        table_pb2.DEPARTURE_REMOVED: _("The host has removed you."),
        table_pb2.DEPARTURE_ABSENT: _("You were away, so your seat was freed."),
        table_pb2.DEPARTURE_GIVEN_TO_BOT: _("A bot has your seat until this game ends."),
        table_pb2.DEPARTURE_TAKEN: _("You were away, so your seat went to someone else."),
    }.get(cause, _("You have no seat at this table."))


def trick_log(view: TableView) -> list[str]:
    """Returns the moves of the game so far, with one line for each trick."""
    names, history = players_of(view), view.game.history
    tricks: list[list[str]] = [[]]
    for index, step in enumerate(history):
        if index in view.game.trick_starts:
            tricks.append([])
        tricks[-1].append(labelled(names[step.seat], terms.step(step, history[:index])))
    return [" · ".join(trick) for trick in tricks if trick]


def _seat_change(was: table_pb2.Seat, now: table_pb2.Seat, view: TableView) -> str:
    if was.occupant != now.occupant:
        return _("sat down") if now.HasField("occupant") else _("left")
    if (was.away, was.disconnected) != (now.away, now.disconnected):
        has_stand_in = view.game.to_act and not now.disconnected
        away = _("away, and a bot stands in") if has_stand_in else _("away")
        return away if now.away else _("back")
    if now.agrees_to_end and not was.agrees_to_end:
        return _("wants to end the series; type end to agree")
    if now.show_hand and not was.show_hand:
        return _("will play face up")
    if was.autoplay != now.autoplay:
        return _("autoplay on") if now.autoplay else _("autoplay off")
    return _("ready") if now.ready and not was.ready and view.ending else ""


def result_line(ending: int, outcome: game_pb2.Outcome, seat: int | None, players: int) -> str:
    """Returns the sentence that says how a game ended. `seat` is `None` for a spectator."""
    if ending == game_pb2.ENDING_NOBODY_CALLED:
        return _("Game over: nobody called, so it is void.")
    if ending == game_pb2.ENDING_BOTS_UNAVAILABLE:
        return _("Game over: the bots could not play, so it is void.")
    if ending == game_pb2.ENDING_NO_SHOW:
        return _("Game over: a player did not come, so it is void.")
    if ending == game_pb2.ENDING_ABANDONED:
        return _("Game over: it was left unfinished.")
    if ending != game_pb2.ENDING_PLAYED_OUT:
        return _("Game over: it was voided.")
    peasants = _("the peasants win") if players > 2 else _("the peasant wins")
    side = _("the landlord wins") if outcome.landlord_won else peasants
    if seat is None:
        return _("Game over: {side}.", side=side)
    if has_won(outcome, seat):
        return _("Game over: {side}. You win!", side=side)
    return _("Game over: {side}. You lose.", side=side)


def has_won(outcome: game_pb2.Outcome, seat: int) -> bool:
    return outcome.HasField("landlord") and outcome.landlord_won == (seat == outcome.landlord)


def factors(payment: game_pb2.Payment, steps: Sequence[game_pb2.Step]) -> list[tuple[str, int]]:
    """Returns the name and value of each factor. The API counts the rocket among the bombs."""
    has_rocket = any(step.play.kind == cards_pb2.PLAY_KIND_ROCKET for step in steps)
    named = []
    for factor in payment.factors:
        rocket = _ROCKET_FACTORS.get(factor.cause, 1) if has_rocket else 1
        named += [(terms.cause(factor.cause), factor.value // rocket), (_("rocket"), rocket)]
    return [(name, value) for name, value in named if value > 1]


def payments(
    outcome: game_pb2.Outcome, steps: Sequence[game_pb2.Step], stake: int, names: Sequence[str]
) -> Iterator[str]:
    """Yields a line for each peasant's payment, with its factors, and one for the landlord."""
    for payment in outcome.payments:
        product, parts = 1, [_("stake {stake:,}", stake=stake)]
        for name, value in factors(payment, steps):
            product *= value
            parts.append(f"{name} ×{value}")
        sum_ = terms.join_list(parts)
        if product > payment.multiplier:
            sum_ = _("{sum}, capped at ×{cap:,}", sum=sum_, cap=payment.multiplier)
        for cap in payment.caps:
            purse = {"name": names[cap.seat], "purse": cap.purse}
            sum_ = _("{sum}, capped by a purse of {purse:,} ({name})", sum=sum_, **purse)
        amount = terms.score(outcome.scores[payment.peasant])
        yield labelled(names[payment.peasant], f"{amount} = {sum_}")
    if outcome.scores:
        amount = terms.score(outcome.scores[outcome.landlord])
        yield labelled(names[outcome.landlord], _("{score} as the landlord", score=amount))


def stake(game: game_pb2.GameView) -> str:
    return _("Stake {stake:,} ×{times:,}", stake=game.rules.base_stake, times=game.multiplier)


def handicap(cards: int) -> str:
    if cards == 1:
        return _("Handicap 1: the peasant wins with 1 card left.")
    return _("Handicap {count}: the peasant wins with {count} cards left.", count=cards)


def handicap_status(game: game_pb2.GameView) -> str:
    """Returns a sentence about the handicap so far, or `""` if these rules can have none."""
    if (
        not terms.layout_of(game.rules).max_handicap
        or game.rules.bidding == rules_pb2.BIDDING_POINTS
    ):
        return ""
    if game.handicap:
        return handicap(game.handicap)
    if game.phase == game_pb2.PHASE_BIDDING:
        return _("No handicap yet. Each rob lets the peasant win with one more card left.")
    return _("No handicap: the peasant must play every card.")


def cards_left(game: game_pb2.GameView, seat: int) -> str:
    """Returns how many cards a seat holds, and how many it must play if that is fewer."""
    count, needed = game.cards_left[seat], game.cards_to_win[seat]
    held = _("1 card") if count == 1 else _("{count} cards", count=count)
    if game.to_act and needed < count:
        return _("{cards}, {count} to win", cards=held, count=needed)
    return held


def set_aside(cards: Sequence[cards_pb2.Card], wild: int = 0) -> str:
    return labelled(_("Set aside"), terms.cards(sorted(cards, key=lambda card: card.rank), wild))


def aside_count(game: game_pb2.GameView) -> str:
    """Returns the card counter's note that some unseen cards are in no hand, or `""`."""
    count = terms.layout_of(game.rules).aside_size
    return _("{count} are set aside", count=count) if count else ""


def invitation(view: TableView) -> str:
    """Returns what a seated player gives to friends: any room number, or else the invite code."""
    if view.room_number:
        return _("Room number {number}", number=view.room_number)
    return view.invite_code and _("Invite code {code}", code=view.invite_code)


def watch_code(view: TableView) -> str:
    return _("Spectators use the watch code {code}.", code=view.watch_code)


def wild_rank(game: game_pb2.GameView) -> str:
    return _("Wild: {rank}", rank=terms.rank(game.wild) + terms.WILD_MARK)


def counter(game: game_pb2.GameView) -> str:
    counts = sorted(Counter(card.rank for card in game.unseen).items())
    unseen = terms.join_list(
        f"{terms.rank(rank)}{terms.WILD_MARK * (rank == game.wild)}×{count}"
        for rank, count in counts
    )
    return " · ".join(filter(None, [labelled(_("Not yet seen"), unseen), aside_count(game)]))


def suggestion(advice: bot_pb2.Suggestion, earlier: Sequence[game_pb2.Step] = ()) -> str:
    """Returns a suggested move, written as the table writes a play, and its estimates."""
    facts = [terms.kind_of(advice.play)] if advice.HasField("play") else []
    if advice.HasField("win_chance"):
        facts.append(_("{chance} to win", chance=terms.percent(advice.win_chance)))
    if advice.HasField("expected_points"):
        facts.append(_("{points} points", points=terms.expected_points(advice.expected_points)))
    move = terms.brief_move(advice.play, advice.move.choice, earlier)
    return _("{cards} ({kind})", cards=move, kind=terms.join_list(facts)) if facts else move


def hint_order(by_points: bool) -> str:
    return _("Hints are in order of points.") if by_points else ""


def waiting(view: TableView) -> str:
    """Returns a sentence that says whom or what the table is waiting for."""
    names, seats = names_at(view), view.table.seats
    if view.HasField("void_time"):
        return _("The bots cannot play just now. The game waits, and is void if they stay away.")
    match view.table.status:
        case table_pb2.TABLE_STATUS_WAITING:
            taken = sum(seat.HasField("occupant") and not seat.away for seat in seats)
            return _(
                "Waiting for players: {taken} of {seats} seats are taken.",
                taken=taken,
                seats=len(seats),
            )
        case table_pb2.TABLE_STATUS_SHUFFLING:
            return _("Shuffling…")
        case table_pb2.TABLE_STATUS_CLOSED:
            return _("The table has closed.")
    late = view.game.to_act or [number for number, seat in enumerate(seats) if not seat.ready]
    return _("Waiting for {names}.", names=terms.join_list(names[seat] for seat in late))


def question(view: TableView) -> str:
    """Returns the prompt for the player's turn."""
    game = view.game
    if game.phase != game_pb2.PHASE_PLAYING:
        no, *others = (terms.choice(choice, game.history) for choice in game.choices)
        offer = _(" or ").join(filter(None, [terms.join_list(others), no]))
        return _("Your turn: {choices}?", choices=offer)
    if not game.HasField("to_beat"):
        return _("Your turn: lead any play.")
    values = {"play": terms.play(game.to_beat), "name": names_at(view)[game.last_player]}
    if game.legal_plays:
        return _("Your turn: beat {play} from {name}, or pass.", **values)
    return _("Your turn: you cannot beat {play} from {name}, so pass.", **values)
