"""The pages for the player's profile and past games."""

from collections.abc import Sequence
from functools import partial

from landlord.v1 import cards_pb2, game_pb2, player_pb2, table_pb2
from landlord.v1.records import replay
from landlord_clients.terminal.commands import parse_numbered
from landlord_clients.terminal.modes.coach.analysis import point_actions
from landlord_clients.terminal.modes.puzzles import play_puzzle
from landlord_clients.terminal.modes.reviews import review
from landlord_clients.terminal.pages import (
    PAGE_SIZE,
    Action,
    Context,
    Page,
    Pager,
    Row,
    browse,
    choose_once,
    confirm,
    offered,
)
from landlord_clients.terminal.records import save_record, share_record
from landlord_clients.terminal.table_session import Quit
from landlord_clients.terminal.words import narration, ratings, terms
from landlord_clients.terminal.words.columns import Number
from landlord_clients.terminal.words.language import _

_MAX_SPACED_CARDS = 20


async def profile(context: Context) -> None:
    client = context.client

    async def rename() -> None:
        request = player_pb2.GetSignInTermsRequest()
        most = (await client.call(request, player_pb2.GetSignInTermsResponse)).max_name_length
        if name := await context.front_end.ask(_("Name, of up to {most} characters:", most=most)):
            await client.rename(name)

    async def delete() -> None:
        await client.delete_guest()
        farewell = _("This player is deleted. The next start signs you in as a new guest.")
        await choose_once(context.front_end, Page(title=_("Profile"), notes=[farewell]))
        raise Quit

    async def ask_to_delete() -> None:
        warning = _("Your name, history, rating and coins are deleted for good.")
        await confirm(context.front_end, _("Delete this player"), warning, delete)

    def row(is_landlord: bool, stats: player_pb2.RoleStats) -> Row:
        rate = terms.percent(stats.win_rate) if stats.games else Number("–")
        return Row([terms.role(is_landlord), Number(stats.games), Number(stats.wins), rate])

    async def build() -> Page:
        me = await client.profile()
        rating = _(
            "Rating {rating:.0f} · rated games: {games}",
            rating=me.rating.value,
            games=me.rating.games,
        )
        return Page(
            title=_("Profile"),
            notes=[me.name, f"{rating} · {_('provisional')}" if me.rating.provisional else rating],
            columns=[_("Role"), _("Games"), _("Wins"), _("Win rate")],
            rows=[row(True, me.as_landlord), row(False, me.as_peasant)],
            actions=offered(
                (True, Action("h", _("History"), partial(history, context))),
                (me.guest, Action("r", _("Change your name"), rename)),
                (me.guest, Action("x", _("Delete this player"), ask_to_delete)),
            ),
        )

    await browse(context, build)


async def history(context: Context) -> None:
    pager = Pager()

    def row(game: player_pb2.GameSummary) -> Row:
        kind = _("Coin room") if game.HasField("coin_change") else terms.mode(game.mode)
        kind = _("Practice") if game.practice else game.tournament_name or kind
        cells = [
            terms.moment(game.end_time),
            terms.for_players(kind, len(game.players)),
            terms.join_list(
                terms.name(one) for s, one in enumerate(game.players) if s != game.seat
            ),
        ]
        if game.ending == game_pb2.ENDING_PLAYED_OUT:
            cells += [
                _("won") if game.won else _("lost"),
                terms.score(game.outcome.scores[game.seat]),
                _rating_cell(game),
            ]
        else:
            cells.append(_("gave up") if game.given_up else _("void"))
        return Row(cells, partial(show_game, context, game.game_id, summary=game))

    async def build() -> Page:
        request = player_pb2.ListGamesRequest(page_size=PAGE_SIZE, page_token=pager.token)
        listed = await context.client.call(request, player_pb2.ListGamesResponse)
        invitation = _("Choose a game to read, review or save.")
        return Page(
            title=_("History"),
            notes=[invitation if listed.games else _("You have not finished a game yet.")],
            columns=[
                _("When"),
                _("Mode"),
                _("With"),
                _("Result"),
                _("Score"),
                _("Rating"),
            ],
            rows=[*map(row, listed.games)],
            actions=pager.actions(listed.next_page_token),
        )

    await browse(context, build)


