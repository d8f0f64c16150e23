// Animations that play once for an event, and the text that a screen reader gets for events.
import { useContext } from "preact/hooks";
import { WildRank } from "../art/Card";
import { rankLabel } from "../cards";
import { PlayKind, Tier } from "../gen/landlord/v1/cards_pb";
import type { Event, TableView } from "../gen/landlord/v1/table_pb";
import { playName, seatName, stepName, t } from "../words";
import { hasCall } from "./seatViews";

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
  const wild = useContext(WildRank);
  if (kind.case === "landlordChosen" && kind.value.wild) {
    return <b class="banner">{t().wildIs(rankLabel(kind.value.wild))}</b>;
  }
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
      <b>
        {playName(move.value)} ×{wild && move.value.tier !== Tier.SOFT_BOMB ? 4 : 2}
      </b>
    </div>
  );
}

export function ScreenReaderLog({ view, events }: { view: TableView; events: Event[] }) {
  const name = (seat = 0) => seatName(view.table?.seats[seat]?.occupant, seat);
  const stepsOf = (events: Event[]) =>
    events.flatMap(({ kind }) => (kind.case === "moved" && kind.value.step) || []);
  const line = ({ kind }: Event, index: number) => {
    if (kind.case === "landlordChosen") {
      const { seat, wild } = kind.value;
      return `${name(seat)}: ${t().landlord} ${wild ? t().wildIs(rankLabel(wild)) : ""}`;
    }
    if (kind.case === "emoted") return `${name(kind.value.seat)}: ${t().emote[kind.value.emote]}`;
    const step = kind.case === "moved" && kind.value.step;
    const called = hasCall(view.game?.history ?? []) && !hasCall(stepsOf(events.slice(index)));
    return step ? `${name(step.seat)}: ${stepName(step, called)}` : "";
  };
  return (
    <div class="unseen" role="log">
      {events.map((event, index) => (
        <p key={`${event.sequence}`}>{line(event, index)}</p>
      ))}
      {view.myTurn && <p>{t().yourTurn}</p>}
    </div>
  );
}
