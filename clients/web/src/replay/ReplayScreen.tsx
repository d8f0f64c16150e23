import { useEffect, useState } from "preact/hooks";
import { records } from "../api";
import { useAnswer } from "../api/hooks";
import { login } from "../api/login";
import { DealCheck } from "../deal/DealCheck";
import { type GameRecord, RecordFormat } from "../gen/landlord/v1/record_pb";
import { Mode } from "../gen/landlord/v1/table_pb";
import { go } from "../routes";
import { Board, Kitty } from "../table/Board";
import { Hand } from "../table/Hand";
import { Account } from "../table/Result";
import { Button, LanguageButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { Interlude, Loaded } from "../ui/layout";
import { percent, t, when } from "../words";
import { firstStep, placesAfter } from "./frames";
import { Lessons } from "./Lessons";
import { Plot } from "./Plot";

const STEP_MS = 1100;

export function ReplayScreen({ gameId, inviteCode }: { gameId: string; inviteCode: string }) {
  const { value, error } = useAnswer(() => records.getRecord({ gameId, inviteCode }));
  if (!value?.record) return <Interlude error={error} />;
  return <Replay record={value.record} inviteCode={inviteCode} />;
}

function Replay({ record, inviteCode }: { record: GameRecord; inviteCode: string }) {
  const { gameId, outcome } = record;
  const [first, last] = [firstStep(record), record.steps.length];
  const [at, setAt] = useState(first);
  const [running, setRunning] = useState(false);
  const show = (step: number) => {
    setRunning(false);
    setAt(Math.max(first, Math.min(last, step)));
  };
  const toggle = () => {
    if (at === last) setAt(first);
    setRunning(!running);
  };
  useEffect(() => {
    if (at === last) setRunning(false);
    if (!running || at === last) return;
    const timer = setTimeout(() => setAt(at + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [running, at]);
  useKeys((key) => {
    const steps: Record<string, number> = {
      arrowleft: at - 1,
      arrowright: at + 1,
      home: first,
      end: last,
    };
    const step = steps[key];
    return key === " " ? toggle : step !== undefined && (() => show(step));
  });

  const seat = record.players.findIndex(({ playerId }) => playerId === login.value?.playerId);
  const near = Math.max(seat, 0);
  const places = placesAfter(record, at);
  const download = (format: RecordFormat, extension: string) => async () => {
    const { content } = await records.getRecord({ gameId, inviteCode, format });
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), {
      href,
      download: `${gameId}.${extension}`,
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return (
    <main class="screen replay">
      <header class="toolbar">
        <Button
          look="quiet"
          icon="back"
          label={t().back}
          action={() => (history.length > 1 ? history.back() : go())}
        />
        <h1>
          {t().replay} <small>{when(record.endTime)}</small>
        </h1>
        <LanguageButton />
      </header>
      <Board
        places={places}
        near={near}
        top={record.kitty.length > 0 && <Kitty cards={record.kitty} />}
        hand={<Hand cards={places[near]?.open ?? []} />}
      />
      <div class="transport">
        <Button look="quiet" icon="back" label={t().previousMove} action={() => show(at - 1)} />
        <Button
          look="primary"
          icon={running ? "pause" : "play"}
          label={running ? t().pause : t().run}
          action={toggle}
        />
        <Button look="quiet" icon="next" label={t().nextMove} action={() => show(at + 1)} />
        <input
          type="range"
          aria-label={t().move}
          min={first}
          max={last}
          value={at}
          onInput={(event) => show(event.currentTarget.valueAsNumber)}
        />
        <span>
          {at - first} / {last - first}
        </span>
      </div>
      <aside>
        {seat >= 0 && last > first && (
          <Judged gameId={gameId} first={first} last={last} at={at} show={show} />
        )}
        <h2>
          {outcome
            ? outcome.landlordWon
              ? t().landlordWins
              : t().peasantsWin
            : t().ending[record.ending]}
        </h2>
        {outcome && record.mode !== Mode.PUZZLE && (
          <Account
            outcome={outcome}
            players={record.players}
            stake={record.rules?.baseStake ?? 1}
          />
        )}
        <div class="buttons">
          {record.proof && <DealCheck gameId={gameId} inviteCode={inviteCode} />}
          <Button look="small" icon="save" action={download(RecordFormat.TEXT, "ddz")}>
            {t().asText}
          </Button>
          <Button look="small" icon="save" action={download(RecordFormat.JSON, "json")}>
            JSON
          </Button>
        </div>
      </aside>
    </main>
  );
}

interface JudgedProps {
  gameId: string;
  first: number;
  last: number;
  at: number;
  show(step: number): void;
}

function Judged({ gameId, ...position }: JudgedProps) {
  const answer = useAnswer(() => records.reviewGame({ gameId }));
  const latest = answer.value?.review?.moves.findLast((move) => move.stepNumber <= position.at);
  return (
    <>
      <h2>
        {t().winChance} {latest && <b>{percent(latest.winChance)}</b>}
      </h2>
      <Loaded answer={answer}>
        {({ review }) =>
          review && (
            <>
              <Plot review={review} {...position} />
              <h2>{t().costliest}</h2>
              <Lessons review={review} at={position.at} show={position.show} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
