// The screen on which the player faces their own costliest positions again.

import type { Exercise, GameView, ResponseOf } from "landlord-war";
import { useState } from "preact/hooks";
import { asPlayer, call, client } from "../api";
import { useQuery } from "../api/hooks";
import { MoveView } from "../art/Play";
import type { Face } from "../cards";
import { goBack, link } from "../routes";
import { Actions } from "../table/Actions";
import { Hand } from "../table/Hand";
import { useTableKeys } from "../table/keys";
import { hasCall } from "../table/seatViews";
import { type Judge, useTurn } from "../table/turn";
import { Button, LanguageButton } from "../ui/controls";
import { Dialog, Loaded } from "../ui/layout";
import { t } from "../words";
import { analysisRoute } from "./analyse";
import { PositionBoard, placeNames, RulesOf } from "./PositionBoard";
import { pollMs, Reviewing } from "./Weaknesses";
import { Candidates, candidateOf, isSameMove } from "./Why";

type Answer = ResponseOf<"AnswerExercise">;

export function Exercises() {
  const [last, setLast] = useState({ round: 0, exerciseId: "" });
  const query = useQuery(
    () => call("ListExercises"),
    last.round,
    ({ exercises, progress }) => (exercises.length ? 0 : pollMs(progress)),
  );
  const { exercises = [], unsolved = 0 } = query.value ?? {};
  // An exercise whose answer was just shown comes back after another, if there is one.
  const exercise =
    exercises.find(({ exerciseId }) => exerciseId !== last.exerciseId) ?? exercises[0];
  return (
    <main class="screen exercise">
      <header class="toolbar">
        <Button look="quiet" icon="back" label={t().back} action={() => goBack("weaknesses")} />
        <h1>
          {t().coach.exercises} {exercise && <small>{t().coach.unsolved(unsolved)}</small>}
        </h1>
        <LanguageButton />
      </header>
      <Loaded query={query}>
        {({ solved, progress }) =>
          exercise ? (
            <RulesOf view={exercise.view}>
              <Question
                key={last.round}
                exercise={exercise}
                next={() => setLast({ round: last.round + 1, exerciseId: exercise.exerciseId })}
              />
            </RulesOf>
          ) : (
            <div class="empty">
              <Reviewing progress={progress} />
              {!progress?.pending && <p>{solved ? t().coach.allSolved : t().coach.noExercises}</p>}
              <a class="button primary" href={link("weaknesses")}>
                {t().coach.weaknesses}
              </a>
            </div>
          )
        }
      </Loaded>
    </main>
  );
}

function Question({ exercise, next }: { exercise: Exercise; next(): void }) {
  const { exerciseId, byPoints } = exercise;
  const [answer, setAnswer] = useState<Answer>();
  const [reading, setReading] = useState(true);
  // The view lists no plays, so the server is asked about each selection.
  const game: GameView = { ...exercise.view, omittedPlays: 1 };
  const { rules, wild, toBeat } = game;
  const judge: Judge = {
    async move(move, { reading }) {
      const made = typeof move === "string" ? move : { cards: { cards: facesOnly(move) }, reading };
      setAnswer(await asPlayer(() => client.answerExercise(exerciseId, made)));
    },
    async readings(cards) {
      const request = {
        cards: { cards: { cards: facesOnly(cards) } },
        toBeat: toBeat && {
          cards: { cards: toBeat.cards },
          reading: toBeat.wild ? { kind: toBeat.kind, rank: toBeat.rank } : undefined,
        },
      };
      return (await call("Classify", { ...request, rules, wild })).playableReadings;
    },
  };
  const turn = useTurn({ game, gameId: exerciseId, turn: 0, myTurn: !answer }, judge);
  useTableKeys({ game: answer ? undefined : game }, turn);
  const verdict = answer?.correct ? t().coach.right : t().coach.wrong;
  const nextButton = (
    <Button look="primary" action={next}>
      {t().coach.nextExercise}
    </Button>
  );
  const action = answer ? (
    <div class="actions">
      <div class="buttons">
        <Button look="large" action={() => setReading(true)}>
          {t().coach.why}
        </Button>
        {!reading && nextButton}
      </div>
    </div>
  ) : turn.sending ? (
    <p class="advice">{t().coach.judging}</p>
  ) : (
    <Actions
      game={game}
      turn={turn}
      prompt={byPoints ? t().coach.findMostPoints : t().coach.findBestChance}
    />
  );
  return (
    <>
      <PositionBoard
        view={game}
        hand={
          <Hand cards={game.hand} chosen={turn.chosen} toggle={answer ? undefined : turn.toggle} />
        }
        action={action}
      />
      {answer && reading && (
        <Dialog title={verdict} close={() => setReading(false)}>
          <div class="buttons answered">
            <p class={answer.correct ? "gain" : "loss"}>
              {answer.correct ? t().coach.rightAbout : t().coach.wrongAbout}
            </p>
            {exercise.point && (
              <a
                class="button"
                href={link(...analysisRoute(sourceOf(exercise), exercise.point.steps))}
              >
                {t().coach.analyse}
              </a>
            )}
            {nextButton}
          </div>
          <Feedback exercise={exercise} answer={answer} />
        </Dialog>
      )}
    </>
  );
}

const sourceOf = ({ point }: Exercise) => ({ gameId: point?.gameId ?? "", inviteCode: "" });

const facesOnly = (cards: readonly Face[]) => cards.map(({ rank, suit }) => ({ rank, suit }));

function Feedback({ exercise, answer }: { exercise: Exercise; answer: Answer }) {
  const { view, byPoints, area } = exercise;
  const { answer: own, best, made } = answer;
  const called = hasCall(view.history);
  const candidates = [
    ...(own ? [candidateOf(t().coach.yourAnswer, own)] : []),
    ...(best && !isSameMove(own, best) ? [candidateOf(t().coach.best, best)] : []),
  ];
  return (
    <>
      <Candidates candidates={candidates} setting={{ names: placeNames(view), byPoints, called }} />
      {made && (
        <p class="candidate">
          <small>
            {t().coach.inTheGame} · {t().coach.area[area]}
          </small>
          <MoveView step={made} called={called} />
        </p>
      )}
    </>
  );
}
