import { Rank, type Suit } from "landlord-war";
import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { type Face, highestFirst, isJoker, rankLabel } from "../cards";
import { cardName, t } from "../words";

const PIPS: Record<Suit, string> = {
  "": "",
  clubs:
    "M50 5a21 21 0 0 0-17 33.5A22 22 0 1 0 46 69c-1 11-5 20-13 27h34c-8-7-12-16-13-27a22 22 0 1 0 13-30.5A21 21 0 0 0 50 5Z",
  diamonds: "M50 2Q67 29 89 50 67 71 50 98 33 71 11 50 33 29 50 2Z",
  hearts:
    "M50 94C24 69 5 52 5 31 5 17 16 8 28 8c10 0 18 6 22 15 4-9 12-15 22-15 12 0 23 9 23 23 0 21-19 38-45 63Z",
  spades:
    "M50 4C30 26 7 40 7 59c0 12 9 20 20 20 8 0 15-4 19-10-1 11-5 20-13 27h34c-8-7-12-16-13-27 4 6 11 10 19 10 11 0 20-8 20-20C93 40 70 26 50 4Z",
};

const CROWNS: Partial<Record<Rank, string>> = {
  [Rank.JACK]: "M28 34 24 16l15 7 11-15 11 15 15-7-4 18Z",
  [Rank.QUEEN]: "M24 34 16 12q14 12 22 10 8-6 12-18 4 12 12 18 8 2 22-10l-8 22Z",
  [Rank.KING]: "M22 34 14 6l16 13 5-17 9 14 6-16 6 16 9-14 5 17 16-13-8 28Z",
};

/** The rank whose cards are drawn as wild. */
export const WildRank = createContext<Rank>(0);

export function CardFace({ card }: { card: Face }) {
  const wild = card.rank === useContext(WildRank);
  const red = card.suit === "hearts" || card.suit === "diamonds" || card.rank === Rank.RED_JOKER;
  // Every move redraws the whole table, and most of that work would go to cards that are the same.
  const art = useMemo(
    () => (isJoker(card.rank) ? <Joker /> : <Pips card={card} />),
    [card.rank, card.suit, card.standsFor],
  );
  return (
    <span class={`card ${red ? "red" : "black"} ${wild ? "wild" : ""}`} aria-hidden="true">
      {art}
      {wild && <b class="wild-mark" data-art={t().wildMark} />}
    </span>
  );
}

function Pips({ card }: { card: Face }) {
  const { suit, standsFor: rank = card.rank } = card;
  const crown = suit && CROWNS[rank];
  return (
    <>
      <b class={rank === Rank.TEN ? "rank ten" : "rank"}>{rankLabel(rank)}</b>
      <svg class="pip" viewBox="0 0 100 100" aria-hidden="true">
        <path d={PIPS[suit]} />
      </svg>
      <svg class="emblem" viewBox="0 -40 100 140" aria-hidden="true">
        {crown && <path class="gilt" d={crown} transform="translate(0 -38)" />}
        <path d={PIPS[suit]} />
      </svg>
    </>
  );
}

function Joker() {
  return (
    <>
      <b class="joker" data-art={[..."JOKER"].join("\n")} data-mark={t().jokerMark} />
      <svg class="emblem" viewBox="0 -40 100 140" aria-hidden="true">
        <path d="M22 52Q22 22 4 26 22 0 40 26q0-26 10-40 10 14 10 40Q78 0 96 26 78 22 78 52Z" />
        <path d="M24 56h52c0 24-12 38-26 38S24 80 24 56Z" fill="#f8dfc0" />
        <path d="M36 74q14 20 28 0-14 8-28 0ZM36 66a4 4 0 1 1 8 0ZM56 66a4 4 0 1 1 8 0Z" />
        <g class="gilt">
          <rect x="19" y="47" width="62" height="10" rx="5" />
          <circle cx="6" cy="30" r="6" />
          <circle cx="50" cy="-16" r="6" />
          <circle cx="94" cy="30" r="6" />
        </g>
      </svg>
    </>
  );
}

export function CardBack() {
  return <span class="card back" aria-hidden="true" />;
}

export function CardBacks({ count }: { count: number }) {
  return (
    <span class="cards">
      {Array.from({ length: count }, (_, index) => (
        <CardBack key={index} />
      ))}
    </span>
  );
}

interface RowProps {
  cards: readonly Face[];
  size?: string;
  /** Whether the parent already describes the cards to a screen reader. */
  described?: boolean;
}

/** Draws overlapping cards in the given order. They wrap if there is no room. */
export function CardRow({ cards, size = "", described }: RowProps) {
  const wild = useContext(WildRank);
  const description = !described && {
    role: "img" as const,
    "aria-label": cards.map((card) => cardName(card, wild)).join(t().comma),
  };
  return (
    <span class={`cards ${size}`} style={{ "--count": `${cards.length}` }} {...description}>
      {cards.map((card, index) => (
        <CardFace key={index} card={card} />
      ))}
    </span>
  );
}

/** Draws a hand, sorted from high to low. */
export function HandRow({ cards, size }: { cards: readonly Face[]; size?: string }) {
  return <CardRow cards={highestFirst(cards, useContext(WildRank))} size={size} />;
}
