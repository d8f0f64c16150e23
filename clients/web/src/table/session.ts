// One table's `Session`, through any break in the connection.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { useEffect, useMemo, useState } from "preact/hooks";
import { backOff, beginOutage, newRequestId, sleep } from "../api";
import { canResume, isTransient, Refused } from "../api/errors";
import { SocketCall } from "../api/socket";
import { secondsUntil, setServerTime } from "../api/time";
import { observeDeal } from "../deal/observations";
import { ErrorReason } from "../gen/landlord/v1/errors_pb";
import {
  GameService,
  type SessionRequestSchema,
  type SessionResponse_Answer,
  type SessionResponseSchema,
} from "../gen/landlord/v1/play_pb";
import { type Event, TableStatus, type TableView, type Update } from "../gen/landlord/v1/table_pb";
import { viewAfter } from "./changes";
import { codeFor, noteSeat } from "./seats";

/** A dead connection can look like a quiet one, so a silence this long starts a fresh stream. */
const SILENCE_SECONDS = 45;
const OVERDUE_SECONDS = 5;

type Action = MessageInitShape<typeof SessionRequestSchema>["action"];
/** Settles once the server has answered, however many connections that takes. */
export type Ask = (action: Action) => Promise<void>;

export interface Following {
  view?: TableView;
  /** The latest few, which bubbles and animations show. */
  events: Event[];
  lost?: boolean;
  error?: unknown;
}

export function useTable(tableId: string, code: string): Following & { ask: Ask } {
  const [state, setState] = useState<Following>({ events: [] });
  const session = useMemo(() => new Session(tableId, code, setState), [tableId, code]);
  useEffect(() => {
    const leaving = new AbortController();
    session.follow(leaving.signal);
    return () => leaving.abort();
  }, [session]);
  useEffect(() => (state.lost ? beginOutage() : undefined), [state.lost]);
  return { ...state, ask: session.ask };
}

class Session {
  #call?: SocketCall<typeof SessionRequestSchema, typeof SessionResponseSchema>;
  #view?: TableView;
  #events: Event[] = [];
  #watchdog?: number;
  readonly #pending = new Map<string, { action: Action; settle(refusal?: unknown): void }>();

  constructor(
    readonly tableId: string,
    readonly code: string,
    readonly show: (state: Following) => void,
  ) {}

  ask: Ask = (action) =>
    new Promise((resolve, reject) => {
      const requestId = newRequestId();
      const settle = (refusal?: unknown) => {
        this.#pending.delete(requestId);
        if (refusal) reject(refusal);
        else resolve();
      };
      this.#pending.set(requestId, { action, settle });
      this.#call?.send({ requestId, action });
      this.#expectNews();
    });

  async follow(left: AbortSignal): Promise<void> {
    addEventListener("online", () => this.#call?.stopReading(), { signal: left });
    addEventListener("offline", () => this.#call?.close(), { signal: left });
    left.addEventListener("abort", () => this.#call?.close());
    let ending: unknown = new Refused(ErrorReason.TABLE_CLOSED);
    for (let failures = 0; !left.aborted; await backOff(failures++)) {
      // The last socket may only have been quiet. Closed first, it would mark the seat as away.
      const last = this.#call;
      let heard = false;
      try {
        for await (const { update, answer } of this.#open()) {
          last?.close();
          heard = true;
          failures = 0;
          if (update) this.#take(update);
          if (answer) this.#settle(answer);
          this.#expectNews();
        }
        if (this.#view?.table?.status !== TableStatus.CLOSED) continue;
        if (!this.#view.withheld) break;
        // Its stream has ended, but its scores are still to come.
        await sleep(2000);
      } catch (error) {
        if (!canResume(error)) {
          this.show({ events: [], error });
          ending = error;
          break;
        }
        const lost = !heard || this.#pending.size > 0;
        this.show({ view: this.#view, events: this.#events, lost });
      } finally {
        last?.close();
        clearTimeout(this.#watchdog);
      }
    }
    if (left.aborted) return;
    for (const { settle } of this.#pending.values()) settle(ending);
  }

  #open() {
    const { tableId } = this;
    const value = {
      tableId,
      inviteCode: this.code || codeFor(tableId),
      options: { legalPlays: true, unseen: true },
      cursor: this.#view?.cursor,
      changes: true,
    };
    const call = new SocketCall(GameService.method.session, { action: { case: "watch", value } });
    for (const [requestId, { action }] of this.#pending) call.send({ requestId, action });
    this.#call = call;
    this.#expectNews(2 * OVERDUE_SECONDS);
    return call;
  }

  #take(update: Update): void {
    const [previous, view] = [this.#view, viewAfter(this.#view, update)];
    if (!view) return;
    this.#view = view;
    this.#events = update.resync ? [] : [...this.#events, ...update.events].slice(-12);
    setServerTime(view.viewTime);
    observeDeal(view, previous, update.resync, (value) => this.ask({ case: "addNonce", value }));
    noteSeat(view);
    this.show({ view, events: this.#events });
  }

  #settle({ requestId, refusal }: SessionResponse_Answer): void {
    const error = refusal && new Refused(refusal.reason, refusal.code, refusal.ambiguity?.readings);
    // The request may have landed. The next connection asks again under the same id.
    if (error && isTransient(error)) this.#call?.stopReading();
    else this.#pending.get(requestId)?.settle(error);
  }

  #expectNews(seconds = this.#patience()): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#call?.stopReading(), seconds * 1000);
  }

  #patience(): number {
    if (this.#pending.size) return OVERDUE_SECONDS;
    const deadline = this.#view?.deadline;
    const due = deadline ? Math.max(0, secondsUntil(deadline)) + OVERDUE_SECONDS : Infinity;
    return Math.min(due, SILENCE_SECONDS);
  }
}
