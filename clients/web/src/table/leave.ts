// Leaving a table or a tournament, and the confirmations for each.

import type { Mode, TableInfo } from "landlord-war";
import { call } from "../api";
import { confirmAction } from "../ui/confirmation";
import { t } from "../words";
import { forgetSeat } from "./seatHistory";

export const isMasterMode = (mode: Mode) => mode === "ladder" || mode === "puzzle";

/** Returns the route of the page that leads to this table, such as its tournament's page. */
export function pageOf({ mode, contestId, currency }: TableInfo): string[] {
  if (currency) return [];
  if (mode === "tournament") return ["tournament", contestId];
  return [isMasterMode(mode) ? "master" : mode === "rated" ? "competition" : "leisure"];
}

/**
 * Returns whether the game waits while its player is away. It does so if it has only one person and
 * no clock.
 */
export function waitsForItsPlayer({ status, rules, seats }: TableInfo): boolean {
  const alone = seats.filter(({ occupant }) => occupant?.playerId).length === 1;
  return alone && status === "playing" && rules?.playTime?.unlimited === true;
}

export async function leave({ tableId }: TableInfo): Promise<void> {
  forgetSeat(tableId);
  await call("LeaveTable", { tableId });
}

/**
 * Asks whether to leave a tournament. Leaving ends a `solo` tournament, which is against bots only.
 */
export function askToWithdraw(tournamentId: string, solo: boolean, then = () => {}): void {
  confirmAction({
    title: solo ? t().giveUp : t().withdraw,
    warning: solo ? t().giveUpWarning : t().withdrawWarning,
    no: t().keepPlaying,
    action: () => call("LeaveTournament", { tournamentId }).then(then),
  });
}

export function askToLeave(table: TableInfo, then: () => void): void {
  const givesUp = waitsForItsPlayer(table);
  const playing = table.status === "playing";
  const warnings: Partial<Record<Mode, string>> = {
    ladder: t().giveUpRung,
    puzzle: t().giveUpPuzzle,
    leisure: table.series && !givesUp ? t().series.leaveWarning : undefined,
  };
  confirmAction({
    title: givesUp ? t().giveUp : t().leaveTable,
    warning: warnings[table.mode] ?? (playing ? t().leaveWarning : t().leaveSeatWarning),
    yes: givesUp ? t().giveUp : t().leave,
    no: playing ? t().keepPlaying : t().cancel,
    action: () => leave(table).then(then),
  });
}
