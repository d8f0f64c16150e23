// Compares cards. A list of cards is a multiset: with two decks, it may hold a card twice.
import type { Card, Step, Suit } from "./gen/messages";

/** The suits, in the order of the API's enum. A joker's suit is empty. */
export const SUITS: readonly Suit[] = ["", "clubs", "diamonds", "hearts", "spades"];

/**
 * Returns a number for a card's rank and suit. Higher ranks have higher numbers. With two decks, a
 * hand may hold two cards with the same number.
 */
export const cardId = ({ rank, suit }: Card) => rank * SUITS.length + SUITS.indexOf(suit);

/** Returns the items without one copy of each id in `gone`. */
export function without<T>(
  items: readonly T[],
  gone: readonly number[],
  idOf: (item: T) => number,
) {
  const ids = [...gone];
  return items.filter((item) => {
    const at = ids.indexOf(idOf(item));
    if (at >= 0) ids.splice(at, 1);
    return at < 0;
  });
}

/** Returns the cards without one copy of each card of `gone`. */
export const withoutCards = <T extends Card>(cards: readonly T[], gone: readonly Card[]): T[] =>
  without(cards, gone.map(cardId), cardId);

/** Returns the cards that a seat has played in these steps. */
export const playedBy = (seat: number, steps: readonly Step[]): Card[] =>
  ([] as Card[]).concat(
    ...steps.map((step) => ((step.seat ?? 0) === seat ? (step.play?.cards ?? []) : [])),
  );
