// The player's side of a turn: choosing cards, asking for hints, and sending the move.

import {
  type AnyMove,
  type Choice,
  type GameView,
  LandlordError,
  type Play,
  type Rank,
  type Reading,
  type Suggestion,
  type Table,
  type TableView,
  withoutCards,
} from "landlord-war";
import { useRef, useState } from "preact/hooks";
import { asPlayer } from "../api";
import { useQuery } from "../api/hooks";
import { type Face, type HeldCard, heldCards, ranksOf, withSuits } from "../cards";

export type Turn = ReturnType<typeof useTurn>;

const except = (cards: HeldCard[], others: HeldCard[]) =>
  cards.filter(({ key }) => !others.some((other) => other.key === key));

export function useTurn(view: TableView, live: Table) {
  const { game, turn } = view;
  const hand = heldCards(game?.hand ?? []);
  const deal = `${view.gameId}/${game?.redeals}`;
  const thisTurn = `${deal}/${turn}`;

  const [picked, setPicked] = useState({ deal, keys: [] as string[] });
  const [sent, setSent] = useState("");
  const [hints, setHints] = useState({
    turn: "",
    suggestions: [] as Suggestion[],
    byPoints: false,
    shown: 0,
  });
  const [ambiguity, setAmbiguity] = useState({ turn: "", readings: [] as Play[] });
  const current = useRef(thisTurn);
  current.current = thisTurn;

  const among = (state: typeof picked) =>
    state.deal === deal ? hand.filter(({ key }) => state.keys.includes(key)) : [];
  const choose = (change: (chosen: HeldCard[]) => HeldCard[]) =>
    setPicked((state) => ({ deal, keys: change(among(state)).map(({ key }) => key) }));
  const chosen = among(picked);
  const sending = view.myTurn && sent === thisTurn;
  const mine = view.myTurn && !sending;

  const hint = hints.turn === thisTurn ? hints.suggestions[hints.shown] : undefined;
  const advised = hint?.move?.cards;
  const isHinted = !!advised && ranksOf(advised.cards) === ranksOf(chosen);
  const readings = useReadings(live, view.myTurn ? game : undefined, chosen, thisTurn);

  async function send(move: AnyMove, reading?: Reading) {
    if (!mine) return;
    setSent(thisTurn);
    try {
      await live.move(move, { turn, reading });
    } catch (error) {
      if (!(error instanceof LandlordError && error.readings.length)) throw error;
      const readings = error.readings.map((play) => withSuits(play, chosen));
      setAmbiguity({ turn: thisTurn, readings });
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
    /** Whether the hints are ranked by expected points, and not by the chance to win. */
    byPoints: hints.byPoints,
    isHinted,
    /** The plays that the chosen cards could be, if the player must say which one they mean. */
    ambiguity: mine && ambiguity.turn === thisTurn ? ambiguity.readings : [],
    dismissAmbiguity: () => setAmbiguity({ turn: "", readings: [] }),

    clear: () => choose(() => []),

    /** Deselects the cards if all of them are selected. Otherwise selects all of them. */
    toggle: (cards: HeldCard[]) =>
      choose((now) => (except(cards, now).length ? [...now, ...cards] : except(now, cards))),

    /** Selects one more card of the rank. If all are already selected, deselects them. */
    addRank(rank: Rank) {
      const cards = hand.filter((card) => card.rank === rank);
      choose((now) => {
        const [next] = except(cards, now);
        return next ? [...now, next] : except(now, cards);
      });
    },

    play: (meant: Reading | undefined = isHinted ? hint?.move?.reading : undefined) =>
      send(chosen, meant),

    answer(choice: Choice) {
      if (choice === "pass") choose(() => []);
      return send(choice);
    },

    /** Shows a hint. Each further call on the same turn shows the next suggestion. */
    async nextHint() {
      const again = hints.turn === thisTurn;
      const { suggestions, byPoints } = again ? hints : await asPlayer(() => live.fullHint());
      if (current.current !== thisTurn) return;
      const shown = again ? (hints.shown + 1) % suggestions.length : 0;
      setHints({ turn: thisTurn, suggestions, byPoints, shown });
      choose(() => except(hand, withoutCards(hand, suggestions[shown]?.move?.cards?.cards ?? [])));
    },
  };
}

/** Returns the legal plays that the chosen cards can be, or undefined until the server answers. */
function useReadings(
  live: Table,
  game: GameView | undefined,
  chosen: Face[],
  turn: string,
): Play[] | undefined {
  // The view's list omits legal plays that waste a wild card, and a long list is cut short. In both
  // cases, ask the server what the chosen cards can be.
  const mayBeUnlisted = chosen.some(({ rank }) => rank === game?.wild || game?.omittedPlays);
  const { value } = useQuery(
    async () => (mayBeUnlisted ? live.readings(chosen) : undefined),
    mayBeUnlisted && `${turn}/${ranksOf(chosen)}`,
  );
  if (mayBeUnlisted) return value;
  return game?.legalPlays.filter(({ cards }) => ranksOf(cards) === ranksOf(chosen));
}
