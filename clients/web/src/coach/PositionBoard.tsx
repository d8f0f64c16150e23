// Draws a position that is at no table, as the seat to move sees it.

import { type GameView, layoutOf } from "landlord-war";
import type { ComponentChildren } from "preact";
import { WildRank } from "../art/Card";
import { copiesOf, type Face, RANKS } from "../cards";
import { TableLayout } from "../games";
import { Board } from "../table/Board";
import { HandicapAndAside } from "../table/Handicap";
import { Stakes } from "../table/Stakes";
import { lastSteps, roleOf, type SeatView } from "../table/seatViews";
import { t } from "../words";
import { knownHand } from "./position";

/** Names a seat by where it sits from the player's `own` seat. */
export function placeName(seat: number, own: number, players: number): string {
  const { you, opponent, next, across, previous } = t().coach.place;
  const names =
    players === 2 ? [opponent] : players === 3 ? [next, previous] : [next, across, previous];
  return [you, ...names][(seat - own + players) % players] ?? "";
}

export const placeNames = ({ cardsLeft, seat: own = 0 }: GameView) =>
  cardsLeft.map((_, seat) => placeName(seat, own, cardsLeft.length));

/** Gives the cards inside it the view's layout and wild rank. */
export function RulesOf({ view, children }: { view?: GameView; children: ComponentChildren }) {
  return (
    <WildRank value={view?.wild ?? 0}>
      <TableLayout value={layoutOf(view?.rules)}>{children}</TableLayout>
    </WildRank>
  );
}

interface Props {
  view: GameView;
  hand: ComponentChildren;
  /** What to draw above the hand. */
  action: ComponentChildren;
}

export function PositionBoard({ view, hand, action }: Props) {
  const own = view.seat ?? 0;
  const last = lastSteps(view.history, view);
  const seatViews = placeNames(view).map(
    (name, seat): SeatView => ({
      seat,
      occupant: { playerId: "", name, bot: false, houseLevel: "" } as SeatView["occupant"],
      role: roleOf(seat, view.landlord),
      cardsLeft: view.cardsLeft[seat],
      cardsToWin: view.cardsToWin[seat],
      open: knownHand(view, seat),
      last: last[seat],
      acting: seat === own,
      double: view.doubles[seat],
    }),
  );
  return (
    <Board
      seatViews={seatViews}
      bottomSeat={own}
      top={<Stakes game={{ ...view, unseen: unseenIn(view) }} showCounter />}
      renderAction={({ seat }) => seat === own && action}
      hand={hand}
    >
      <HandicapAndAside
        handicap={view.rules?.bidding === "points" ? undefined : view.handicap}
        aside={view.aside}
        seatViews={seatViews}
      />
    </Board>
  );
}

/** Returns the cards that are not in the hand, and are not known to have been played. */
function unseenIn({ rules, hand, playedEarlier, history }: GameView): Face[] {
  const seen = [...hand, ...playedEarlier, ...history.flatMap(({ play }) => play?.cards ?? [])];
  return RANKS.flatMap((rank) => {
    const count = seen.filter((card) => card.rank === rank).length;
    const length = copiesOf(rank, layoutOf(rules)) - count;
    return Array.from({ length }, (): Face => ({ rank, suit: "" }));
  });
}
