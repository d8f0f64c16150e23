"""Formats the results of a match or a round robin as text, JSON or SVG."""

from collections.abc import Mapping, Sequence
from typing import Any

from landlord.rules import STANDARD
from landlord.v1.records import format_rules
from landlord_clients.ai.adapters.external_agents import as_external_agent
from landlord_clients.ai.arena.pairs import Match, Pair, load_cached, side_bots
from landlord_clients.ai.arena.plot import draw_ratings, text_bars
from landlord_clients.ai.arena.stats import BotRating, fit_ratings, summarise

_OTHER_SEATS = {
    2: ("in the other", "as peasant"),
    3: ("in two", "as peasants"),
    4: ("in three", "as peasants"),
}
"""By the number of players: the label of A's second game, in whole games and in card play alone."""


class ArenaReport:
    def __init__(self, matches: Sequence[Match], rounds: Sequence[Sequence[Pair]]) -> None:
        """`rounds[deal][match]` is the pair of games that a match played on a deal."""
        self._first_match, self._deals = matches[0], len(rounds)
        self._results: Mapping[tuple[str, str], Sequence[Pair]] = {
            (match.a, match.b): pairs
            for match, pairs in zip(matches, zip(*rounds, strict=True), strict=True)
        }

    def as_json(self) -> dict[str, Any]:
        match = self._first_match
        terms = {"deals": self._deals, "seed": match.seed, "full": match.full}
        if match.rules.layout.max_handicap and not match.full:
            terms["handicap"] = match.handicap
        about = {**terms, "rules": format_rules(match.rules), "bidders": self._bidders()}
        matches = [{"a": a, "b": b, **summarise(pairs)} for (a, b), pairs in self._results.items()]
        if len(matches) == 1:
            return {"a": match.a, "b": match.b, **about, **matches[0]}
        ratings = [row._asdict() for row in fit_ratings(self._results)]
        return {**about, "ratings": ratings, "matches": matches}

    def as_text(self) -> str:
        lines = self._match_lines() if len(self._results) == 1 else self._round_robin_lines()
        notes = [f"{bidder} bids and doubles for {bot}." for bot, bidder in self._bidders().items()]
        return "\n".join([*lines, *notes])

    def as_svg(self) -> str:
        return draw_ratings(
            fit_ratings(self._results), f"Ratings with 95% intervals: {self._describe_deals()}"
        )

    def _bidders(self) -> dict[str, str]:
        """Returns the bidder's name for each external agent that does not make its own bids."""
        match = self._first_match
        sides = [side for pairing in self._results for side in pairing] if match.full else []
        bots = [bot for side in sides for bot in side_bots(side)]
        agents = {
            bot: as_external_agent(load_cached(bot, match.bidder, match.seed)) for bot in bots
        }
        return {
            bot: agent.bidder
            for bot, agent in agents.items()
            if agent and not agent.bids_under(match.rules)
        }

    def _describe_deals(self) -> str:
        deals = f"{self._deals:,} paired {'deal' if self._deals == 1 else 'deals'}"
        match = self._first_match
        if match.rules.players != STANDARD.players:
            deals += f" for {match.rules.players} players"
        handicap = f", with a handicap of {match.handicap}" if match.handicap else ""
        return f"{deals}, {'whole games' if match.full else 'card play only'}{handicap}"

    def _match_lines(self) -> list[str]:
        (((a, b), pairs),) = self._results.items()
        result = summarise(pairs)
        seats, peasants = _OTHER_SEATS[self._first_match.rules.players]
        alone, as_two = (
            ("in one seat", seats) if self._first_match.full else ("as landlord", peasants)
        )
        spread = "" if result["points_ci95"] is None else f" ± {result['points_ci95']:.2f}"
        return [
            f"{a} against {b}, {self._describe_deals()}",
            f"  win rate       {result['win_rate']:.3f} ± {result['ci95']:.3f}"
            f"  ({result['win_rate_alone']:.3f} {alone}, {result['win_rate_as_two']:.3f} {as_two})",
            f"  points a game  {result['points_per_game']:+.2f}{spread}"
            f"  ({result['points_alone']:+.2f} {alone}, {result['points_as_two']:+.2f} {as_two})",
            f"  time a move    {result['mean_move_ms']:.2f} ms,"
            f" and {result['p99_move_ms']:.2f} at p99",
        ]

    def _round_robin_lines(self) -> list[str]:
        ratings = fit_ratings(self._results)
        width = max(len(row.bot) for row in ratings)
        lines = [f"{len(ratings)} bots, every two on {self._describe_deals()}", ""]
        lines.append(f"  {'':<{width}}  {'rating':>12}  win rate")
        lines += [
            f"  {row.bot:<{width}}  {_with_interval(row):>12}  {row.win_rate:8.3f}  {bar}"
            for row, bar in zip(ratings, text_bars(ratings), strict=True)
        ]
        lines += ["", f"  {'A':<{width}}  {'B':<{width}}  {'A wins':<13}  its points a game"]
        for (a, b), pairs in self._results.items():
            result = summarise(pairs)
            spread = "" if result["points_ci95"] is None else f" ± {result['points_ci95']:.2f}"
            lines.append(
                f"  {a:<{width}}  {b:<{width}}  {result['win_rate']:.3f} ± {result['ci95']:.3f}"
                f"  {result['points_per_game']:+.2f}{spread}"
            )
        return lines


def _with_interval(row: BotRating) -> str:
    return f"{row.rating:+.0f} ± {row.ci95:.0f}"
