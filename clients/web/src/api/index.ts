// The generated clients for unary calls. Every call gets the token, a request id and retries.
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { signal } from "@preact/signals";
import { ChallengeService } from "../gen/landlord/v1/challenge_pb";
import { LobbyService } from "../gen/landlord/v1/lobby_pb";
import { GameService } from "../gen/landlord/v1/play_pb";
import { PlayerService } from "../gen/landlord/v1/player_pb";
import { RecordService } from "../gen/landlord/v1/record_pb";
import { RulesService } from "../gen/landlord/v1/rules_pb";
import { TableService } from "../gen/landlord/v1/table_pb";
import { TournamentService } from "../gen/landlord/v1/tournament_pb";
import { isTransient } from "./errors";
import { forgetIfRefused, login } from "./login";
import { noteHttpDate } from "./time";

const RETRY_TIMEOUT_MS = 20_000;

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Waits before a retry. The wait is partly random, so that browsers do not all reconnect to a
 * restarted server at the same moment.
 */
export const backOff = (failures: number) =>
  sleep(Math.min(2000, 150 * 2 ** failures) * (0.5 + Math.random() / 2));

export const newRequestId = () => bytesToHex(randomBytes(16));

/** The number of calls and streams that cannot reach the server now. */
export const outages = signal(0);

/** Adds one to `outages`, and returns a function that subtracts it again. */
export function beginOutage(): () => void {
  outages.value++;
  return () => outages.value--;
}

const authorise: Interceptor = (next) => async (request) => {
  const token = request.header.has("authorization") ? undefined : login.peek()?.token;
  if (token) request.header.set("authorization", `Bearer ${token}`);
  try {
    return await next(request);
  } catch (error) {
    forgetIfRefused(token, error);
    throw error;
  }
};

const retry: Interceptor = (next) => async (request) => {
  if ("requestId" in request.message) request.message.requestId = newRequestId();
  const giveUp = performance.now() + RETRY_TIMEOUT_MS;
  let endOutage: (() => void) | undefined;
  try {
    for (let failures = 0; ; failures++) {
      try {
        return await next(request);
      } catch (error) {
        if (!isTransient(error) || request.signal.aborted || performance.now() > giveUp)
          throw error;
        endOutage ??= beginOutage();
        await backOff(failures);
      }
    }
  } finally {
    endOutage?.();
  }
};

const syncClock: Interceptor = (next) => async (request) => {
  const response = await next(request);
  noteHttpDate(response.header.get("date"));
  return response;
};

const transport = createConnectTransport({
  // The URL is relative, so that a proxy may serve the page under any path.
  baseUrl: new URL(".", location.href).href,
  useBinaryFormat: true,
  interceptors: [authorise, retry, syncClock],
});

export const challenges = createClient(ChallengeService, transport);
export const games = createClient(GameService, transport);
export const lobby = createClient(LobbyService, transport);
export const players = createClient(PlayerService, transport);
export const records = createClient(RecordService, transport);
export const rulesService = createClient(RulesService, transport);
export const tables = createClient(TableService, transport);
export const tournaments = createClient(TournamentService, transport);
