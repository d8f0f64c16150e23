// Functions to draw, sort and compare cards. Only the server decides what may be played.
import { type Card, cardId, type Layout, type Play, Rank } from "landlord-war";

export interface Face extends Card {
  /** The rank that a wild card counts as in a play. */
  standsFor?: Rank;
}

/** A card in a hand, which may also hold an identical card. */
export interface HeldCard extends Face {
  /** Which of the hand's identical cards this is, counting from 0. */
  copy: number;
  /**
   * Identifies the card in a selection. The key changes when an identical card is played, so the
   * card that stays behind is not taken for the one that was selected.
   */
  key: string;
}

/** Returns a hand's cards, each with a key that tells it from an identical card. */
export function heldCards(hand: readonly Face[]): HeldCard[] {
  return hand.map((card) => {
    const same = hand.filter((other) => cardId(other) === cardId(card));
    const copy = same.indexOf(card);
    return { ...card, copy, key: `${cardId(card)}/${copy}/${same.length}` };
  });
}

export const RANKS: Rank[] = Array.from({ length: 15 }, (_, index) => Rank.THREE + index);

export const isJoker = (rank: Rank) => rank >= Rank.BLACK_JOKER;

/** The letter of each of `RANKS`: T is 10, and B and R are the black and red jokers. */
export const RANK_LETTERS = "3456789TJQKA2BR";

/** Returns the rank that a key of the keyboard stands for. */
export const rankOfKey = (key: string) =>
  key === "0" ? Rank.TEN : RANKS[[...RANK_LETTERS].indexOf(key.toUpperCase())];

/** Returns how many cards of a rank a game has. */
export const copiesOf = (rank: Rank, { decks, lowestRank }: Layout) =>
  rank < lowestRank ? 0 : decks * (isJoker(rank) ? 1 : 4);

export const rankLabel = (rank: Rank) => "JQKA2BR"[rank - Rank.JACK] ?? String(rank);

/** Returns the cards sorted from high to low, with wild cards first, even before the jokers. */
export const highestFirst = <T extends Face>(cards: readonly T[], wild?: Rank) =>
  cards.toSorted(
    (a, b) => Number(b.rank === wild) - Number(a.rank === wild) || cardId(b) - cardId(a),
  );

export const facesOf = ({ cards, standsFor }: Play): Face[] =>
  cards.map(({ rank, suit }, index) => ({ rank, suit, standsFor: standsFor[index] }));

/** Returns a play that was listed by its ranks alone, with the suits of the cards that make it. */
export function withSuits(play: Play, cards: readonly Card[]): Play {
  const left = [...cards];
  const take = (card: Card) => {
    const index = left.findIndex(({ rank }) => rank === card.rank);
    return index < 0 ? card : (left.splice(index, 1)[0] ?? card);
  };
  return { ...play, cards: play.cards.map(take) };
}

/** Returns a key for comparing cards. Two lists with the same ranks have the same key. */
export const ranksOf = (cards: readonly Face[]) =>
  highestFirst(cards)
    .map((card) => card.rank)
    .join();
