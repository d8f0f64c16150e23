"""The `landlord replay` command, which checks saved games, lists them and steps through one."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from landlord_clients.cli.errors import CommandError

if TYPE_CHECKING:
    from landlord.v1.record_pb2 import GameRecord

NumberedRecord = tuple[int, "GameRecord"]

_MAX_NAMES_LISTED = 10
_SEAT_NUMBERS = "0", "1", "2", "3"


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A record as text or JSON, or many as JSON Lines or an array; - reads the input.",
        ),
    ],
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Of many games, only this one.")
    ] = None,
    lost_by: Annotated[
        str | None,
        typer.Option(metavar="SIDE", help="Only the losses of a name, landlord or peasants."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only say whether it is valid.")] = False,
    whole: Annotated[
        bool, typer.Option("--all", help="Print every move at once, as into a pipe.")
    ] = False,
    review: Annotated[
        str | None,
        typer.Option(
            metavar="WHO",
            help="Judge the moves of a seat, from 0, or of a name. Of many games, sum them up.",
        ),
    ] = None,
    to: Annotated[
        Literal["text", "json"] | None, typer.Option(help="Print the record in this format.")
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(help="The code page of a file that is not Unicode: gbk, big5, cp1252..."),
    ] = None,
    lang: Annotated[
        Literal["en", "zh"] | None,
        typer.Option(envvar="LANDLORD_LANG", help="The language. Default: the locale's."),
    ] = None,
) -> None:
    """Check a saved game and step through it, or list the games of a file that has many.

    It checks that every move is legal, that the score is right, and that the cards come from the
    seed that the server committed to. If not, it prints the line and the cause, and exits with 1.
    """
    from itertools import chain, islice

    from landlord_clients.terminal.words import language

    if check + whole + bool(to) > 1:
        raise CommandError("choose one of --check, --all and --to")
    if review is not None and (check or to):
        raise CommandError("--review goes with the moves, so not with --check or --to")
    if game and lost_by:
        raise CommandError("choose one of --game and --lost-by")
    language.set_language(lang or language.locale_language())
    stepping = sys.stdin.isatty() and sys.stdout.isatty() and not whole
    with closing(_read(file, encoding, game or 1)) as read:
        first = list(islice(read, 1 if game else 2))
        if not first:
            raise CommandError(f"{file} has no game {game}" if game else f"{file} has no games")
        if len(first) == 1 and not lost_by:
            _show_one(first[0][1], check, to, stepping, review)
            return
        games = _losses(chain(first, read), lost_by) if lost_by else chain(first, read)
        if review is None:
            _show_many(games, check, to, whole, stepping)
        else:
            _show_weaknesses(games, review)


def _read(file: str, encoding: str | None, first: int) -> Generator[NumberedRecord, None, None]:
    from landlord.v1 import records

    try:
        with open(0 if file == "-" else file, "rb", closefd=file != "-") as opened:
            yield from enumerate(records.read_records(opened, encoding, skip=first - 1), first)
    except records.RecordError as error:
        raise CommandError(f"{file}: {error}") from None
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from None


def _losses(games: Iterable[NumberedRecord], side: str) -> Iterator[NumberedRecord]:
    """Yields the games that `side` lost. `side` is a player's name, `landlord` or `peasants`."""
    names: set[str] = set()
    for number, record in games:
        outcome = record.outcome
        names.update(
            p.name for p in record.players if len(names) < _MAX_NAMES_LISTED or p.name == side
        )
        for seat, player in enumerate(record.players if outcome.scores else ()):
            role = "landlord" if seat == outcome.landlord else "peasants"
            if side in (player.name, role) and (role == "landlord") != outcome.landlord_won:
                yield number, record
                break
    if side not in {*names, "landlord", "peasants"}:
        known = ", ".join(map(repr, sorted(names)))
        raise CommandError(f"nobody is called {side!r}: choose landlord, peasants, or from {known}")


def _seats_of(games: Iterable[NumberedRecord], who: str) -> Iterator[tuple["GameRecord", int]]:
    """Yields each game with the first seat that `who` names, by its number or its player's name."""
    names: set[str] = set()
    most_seats, is_found = 0, False
    for _, record in games:
        most_seats = max(most_seats, len(record.players))
        names.update(p.name for p in record.players if p.name and len(names) < _MAX_NAMES_LISTED)
        for seat, player in enumerate(record.players):
            if who == (str(seat) if who in _SEAT_NUMBERS else player.name):
                is_found = True
                yield record, seat
                break
    if most_seats and not is_found:
        seats = f"seats 0 to {most_seats - 1}"
        if who.isdecimal():
            raise CommandError(f"--review: this file has {seats}, not {who}")
        known = "".join(f", or {name!r}" for name in sorted(names))
        raise CommandError(f"--review: nobody is called {who!r}: choose from {seats}{known}")


def _show_weaknesses(games: Iterable[NumberedRecord], who: str) -> None:
    from landlord_clients.cli.local_review import summarise_records
    from landlord_clients.cli.replay_text import weaknesses_text
    from landlord_clients.terminal.words.language import _

    def show_progress(count: int) -> None:
        if sys.stderr.isatty():
            print(_("Games reviewed: {count:,}", count=count), end="\r", file=sys.stderr)

    report = summarise_records(_seats_of(games, who), show_progress)
    print(weaknesses_text(report, sys.stdout.encoding))


def _show_one(
    record: "GameRecord", check: bool, to: str | None, stepping: bool, review: str | None
) -> None:
    from landlord.v1 import records
    from landlord_clients.cli.replay_text import ReplayText, step_through

    if to:
        write = records.to_text if to == "text" else records.to_json
        sys.stdout.buffer.write(write(record).encode())
        return
    seats = [] if review is None else [seat for _, seat in _seats_of([(1, record)], review)]
    if len(seats) > 1:
        raise CommandError(f"--review: several seats are called {review!r}, so give a number")
    replay = ReplayText(record, sys.stdout.encoding)
    print(replay.check_summary())
    if check:
        return
    print(f"\n{replay.heading()}\n", flush=True)
    if seats:
        from landlord_clients.cli.local_review import review_record

        replay.review = review_record(record, seats[0])
        print(f"{replay.review_summary()}\n")
    if stepping:
        step_through(replay)
    else:
        print(replay.all_moves())


def _show_many(
    games: Iterable[NumberedRecord], check: bool, to: str | None, whole: bool, stepping: bool
) -> None:
    from landlord.v1 import records
    from landlord_clients.cli.replay_text import ReplayText, choose_games, summary_line
    from landlord_clients.terminal.words.language import _

    if to == "text":
        raise CommandError("the text format holds one game: choose it with --game")
    count, kept = 0, {}
    for number, record in games:
        count += 1
        if to:
            sys.stdout.buffer.write(records.to_json_line(record).encode())
        elif not check:
            print(summary_line(number, record, sys.stdout.encoding))
        if whole:
            print(f"\n{ReplayText(record, sys.stdout.encoding).all_moves()}\n")
        if stepping and not (check or to):
            kept[str(number)] = record.SerializeToString()
    if not to:
        print(_("Games: {count:,}, each checked.", count=count))
    if kept:
        choose_games(kept, sys.stdout.encoding)
