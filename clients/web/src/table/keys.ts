// The keyboard shortcuts at a table.

import type { Choice, TableView } from "landlord-war";
import { rankOfKey } from "../cards";
import { useKeys } from "../ui/keys";
import type { Turn } from "./turn";

export const CHOICE_KEYS: Partial<Record<Choice, string>> = {
  decline: "n",
  call: "y",
  rob: "y",
  bid_1: "1",
  bid_2: "2",
  bid_3: "3",
  no_double: "n",
  double: "y",
  super_double: "s",
  no_show: "n",
  show: "y",
  pass: "p",
};

export function useTableKeys({ game, aids }: Pick<TableView, "game" | "aids">, turn: Turn): void {
  // Returns the key's action, or a falsy value if the key does nothing now.
  useKeys((key) => {
    if (!game?.toAct.length) return;
    const choice = turn.mine && game.choices.find((choice) => CHOICE_KEYS[choice] === key);
    if (choice) return () => turn.answer(choice);
    const rank = rankOfKey(key);
    if (rank) return () => turn.addRank(rank);
    switch (key) {
      case "enter":
        return game.phase === "playing" && turn.chosen.length > 0 && turn.play;
      case "h":
        return turn.mine && aids?.hints && turn.nextHint;
      case "w":
        return turn.mayAskWhy && (() => turn.askWhy(true));
      case "escape":
      case "backspace":
        return turn.clear;
      case "arrowleft":
        return () => moveFocus(-1);
      case "arrowright":
        return () => moveFocus(1);
    }
  });
}

function moveFocus(step: number): void {
  const cards = [...document.querySelectorAll<HTMLElement>(".hand button")];
  const index = cards.indexOf(document.activeElement as HTMLElement);
  cards.at(index < 0 ? Math.min(step, 0) : (index + step) % cards.length)?.focus();
}
