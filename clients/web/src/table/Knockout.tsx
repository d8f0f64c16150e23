// A knockout's round, its cut and the player's place, for its page and its tables.
import type { TournamentInfo } from "landlord-war";
import { formatNumber, t } from "../words";
import { isOver } from "./tournament";

export const roundOf = ({ round, terms, knockout }: TournamentInfo) =>
  knockout?.cut ? t().knockout.round(round, terms?.rounds ?? round) : t().knockout.finalTable;

export function cutOf({ knockout }: TournamentInfo): string {
  const { cut = 0, entrants = 0 } = knockout ?? {};
  return cut ? t().knockout.goThrough(formatNumber(cut), formatNumber(entrants)) : "";
}

/** Returns where the player stands: their place now, or how the tournament ended for them. */
export function placeOf(tournament: TournamentInfo): string {
  const { entry, entrantCount, status } = tournament;
  if (!entry || status === "cancelled") return "";
  const [place, all] = [formatNumber(entry.place), formatNumber(entrantCount)];
  const words = t().knockout;
  const standing = entry.knockedOut
    ? words.youAreOut(place, all)
    : isOver(tournament)
      ? words.youFinished(place, all)
      : words.yourPlace(place);
  const prize = entry.prize && words.youWon(formatNumber(entry.prize));
  return [entry.place && standing, prize].filter(Boolean).join(" · ");
}

/** The same in two short lines, for a table's toolbar. */
export function KnockoutProgress({ tournament }: { tournament: TournamentInfo }) {
  const { entry, knockout } = tournament;
  const place = entry?.place && t().knockout.shortPlace(entry.place);
  const cut = knockout?.cut && t().knockout.shortCut(knockout.cut);
  return (
    <small class="rung knockout" title={cutOf(tournament)}>
      <span>{roundOf(tournament)}</span>
      <span>{[place, cut].filter(Boolean).join(" · ")}</span>
    </small>
  );
}
