// The shuffle that docs/fair-deal.md specifies. SHA-256 is bundled, because mini-games and pages
// served over plain HTTP have no crypto.subtle.
import { sha256 } from "@noble/hashes/sha2.js";
import { type Card, type Hex, Rank, type Rules } from "../gen/messages";
import { fromHex, toHex } from "../hex";
import { deckOf, type Layout, layoutOf } from "../layout";

export interface Deal {
  hands: Card[][];
  kitty: Card[];
  /** The cards that nobody gets, in the game for two. */
  aside: Card[];
  firstBidder: number;
  /** The rank that is wild if the table has wild cards. */
  wild: Rank;
}

type Bytes = Generator<number, never>;

const hash = (...parts: number[][]) =>
  Array.from(sha256(Uint8Array.from(([] as number[]).concat(...parts))));

/** Returns the commitment to a seed, which is the seed's SHA-256. */
export const commitmentTo = (seed: Hex): Hex => toHex(hash(fromHex(seed)));

/**
 * Returns the deal that follows from a seed and the seats' nonces, after `redeals` earlier deals.
 * Of the rules, only `players` and `noShuffle` matter.
 */
export function dealCards(seed: Hex, nonces: Hex[], redeals: number, rules: Rules = {}): Deal {
  const layout = layoutOf(rules);
  const { players, handSize, kittySize, lowestRank } = layout;
  const framed = nonces.map(fromHex).map((nonce) => [nonce.length, ...nonce]);
  const stream = byteStream(hash(fromHex(seed), ...framed, fourBytes(redeals)));
  let deck = deckOf(layout);
  for (let last = deck.length - 1; last > 0; last--)
    swap(deck, last, randomBelow(last + 1, stream));
  if (rules.noShuffle) deck = noShuffleDeck(deck, layout, stream);
  return {
    hands: Array.from({ length: players }, () => deck.splice(0, handSize)),
    kitty: deck.slice(0, kittySize),
    aside: deck.slice(kittySize),
    firstBidder: randomBelow(players, stream),
    wild: lowestRank + randomBelow(Rank.TWO - lowestRank + 1, stream),
  };
}

/** Returns the deck for the no-shuffle variant: grouped by rank, lightly mixed, and cut. */
function noShuffleDeck(shuffled: Card[], layout: Layout, stream: Bytes): Card[] {
  const groupOf = ({ rank }: Card) => Math.min(rank, Rank.BLACK_JOKER);
  const deck: Card[] = [];
  for (const group of new Set(shuffled.map(groupOf))) {
    deck.push(...shuffled.filter((card) => groupOf(card) === group));
  }
  const anyPlace = () => randomBelow(shuffled.length, stream);
  for (let swaps = 0; swaps < layout.noShuffleSwaps; swaps++) swap(deck, anyPlace(), anyPlace());
  const cut = anyPlace();
  deck.push(...deck.splice(0, cut));
  const offset = layout.handSize * randomBelow(layout.players, stream);
  const dealt = layout.handSize * layout.players;
  return [...deck.slice(offset, dealt), ...deck.slice(0, offset), ...deck.slice(dealt)];
}

function swap(deck: Card[], one: number, other: number): void {
  [deck[one], deck[other]] = [deck[other] as Card, deck[one] as Card];
}

function* byteStream(key: number[]): Bytes {
  for (let block = 0; ; block++) yield* hash(key, fourBytes(block));
}

/** Returns a uniform whole number below `bound`. It skips the bytes that would bias it. */
function randomBelow(bound: number, stream: Bytes): number {
  const limit = 256 - (256 % bound);
  for (;;) {
    const byte = stream.next().value;
    if (byte < limit) return byte % bound;
  }
}

const fourBytes = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
