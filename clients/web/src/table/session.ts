// Follows one table over a `Session` stream, and reconnects if the stream breaks.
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
import { codeFor, recordSeat } from "./seatHistory";

/**
 * The stream is reopened after this many seconds without a message, because a dead connection looks
 * the same as a quiet table.
 */
const SILENCE_SECONDS = 45;
const OVERDUE_SECONDS = 5;

type Action = MessageInitShape<typeof SessionRequestSchema>["action"];
/**
 * Sends an action, and waits until the server accepts or refuses it. If the connection breaks
 * first, the action is sent again.
 */
export type SendAction = (action: Action) => Promise<void>;

export interface TableState {
  view?: TableView;
  /** The last few events, for speech bubbles and animations. */
  events: Event[];
  /** Whether the connection is lost and being restored. */
  lost?: boolean;
  error?: unknown;
}

export function useTable(tableId: string, code: string): TableState & { sendAction: SendAction } {
  const [state, setState] = useState<TableState>({ events: [] });
  const session = useMemo(() => new Session(tableId, code, setState), [tableId, code]);
  useEffect(() => {
    const controller = new AbortController();
    session.follow(controller.signal);
    return () => controller.abort();
  }, [session]);
  useEffect(() => (state.lost ? beginOutage() : undefined), [state.lost]);
  return { ...state, sendAction: session.sendAction };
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
    readonly onChange: (state: TableState) => void,
  ) {}

  sendAction: SendAction = (action) =>
    new Promise((resolve, reject) => {
      const requestId = newRequestId();
      const settle = (refusal?: unknown) => {
        this.#pending.delete(requestId);
        if (refusal) reject(refusal);
        else resolve();
      };
      this.#pending.set(requestId, { action, settle });
      this.#call?.send({ requestId, action });
      this.#resetWatchdog();
    });

  async follow(signal: AbortSignal): Promise<void> {
    addEventListener("online", () => this.#call?.stopReading(), { signal });
    addEventListener("offline", () => this.#call?.close(), { signal });
    signal.addEventListener("abort", () => this.#call?.close());
    let ending: unknown = new Refused(ErrorReason.TABLE_CLOSED);
    for (let failures = 0; !signal.aborted; await backOff(failures++)) {
      // The old socket may still be alive. Close it only after the new socket answers. Otherwise
      // the server would mark the seat as away.
      const last = this.#call;
      let received = false;
      try {
        for await (const { update, answer } of this.#open()) {
          last?.close();
          received = true;
          failures = 0;
          if (update) this.#applyUpdate(update);
          if (answer) this.#settle(answer);
          this.#resetWatchdog();
        }
        if (this.#view?.table?.status !== TableStatus.CLOSED) continue;
        if (!this.#view.withheld) break;
        // The table has closed, but a tournament hides its scores until every table has played the
        // deal. So poll for the scores.
        await sleep(2000);
      } catch (error) {
        if (!canResume(error)) {
          this.onChange({ events: [], error });
          ending = error;
          break;
        }
        const lost = !received || this.#pending.size > 0;
        this.onChange({ view: this.#view, events: this.#events, lost });
      } finally {
        last?.close();
        clearTimeout(this.#watchdog);
      }
    }
    if (signal.aborted) return;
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
    this.#resetWatchdog(2 * OVERDUE_SECONDS);
    return call;
  }

  #applyUpdate(update: Update): void {
    const [previous, view] = [this.#view, viewAfter(this.#view, update)];
    if (!view) return;
    this.#view = view;
    this.#events = update.resync ? [] : [...this.#events, ...update.events].slice(-12);
    setServerTime(view.viewTime);
    observeDeal(view, previous, update.resync, (value) =>
      this.sendAction({ case: "addNonce", value }),
    );
    recordSeat(view);
    this.onChange({ view, events: this.#events });
  }

  #settle({ requestId, refusal }: SessionResponse_Answer): void {
    const error = refusal && new Refused(refusal.reason, refusal.code, refusal.ambiguity?.readings);
    // The server may have applied the request. The next connection resends it with the same id.
    if (error && isTransient(error)) this.#call?.stopReading();
    else this.#pending.get(requestId)?.settle(error);
  }

  #resetWatchdog(seconds = this.#timeoutSeconds()): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#call?.stopReading(), seconds * 1000);
  }

  #timeoutSeconds(): number {
    if (this.#pending.size) return OVERDUE_SECONDS;
    const deadline = this.#view?.deadline;
    const due = deadline ? Math.max(0, secondsUntil(deadline)) + OVERDUE_SECONDS : Infinity;
    return Math.min(due, SILENCE_SECONDS);
  }
}
