// Follows one table through the SDK, and redraws the screen after each update.
import type { Event, Table, TableView } from "landlord-war";
import { useEffect, useState } from "preact/hooks";
import { asPlayer, client, sleep } from "../api";
import { setServerTime } from "../api/time";
import { route } from "../routes";
import { codeFor, recordSeat, tableOfRoute } from "./seatHistory";

const EVENTS_KEPT = 12;
const HANDOVER_MS = 10_000;
const WITHHELD_POLL_MS = 2000;

export interface TableState {
  /** The SDK's table, which takes the player's moves. */
  live?: Table;
  view?: TableView;
  /** The last few events, for speech bubbles and animations. */
  events: Event[];
  error?: unknown;
}

export function useTable(tableId: string, code: string): TableState {
  const [state, setState] = useState<TableState>({ events: [] });
  useEffect(() => {
    let active = true;
    let live: Table | undefined;
    let events: Event[] = [];
    const follow = async () => {
      while (active) {
        live = await client.watchTable({ tableId, inviteCode: code || codeFor(tableId) });
        if (!active) return live.close();
        for await (const { view, resync, events: latest } of live) {
          if (!active) return;
          events = resync ? [] : [...events, ...latest].slice(-EVENTS_KEPT);
          setServerTime(view.viewTime);
          recordSeat(view);
          setState({ live, view, events });
        }
        if (!live.view.withheld) return;
        // The table has closed, but a tournament hides its scores until every table has played the
        // deal. So poll for the scores.
        await sleep(WITHHELD_POLL_MS);
      }
    };
    asPlayer(follow).catch((error) => setState({ events: [], error }));
    return () => {
      active = false;
      // The end of a stream marks its player as away. So between a table and the replay of its game,
      // this stream stays open until the next screen has opened its own.
      const stays = live && tableOfRoute(route.peek()) === live.id;
      if (stays) setTimeout(() => live?.close(), HANDOVER_MS);
      else live?.close();
    };
  }, [tableId, code]);
  return state;
}
