// Splits a hand into rows, and tells the style sheet where each card goes.
import type { Rank } from "landlord-war";

/** The most cards in a hand that still takes one row on a wide screen, or two on a narrow one. */
const SHORT_HAND = 20;
/** The most cards in a row of a longer hand. With more, a card is too narrow for a finger. */
const LONGEST_ROW = { wide: 18, narrow: 11 };

/**
 * Returns each card's CSS variables: its row, counted from the bottom, its slot in that row, and the
 * row's length. There is one set for a wide screen, and one for a phone in portrait.
 */
export function placesOf(ranks: readonly Rank[]): Record<string, string>[] {
  const count = ranks.length;
  const isLong = count > SHORT_HAND;
  const half = Math.floor(count / 2);
  const wide = isLong ? rowsOf(ranks, 2, LONGEST_ROW.wide) : [count];
  const short = count > SHORT_HAND / 2 ? [half, count - half] : [count];
  const narrow = isLong ? rowsOf(ranks, 3, LONGEST_ROW.narrow) : short;
  const [widePlaces, narrowPlaces] = [variables("wide", wide), variables("narrow", narrow)];
  return ranks.map((_, index) => ({
    "--index": `${index}`,
    ...widePlaces[index],
    ...narrowPlaces[index],
  }));
}

/**
 * Returns the lengths of the rows, top first. They are about equal, but a row ends between two
 * ranks if it can, so that a bomb is seen in one piece.
 */
function rowsOf(ranks: readonly Rank[], rows: number, longest: number): number[] {
  if (rows === 1) return [ranks.length];
  const even = ranks.length / rows;
  const fits = (length: number) =>
    length <= longest && ranks.length - length <= (rows - 1) * longest;
  const [length = Math.round(even)] = [...ranks.keys()]
    .filter((length) => fits(length) && length >= even / 2 && ranks[length - 1] !== ranks[length])
    .toSorted((a, b) => Math.abs(a - even) - Math.abs(b - even));
  return [length, ...rowsOf(ranks.slice(length), rows - 1, longest)];
}

const variables = (screen: string, rows: number[]) =>
  rows.flatMap((length, row) =>
    Array.from({ length }, (_, slot) => ({
      [`--${screen}-row`]: `${rows.length - 1 - row}`,
      [`--${screen}-slot`]: `${slot}`,
      [`--${screen}-slots`]: `${length}`,
    })),
  );
