"""The text for a tournament: its status, its fee and prizes, and a knockout's round and cut."""

from collections.abc import Iterator

from landlord.v1 import tournament_pb2 as api
from landlord_clients.terminal.words import terms
from landlord_clients.terminal.words.columns import printable
from landlord_clients.terminal.words.language import _


def is_knockout(tournament: api.Tournament) -> bool:
    return tournament.terms.format == api.TOURNAMENT_FORMAT_KNOCKOUT


def title(tournament: api.Tournament) -> str:
    return printable(tournament.name) or _("Tournament")


def format_name(knockout: bool) -> str:
    return _("Knockout") if knockout else _("Duplicate")


def status(tournament: api.Tournament) -> str:
    rounds = tournament.terms.rounds
    if not is_knockout(tournament):
        deals = rounds * tournament.terms.deals_per_round
        running = _("{scored} of {deals} deals scored", scored=tournament.deals_scored, deals=deals)
    elif tournament.round:
        running = _("Round {number} of {rounds}", number=tournament.round, rounds=rounds)
    else:
        running = _("Drawing the tables")
    return {
        api.TOURNAMENT_STATUS_REGISTERING: _("Open for registration"),
        api.TOURNAMENT_STATUS_RUNNING: running,
        api.TOURNAMENT_STATUS_FINISHED: _("Finished"),
        api.TOURNAMENT_STATUS_CANCELLED: _("Cancelled"),
    }.get(tournament.status, "?")


def cancellation(tournament: api.Tournament) -> str:
    """Returns why a cancelled tournament was cancelled."""
    return {
        api.CANCELLATION_BY_ORGANISER: _("The host cancelled this tournament."),
        api.CANCELLATION_BY_OPERATOR: _("The operator cancelled this tournament."),
        api.CANCELLATION_NO_ENTRANTS: _("It was cancelled, because nobody registered."),
        api.CANCELLATION_NOT_STARTED: _("It was cancelled, because nobody started it in a day."),
        api.CANCELLATION_ORGANISER_GONE: _("It was cancelled, because its host has gone."),
    }.get(tournament.cancellation, _("The tournament was cancelled."))


def host(tournament: api.Tournament) -> str:
    name = tournament.organiser.name and terms.name(tournament.organiser)
    return name and _("Host: {name}", name=name)


def fee_and_prizes(tournament: api.Tournament) -> Iterator[str]:
    if fee := tournament.terms.entry_fee:
        yield _("Entry fee: {coins:,}", coins=fee)
    prizes, first = [], 1
    for prize in tournament.terms.prizes:
        last = first + (prize.places or 1) - 1
        places = f"{first}–{last}" if last > first else first
        prizes.append(_("#{places} {coins:,}", places=places, coins=prize.coins))
        first = last + 1
    if prizes:
        yield _("Prizes: {prizes}", prizes=terms.join_list(prizes))


def knockout_progress(tournament: api.Tournament) -> str:
    """Returns a knockout's round, its cut, and the place of a player who is still in it."""
    parts, entry, now = [status(tournament)], tournament.entry, tournament.knockout
    if tournament.status == api.TOURNAMENT_STATUS_RUNNING and now.entrants:
        cut = _("top {cut:,} of {count:,} go through", cut=now.cut, count=now.entrants)
        parts.append(cut if now.cut else _("final table"))
    if entry.place and not entry.knocked_out:
        parts.append(_("your place: {place:,}", place=entry.place))
    return " · ".join(parts)


def own_result(tournament: api.Tournament) -> Iterator[str]:
    """Yields sentences on how the tournament has ended for the player, if it has."""
    entry, count = tournament.entry, tournament.entrant_count
    if tournament.status == api.TOURNAMENT_STATUS_CANCELLED:
        yield cancellation(tournament)
    if tournament.removed:
        yield _("The host has removed you.")
    elif entry.knocked_out:
        yield _("You are out, in place {place:,} of {count:,}.", place=entry.place, count=count)
    elif entry.place == 1 and tournament.status == api.TOURNAMENT_STATUS_FINISHED:
        yield _("You have won the knockout!")
    if entry.prize:
        yield _("Your prize is {coins:,} coins.", coins=entry.prize)
    cancelled = tournament.status == api.TOURNAMENT_STATUS_CANCELLED
    if cancelled and tournament.HasField("entry") and tournament.terms.entry_fee:
        yield _("Your entry fee is returned.")
