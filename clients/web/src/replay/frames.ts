// Works out what the board shows at each step of a recorded game.
import {
  type Choice,
  type GameRecord,
  playedBy,
  type RecordOutline,
  withoutCards,
} from "landlord-war";
import { isBid, lastSteps, roleOf, type SeatView } from "../table/seatViews";

/** Returns the seats as they were after the record's first `count` steps. */
export function seatViewsAfter(
  record: GameRecord,
  outline: RecordOutline,
  count: number,
): SeatView[] {
  const steps = record.steps.slice(0, count);
  const landlord = record.steps.slice(count).some(isBid) ? undefined : record.landlord;
  const last = lastSteps(steps, outline);
  return record.players.map((occupant, seat) => {
    const moves = steps.filter((step) => step.seat === seat);
    const chose = (choice: Choice) => moves.some((move) => move.choice === choice);
    const dealt = [
      ...(record.hands[seat]?.cards ?? []),
      ...(seat === landlord ? record.kitty : []),
    ];
    const open = withoutCards(dealt, playedBy(seat, steps));
    const role = roleOf(seat, landlord);
    return {
      seat,
      occupant,
      role,
      score: count === record.steps.length ? record.outcome?.scores[seat] : undefined,
      cardsLeft: open.length,
      cardsToWin: Math.max(0, open.length - (role === "peasant" ? outline.handicap : 0)),
      open,
      last: last[seat],
      acting: count > outline.dealStart && steps.at(-1)?.seat === seat,
      double: (["double", "super_double"] as const).find(chose),
      shown: record.shownSeats.includes(seat) || chose("show"),
    };
  });
}