def _rating_cell(game: player_pb2.GameSummary) -> str:
    if game.rating_change.effect == table_pb2.RATING_EFFECT_NONE:
        return _("does not count")
    return Number(f"{game.rating_change.after:.0f}" if game.HasField("rating_change") else "")


def _dealt_text(cards: Sequence[cards_pb2.Card]) -> str:
    """Returns a dealt hand. Equal cards are joined if the hand would be too long for its row."""
    if len(cards) <= _MAX_SPACED_CARDS:
        return terms.cards(cards)
    return " ".join(terms.rank_groups(terms.hand_faces(cards, 0)))


async def show_game(
    context: Context,
    game_id: str,
    invite_code: str = "",
    summary: player_pb2.GameSummary | None = None,
) -> None:
    """Shows a game's record, from which the player can review, save or share it.

    `summary` is the game's line in the player's history, which says how it counted.
    """
    client = context.client
    record = await client.record(game_id, invite_code)
    ids = [player.player_id for player in record.players]
    seat = ids.index(client.player.player_id) if client.player.player_id in ids else None

    is_mine, handicap = seat is not None, replay(record)[-1].view(None).handicap

    async def open_review() -> None:
        if await review(context, game_id):
            await play_puzzle(context, record.contest_id)

    async def study() -> None:
        question = _("Before which move, from 1 to {most}?", most=len(record.steps))
        if typed := (await context.front_end.ask(question)).strip():
            steps = parse_numbered([*range(len(record.steps))], typed)
            await browse(context, partial(before_step, steps))

    async def before_step(steps: int) -> Page:
        step, names = record.steps[steps], terms.names(record.players, seat)
        return Page(
            title=f"{_('Move')} {steps + 1}",
            notes=[narration.labelled(names[step.seat], terms.step(step, record.steps[:steps]))],
            actions=point_actions(context, record, steps, invite_code),
        )

    async def save() -> None:
        context.front_end.show_notice(await save_record(client, game_id, invite_code))

    async def share() -> None:
        context.front_end.show_notice(await share_record(client, game_id))

    async def build() -> Page:
        names = terms.names(record.players, seat)
        dealt = [
            Row(["", name, _("dealt {cards}", cards=_dealt_text(hand.cards))])
            for name, hand in zip(names, record.hands, strict=False)
        ]
        if record.kitty:
            dealt.append(Row(["", _("Kitty"), terms.cards(record.kitty)]))
        if record.aside:
            dealt.append(Row(["", _("Set aside"), terms.cards(record.aside)]))
        steps = [
            Row(
                [Number(index + 1), names[step.seat], terms.step(step, record.steps[:index])],
                marked=step.seat == seat,
            )
            for index, step in enumerate(record.steps)
        ]
        actions = offered(
            (is_mine, Action("r", _("Review"), open_review)),
            (context.allowed.coach and record.steps, Action("a", _("Analyse or play on"), study)),
            (True, Action("s", _("Save"), save)),
            (is_mine and context.server, Action("h", _("Share a link"), share)),
        )
        verdict = [narration.result_line(record.ending, record.outcome, seat, len(names))]
        if summary and summary.given_up:
            verdict = [_("You gave this game up, so it counts as lost.")]
        elif summary and summary.HasField("rating_change"):
            verdict.append(ratings.describe(summary.rating_change))
        if record.HasField("practice"):
            verdict.append(_("This is practice, and counts for nothing."))
        return Page(
            title=f"{_('Record')} · {terms.for_players(terms.mode(record.mode), len(names))}",
            notes=[
                *verdict,
                *narration.payments(record.outcome, record.steps, record.rules.base_stake, names),
                *([narration.handicap(handicap)] if handicap else []),
            ],
            columns=["", _("Player"), _("Move")],
            rows=dealt + steps,
            actions=actions,
        )

    await browse(context, build)
