// Tournament functions that both the tournament's page and its tables use.
import { tables } from "../api";
import { type Tournament, TournamentStatus } from "../gen/landlord/v1/tournament_pb";
import { redirect } from "../routes";

export const isOver = ({ status }: Tournament) => status >= TournamentStatus.FINISHED;

export async function joinAndOpen(tableId: string): Promise<void> {
  await tables.joinTable({ tableId });
  redirect("table", tableId);
}
