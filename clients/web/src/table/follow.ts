// Following one table through any break in the connection.
import { useEffect, useState } from "preact/hooks";
import { backOff, forgetIfRefused, sleep, tables } from "../api";
import { isPassing, reasonOf } from "../api/errors";
import { login } from "../api/login";
import { secondsUntil, setServerTime } from "../api/time";
import { observe } from "../deal/witness";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";
import { type Event, TableStatus, type TableView } from "../gen/landlord/v1/table_pb";

/** A dead connection can look like a quiet one, so a silence this long starts a fresh stream. */
const SILENCE_SECONDS = 45;
const OVERDUE_SECONDS = 5;

export interface Following {
  view?: TableView;
  /** The latest few, which bubbles and animations show. */
  events: Event[];
  /** Counts the streams opened. After a failover, a turn that was answered may come again. */
  stream: number;
  lost?: boolean;
  error?: unknown;
}

export function useTable(tableId: string, inviteCode: string): Following {
  const [state, setState] = useState<Following>({ events: [], stream: 0 });
  useEffect(() => {
    const leaving = new AbortController();
    follow(tableId, inviteCode, leaving.signal, setState);
    return () => leaving.abort();
  }, [tableId, inviteCode]);
  return state;
}

async function follow(
  tableId: string,
  inviteCode: string,
  left: AbortSignal,
  show: (state: Following) => void,
): Promise<void> {
  const token = login.peek()?.token;
  let view: TableView | undefined;
  let events: Event[] = [];
  for (let stream = 1, failures = 0; !left.aborted; stream++) {
    const attempt = new AbortController();
    const { signal } = attempt;
    const drop = () => attempt.abort();
    left.addEventListener("abort", drop, { signal });
    addEventListener("online", drop, { signal });
    let watchdog = setTimeout(drop, SILENCE_SECONDS * 1000);
    try {
      const options = { legalPlays: true, unseen: true };
      const request = { tableId, inviteCode, options, cursor: view?.cursor };
      for await (const { update } of tables.watch(request, { signal })) {
        if (!update?.view) continue;
        setServerTime(update.view.viewTime);
        observe(update, view);
        view = update.view;
        events = update.resync ? [] : [...events, ...update.events].slice(-12);
        failures = 0;
        show({ view, events, stream });
        clearTimeout(watchdog);
        watchdog = setTimeout(drop, patience(view) * 1000);
      }
      if (view?.table?.status === TableStatus.CLOSED) {
        if (!view.withheld) return;
        // Its stream has ended, but its scores are still to come.
        await sleep(2000);
      }
    } catch (error) {
      // Any break once the table is on screen is worth another try, unless the server refused.
      const reason = reasonOf(error);
      if (reason && reason !== ErrorReason.RATE_LIMITED && !isPassing(error)) {
        forgetIfRefused(token, error);
        show({ events, stream, error });
        return;
      }
      if (!signal.aborted) show({ view, events, stream, lost: true });
    } finally {
      clearTimeout(watchdog);
      drop();
    }
    await backOff(failures++);
  }
}

function patience({ deadline }: TableView): number {
  const due = deadline ? Math.max(0, secondsUntil(deadline)) + OVERDUE_SECONDS : Infinity;
  return Math.min(due, SILENCE_SECONDS);
}
