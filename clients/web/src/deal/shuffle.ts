// The shuffle of docs/fair-deal.md. The hash is bundled, since plain HTTP has no crypto.subtle.
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";
import { type Face, isJoker, RANKS } from "../cards";
import { Suit } from "../gen/landlord/v1/cards_pb";

const SUITS = [Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES];
const DECK: Face[] = RANKS.flatMap((rank) =>
  (isJoker(rank) ? [Suit.UNSPECIFIED] : SUITS).map((suit) => ({ rank, suit })),
);

export interface Deal {
  hands: Face[][];
  kitty: Face[];
  firstBidder: number;
}

export function dealCards(seed: Uint8Array, nonces: Uint8Array[], redeals: number): Deal {
  const framed = nonces.flatMap((nonce) => [Uint8Array.of(nonce.length), nonce]);
  const stream = byteStream(sha256(concatBytes(seed, ...framed, fourBytes(redeals))));
  const deck = [...DECK];
  for (let last = deck.length - 1; last > 0; last--) {
    const other = below(last + 1, stream);
    [deck[last], deck[other]] = [deck[other] as Face, deck[last] as Face];
  }
  return {
    hands: [0, 1, 2].map((seat) => deck.slice(17 * seat, 17 * seat + 17)),
    kitty: deck.slice(51),
    firstBidder: below(3, stream),
  };
}

function* byteStream(key: Uint8Array): Generator<number, never> {
  for (let block = 0; ; block++) yield* sha256(concatBytes(key, fourBytes(block)));
}

function below(bound: number, stream: Generator<number, never>): number {
  const limit = 256 - (256 % bound);
  for (;;) {
    const byte = stream.next().value;
    if (byte < limit) return byte % bound;
  }
}

function fourBytes(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}
