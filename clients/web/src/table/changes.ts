// Rebuilds a view from a change, by the steps that table.proto gives for `Change`.
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { without } from "../cards";
import { Suit } from "../gen/landlord/v1/cards_pb";
import type { GameView, Step } from "../gen/landlord/v1/game_pb";
import type { TableView, Update } from "../gen/landlord/v1/table_pb";

/** Returns the view after an update. It does not modify `last`. */
export function viewAfter(last: TableView | undefined, update: Update): TableView | undefined {
  const { change, events } = update;
  if (!change || !last) return update.view;
  const view = structuredClone(last);
  const { table, game } = view;
  if (!table || !game) return undefined;
  for (const { sequence, kind } of events) {
    view.sequence = sequence;
    if (kind.case === "moved" && kind.value.step) addStep(game, kind.value.step);
    if (kind.case === "seatChanged" && kind.value.state) {
      table.seats[kind.value.seat ?? 0] = kind.value.state;
    }
  }
  const { stage, timeLeftMs, toAct, lastPlayer, bid, robs, bombs, multiplier, legalPlays } = change;
  if (stage) {
    table.status = stage.status;
    game.phase = stage.phase;
    game.doubles = stage.doubles;
    view.nonceWanted = stage.nonceWanted;
    view.mayPlayAgain = stage.mayPlayAgain;
  }
  const now = Number(change.viewTimeMs);
  view.cursor = change.cursor;
  view.turn = change.turn;
  view.viewTime = timestampFromMs(now);
  view.deadline = timeLeftMs === undefined ? undefined : timestampFromMs(now + timeLeftMs);
  view.myTurn = view.seat !== undefined && toAct.includes(view.seat);
  Object.assign(game, { toAct, lastPlayer, bid, robs, bombs, multiplier, legalPlays });
  game.choices = view.myTurn ? change.choices : [];
  if (lastPlayer === undefined) game.toBeat = undefined;
  return view;
}

function addStep(game: GameView, step: Step): void {
  game.history.push(step);
  if (step.move.case !== "play") return;
  const { cards } = step.move.value;
  const seat = step.seat ?? 0;
  game.cardsLeft[seat] = (game.cardsLeft[seat] ?? 0) - cards.length;
  game.hand = without(game.hand, cards);
  game.unseen = without(game.unseen, cards);
  for (const hand of [...game.openHands, ...game.shownHands]) {
    hand.cards = without(hand.cards, cards);
  }
  const suitless = cards.map((card) => ({ ...card, suit: Suit.UNSPECIFIED }));
  game.toBeat = { ...step.move.value, cards: suitless };
}
