// What the game for two shows where a third player would sit.

import type { Card } from "landlord-war";
import { useContext } from "preact/hooks";
import { CardBacks, HandRow } from "../art/Card";
import { TableLayout } from "../games";
import { t } from "../words";
import type { SeatView } from "./seatViews";

interface Props {
  /** Absent if the table's bidding gives no handicap. */
  handicap: number | undefined;
  /** The cards set aside. The list is empty while they are secret. */
  aside: Card[];
  seatViews: SeatView[];
}

/** Draws the peasant's handicap and the cards set aside, in a game that has them. */
export function HandicapAndAside({ handicap, aside, seatViews }: Props) {
  const { maxHandicap, asideSize } = useContext(TableLayout);
  if (!maxHandicap && !asideSize) return null;
  const toWin = seatViews.find(({ role }) => role === "peasant")?.cardsToWin;
  return (
    <div class="vacancy">
      {handicap !== undefined && (
        <section class="handicap" aria-label={t().handicap}>
          <h2 key={handicap}>{t().handicapOf(handicap)}</h2>
          {handicap > 0 && <p>{t().winsWith(handicap)}</p>}
          {toWin === undefined
            ? !handicap && <p>{t().handicapPerRob}</p>
            : toWin > 0 && <b>{t().stillToPlay(toWin)}</b>}
        </section>
      )}
      <section class="aside" aria-label={t().aside}>
        <small>{t().aside}</small>
        {aside.length ? <HandRow cards={aside} /> : <CardBacks count={asideSize} />}
      </section>
    </div>
  );
}
