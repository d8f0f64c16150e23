// Flourishes that play once as they appear, and what a screen reader says in their place.
import { PlayKind } from "../gen/landlord/v1/cards_pb";
import type { Event, TableView } from "../gen/landlord/v1/table_pb";
import { seatName, stepName, t } from "../words";

const SPARKS = Array.from({ length: 14 }, (_, index) => index);
const FLYING = [PlayKind.AIRPLANE, PlayKind.AIRPLANE_SOLOS, PlayKind.AIRPLANE_PAIRS];

export function Effects({ events }: { events: Event[] }) {
  return (
    <div class="effects" aria-hidden="true">
      {events.map((event) => (
        <Effect key={`${event.sequence}`} event={event} />
      ))}
    </div>
  );
}

function Effect({ event: { kind } }: { event: Event }) {
  if (kind.case === "dealt" && kind.value.redeals) return <b class="banner">{t().redealt}</b>;
  const move = kind.case === "moved" ? kind.value.step?.move : undefined;
  if (move?.case !== "play") return null;
  if (FLYING.includes(move.value.kind)) {
    return (
      <svg class="airplane" viewBox="0 0 100 60" aria-hidden="true">
        <path d="M98 30q0-5-14-5H60L38 0h-9l12 25H18L9 14H2l5 16-5 16h7l9-11h23L29 60h9l22-25h24q14 0 14-5Z" />
      </svg>
    );
  }
  if (move.value.kind !== PlayKind.BOMB && move.value.kind !== PlayKind.ROCKET) return null;
  return (
    <div class={`blast ${move.value.kind === PlayKind.ROCKET ? "rocket" : ""}`}>
      {SPARKS.map((spark) => (
        <i key={spark} style={{ "--turn": `${spark / SPARKS.length}turn` }} />
      ))}
      <b>{t().kind[move.value.kind]} ×2</b>
    </div>
  );
}

export function Commentary({ view, events }: { view: TableView; events: Event[] }) {
  const name = (seat = 0) => seatName(view.table?.seats[seat]?.occupant, seat);
  const line = ({ kind }: Event) => {
    if (kind.case === "landlordChosen") return `${name(kind.value.seat)}: ${t().landlord}`;
    if (kind.case === "emoted") return `${name(kind.value.seat)}: ${t().emote[kind.value.emote]}`;
    const step = kind.case === "moved" && kind.value.step;
    return step ? `${name(step.seat)}: ${stepName(step)}` : "";
  };
  return (
    <div class="unseen" role="log">
      {events.map((event) => (
        <p key={`${event.sequence}`}>{line(event)}</p>
      ))}
      {view.myTurn && <p>{t().yourTurn}</p>}
    </div>
  );
}
