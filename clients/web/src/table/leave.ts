// Leaving a table or a tournament, and the confirmations for each.

import type { Mode, TableInfo, TableView } from "landlord-war";
import { useLayoutEffect } from "preact/hooks";
import { call } from "../api";
import { reasonOf } from "../api/errors";
import { login } from "../api/login";
import { navigate, setGuard } from "../routes";
import { confirmAction } from "../ui/confirmation";
import { notify } from "../ui/notices";
import { t } from "../words";
import { forgetSeat, tableOfRoute } from "./seatHistory";

export const isMasterMode = (mode: Mode) => mode === "ladder" || mode === "puzzle";

/** Returns the route of the page that leads to this table, such as its tournament's page. */
export function pageOf({ mode, contestId, currency }: TableInfo): string[] {
  if (currency) return [];
  if (mode === "tournament") return ["tournament", contestId];
  return [isMasterMode(mode) ? "master" : mode === "rated" ? "competition" : "leisure"];
}

const hasOtherPlayers = ({ seats }: TableInfo) =>
  seats.some(({ occupant }) => occupant?.playerId && occupant.playerId !== login.peek()?.playerId);

/**
 * Returns whether the game waits while its player is away. It does so if it has only one person and
 * no clock.
 */
export function waitsForItsPlayer({ status, rules, seats }: TableInfo): boolean {
  const alone = seats.filter(({ occupant }) => occupant?.playerId).length === 1;
  return alone && status === "playing" && rules?.playTime?.unlimited === true;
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

/** Returns what the player loses by leaving. `awaitsPlayers` is for an operator's match. */
function warningFor(table: TableInfo, awaitsPlayers: boolean): string {
  const { mode, status, series, gamesPlayed } = table;
  if (mode === "ladder") return t().giveUpRung;
  if (mode === "puzzle") return t().giveUpPuzzle;
  if (awaitsPlayers) return t().series.leaveVoids;
  const playing = status === "playing";
  const alone = !hasOtherPlayers(table);
  if (series && (playing || series.sheet.length)) {
    return alone ? t().series.leaveEnds : t().series.leaveWarning;
  }
  if (playing || mode !== "leisure" || table.currency) return t().leaveWarning;
  if (alone) return gamesPlayed ? t().leaveClosesScored : t().leaveCloses;
  return gamesPlayed ? t().leaveSeatWarning : t().leaveUnscoredWarning;
}

async function announceLostMatch(rungId: string): Promise<void> {
  const rung = (await call("GetLadder")).ladder.rungs.find((rung) => rung.rungId === rungId);
  if (rung?.matchLost) notify(`${t().matchLost} ${rung.wins} : ${rung.losses}`);
}

/** Asks whether to give up the seat. Every way out of a table that costs something comes here. */
export function askToLeave(table: TableInfo, then: () => void, view?: TableView): void {
  const givesUp = waitsForItsPlayer(table);
  const awaitsPlayers = table.status === "waiting" && !!view?.deadline && !view.game;
  confirmAction({
    title: givesUp ? t().giveUp : t().leaveTable,
    warning: warningFor(table, awaitsPlayers),
    yes: givesUp ? t().giveUp : t().leave,
    no: table.status === "playing" ? t().keepPlaying : t().cancel,
    async action() {
      forgetSeat(table.tableId);
      try {
        await call("LeaveTable", { tableId: table.tableId });
      } catch (error) {
        // The seat may have gone while the question was open.
        if (!["NOT_SEATED", "TABLE_NOT_FOUND"].includes(reasonOf(error))) throw error;
      }
      then();
      if (table.mode === "ladder") await announceLostMatch(table.contestId);
    },
  });
}

/** Returns whether the player has a seat at a table that is still open. */
export const hasSeat = ({ seat, table, departure }: TableView) =>
  seat !== undefined && departure !== "removed" && table.status !== "closed";

/** Returns whether the player could lose the seat, or a turn, by looking at another screen. */
function needsItsPlayer(table: TableInfo): boolean {
  if (waitsForItsPlayer(table)) return false;
  const alone = !hasOtherPlayers(table);
  return !(alone && table.private && ["waiting", "between_games"].includes(table.status));
}

/** Makes the browser's Back, and a banner's button, ask before they take a player from a table. */
export function useLeaveGuard(view: TableView | undefined): void {
  useLayoutEffect(() => {
    if (!view || !hasSeat(view) || !needsItsPlayer(view.table)) return;
    return setGuard((to) => {
      if (tableOfRoute(to) === view.table.tableId) return false;
      askToLeave(view.table, () => navigate(...to), view);
      return true;
    });
  }, [view]);
}
