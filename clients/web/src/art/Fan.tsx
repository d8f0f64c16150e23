import { Rank, Suit } from "../gen/landlord/v1/cards_pb";
import { CardFace } from "./Card";

const CARDS = [
  { rank: Rank.KING, suit: Suit.CLUBS },
  { rank: Rank.ACE, suit: Suit.HEARTS },
  { rank: Rank.TWO, suit: Suit.SPADES },
  { rank: Rank.BLACK_JOKER, suit: Suit.UNSPECIFIED },
  { rank: Rank.RED_JOKER, suit: Suit.UNSPECIFIED },
];

/** Draws the game's logo, a fan of five high cards. */
export function Fan() {
  return (
    <div class="fan" aria-hidden="true">
      {CARDS.map((card, index) => (
        <span key={card.rank} style={{ "--offset": `${index - 2}` }}>
          <CardFace card={card} />
        </span>
      ))}
    </div>
  );
}
