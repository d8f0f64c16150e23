// Words a bot's estimates for a move, in a hint or a review.

import type { Suggestion } from "landlord-war";
import { formatExpected, formatPercent, t } from "../words";

/** Returns the estimates that a move has, starting with the one by which moves are ranked. */
export function estimates(
  { winChance, expectedPoints }: Pick<Suggestion, "winChance" | "expectedPoints">,
  byPoints: boolean,
): string[] {
  const chance = winChance === undefined ? [] : [t().chance(formatPercent(winChance))];
  const points = expectedPoints === undefined ? [] : [t().points(formatExpected(expectedPoints))];
  return byPoints ? [...points, ...chance] : [...chance, ...points];
}
