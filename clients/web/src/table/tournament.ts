// Tournament functions that both the tournament's page and its tables use.

import { type Signal, signal } from "@preact/signals";
import type { Occupant, TableInfo, TournamentInfo } from "landlord-war";
import { createContext } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { asPlayer, call, client } from "../api";
import { redirect } from "../routes";

export const isOver = ({ status }: TournamentInfo) =>
  status === "finished" || status === "cancelled";

export const isKnockout = ({ terms }: TournamentInfo) => terms?.format === "knockout";

/** Returns whether it is one player's set against bots, which waits for them. */
export const isSolo = ({ terms }: TournamentInfo) =>
  terms?.maxPlayers === 1 && terms.rules?.bidTime?.unlimited === true;

/**
 * Returns an entrant whom a table is waiting for, and who is not just thinking. One who has a seat
 * at the given table comes first.
 */
export function noShowOf({ awaited }: TournamentInfo, table?: TableInfo): Occupant | undefined {
  const missing = awaited.filter(({ disconnected }) => disconnected).map(({ entrant }) => entrant);
  const seated = table?.seats.map(({ occupant }) => occupant?.playerId);
  return missing.find((entrant) => seated?.includes(entrant?.playerId)) ?? missing[0];
}

/** Lets a bot play for an entrant whom a table is waiting for. Only the host may. */
export const handToBot = ({ tournamentId }: TournamentInfo, entrant: Occupant | undefined) =>
  call("HandSeatToBot", { tournamentId, playerId: entrant?.playerId });

/** The tournament of the table that is on the screen, if it has one. */
export const TableTournament = createContext<TournamentInfo | undefined>(undefined);

export async function joinAndOpen(tableId: string): Promise<void> {
  await call("JoinTable", { tableId });
  redirect("table", tableId);
}

interface Followed {
  latest: Signal<TournamentInfo | undefined>;
  readers: number;
  close(): void;
}

const followed = new Map<string, Followed>();

function follow(tournamentId: string): Followed {
  const stream = client.stream("WatchTournament", { tournamentId });
  const latest = signal<TournamentInfo | undefined>(undefined);
  asPlayer(async () => {
    for await (const { tournament } of stream) latest.value = tournament;
  }).catch(() => {
    latest.value = undefined;
  });
  return { latest, readers: 0, close: stream.close };
}

/**
 * Returns a tournament's latest state, or undefined if the player may not see it. Components that
 * follow the same tournament share one stream.
 */
export function useTournament(tournamentId: string): TournamentInfo | undefined {
  const [source, setSource] = useState<Followed>();
  useLayoutEffect(() => {
    const key = `${client.token} ${tournamentId}`;
    const shared = followed.get(key) ?? follow(tournamentId);
    followed.set(key, shared);
    shared.readers++;
    setSource(shared);
    return () => {
      if (--shared.readers) return;
      followed.delete(key);
      shared.close();
    };
  }, [tournamentId]);
  return source?.latest.value;
}
