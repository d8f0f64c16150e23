// The coach's buttons in a replay: analyse the position, or play on from it against bots.

import { useState } from "preact/hooks";
import { call } from "../api";
import { login } from "../api/login";
import { useAllows } from "../api/terms";
import { navigateGuarded } from "../routes";
import type { SeatView } from "../table/seatViews";
import { Button, Form, Menu, Segments } from "../ui/controls";
import { LevelPicker, useLevel } from "../ui/LevelPicker";
import { Dialog } from "../ui/layout";
import { seatName, t } from "../words";
import { analysisRoute, type GameSource } from "./analyse";

interface Props {
  game: GameSource;
  seatViews: SeatView[];
  /** The seat from which the player watches. */
  seat: number;
  /** The numbers of the replay's first, last and current steps. */
  first: number;
  last: number;
  at: number;
  /** Whether the move on the board is the player's mistake, which they will want to look into. */
  atMistake: boolean;
}

export function FromReplay(props: Props) {
  const { game, first, last, at, atMistake } = props;
  const allows = useAllows();
  const [asking, setAsking] = useState(false);
  if (!allows("coach") || first === last) return null;
  const steps = atMistake || at === last ? at - 1 : at;
  return (
    <div class="buttons even from-here">
      <Button
        look="small"
        icon="search"
        action={() => navigateGuarded(...analysisRoute(game, steps))}
      >
        {t().coach.analyse}
      </Button>
      {login.value && (
        <Button look="small" icon="play" action={() => setAsking(true)}>
          {t().coach.playOn}
        </Button>
      )}
      {asking && (
        <Dialog title={t().coach.playOn} close={() => setAsking(false)}>
          <PlayOnForm {...props} steps={steps} />
        </Dialog>
      )}
    </div>
  );
}

function PlayOnForm(props: Props & { steps: number }) {
  const { game, seatViews, first, last } = props;
  // The replay may be running behind the dialog.
  const [at] = useState(props.at);
  const [steps, setSteps] = useState(props.steps);
  const [seat, setSeat] = useState(props.seat);
  const picker = useLevel("expert");
  const start = async () => {
    const { view } = await call("PlayOn", { point: { ...game, steps }, seat, level: picker.level });
    navigateGuarded("table", view.table.tableId);
  };
  const seats = seatViews.map(({ seat, role, occupant }): [number, string] => [
    seat,
    [seatName(occupant, seat), role && t()[role]].filter(Boolean).join(" · "),
  ]);
  return (
    <Form action={start} submit={t().coach.startPractice}>
      {first < at && at < last && (
        <Segments
          label={t().coach.startFrom}
          value={steps}
          set={setSteps}
          options={[
            [at - 1, t().coach.beforeMove(at - first)],
            [at, t().coach.afterMove(at - first)],
          ]}
        />
      )}
      <Menu label={t().coach.yourSeat} value={seat} set={setSeat} options={seats} />
      <LevelPicker {...picker} />
      <small>
        {at === last && `${t().coach.fromLastMove} `}
        {t().coach.practiceAbout}
      </small>
    </Form>
  );
}
