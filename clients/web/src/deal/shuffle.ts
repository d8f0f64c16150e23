// The shuffle that docs/fair-deal.md specifies. SHA-256 is bundled, because a page served over
// plain HTTP has no crypto.subtle.
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { type Face, isJoker, RANKS } from "../cards";
import { Rank, Suit } from "../gen/landlord/v1/cards_pb";

const SUITS = [Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES];
const DECK: Face[] = RANKS.flatMap((rank) =>
  (isJoker(rank) ? [Suit.UNSPECIFIED] : SUITS).map((suit) => ({ rank, suit })),
);

export interface Deal {
  hands: Face[][];
  kitty: Face[];
  firstBidder: number;
  wild: Rank;
}

export function dealCards(
  seed: Uint8Array,
  nonces: Uint8Array[],
  redeals: number,
  noShuffle = false,
): Deal {
  const framed = nonces.flatMap((nonce) => [Uint8Array.of(nonce.length), nonce]);
  const stream = byteStream(sha256(concatBytes(seed, ...framed, fourBytes(redeals))));
  let deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--)
    swap(deck, last, randomBelow(last + 1, stream));
  if (noShuffle) deck = noShuffleDeck(deck, stream);
  return {
    hands: [0, 1, 2].map((seat) => deck.slice(17 * seat, 17 * seat + 17)),
    kitty: deck.slice(51),
    firstBidder: randomBelow(3, stream),
    wild: Rank.THREE + randomBelow(13, stream),
  };
}

/** Returns the deck for the no-shuffle variant: grouped by rank, lightly mixed, and cut. */
function noShuffleDeck(shuffled: Face[], stream: Generator<number, never>): Face[] {
  const groupOf = ({ rank }: Face) => Math.min(rank, Rank.BLACK_JOKER);
  const groups = [...new Set(shuffled.map(groupOf))];
  const deck = groups.flatMap((group) => shuffled.filter((card) => groupOf(card) === group));
  for (let swaps = 0; swaps < 10; swaps++)
    swap(deck, randomBelow(54, stream), randomBelow(54, stream));
  deck.push(...deck.splice(0, randomBelow(54, stream)));
  const offset = 17 * randomBelow(3, stream);
  return [...deck.slice(offset, 51), ...deck.slice(0, offset), ...deck.slice(51)];
}

function swap(deck: Face[], one: number, other: number): void {
  [deck[one], deck[other]] = [deck[other] as Face, deck[one] as Face];
}

function* byteStream(key: Uint8Array): Generator<number, never> {
  for (let block = 0; ; block++) yield* sha256(concatBytes(key, fourBytes(block)));
}

/** Returns a uniform whole number below `bound`. It skips the bytes that would bias it. */
function randomBelow(bound: number, stream: Generator<number, never>): number {
  const limit = 256 - (256 % bound);
  for (;;) {
    const byte = stream.next().value;
    if (byte < limit) return byte % bound;
  }
}

function fourBytes(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}
