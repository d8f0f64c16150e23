// Asks the server for the best moves, and names the routes that show them.

import type { RequestOf, ResponseOf } from "landlord-war";
import { call } from "../api";
import { reworded } from "../words";

export type Analysis = ResponseOf<"AnalysePosition">;

/** An ended game, as the player may read it: by its id, or by the code that shares it. */
export type GameSource = { gameId: string; inviteCode: string } | { shareCode: string };

/** Returns the route that analyses a game after its first `steps` steps. */
export const analysisRoute = (game: GameSource, steps: number) =>
  "shareCode" in game
    ? ["shared-analysis", game.shareCode, `${steps}`]
    : ["game-analysis", game.gameId, `${steps}`, game.inviteCode];

let last: { key: string; analysis: Analysis } | undefined;

/** Analyses a position. The last answer is kept, because the editor asks before the board does. */
export async function analyse(request: RequestOf<"AnalysePosition">): Promise<Analysis> {
  const key = JSON.stringify(request);
  if (last?.key !== key) {
    const analysis = await call("AnalysePosition", request).catch((error) => {
      throw reworded(error, { NOT_A_PLAY: "toBeatNotAPlay", RATE_LIMITED: "coachNeedsRest" });
    });
    last = { key, analysis };
  }
  return last.analysis;
}
