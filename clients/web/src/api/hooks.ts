// Hooks that load data from the server into a component.
import { useEffect, useRef, useState } from "preact/hooks";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";
import { backOff, sleep } from ".";
import { canResume, isTransient, reasonOf } from "./errors";

/**
 * The errors that are retried only after a long pause. For example, the bots take a while to load
 * on a server's first start.
 */
const BUSY = [ErrorReason.BOTS_UNAVAILABLE, ErrorReason.RATE_LIMITED];

export interface Query<T> {
  value?: T;
  error?: unknown;
  refresh(): void;
}

/**
 * Runs `request`, and returns its latest value or error. The request runs again when `key` changes.
 * It also runs again after `refreshMs(value)` milliseconds, unless that number is 0.
 */
export function useQuery<T>(
  request: () => Promise<T>,
  key: unknown = "",
  refreshMs: (value: T) => number = () => 0,
): Query<T> {
  const [state, setState] = useState<{ key: unknown; value?: T; error?: unknown }>({ key });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let active = true;
    (async () => {
      for (let pause = 1; active && pause; await sleep(pause)) {
        try {
          const value = await request();
          if (active) setState({ key, value });
          pause = refreshMs(value);
        } catch (error) {
          if (active) setState({ key, error });
          pause = isTransient(error) ? 1000 : BUSY.includes(reasonOf(error)) ? 6000 : 0;
        }
      }
    })();
    return () => {
      active = false;
    };
  }, [key, round]);
  const refresh = () => setRound((last) => last + 1);
  return state.key === key ? { ...state, refresh } : { refresh };
}

/** Returns the latest message of a stream. If the stream breaks, the hook opens it again. */
export function useStream<T>(
  open: (signal: AbortSignal) => AsyncIterable<T>,
  key: unknown = "",
): { value?: T; error?: unknown } {
  const [state, setState] = useState<{ key: unknown; value?: T; error?: unknown }>({ key });
  useEffect(() => {
    const stop = new AbortController();
    (async () => {
      for (let failures = 0; !stop.signal.aborted; await backOff(failures++)) {
        try {
          for await (const value of open(stop.signal)) {
            failures = 0;
            setState({ key, value });
          }
          return;
        } catch (error) {
          if (!canResume(error)) return setState({ key, error });
        }
      }
    })();
    return () => stop.abort();
  }, [key]);
  return state.key === key ? state : {};
}

interface Page<T> {
  items: T[];
  nextPageToken: string;
}

/**
 * Loads a list one page at a time. `more` loads the next page, and is absent after the last one.
 * `earlier` restores the pages that were loaded on an earlier visit.
 */
export function usePages<P extends Page<unknown>>(
  request: (pageToken: string) => Promise<P>,
  key: unknown = "",
  refreshMs?: (page: P) => number,
  earlier?: P,
): Query<P> & { more?: () => Promise<void> } {
  const extended = useRef(false);
  // The list stops refreshing once the player has loaded a second page.
  const first = useQuery(
    () => request(""),
    key,
    (page) => (extended.current ? 0 : (refreshMs?.(page) ?? 0)),
  );
  const [loaded, setLoaded] = useState(earlier && { key, page: earlier });
  extended.current = loaded?.key === key;
  const value = loaded && extended.current ? loaded.page : first.value;
  if (!value?.nextPageToken) return { ...first, value };
  const more = async () => {
    const next = await request(value.nextPageToken);
    setLoaded({ key, page: { ...next, items: [...value.items, ...next.items] } });
  };
  return { ...first, value, more };
}
