import { cardId } from "landlord-war";
import { useContext, useRef, useState } from "preact/hooks";
import { CardBack, CardFace, WildRank } from "../art/Card";
import { type Face, type HeldCard, heldCards, highestFirst } from "../cards";
import { cardName, t } from "../words";
import { placesOf } from "./handRows";

interface Props {
  cards: readonly Face[];
  chosen?: readonly HeldCard[];
  /** Selects or deselects cards. It is absent when the hand is only for display. */
  toggle?(cards: HeldCard[]): void;
}

/** Draws a hand. The player selects cards by clicking them, or by dragging across them. */
export function Hand({ cards, chosen = [], toggle }: Props) {
  const wild = useContext(WildRank);
  const fan = highestFirst(heldCards(cards).toReversed(), wild);
  const places = placesOf(fan.map(({ rank }) => rank));
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  // Pointer events can come faster than the hand is redrawn.
  const latest = useRef(drag);
  const track = (next: typeof drag) => {
    latest.current = next;
    setDrag(next);
  };
  const within = (range: typeof drag) =>
    range ? fan.slice(Math.min(range.from, range.to), Math.max(range.from, range.to) + 1) : [];

  const start = (event: PointerEvent) => {
    const index = indexAt(event);
    if (!toggle || index === undefined || event.button) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    track({ from: index, to: index });
  };
  const extend = (event: PointerEvent) => {
    const to = latest.current && indexAt(event);
    if (latest.current && to !== undefined) track({ ...latest.current, to });
  };
  const finish = () => {
    if (latest.current) toggle?.(within(latest.current));
    track(undefined);
  };

  const raised = new Set(chosen.map(({ key }) => key));
  const dragged = within(drag);
  return (
    <fieldset
      class="hand"
      aria-label={t().yourHand}
      disabled={!toggle}
      onPointerDown={start}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={extend}
      onPointerUp={finish}
      onPointerCancel={() => track(undefined)}
    >
      {fan.map((card, index) => (
        <button
          key={`${cardId(card)}/${card.copy}`}
          type="button"
          class={dragged.includes(card) ? "swept" : ""}
          style={places[index]}
          data-index={index}
          aria-label={cardName(card, wild)}
          aria-pressed={raised.has(card.key)}
          // A click that no pointer made comes from the keyboard or a screen reader.
          onClick={(event) => event.detail === 0 && toggle?.([card])}
        >
          <CardFace card={card} />
        </button>
      ))}
    </fieldset>
  );
}

/** Draws the card backs that a spectator sees at the bottom seat. */
export function HiddenHand({ count }: { count: number }) {
  return (
    <div class="hand">
      {placesOf(Array(count).fill(0)).map((place, index) => (
        <span key={index} style={place}>
          <CardBack />
        </span>
      ))}
    </div>
  );
}

function indexAt({ clientX, clientY }: PointerEvent): number | undefined {
  const card = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-index]");
  return card ? Number(card.dataset.index) : undefined;
}
