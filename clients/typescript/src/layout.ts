// The layouts: what differs between the games for two, three and four players. The deal check
// relies on these values, so they are fixed here and are not taken from the server.
import { SUITS } from "./cards";
import { type Card, Rank, type Rules } from "./gen/messages";

/** The seats and cards of one game. */
export interface Layout {
  players: number;
  decks: number;
  lowestRank: Rank;
  handSize: number;
  kittySize: number;
  /** How many cards are in no hand, and not in the kitty. */
  asideSize: number;
  /** The fewest cards with which a bomb raises the stake. */
  minDoublingBomb: number;
  /** The most cards of handicap that robs can give the peasant. */
  maxHandicap: number;
  /** How many random swaps the deck gets in the no-shuffle variant. */
  noShuffleSwaps: number;
  /** The options that the server refuses in this game. */
  refusedOptions: readonly (keyof Rules)[];
}

const CLASSIC: Layout = {
  players: 3,
  decks: 1,
  lowestRank: Rank.THREE,
  handSize: 17,
  kittySize: 3,
  asideSize: 0,
  minDoublingBomb: 4,
  maxHandicap: 0,
  noShuffleSwaps: 10,
  refusedOptions: [],
};

/** Every layout, by rising number of players. */
export const LAYOUTS: readonly Layout[] = [
  {
    ...CLASSIC,
    players: 2,
    lowestRank: Rank.FIVE,
    asideSize: 9,
    maxHandicap: 4,
    refusedOptions: ["callerMayRobBack"],
  },
  CLASSIC,
  {
    ...CLASSIC,
    players: 4,
    decks: 2,
    handSize: 25,
    kittySize: 8,
    minDoublingBomb: 6,
    noShuffleSwaps: 30,
    refusedOptions: ["wildCards", "fourWithPair"],
  },
];

/** Returns the layout that the rules select. Throws a `TypeError` if there is none. */
export function layoutOf(rules?: Pick<Rules, "players">): Layout {
  const players = rules?.players ?? CLASSIC.players;
  const layout = LAYOUTS.find((layout) => layout.players === players);
  if (!layout) throw new TypeError(`players must be 2, 3 or 4, not ${JSON.stringify(players)}`);
  return layout;
}

/** Returns every card of a game, lowest first. With two decks, identical cards are neighbours. */
export function deckOf({ lowestRank, decks }: Layout): Card[] {
  const deck: Card[] = [];
  for (let rank = lowestRank; rank <= Rank.RED_JOKER; rank++) {
    for (const suit of rank > Rank.TWO ? SUITS.slice(0, 1) : SUITS.slice(1)) {
      for (let copy = 0; copy < decks; copy++) deck.push({ rank, suit });
    }
  }
  return deck;
}
