// Animations that play once for an event, and the text that a screen reader gets for events.

import type { Event, PlayKind, TableView } from "landlord-war";
import { useContext } from "preact/hooks";
import { WildRank } from "../art/Card";
import { describePlay } from "../art/Play";
import { rankLabel } from "../cards";
import { TableLayout } from "../games";
import { choiceName, playName, seatName, t } from "../words";
import { hasCall } from "./seatViews";

const SPARKS = Array.from({ length: 14 }, (_, index) => index);
const FLYING: PlayKind[] = ["airplane", "airplane_solos", "airplane_pairs"];

export function Effects({ events }: { events: Event[] }) {
  return (
    <div class="effects" aria-hidden="true">
      {events.map((event) => (
        <Effect key={`${event.sequence}`} event={event} />
      ))}
    </div>
  );
}

function Effect({ event: { landlordChosen, dealt, moved, takenBack } }: { event: Event }) {
  const wild = useContext(WildRank);
  const layout = useContext(TableLayout);
  if (landlordChosen?.wild)
    return <b class="banner">{t().wildIs(rankLabel(landlordChosen.wild))}</b>;
  if (dealt?.redeals) return <b class="banner">{t().redealt}</b>;
  if (takenBack) return <b class="banner">{t().coach.takenBack}</b>;
  const play = moved?.step?.play;
  if (!play) return null;
  if (FLYING.includes(play.kind)) {
    return (
      <svg class="airplane" viewBox="0 0 100 60" aria-hidden="true">
        <path d="M98 30q0-5-14-5H60L38 0h-9l12 25H18L9 14H2l5 16-5 16h7l9-11h23L29 60h9l22-25h24q14 0 14-5Z" />
      </svg>
    );
  }
  if (play.kind !== "bomb" && play.kind !== "rocket") return null;
  const raisesStake = play.kind === "rocket" || play.cards.length >= layout.minDoublingBomb;
  return (
    <div class={`blast ${play.kind === "rocket" ? "rocket" : ""}`}>
      {SPARKS.map((spark) => (
        <i key={spark} style={{ "--turn": `${spark / SPARKS.length}turn` }} />
      ))}
      <b>
        {playName(play, layout)}
        {raisesStake && ` ×${wild && play.tier !== "soft_bomb" ? 4 : 2}`}
      </b>
    </div>
  );
}

export function ScreenReaderLog({ view, events }: { view: TableView; events: Event[] }) {
  const layout = useContext(TableLayout);
  const name = (seat = 0) => seatName(view.table.seats[seat]?.occupant, seat);
  const stepsOf = (events: Event[]) => events.flatMap(({ moved }) => moved?.step ?? []);
  const line = ({ landlordChosen, emoted, moved, takenBack }: Event, index: number) => {
    if (landlordChosen) {
      const { seat, wild } = landlordChosen;
      const handicap = view.game?.handicap;
      const facts = [wild && t().wildIs(rankLabel(wild)), handicap && t().winsWith(handicap)];
      return `${name(seat)}: ${[t().landlord, ...facts].filter(Boolean).join(t().comma)}`;
    }
    if (takenBack) return t().coach.takenBack;
    if (emoted) return `${name(emoted.seat)}: ${t().emote[emoted.emote]}`;
    const step = moved?.step;
    const called = hasCall(view.game?.history ?? []) && !hasCall(stepsOf(events.slice(index)));
    if (!step) return "";
    const move = step.play
      ? describePlay(step.play, layout)
      : choiceName(step.choice ?? "", called);
    return `${name(step.seat)}: ${move}`;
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
