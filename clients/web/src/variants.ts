// The variants of the game, and their matchmaking queues.
import { Queue } from "./gen/landlord/v1/lobby_pb";
import type { Rules } from "./gen/landlord/v1/rules_pb";

export const VARIANTS = ["wildCards", "noShuffle", "showHands", "superDouble"] as const;
export type Variant = (typeof VARIANTS)[number];

/** The queues, by their names in the page's URL. */
export const QUEUES: Record<string, Queue> = {
  quick: Queue.QUICK,
  rated: Queue.RATED,
  wildCards: Queue.WILD_CARDS,
  noShuffle: Queue.NO_SHUFFLE,
  showHands: Queue.SHOW_HANDS,
  superDouble: Queue.SUPER_DOUBLE,
};

export type Variants = Pick<Rules, Variant>;

export const variantsOf = (rules: Variants | undefined) => VARIANTS.filter((name) => rules?.[name]);
