// What a game did to a rating, for its result and for the history.

import type { RatingChange } from "landlord-war";
import { Score } from "../ui/layout";
import { formatNumber, formatSigned, t } from "../words";

/** Draws the game's own change, and under it any correction or reason, as separate lines. */
export function RatingLines({ change }: { change: RatingChange }) {
  const after = Math.round(change.after);
  const correction = Math.round(change.correction);
  // The figures are rounded so that they add up.
  const own = after - Math.round(change.before) - correction;
  const reason = t().ratingEffect[change.effect];
  return (
    <>
      {t().rating} <b>{formatNumber(after)}</b> {correction !== 0 && `· ${t().thisGame} `}
      {change.effect !== "none" && <Score value={own} />}
      {correction !== 0 && <small>{t().ratingCorrection(formatSigned(correction))}</small>}
      {reason && <small>{reason}</small>}
    </>
  );
}
