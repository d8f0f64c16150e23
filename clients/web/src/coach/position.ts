// A position that the player enters, and how it is written in the page's URL.

import {
  type GameView,
  type Layout,
  layoutOf,
  type PlayKind,
  type Rank,
  type Reading,
} from "landlord-war";
import { copiesOf, RANK_LETTERS, RANKS } from "../cards";
import { PLAYER_COUNTS } from "../games";

/** The landlord has seat 0. Suits do not matter in play, so a card is only its rank. */
export interface Position {
  players: number;
  /** The seat to move, which is the player's. */
  seat: number;
  /** Each seat's cards. The list is empty for a hand that is not known. */
  hands: Rank[][];
  /** How many cards each seat holds, if its hand is not known. */
  counts: number[];
  toBeat: Rank[];
  /** The seat that played `toBeat`. */
  lastPlayer: number;
  /** Which play `toBeat` is, if wild cards allow several. */
  reading?: Reading;
  played: Rank[];
  wild: Rank;
  handicap: number;
  fourWithPair: boolean;
  /** Whether to rank the moves by expected points, and not by the chance to win. */
  byPoints: boolean;
}

/** A place for cards: a seat's hand, the play to beat, or the cards that were played before it. */
export type Pile = number | "toBeat" | "played";

export function emptyPosition(players: number): Position {
  const { handSize } = layoutOf({ players });
  return {
    players,
    seat: 0,
    hands: Array.from({ length: players }, () => []),
    counts: Array(players).fill(handSize),
    toBeat: [],
    lastPlayer: players - 1,
    played: [],
    wild: 0,
    handicap: 0,
    fourWithPair: false,
    byPoints: false,
  };
}

/** Returns the other seats, in the order of play. */
export const otherSeats = ({ players, seat }: Pick<Position, "players" | "seat">) =>
  Array.from({ length: players - 1 }, (_, index) => (seat + 1 + index) % players);

/** Returns how many cards a seat has when the card play begins. */
export const dealtTo = (seat: number, { handSize, kittySize }: Layout) =>
  handSize + (seat ? 0 : kittySize);

export const countOf = ({ hands, counts }: Position, seat: number) =>
  hands[seat]?.length || (counts[seat] ?? 0);

export const cardsOf = (position: Position, pile: Pile) =>
  typeof pile === "number" ? (position.hands[pile] ?? []) : position[pile];

export function withCards(position: Position, pile: Pile, cards: Rank[]): Position {
  if (typeof pile === "number") return { ...position, hands: position.hands.with(pile, cards) };
  return { ...position, [pile]: cards, ...(pile === "toBeat" && { reading: undefined }) };
}

/** Returns how many cards of a rank are in no pile yet. */
export function spareCopies(position: Position, rank: Rank): number {
  const entered = [...position.hands.flat(), ...position.toBeat, ...position.played];
  return copiesOf(rank, layoutOf(position)) - entered.filter((one) => one === rank).length;
}

/** Moves the player, with their hand, to another seat. */
export function withSeat(position: Position, seat: number): Position {
  const swapped = (one: number) =>
    one === seat ? position.seat : one === position.seat ? seat : one;
  const { players, hands, counts } = position;
  const layout = layoutOf(position);
  return {
    ...position,
    seat,
    hands: hands.map((_, one) => hands[swapped(one)] ?? []),
    counts: counts.map((_, one) => Math.min(counts[swapped(one)] ?? 0, dealtTo(one, layout))),
    lastPlayer: (seat + players - 1) % players,
  };
}

/** Starts a position of another game, with as much of the player's hand as its deck allows. */
export function withPlayers(position: Position, players: number): Position {
  let next = withSeat(emptyPosition(players), Math.min(position.seat, players - 1));
  for (const rank of cardsOf(position, position.seat)) {
    if (spareCopies(next, rank) > 0) {
      next = withCards(next, next.seat, [...cardsOf(next, next.seat), rank]);
    }
  }
  return next;
}

/** Returns what the seat to move knows in a view, or undefined if card play has not begun. */
export function positionOf(view: GameView, byPoints: boolean): Position | undefined {
  const { landlord, seat, toBeat } = view;
  if (view.phase !== "playing" || landlord === undefined || seat === undefined) return undefined;
  const players = view.cardsLeft.length;
  const fromLandlord = (one: number) => (one - landlord + players) % players;
  const seats = view.cardsLeft.map((_, index) => (landlord + index) % players);
  const plays = view.history.flatMap(({ play }) => play ?? []);
  const earlier = (toBeat ? plays.slice(0, -1) : plays).flatMap(({ cards }) => cards);
  const ranks = (cards: { rank: Rank }[] = []) => cards.map(({ rank }) => rank);
  return {
    players,
    seat: fromLandlord(seat),
    hands: seats.map((one) => ranks(one === seat ? view.hand : knownHand(view, one))),
    counts: seats.map((one) => view.cardsLeft[one] ?? 0),
    toBeat: ranks(toBeat?.cards),
    lastPlayer: fromLandlord((toBeat && view.lastPlayer) ?? seat + players - 1),
    reading: toBeat?.wild ? { kind: toBeat.kind, rank: toBeat.rank } : undefined,
    played: ranks([...view.playedEarlier, ...earlier]),
    wild: view.wild,
    handicap: view.handicap,
    fourWithPair: !!view.rules?.fourWithPair,
    byPoints,
  };
}

