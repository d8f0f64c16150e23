// The coin rooms and the player's balance, as the server last reported them.
import { computed, signal } from "@preact/signals";
import type { LedgerCause, ListRoomsResponse } from "landlord-war";
import { call } from "../api";
import { login } from "../api/login";
import { load, save } from "../storage";
import { notify } from "../ui/notices";
import { formatSigned, t } from "../words";

/** The changes that the player has not already seen in a game's result. */
const ANNOUNCED: LedgerCause[] = ["top_up", "transfer", "prize"];

interface SeenBalance {
  playerId: string;
  balance: number;
}

const latest = signal<{ playerId: string; listed: ListRoomsResponse } | undefined>(undefined);

export const lobby = computed(() =>
  latest.value?.playerId === login.value?.playerId ? latest.value?.listed : undefined,
);

/** Fetches the rooms and the balance, and tells the player of any top-up, transfer or prize. */
export async function refreshLobby(): Promise<ListRoomsResponse> {
  const playerId = login.peek()?.playerId ?? "";
  const listed = await call("ListRooms");
  latest.value = { playerId, listed };
  const balance = listed.wallet?.balance ?? 0;
  const seen = load<SeenBalance>("balance", (seen) => seen.playerId === playerId);
  save("balance", { playerId, balance });
  // The ledger page has the changes anyway, so a failure here loses only the notice.
  if (seen && seen.balance !== balance) announceSince(seen.balance).catch(() => {});
  return listed;
}

async function announceSince(seenBalance: number): Promise<void> {
  const { entries } = await call("ListLedger", { pageSize: 10 });
  const known = entries.findIndex(({ balance }) => balance === seenBalance);
  const news = entries
    .slice(0, known < 0 ? undefined : known)
    .filter(({ cause }) => ANNOUNCED.includes(cause))
    .map(({ cause, amount }) => t().coins.change(t().coins.cause[cause], formatSigned(amount)));
  if (news.length) notify(news.join(" · "));
}

export const findRoom = (roomId: string) =>
  lobby.value?.rooms.find(({ room }) => room.roomId === roomId);

/** Returns a room's name. The rooms that a server starts with are named in the player's language. */
export function roomName(roomId: string): string {
  const name = findRoom(roomId)?.room.name ?? roomId;
  const translated = roomId === `play-${name.toLowerCase()}` && t().coins.playRooms[roomId];
  return translated || name;
}

/** Returns a room's id in hexadecimal, because an id is any text and a route's part is not. */
export const roomKey = (roomId: string) =>
  Array.from(new TextEncoder().encode(roomId), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

export const roomIdOf = (key: string) =>
  new TextDecoder().decode(
    Uint8Array.from(key.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16)),
  );

/** Joins a room's queue, and returns the route of the screen on which to wait. */
export async function enterRoom(roomId: string, showHand = false): Promise<string[]> {
  await call("JoinQueue", { roomId, showHand });
  return ["room", roomKey(roomId)];
}
