"""Prints the responses of `landlord admin`, as aligned tables or as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.cells import cell_len

from landlord.rules import format_cards
from landlord.v1 import (
    admin_pb2,
    bot_pb2,
    coins_pb2,
    convert,
    game_pb2,
    lobby_pb2,
    player_pb2,
    record_pb2,
    table_pb2,
    tournament_pb2,
)
from landlord_clients.cli import tournament_reports

Rows = Sequence[Sequence[object]]

_TABLE_HEADINGS = "table mode status players room"
_ROOM_HEADINGS = "room name coins seats stake min max fee aids bots"


def plain(text: str) -> str:
    """Escapes, as JSON does, any character that could control a terminal."""
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def print_json(answer: Message | str) -> None:
    fields = {answer: True} if isinstance(answer, str) else MessageToDict(answer)
    typer.echo(plain(json.dumps(fields, ensure_ascii=False)).encode())


def print_tables(answer: Message | str) -> None:
    typer.echo("\n\n".join(_aligned(rows) for rows in _tables(answer) if rows))


def _aligned(rows: Rows) -> str:
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )


def _tables(answer: Message | str) -> Iterator[Rows]:
    """Yields the rows of each table to print for a response."""
    match answer:
        case admin_pb2.LookUpPlayerResponse(player=player, ban=ban):
            until = _time(ban.end_time) if ban.HasField("end_time") else "lifted"
            tallies = player.as_landlord, player.as_peasant
            yield _key_value_rows(
                user=answer.user_id or "(a guest)",
                player=player.player_id,
                name=player.name,
                since=_time(player.create_time),
                games=f"{sum(t.games for t in tallies)}, won {sum(t.wins for t in tallies)}",
                rating=round(player.rating.value),
                coins=_balance(answer.wallet),
                data=player.data,
                card_counter="yes" if answer.card_counter else "",
                banned=ban.reason and f"until {until}: {ban.reason}",
            )
            yield _with_headings(_TABLE_HEADINGS, map(_table_row, answer.tables))
        case admin_pb2.AddCoinsResponse():
            made = "was made before" if answer.repeated else "made"
            yield _key_value_rows(transfer=made, coins=_balance(answer.wallet))
        case player_pb2.ListLedgerResponse():
            rows = _with_headings("time cause amount balance for", map(_ledger_row, answer.entries))
            yield rows or [["The balance has not changed."]]
        case admin_pb2.AuditCoinsResponse():
            yield from _audit(answer)
        case lobby_pb2.Room():
            yield _with_headings(_ROOM_HEADINGS, [_room_row(answer)])
        case lobby_pb2.ListRoomsResponse():
            yield _with_headings(
                f"{_ROOM_HEADINGS} waiting playing",
                (
                    (*_room_row(one.room), one.waiting, one.playing)
                    for one in (*answer.rooms, *answer.queues)
                ),
            )
        case admin_pb2.ListLiveTablesResponse():
            yield _with_headings(_TABLE_HEADINGS, map(_table_row, answer.tables))
            yield _key_value_rows(live_tables=answer.total_size)
        case admin_pb2.ListOnlinePlayersResponse():
            yield _with_headings(
                "user player name room table",
                (
                    (one.user_id, one.player.player_id, one.player.name, one.room_id, one.table_id)
                    for one in answer.players
                ),
            )
            yield _key_value_rows(online=answer.total_size)
        case player_pb2.ListGamesResponse():
            rows = _with_headings(
                "game ended mode ending score players", map(_game_row, answer.games)
            )
            yield rows or [["No games are kept."]]
        case admin_pb2.LookUpMatchResponse():
            is_there = answer.HasField("table")
            yield from (
                _table(answer.table) if is_there else [_key_value_rows(table=answer.table_id)]
            )
            yield from _results(answer.results, [answer.series] * answer.HasField("series"))
        case admin_pb2.ListResultsResponse():
            yield from _results(answer.results, answer.series)
            yield _key_value_rows(cursor=answer.cursor)
        case table_pb2.TableView(game=game):
            yield from _table(answer.table)
            yield _key_value_rows(
                game=answer.game_id,
                phase=_enum_text(game_pb2.Phase, game.phase),
                landlord=game.landlord if game.HasField("landlord") else "",
                cards_left=_joined(game.cards_left),
                to_act=_joined(game.to_act),
                deadline=_time(answer.deadline),
            )
            yield _with_headings("seat move", ((step.seat, _move(step)) for step in game.history))
        case record_pb2.GameRecord():
            yield from _record(answer)
        case admin_pb2.IssueTokenResponse():
            yield _key_value_rows(token=answer.token, player=answer.player.player_id)
        case admin_pb2.CreateMatchResponse():
            yield _key_value_rows(table=answer.table_id, invite_code=answer.invite_code)
        case tournament_pb2.GetStandingsResponse() | tournament_pb2.ListTournamentsResponse():
            yield from tournament_reports.tables(answer)
        case admin_pb2.VoidTableResponse():
            yield _key_value_rows(last_game=_enum_text(game_pb2.Ending, answer.ending) or "none")
        case _:
            yield [[f"{answer}.".capitalize()]]


def _table(table: table_pb2.Table) -> Iterator[Rows]:
    series = table.series
    yield _key_value_rows(
        table=table.table_id,
        status=_enum_text(table_pb2.TableStatus, table.status),
        series=f"{len(series.sheet)} of {series.games} games" if series.games else "",
    )
    yield _with_headings(
        "seat name player score purse state", map(_seat_row, range(len(table.seats)), table.seats)
    )


def _audit(audit: admin_pb2.AuditCoinsResponse) -> Iterator[Rows]:
    names = [
        "put_in",
        "balances",
        "fees",
        "house_net",
        "discrepancy",
        "held",
        "prizes",
        "deleted",
        "players",
    ]
    both = audit.coins, audit.play_coins
    yield [
        ("", "COINS", "PLAY COINS"),
        *((name.replace("_", " "), *(f"{getattr(one, name):,}" for one in both)) for name in names),
    ]
    yield _key_value_rows(
        overdrawn=_joined(audit.overdrawn_player_ids), adds_up="yes" if audit.adds_up else "no"
    )


def _balance(wallet: coins_pb2.Wallet) -> str:
    play = " play coins" if wallet.currency == coins_pb2.CURRENCY_PLAY_COINS else ""
    return f"{wallet.balance:,}{play}" + (f", {wallet.held:,} held" if wallet.held else "")


def _ledger_row(entry: coins_pb2.LedgerEntry) -> Sequence[object]:
    what = entry.transfer_id, entry.note, entry.room_id, entry.game_id, entry.tournament_id
    cause = _enum_text(coins_pb2.LedgerCause, entry.cause)
    return _time(entry.time), cause, f"{entry.amount:+,}", f"{entry.balance:,}", _joined(what)


def _room_row(room: lobby_pb2.Room) -> Sequence[object]:
    rules = convert.rules_from_proto(room.rules)
    return (
        room.room_id,
        room.name,
        _enum_text(coins_pb2.Currency, room.currency),
        rules.players,
        rules.base_stake,
        *(f"{coins:,}" if coins else "" for coins in (room.min_coins, room.max_coins, room.fee)),
        _joined(aid.name for aid, _ in room.aids.ListFields()),
        _enum_text(bot_pb2.BotLevel, room.bot_level),
    )


def _record(record: record_pb2.GameRecord) -> Iterator[Rows]:
    yield _key_value_rows(
        game=record.game_id,
        match=record.match_id,
        room=record.room_id,
        fee=record.fee or "",
        dealt=_time(record.start_time),
        ended=_time(record.end_time),
        ending=_enum_text(game_pb2.Ending, record.ending),
        landlord=record.landlord if record.HasField("landlord") else "",
        kitty=format_cards(convert.cards_from_proto(record.kitty)),
        aside=format_cards(convert.cards_from_proto(record.aside)),
        purses=_joined(purse or "none" for purse in record.purses),
    )
    hands = [format_cards(convert.cards_from_proto(hand.cards)) for hand in record.hands]
    names = [one.name for one in record.players]
    scores = record.outcome.scores or [0] * len(names)
    seats = zip(range(len(names)), record.user_ids, names, scores, hands, strict=True)
    yield _with_headings("seat user name score dealt", seats)
    start = record.start_time.ToDatetime()
    times = [start + timedelta(seconds=seconds) for seconds in record.step_seconds]
    happened: list[tuple[datetime | None, int, str, str]] = [
        (times[n] if times else None, step.seat, _move(step), _enum_text(game_pb2.Actor, actor))
        for n, (step, actor) in enumerate(zip(record.steps, record.actors, strict=True))
    ]
    for event in record.connections:
        what = "connected" if event.connected else "connection lost"
        happened.append((event.time.ToDatetime(), event.seat, what, ""))
    happened.sort(key=lambda row: row[0] or datetime.min)
    rows = ((f"{time:%H:%M:%S.%f}"[:-3] if time else "", *rest) for time, *rest in happened)
    yield _with_headings("utc seat what by", rows)


def _results(
    games: Iterable[admin_pb2.GameResult], series: Iterable[admin_pb2.SeriesResult]
) -> Iterator[Rows]:
    yield _with_headings(
        "game match ended ending scores",
        (_result_row(one.game_id, one, _enum_text(game_pb2.Ending, one.ending)) for one in games),
    )
    yield _with_headings(
        "series match ended ending totals",
        (
            _result_row(s.table_id, s, _enum_text(table_pb2.SeriesEnding, s.series.ending))
            for s in series
        ),
    )


def _result_row(
    name: str, result: admin_pb2.GameResult | admin_pb2.SeriesResult, ending: str
) -> Sequence[object]:
    scores = _joined(f"{s.user_id or s.occupant.name} {s.score:+}" for s in result.seats)
    return name, result.match_id, _time(result.end_time), ending, scores


def _table_row(table: table_pb2.Table) -> Sequence[object]:
    mode, status = (
        _enum_text(table_pb2.Mode, table.mode),
        _enum_text(table_pb2.TableStatus, table.status),
    )
    names = _joined(seat.occupant.name for seat in table.seats)
    return table.table_id, mode, status, names, table.room_id


def _seat_row(number: int, seat: table_pb2.Seat) -> Sequence[object]:
    state = (flag for flag in ("away", "autoplay", "agrees_to_end") if getattr(seat, flag))
    purse = seat.purse if seat.HasField("purse") else ""
    return number, seat.occupant.name, seat.occupant.player_id, seat.score, purse, _joined(state)


def _game_row(game: player_pb2.GameSummary) -> Sequence[object]:
    score = f"{game.outcome.scores[game.seat]:+}" if game.outcome.scores else ""
    mode, ending = _enum_text(table_pb2.Mode, game.mode), _enum_text(game_pb2.Ending, game.ending)
    names = _joined(player.name for player in game.players)
    return game.game_id, _time(game.end_time), mode, ending, score, names


def _key_value_rows(**facts: object) -> Rows:
    """Returns a row for each keyword argument that is not empty."""
    return [(name.replace("_", " "), fact) for name, fact in facts.items() if fact != ""]


def _with_headings(headings: str, rows: Iterable[Sequence[object]]) -> Rows:
    """Returns the rows under a row of headings, or nothing if there are no rows."""
    listed = list(rows)
    return [headings.upper().split(), *listed] if listed else []


def _move(step: game_pb2.Step) -> str:
    return str(convert.step_from_proto(step).move)


def _joined(items: Iterable[object]) -> str:
    return ", ".join(filter(None, map(str, items)))


def _enum_text(enum: Any, number: int) -> str:
    """Returns an enum value's name without its prefix, or its number if the value is unknown."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    name: str = enum.Name(number) if number in enum.values() else str(number)
    return name.removeprefix(prefix).lower().replace("_", " ") if number else ""


def _time(time: Any) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC" if time.seconds else ""