export const knownHand = ({ openHands, shownHands }: GameView, seat: number) =>
  (openHands[seat] ?? shownHands.find((hand) => hand.seat === seat))?.cards;

const letters = (cards: Rank[]) =>
  cards
    .toSorted((a, b) => a - b)
    .map((rank) => RANK_LETTERS[RANKS.indexOf(rank)])
    .join("");

/** Returns the position as the API takes it. */
export function requestOf(position: Position) {
  const { seat, toBeat, reading, wild, handicap } = position;
  const others = otherSeats(position);
  const text = (pile: Pile) => ({ text: letters(cardsOf(position, pile)) });
  return {
    position: {
      hand: text(seat),
      seat,
      othersLeft: others.map((one) => countOf(position, one)),
      ...(toBeat.length && {
        toBeat: { ...text("toBeat"), reading },
        lastPlayer: position.lastPlayer,
      }),
      played: text("played"),
      knownHands: others
        .filter((one) => cardsOf(position, one).length)
        .map((one) => ({ seat: one, cards: text(one) })),
      rules: position.fourWithPair ? { fourWithPair: true } : {},
      wild,
      handicap,
    },
    objective: position.byPoints ? ("points" as const) : ("win" as const),
  };
}

/** Writes a position as parts of a route, such as `seat-0`, `hand-3KK` and `left-5.1`. */
export function routeOf(position: Position): string[] {
  const { seat, toBeat, reading, wild } = position;
  const others = otherSeats(position);
  const fields = {
    seat: `${seat}`,
    hand: letters(cardsOf(position, seat)),
    left: others.map((one) => countOf(position, one)).join("."),
    beat: letters(toBeat),
    by: toBeat.length && `${position.lastPlayer}`,
    as: reading && `${reading.kind}.${letters([reading.rank])}`,
    played: letters(position.played),
    ...Object.fromEntries(others.map((one) => [`known${one}`, letters(cardsOf(position, one))])),
    wild: wild && letters([wild]),
    handicap: position.handicap,
    four: position.fourWithPair && "pair",
    rank: position.byPoints && "points",
  };
  return Object.entries(fields).flatMap(([name, value]) => (value ? `${name}-${value}` : []));
}

const CARDS = `[${RANK_LETTERS}]{1,108}`;
const PART = new RegExp(
  `^(?:(?:hand|beat|played|known[0-3])-${CARDS}|(?:seat|by|handicap)-\\d|left-\\d\\d?(?:\\.\\d\\d?)*` +
    `|as-[a-z_]+\\.[${RANK_LETTERS}]|wild-[3-9TJQKA2]|four-pair|rank-points)$`,
);

/**
 * Reads what `routeOf` wrote, or returns undefined if the route is garbled. Whether a game can reach
 * the position is for the server to say.
 */
export function positionAt(route: string[]): Position | undefined {
  const parts = route.filter(Boolean);
  if (!parts.every((part) => PART.test(part))) return undefined;
  const fields: Record<string, string> = Object.fromEntries(parts.map((part) => part.split("-")));
  const ranks = (text = "") => [...text].flatMap((one) => RANKS[RANK_LETTERS.indexOf(one)] ?? []);
  const left = fields.left?.split(".").map(Number) ?? [17, 17];
  const [players, seat] = [left.length + 1, Number(fields.seat ?? 0)];
  const others = otherSeats({ players, seat });
  const lastPlayer = Number(fields.by ?? others.at(-1));
  if (!PLAYER_COUNTS.includes(players) || seat >= players || !others.includes(lastPlayer)) {
    return undefined;
  }
  const empty = emptyPosition(players);
  const [kind, rank] = fields.as?.split(".") ?? [];
  return {
    players,
    seat,
    hands: empty.hands.map((_, one) => ranks(fields[one === seat ? "hand" : `known${one}`])),
    counts: empty.counts.map((count, one) => left[others.indexOf(one)] ?? count),
    toBeat: ranks(fields.beat),
    lastPlayer,
    reading: kind ? { kind: kind as PlayKind, rank: ranks(rank)[0] ?? 0 } : undefined,
    played: ranks(fields.played),
    wild: ranks(fields.wild)[0] ?? 0,
    handicap: Number(fields.handicap ?? 0),
    fourWithPair: !!fields.four,
    byPoints: !!fields.rank,
  };
}
