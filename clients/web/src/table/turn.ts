// The player's side of a turn: choosing cards, asking for hints, and sending the move.
import { useRef, useState } from "preact/hooks";
import { games } from "../api";
import { type Face, idOf, ranksOf, without } from "../cards";
import type { Suggestion } from "../gen/landlord/v1/bot_pb";
import type { Rank } from "../gen/landlord/v1/cards_pb";
import { Choice, Phase } from "../gen/landlord/v1/game_pb";
import type { TableView } from "../gen/landlord/v1/table_pb";

export type Turn = ReturnType<typeof useTurn>;

export function useTurn(view: TableView, stream: number) {
  const { game, turn } = view;
  const tableId = view.table?.tableId;
  const hand = game?.hand ?? [];
  const deal = `${view.gameId}/${game?.redeals}`;
  const thisTurn = `${deal}/${turn}`;

  const [picked, setPicked] = useState({ deal, ids: [] as number[] });
  const [answered, setAnswered] = useState("");
  const [hints, setHints] = useState({ turn: "", all: [] as Suggestion[], shown: 0 });
  const current = useRef(thisTurn);
  current.current = thisTurn;

  const among = (state: typeof picked): Face[] =>
    state.deal === deal ? hand.filter((card) => state.ids.includes(idOf(card))) : [];
  const choose = (change: (chosen: Face[]) => Face[]) =>
    setPicked((state) => ({ deal, ids: change(among(state)).map(idOf) }));
  const chosen = among(picked);
  const mine = view.myTurn && answered !== `${thisTurn}/${stream}`;

  async function send(move: () => Promise<unknown>) {
    if (!mine) return;
    setAnswered(`${thisTurn}/${stream}`);
    try {
      await move();
    } catch (error) {
      setAnswered("");
      throw error;
    }
  }

  return {
    deal,
    mine,
    chosen,
    /** The chosen cards, if the server listed them as a play. */
    legalPlay: game?.legalPlays.find(({ cards }) => ranksOf(cards) === ranksOf(chosen)),
    hint: hints.turn === thisTurn ? hints.all[hints.shown] : undefined,

    clear: () => choose(() => []),

    /** Lowers the cards if all are raised, and otherwise raises them all. */
    toggle: (cards: Face[]) =>
      choose((now) => (without(cards, now).length ? [...now, ...cards] : without(now, cards))),

    /** Raises one more card of the rank, or lowers them all once there is no other. */
    addRank(rank: Rank) {
      const cards = hand.filter((card) => card.rank === rank);
      choose((now) => {
        const [next] = without(cards, now);
        return next ? [...now, next] : without(now, cards);
      });
    },

    play: () =>
      send(() => games.play({ tableId, turn, form: { case: "cards", value: { cards: chosen } } })),

    answer: (choice: Choice) =>
      send(() => {
        if (game?.phase === Phase.BIDDING) return games.bid({ tableId, turn, choice });
        if (choice !== Choice.PASS) return games.double({ tableId, turn, choice });
        choose(() => []);
        return games.pass({ tableId, turn });
      }),

    /** Each press shows the next suggestion. */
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
