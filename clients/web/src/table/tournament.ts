// Tournament functions that both the tournament's page and its tables use.

import type { TournamentInfo } from "landlord-war";
import { createContext } from "preact";
import { call } from "../api";
import { redirect } from "../routes";

export const isOver = ({ status }: TournamentInfo) =>
  status === "finished" || status === "cancelled";

export const isKnockout = ({ terms }: TournamentInfo) => terms?.format === "knockout";

/** The tournament of the table that is on the screen, if it has one. */
export const TableTournament = createContext<TournamentInfo | undefined>(undefined);

export async function joinAndOpen(tableId: string): Promise<void> {
  await call("JoinTable", { tableId });
  redirect("table", tableId);
}
