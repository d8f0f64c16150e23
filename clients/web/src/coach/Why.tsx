// Says why one move is better than another: what each leaves in the hand, and what is likely next.

import type { Explanation, Step, Suggestion } from "landlord-war";
import type { Query } from "../api/hooks";
import { MoveView, PlayView } from "../art/Play";
import { estimates } from "../table/estimates";
import { Button } from "../ui/controls";
import { Dialog, Loaded, Name } from "../ui/layout";
import { t } from "../words";

/** A move with a bot's estimates, and a label that says whose move it is. */
export interface Candidate
  extends Pick<Suggestion, "winChance" | "expectedPoints" | "explanation"> {
  label: string;
  step: Step;
}

export const candidateOf = (label: string, suggestion: Suggestion): Candidate => ({
  ...suggestion,
  label,
  step: { choice: suggestion.move?.choice, play: suggestion.play },
});

/** Returns whether two suggestions are the same move, whatever their suits. */
export function isSameMove(a: Suggestion | undefined, b: Suggestion | undefined): boolean {
  const key = ({ move, play }: Suggestion) => [move?.choice, play?.kind, play?.rank, play?.text];
  return !!a && !!b && key(a).join() === key(b).join();
}

/** What a move needs from its position to be put into words. */
export interface Setting {
  /** Each seat's name. */
  names: string[];
  byPoints: boolean;
  /** Whether a player has called to be the landlord. */
  called?: boolean;
}

/** Draws a move with its estimates, and its flaw if it has one. */
export function CandidateLine({ candidate, setting }: { candidate: Candidate; setting: Setting }) {
  const flaw = t().coach.flaw[candidate.explanation?.flaw ?? ""];
  return (
    <span class="candidate">
      <small>
        <b>{candidate.label}</b>
        {estimates(candidate, setting.byPoints).map((figure) => ` · ${figure}`)}
      </small>
      <MoveView step={candidate.step} called={!!setting.called} />
      {flaw && <span class="loss">{flaw}</span>}
    </span>
  );
}

export function Outlook({ explanation, names }: { explanation: Explanation; names: string[] }) {
  const { plan, forecast } = explanation;
  if (!plan.length) return <p class="outlook">{t().coach.goesOut}</p>;
  return (
    <div class="outlook">
      <h3>{t().coach.leaves(plan.length)}</h3>
      <ul class="plan">
        {plan.map((play, index) => (
          <li key={index}>
            <PlayView play={play} />
          </li>
        ))}
      </ul>
      {forecast.length > 0 && <Forecast steps={forecast} names={names} />}
    </div>
  );
}

/** Draws the steps like a score sheet: a column for each seat, and a row for each round. */
function Forecast({ steps, names }: { steps: Step[]; names: string[] }) {
  const seats = names.map((_, index) => ((steps[0]?.seat ?? 0) + index) % names.length);
  const rounds = steps.flatMap((_, index) =>
    index % seats.length ? [] : [steps.slice(index, index + seats.length)],
  );
  return (
    <>
      <h3>{t().coach.likelyNext}</h3>
      <table class="forecast">
        <thead>
          <tr>
            {seats.slice(0, steps.length).map((seat) => (
              <th key={seat} scope="col">
                <Name text={names[seat] ?? ""} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rounds.map((round, index) => (
            <tr key={index}>
              {round.map((step) => (
                <td key={step.seat}>
                  <MoveView step={step} called={false} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

/** Draws moves side by side, each with its explanation. */
export function Candidates({ candidates, setting }: { candidates: Candidate[]; setting: Setting }) {
  return (
    <div class="candidates">
      {candidates.map((candidate) => (
        <section key={candidate.label} aria-label={candidate.label}>
          <CandidateLine candidate={candidate} setting={setting} />
          {candidate.explanation && (
            <Outlook explanation={candidate.explanation} names={setting.names} />
          )}
        </section>
      ))}
    </div>
  );
}

export function WhyButton({ action, shortcut }: { action(): void; shortcut?: string }) {
  return (
    <Button look="why" shortcut={shortcut} action={action}>
      {t().coach.why}
    </Button>
  );
}

interface DialogProps<T> {
  query: Query<T>;
  /** Picks the moves to compare from the server's answer. */
  pick(value: T): Candidate[];
  setting: Setting;
  close(): void;
}

export function WhyDialog<T>({ query, pick, setting, close }: DialogProps<T>) {
  return (
    <Dialog title={t().coach.why} close={close}>
      <Loaded query={query}>
        {(value) => {
          const candidates = pick(value);
          const isExplained = candidates.some(({ explanation }) => explanation);
          return (
            <>
              <Candidates candidates={candidates} setting={setting} />
              <small>{isExplained ? t().coach.forecastAbout : t().coach.noExplanation}</small>
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
