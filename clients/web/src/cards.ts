// Cards as things to draw and compare. What may be played is for the server to say.
import { Rank, type Suit } from "./gen/landlord/v1/cards_pb";

export interface Face {
  rank: Rank;
  suit: Suit;
}

export const RANKS: Rank[] = Array.from({ length: 15 }, (_, index) => Rank.THREE + index);

export const idOf = (card: Face) => card.rank * 5 + card.suit;

export const isJoker = (rank: Rank) => rank >= Rank.BLACK_JOKER;

export const rankLabel = (rank: Rank) => "JQKA2BR"[rank - Rank.JACK] ?? String(rank);

export const highestFirst = (cards: readonly Face[]) => cards.toSorted((a, b) => idOf(b) - idOf(a));

export const ranksOf = (cards: readonly Face[]) =>
  highestFirst(cards)
    .map((card) => card.rank)
    .join();

export function without(cards: readonly Face[], gone: readonly Face[]): Face[] {
  const ids = new Set(gone.map(idOf));
  return cards.filter((card) => !ids.has(idOf(card)));
}
