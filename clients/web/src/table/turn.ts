// The player's side of a turn: choosing cards, asking for hints, and sending the move.

import {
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

/** What takes the player's moves: a live table, or an exercise, which has no hints. */
export interface Judge extends Partial<Pick<Table, "fullHint">> {
  move(move: Choice | Face[], options: { turn: number; reading?: Reading }): Promise<unknown>;
  readings(cards: Face[]): Promise<Play[]>;
}

export function useTurn(view: Pick<TableView, "game" | "gameId" | "turn" | "myTurn">, live: Judge) {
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
    /** The play that the player had selected before the first hint replaced it. */
    own: undefined as Play | undefined,
  });
  const [whyTurn, setWhyTurn] = useState("");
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

  const best = hints.suggestions[0]?.play;
  const selected = isHinted ? hint?.play : readings?.[0];
  const rivals = [hints.shown && !chosen.length ? hint?.move?.choice : selected, hints.own];

  async function send(move: Choice | Face[], reading?: Reading) {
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
    /** The move to compare with the best: the one selected now, or else before the first hint. */
    rival: rivals.find(
      (move) =>
        move && (typeof move === "string" || ranksOf(move.cards) !== ranksOf(best?.cards ?? [])),
    ),
    mayAskWhy: mine && !!hint && game?.phase === "playing",
    asksWhy: mine && whyTurn === thisTurn,
    askWhy: (asks: boolean) => setWhyTurn(asks ? thisTurn : ""),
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
      const answer = again ? hints : await asPlayer(async () => live.fullHint?.());
      if (!answer || current.current !== thisTurn) return;
      const { suggestions, byPoints } = answer;
      const shown = again ? (hints.shown + 1) % suggestions.length : 0;
      setHints({ turn: thisTurn, suggestions, byPoints, shown, own: again ? hints.own : selected });
      choose(() => except(hand, withoutCards(hand, suggestions[shown]?.move?.cards?.cards ?? [])));
    },
  };
}

/** Returns the legal plays that the chosen cards can be, or undefined until the server answers. */
function useReadings(
  live: Judge,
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
