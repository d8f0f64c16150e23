// Works out what the board shows at each step of a recorded game.
import { without } from "../cards";
import { Choice } from "../gen/landlord/v1/game_pb";
import type { GameRecord } from "../gen/landlord/v1/record_pb";
import { isBid, lastSteps, roleOf, type SeatView } from "../table/seatViews";

/**
 * Returns the index of the last deal's first step. Earlier steps belong to deals in which nobody
 * called. The record does not have the cards of those deals.
 */
export const firstStep = ({ proof, steps }: GameRecord) =>
  Math.min(steps.length, 3 * (proof?.redeals ?? 0));

/** Returns the seats as they were after the record's first `count` steps. */
export function seatViewsAfter(record: GameRecord, count: number): SeatView[] {
  const steps = record.steps.slice(0, count);
  const landlord = record.steps.slice(count).some(isBid) ? undefined : record.landlord;
  const last = lastSteps(steps, firstStep(record));
  return record.players.map((occupant, seat) => {
    const moves = steps.filter((step) => step.seat === seat).map((step) => step.move);
    const chose = (choice: Choice) => moves.some((move) => move.value === choice);
    const dealt = [
      ...(record.hands[seat]?.cards ?? []),
      ...(seat === landlord ? record.kitty : []),
    ];
    const open = without(
      dealt,
      moves.flatMap((move) => (move.case === "play" ? move.value.cards : [])),
    );
    return {
      seat,
      occupant,
      role: roleOf(seat, landlord),
      score: count === record.steps.length ? record.outcome?.scores[seat] : undefined,
      cardsLeft: open.length,
      open,
      last: last[seat],
      acting: count > firstStep(record) && steps.at(-1)?.seat === seat,
      double: [Choice.DOUBLE, Choice.SUPER_DOUBLE].find(chose),
      shown: record.shownSeats.includes(seat) || chose(Choice.SHOW),
    };
  });
}
