// Leaving a table or a tournament, and the confirmations for each.
import { tables, tournaments } from "../api";
import { Mode, type Table, TableStatus } from "../gen/landlord/v1/table_pb";
import { confirmAction } from "../ui/confirmation";
import { t } from "../words";
import { forgetSeat } from "./seatHistory";

/** Returns the route of the page that leads to this table, such as its tournament's page. */
export function pageOf({ mode, contestId }: Table): string[] {
  if (mode === Mode.TOURNAMENT) return ["tournament", contestId];
  return [mode >= Mode.LADDER ? "master" : mode === Mode.RATED ? "competition" : "leisure"];
}

/**
 * Returns whether the game waits while its player is away. It does so if it has only one person and
 * no clock.
 */
export function waitsForItsPlayer({ status, rules, seats }: Table): boolean {
  const alone = seats.filter(({ occupant }) => occupant?.playerId).length === 1;
  return alone && status === TableStatus.PLAYING && rules?.playTime?.limit.case === "unlimited";
}

export async function leave({ tableId }: Table): Promise<void> {
  forgetSeat(tableId);
  await tables.leaveTable({ tableId });
}

/**
 * Asks whether to leave a tournament. Leaving ends a `solo` tournament, which is against bots only.
 */
export function askToWithdraw(tournamentId: string, solo: boolean, then = () => {}): void {
  confirmAction({
    title: solo ? t().giveUp : t().withdraw,
    warning: solo ? t().giveUpWarning : t().withdrawWarning,
    no: t().keepPlaying,
    action: () => tournaments.leaveTournament({ tournamentId }).then(then),
  });
}

export function askToLeave(table: Table, then: () => void): void {
  const givesUp = waitsForItsPlayer(table);
  const playing = table.status === TableStatus.PLAYING;
  const warnings: Partial<Record<Mode, string>> = {
    [Mode.LADDER]: t().giveUpRung,
    [Mode.PUZZLE]: t().giveUpPuzzle,
    [Mode.LEISURE]: table.series && !givesUp ? t().series.leaveWarning : undefined,
  };
  confirmAction({
    title: givesUp ? t().giveUp : t().leaveTable,
    warning: warnings[table.mode] ?? (playing ? t().leaveWarning : t().leaveSeatWarning),
    yes: givesUp ? t().giveUp : t().leave,
    no: playing ? t().keepPlaying : t().cancel,
    action: () => leave(table).then(then),
  });
}
