// One pile of a position's cards, with the keys that add to it.

import { layoutOf, type Rank } from "landlord-war";
import type { ComponentChildren } from "preact";
import { CardFace, HandRow } from "../art/Card";
import { copiesOf, type Face, highestFirst, RANKS, rankOfKey } from "../cards";
import { Button } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { refuse } from "../ui/notices";
import { cardName, t } from "../words";
import { cardsOf, dealtTo, type Pile, type Position, spareCopies, withCards } from "./position";

interface Props {
  position: Position;
  set(position: Position): void;
  pile: Pile;
  title: string;
  /** The button that opens the pile. */
  opener: string;
  isOpen: boolean;
  open(): void;
  children?: ComponentChildren;
}

const faceOf = (rank: Rank): Face => ({ rank, suit: "" });

export function PileEditor(props: Props) {
  const { position, pile, title, opener, isOpen, open, children } = props;
  const cards = cardsOf(position, pile);
  return (
    <section class="pile" aria-label={title}>
      <header>
        <h2>
          {title} {cards.length > 0 && <small>{t().coach.cardCount(cards.length)}</small>}
        </h2>
        {isOpen ? (
          <Button look="small" action={() => props.set(withCards(position, pile, []))}>
            {t().coach.clear}
          </Button>
        ) : (
          <Button look="small" label={`${opener}: ${title}`} action={open}>
            {opener}
          </Button>
        )}
      </header>
      {isOpen ? <OpenPile {...props} /> : cards.length > 0 && <HandRow cards={cards.map(faceOf)} />}
      {children}
    </section>
  );
}

/** The keys are above the cards, so that they stay under the finger while the pile grows. */
function OpenPile({ position, set, pile }: Props) {
  const layout = layoutOf(position);
  const cards = cardsOf(position, pile);
  const most = pile === "played" ? Infinity : dealtTo(pile === "toBeat" ? 0 : pile, layout);
  const add = (rank: Rank) => {
    const name = cardName(faceOf(rank));
    if (spareCopies(position, rank) <= 0) refuse(t().coach.noneLeft(name, copiesOf(rank, layout)));
    else if (cards.length >= most) refuse(t().coach.pileFull(most));
    else set(withCards(position, pile, [...cards, rank]));
  };
  const remove = (index: number) => set(withCards(position, pile, cards.toSpliced(index, 1)));
  useKeys((key) => {
    const rank = rankOfKey(key);
    return rank ? () => add(rank) : key === "backspace" && (() => remove(-1));
  });
  return (
    <>
      <div class="keypad">
        {RANKS.filter((rank) => copiesOf(rank, layout)).map((rank) => (
          <Button
            key={rank}
            look={spareCopies(position, rank) > 0 ? "" : "spent"}
            label={t().coach.add(cardName(faceOf(rank)))}
            repeats
            action={() => add(rank)}
          >
            <span class="cards">
              <CardFace card={faceOf(rank)} />
            </span>
          </Button>
        ))}
        <Button icon="erase" label={t().coach.erase} repeats action={() => remove(-1)} />
      </div>
      <div class="cards entered">
        {highestFirst(cards.map(faceOf), position.wild).map((card, index) => (
          <button
            key={index}
            type="button"
            data-repeats
            aria-label={t().coach.takeOut(cardName(card))}
            onClick={() => remove(cards.lastIndexOf(card.rank))}
          >
            <CardFace card={card} />
          </button>
        ))}
      </div>
      <small>{cards.length ? t().coach.tapToRemove : t().coach.tapToAdd}</small>
    </>
  );
}
