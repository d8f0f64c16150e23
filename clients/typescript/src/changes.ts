// Rebuilds a view from a change, by the steps that table.proto gives for `Change`.
import { withoutCards } from "./cards";
import type { Cards, GameView, Step, TableView, Update } from "./gen/messages";

/** Returns a deep copy of a message. */
export const copy = <T>(message: T): T => JSON.parse(JSON.stringify(message));

/** Returns the view after an update. It shares nothing with its arguments. */
export function viewAfter(last: TableView | undefined, update: Update): TableView | undefined {
  const { change, events } = update;
  if (!change) return update.view && copy(update.view);
  if (!last?.game) return undefined;
  const table = { ...last.table, seats: [...last.table.seats] };
  const game = { ...last.game };
  const view = { ...last, table, game };
  for (const { sequence, moved, seatChanged } of events) {
    view.sequence = sequence;
    if (moved?.step) addStep(game, moved.step, view.seat);
    if (seatChanged?.state) table.seats[seatChanged.seat ?? 0] = seatChanged.state;
  }
  const { cursor, turn, viewTimeMs, timeLeftMs, stage, choices, trickStarts, ...sameInGame } =
    change;
  if (stage) {
    table.status = stage.status;
    game.phase = stage.phase;
    game.doubles = stage.doubles;
    view.nonceWanted = stage.nonceWanted;
    view.mayPlayAgain = stage.mayPlayAgain;
  }
  view.cursor = cursor;
  view.turn = turn;
  view.viewTime = viewTimeMs;
  view.deadline = timeLeftMs === undefined ? undefined : viewTimeMs + timeLeftMs;
  view.myTurn = view.seat !== undefined && change.toAct.includes(view.seat);
  Object.assign(game, sameInGame);
  game.trickStarts = [...game.trickStarts, ...trickStarts];
  game.choices = view.myTurn ? choices : [];
  game.lastPlayer = change.lastPlayer;
  if (change.lastPlayer === undefined) game.toBeat = undefined;
  return copy(view);
}

function addStep(game: GameView, step: Step, ownSeat: number | undefined): void {
  const { play, seat: mover = 0 } = step;
  game.history = [...game.history, step];
  if (!play) return;
  const { cards } = play;
  const countAfter = (count: number, seat: number) =>
    seat === mover ? Math.max(0, count - cards.length) : count;
  const handAfter = <Hand extends Cards>(hand: Hand, seat: number) =>
    seat === mover ? { ...hand, cards: withoutCards(hand.cards, cards) } : hand;
  game.cardsLeft = game.cardsLeft.map(countAfter);
  game.cardsToWin = game.cardsToWin.map(countAfter);
  if (mover === ownSeat) game.hand = withoutCards(game.hand, cards);
  else game.unseen = withoutCards(game.unseen, cards);
  game.openHands = game.openHands.map(handAfter);
  game.shownHands = game.shownHands.map((shown) => handAfter(shown, shown.seat ?? 0));
  game.toBeat = { ...play, cards: cards.map(({ rank }) => ({ rank, suit: "" })) };
}
