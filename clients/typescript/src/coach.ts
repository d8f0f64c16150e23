// The calls with which a player's client asks the coach.
import type { RequestOf, ResponseOf } from "./baseClient";
import type { Init } from "./codec";
import type { GamePoint, Play, Position } from "./gen/messages";
import { type AnyCards, type AnyMove, playToCards, toCards, toMove } from "./moves";
import { QueryClient } from "./queries";

/** A `Position` whose cards are text or lists. The landlord has seat 0. */
export interface KnownPosition
  extends Omit<Init<Position>, "hand" | "toBeat" | "played" | "knownHands"> {
  hand: AnyCards;
  toBeat?: AnyCards | Play | undefined;
  played?: AnyCards | undefined;
  knownHands?: readonly { seat: number; cards: AnyCards }[] | undefined;
}

export type AnalysisOptions = Pick<RequestOf<"AnalysePosition">, "objective" | "maxMoves">;

const isPlay = (cards: AnyCards | Play): cards is Play =>
  typeof cards === "object" && "kind" in cards;

/** The coach's calls of `Client`, which inherits them. */
export class CoachClient extends QueryClient {
  /**
   * Returns the best moves in a position, as `suggestions` with explanations. If no game can reach
   * the position, the error has a `detail` and an `impossibility`.
   */
  analyse(
    { hand, toBeat = "", played = "", knownHands = [], ...rest }: KnownPosition,
    options: AnalysisOptions = {},
  ): Promise<ResponseOf<"AnalysePosition">> {
    const position = {
      ...rest,
      hand: toCards(hand),
      toBeat: isPlay(toBeat) ? playToCards(toBeat) : toCards(toBeat),
      played: toCards(played),
      knownHands: knownHands.map(({ seat, cards }) => ({ seat, cards: toCards(cards) })),
    };
    return this.call("AnalysePosition", { ...options, position });
  }

  /** Returns the best moves at a point of an ended game, and the move that was `made`. */
  analyseGame(
    point: Init<GamePoint>,
    options: AnalysisOptions = {},
  ): Promise<ResponseOf<"AnalysePosition">> {
    return this.call("AnalysePosition", { ...options, point });
  }

  /**
   * Returns the `weaknesses` of this player's latest games, as far as they are reviewed. The call
   * starts any missing reviews. Repeat it while `progress.pending` is not 0.
   */
  weaknesses({ games = 50 } = {}): Promise<ResponseOf<"GetWeaknesses">> {
    return this.call("GetWeaknesses", { games });
  }

  /** Returns the `exercises` that this player has yet to get right, and a `progress`. */
  exercises(): Promise<ResponseOf<"ListExercises">> {
    return this.call("ListExercises");
  }

  /** Answers an exercise with a move, as `Table.move` takes it. The reply explains. */
  answerExercise(exerciseId: string, move: AnyMove): Promise<ResponseOf<"AnswerExercise">> {
    return this.call("AnswerExercise", { exerciseId, move: toMove(move) });
  }
}
