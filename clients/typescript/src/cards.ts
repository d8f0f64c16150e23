// Compares cards.
import type { Card, Suit } from "./gen/messages";

/** The suits, in the order of the API's enum. A joker's suit is empty. */
export const SUITS: readonly Suit[] = ["", "clubs", "diamonds", "hearts", "spades"];

/**
 * Returns a number for a card's rank and suit. Higher ranks have higher numbers. With two decks, a
 * hand may hold two cards with the same number.
 */
export const cardId = ({ rank, suit }: Card) => rank * SUITS.length + SUITS.indexOf(suit);

/** Returns the cards without one copy of each card of `gone`. */
export function withoutCards<T extends Card>(cards: readonly T[], gone: readonly Card[]): T[] {
  const ids = gone.map(cardId);
  return cards.filter((card) => {
    const at = ids.indexOf(cardId(card));
    if (at >= 0) ids.splice(at, 1);
    return at < 0;
  });
}
