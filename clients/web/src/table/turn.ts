// The player's side of a turn: choosing cards, asking for hints, and sending the move.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { useRef, useState } from "preact/hooks";
import { games, rulesService } from "../api";
import { Refused } from "../api/errors";
import { useQuery } from "../api/hooks";
import { type Face, idOf, ranksOf, without } from "../cards";
import type { Suggestion } from "../gen/landlord/v1/bot_pb";
import type { Play, Rank } from "../gen/landlord/v1/cards_pb";
import { Choice, type GameView, type MoveSchema } from "../gen/landlord/v1/game_pb";
import type { TableView } from "../gen/landlord/v1/table_pb";
import type { SendAction } from "./session";

export type Turn = ReturnType<typeof useTurn>;

export function useTurn(view: TableView, sendAction: SendAction) {
  const { game, turn } = view;
  const tableId = view.table?.tableId;
  const hand = game?.hand ?? [];
  const deal = `${view.gameId}/${game?.redeals}`;
  const thisTurn = `${deal}/${turn}`;

  const [picked, setPicked] = useState({ deal, ids: [] as number[] });
  const [sent, setSent] = useState("");
  const [hints, setHints] = useState({ turn: "", all: [] as Suggestion[], shown: 0 });
  const [ambiguity, setAmbiguity] = useState({ turn: "", readings: [] as Play[] });
  const current = useRef(thisTurn);
  current.current = thisTurn;

  const among = (state: typeof picked): Face[] =>
    state.deal === deal ? hand.filter((card) => state.ids.includes(idOf(card))) : [];
  const choose = (change: (chosen: Face[]) => Face[]) =>
    setPicked((state) => ({ deal, ids: change(among(state)).map(idOf) }));
  const chosen = among(picked);
  const sending = view.myTurn && sent === thisTurn;
  const mine = view.myTurn && !sending;

  const hint = hints.turn === thisTurn ? hints.all[hints.shown] : undefined;
  const advised = hint?.move?.move;
  const isHinted = advised?.case === "cards" && ranksOf(advised.value.cards) === ranksOf(chosen);
  const readings = useReadings(view.myTurn ? game : undefined, chosen, thisTurn);

  async function send(move: MessageInitShape<typeof MoveSchema>) {
    if (!mine) return;
    setSent(thisTurn);
    try {
      await sendAction({ case: "move", value: { turn, move } });
    } catch (error) {
      if (!(error instanceof Refused && error.readings.length)) throw error;
      setAmbiguity({ turn: thisTurn, readings: error.readings });
    } finally {
      // Forget that the move was sent. If the server loses it in a failover, this turn comes again.
      setSent((sent) => (sent === thisTurn ? "" : sent));
    }
  }

  return {
    sending,
    deal,
    mine,
    chosen,
    readings,
    hint,
    isHinted,
    /** The plays that the chosen cards could be, if the player must say which one they mean. */
    ambiguity: mine && ambiguity.turn === thisTurn ? ambiguity.readings : [],
    dismissAmbiguity: () => setAmbiguity({ turn: "", readings: [] }),

    clear: () => choose(() => []),

    /** Deselects the cards if all of them are selected. Otherwise selects all of them. */
    toggle: (cards: Face[]) =>
      choose((now) => (without(cards, now).length ? [...now, ...cards] : without(now, cards))),

    /** Selects one more card of the rank. If all are already selected, deselects them. */
    addRank(rank: Rank) {
      const cards = hand.filter((card) => card.rank === rank);
      choose((now) => {
        const [next] = without(cards, now);
        return next ? [...now, next] : without(now, cards);
      });
    },

    play(
      meant: Pick<Play, "kind" | "rank"> | undefined = isHinted ? hint?.move?.reading : undefined,
    ) {
      const reading = meant && { kind: meant.kind, rank: meant.rank };
      return send({ move: { case: "cards", value: { cards: chosen } }, reading });
    },

    answer(choice: Choice) {
      if (choice === Choice.PASS) choose(() => []);
      return send({ move: { case: "choice", value: choice } });
    },

    /** Shows a hint. Each further call on the same turn shows the next suggestion. */
    async nextHint() {
      const again = hints.turn === thisTurn;
      const all = again ? hints.all : (await games.getHint({ tableId })).suggestions;
      if (current.current !== thisTurn) return;
      const shown = again ? (hints.shown + 1) % all.length : 0;
      const move = all[shown]?.move?.move;
      setHints({ turn: thisTurn, all, shown });
      choose(() => (move?.case === "cards" ? move.value.cards : []));
    },
  };
}

/** Returns the legal plays that the chosen cards can be, or undefined until the server answers. */
function useReadings(game: GameView | undefined, chosen: Face[], turn: string): Play[] | undefined {
  // The view's list omits legal plays that waste a wild card. So if the chosen cards include a wild
  // card, ask the server what they can be.
  const hasWild = chosen.some(({ rank }) => rank === game?.wild);
  const { value } = useQuery(
    async () => {
      if (!game || !hasWild) return undefined;
      const { rules, wild, toBeat } = game;
      const given = (cards: Face[]) => ({ form: { case: "cards", value: { cards } } }) as const;
      const beaten = toBeat && {
        ...given(toBeat.cards),
        reading: { kind: toBeat.kind, rank: toBeat.rank },
      };
      return rulesService.classify({ cards: given(chosen), toBeat: beaten, rules, wild });
    },
    hasWild && `${turn}/${ranksOf(chosen)}`,
  );
  if (hasWild) return value?.playableReadings;
  return game?.legalPlays.filter(({ cards }) => ranksOf(cards) === ranksOf(chosen));
}
