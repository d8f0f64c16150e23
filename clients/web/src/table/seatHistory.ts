// Remembers the tables where this browser's player sat, with their invite codes. A player who loses
// their seat can then sit down again, and a replay knows which table its player is still at.

import type { TableView } from "landlord-war";
import { login } from "../api/login";
import { load, save } from "../storage";

const TABLES_KEPT = 20;

interface SavedSeat {
  playerId?: string;
  tableId?: string;
  inviteCode: string;
  seated: boolean;
  /** The last game that ended while the player sat here. */
  gameId?: string;
}

const loadSeats = () =>
  load<SavedSeat[]>("seats", (seats) =>
    seats.every((saved) => typeof saved.inviteCode === "string"),
  ) ?? [];

const isAt = (tableId: string | undefined) => (saved: SavedSeat) =>
  saved.tableId === tableId && saved.playerId === login.peek()?.playerId;

export const codeFor = (tableId: string) => loadSeats().find(isAt(tableId))?.inviteCode ?? "";

/** Returns the table at which a screen keeps the player: its own, or that of the replayed game. */
export function tableOfRoute([screen, id]: string[]): string | undefined {
  if (screen === "table") return id;
  const showsGame = (gameId: string) =>
    screen === "shared" || screen === "shared-analysis"
      ? // A share code starts with its game's id, without the dot.
        id?.startsWith(gameId.replace(".", ""))
      : (screen === "replay" || screen === "game-analysis") && id === gameId;
  return loadSeats().find(
    (saved) =>
      saved.seated && saved.gameId && showsGame(saved.gameId) && isAt(saved.tableId)(saved),
  )?.tableId;
}

/** Saves whether the player has a seat in this view, and the last game that they played. */
export function recordSeat({ table, seat, inviteCode, ending, gameId: shown }: TableView): void {
  const before = loadSeats().find(isAt(table.tableId));
  const seated = seat !== undefined;
  // A closed table has no seat to keep, so its games are replayed like any others.
  const gameId = table.status === "closed" ? undefined : ending ? shown : before?.gameId;
  if (seated === !!before?.seated && (!seated || gameId === before?.gameId)) return;
  const saved = {
    playerId: login.peek()?.playerId,
    tableId: table.tableId,
    inviteCode,
    ...before,
  };
  forgetSeat(table.tableId);
  save("seats", [{ ...saved, seated, gameId }, ...loadSeats()].slice(0, TABLES_KEPT));
}

export function forgetSeat(tableId: string | undefined): void {
  save(
    "seats",
    loadSeats().filter((saved) => !isAt(tableId)(saved)),
  );
}
