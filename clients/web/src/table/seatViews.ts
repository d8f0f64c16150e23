// Works out what the board draws for each seat, for both a live table and a replay.

import type { Choice, Occupant, RecordOutline, Step, TableView } from "landlord-war";
import type { Role } from "../art/Avatar";
import type { Face } from "../cards";

export interface SeatView {
  seat: number;
  occupant?: Occupant;
  role?: Role;
  score?: number;
  /** In a coin room, the coins that the seat plays with. */
  purse?: number;
  cardsLeft?: number;
  /** How many of those cards the seat must still play to win. */
  cardsToWin?: number;
  /** The seat's cards, if the viewer may see them. */
  open?: Face[];
  last?: { step: Step; number: number; called: boolean };
  acting?: boolean;
  /** The seat's choice in the doubling phase. */
  double?: Choice;
  /** Whether the seat plays with its hand face up. */
  shown?: boolean;
  status?: "away" | "autoplay" | "ready" | "left";
}

export const roleOf = (seat: number, landlord: number | undefined): Role | undefined =>
  landlord === undefined ? undefined : seat === landlord ? "landlord" : "peasant";

const BIDS: Choice[] = ["decline", "call", "rob", "bid_1", "bid_2", "bid_3"];

export const isBid = ({ choice = "" }: Step) => BIDS.includes(choice);

export const hasCall = (steps: Step[]) => steps.some((step) => step.choice === "call");

/**
 * Returns each seat's latest step in the current trick. Before card play begins, returns its latest
 * step in the current phase.
 */
export function lastSteps(
  steps: Step[],
  { dealStart, trickStarts }: Pick<RecordOutline, "dealStart" | "trickStarts">,
): SeatView["last"][] {
  let shown: SeatView["last"][] = [];
  steps.forEach((step, index) => {
    if (index < dealStart) return;
    const before = steps[index - 1];
    const clearsTable = trickStarts.includes(index) || (before && isBid(before) && !isBid(step));
    if (clearsTable) shown = [];
    shown[step.seat ?? 0] = { step, number: index, called: hasCall(steps.slice(0, index)) };
  });
  return shown;
}

/** Returns whether the board shows `view.game`. If not, it shows seats that wait for a new game. */
export function showsGame({ table, game, seat, mayPlayAgain }: TableView): boolean {
  if (!game || table.status === "shuffling") return false;
  if (game.toAct.length || table.status === "closed") return true;
  return seat === undefined || mayPlayAgain;
}

export function seatViewsOf(view: TableView): SeatView[] {
  const game = showsGame(view) ? view.game : undefined;
  const last = game ? lastSteps(game.history, game) : [];
  const { currency, gamesPlayed } = view.table;
  const scored = gamesPlayed && !currency && !view.withheld && view.table.mode !== "puzzle";
  const playing = view.table.status === "playing";
  return view.table.seats.map(
    ({ occupant: current, score, purse, away, disconnected, autoplay, ready, showHand }, seat) => {
      // A finished game shows those who played it, even if others now have their seats.
      const occupant = (game && view.playedBy[seat]) || current;
      const left =
        current?.playerId !== occupant?.playerId || current?.houseLevel !== occupant?.houseLevel;
      const shown = game?.shownHands.find((hand) => hand.seat === seat);
      const acting = game?.toAct.includes(seat);
      const isReady = ready && !playing && !!occupant?.playerId;
      return {
        seat,
        occupant,
        role: roleOf(seat, game?.landlord),
        score: scored && occupant && !left ? score : undefined,
        purse: currency && view.table.status !== "closed" ? purse : undefined,
        cardsLeft: game?.cardsLeft[seat],
        cardsToWin: game?.cardsToWin[seat],
        open: (game?.openHands[seat] ?? shown)?.cards,
        shown: game ? !!shown : showHand,
        last: acting ? undefined : last[seat],
        acting,
        double: game?.doubles[seat],
        status: left
          ? "left"
          : away && !(disconnected && seat === view.seat)
            ? "away"
            : autoplay
              ? "autoplay"
              : isReady
                ? "ready"
                : undefined,
      };
    },
  );
}
