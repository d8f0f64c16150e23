// The page that shows what the player's mistakes cost, and leads to their exercises.

import type { ReviewProgress, Weaknesses } from "landlord-war";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { Page } from "../pages/Page";
import { link } from "../routes";
import { Loaded, Panel } from "../ui/layout";
import { formatLoss, formatTime, t } from "../words";
import { AreaChart, TrendChart } from "./LossCharts";

/** Returns how soon to ask again, or 0 once every game is reviewed. */
export const pollMs = (progress: ReviewProgress | undefined) =>
  progress?.pending ? (progress.stalled ? 3000 : 1000) : 0;

export function WeaknessesPage() {
  const query = useQuery(
    () => call("GetWeaknesses"),
    "",
    ({ progress }) => pollMs(progress),
  );
  return (
    <Page title={t().coach.weaknesses}>
      <Loaded query={query}>
        {({ weaknesses, progress }) => (
          <>
            <Reviewing progress={progress} />
            {weaknesses?.games ? <Report report={weaknesses} /> : !progress?.pending && <NoGames />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function Reviewing({ progress }: { progress: ReviewProgress | undefined }) {
  if (!progress?.pending) return null;
  const { reviewed, pending, stalled } = progress;
  return (
    <div class="panel tally reviewing" role="status">
      <span>{t().coach.reviewing(reviewed, reviewed + pending)}</span>
      <progress value={reviewed} max={reviewed + pending} aria-hidden="true" />
      {stalled && <small>{t().coach.stalled}</small>}
    </div>
  );
}

function NoGames() {
  return (
    <div class="panel empty">
      <p>{t().coach.noGames}</p>
      <a class="button primary" href={link()}>
        {t().coach.findGame}
      </a>
    </div>
  );
}

function Report({ report }: { report: Weaknesses }) {
  const { games, weakest, trend, series } = report;
  const words = t().coach;
  const verdict = weakest
    ? words.weakest(words.area[weakest])
    : report.areas.some(({ loss }) => loss > 0)
      ? words.noWeakest
      : words.noLosses;
  const halves = words.halves(formatLoss(report.earlierLoss), formatLoss(report.laterLoss));
  return (
    <div class="columns">
      <Panel title={words.whereYouLose} about={words.lossAbout(games)}>
        <p class="finding">{verdict}</p>
        <AreaChart report={report} />
      </Panel>
      <div>
        <Panel title={words.exercises} about={words.exercisesAbout}>
          <ExerciseTally />
        </Panel>
        <Panel title={words.trend}>
          <p>{games > 1 ? `${words.trends[trend]} ${halves}` : words.oneGame}</p>
          {games > 1 && <TrendChart series={series} />}
          <details>
            <summary>{words.gameByGame}</summary>
            <ul class="list">
              {series.toReversed().map(({ gameId, endTime, asLandlord, loss }) => (
                <li key={gameId}>
                  <a class="grow contest" href={link("replay", gameId)}>
                    {formatTime(endTime)} · {asLandlord ? t().landlord : t().peasant}
                  </a>
                  <b>{formatLoss(loss)}</b>
                </li>
              ))}
            </ul>
          </details>
        </Panel>
      </div>
    </div>
  );
}

function ExerciseTally() {
  const query = useQuery(
    () => call("ListExercises"),
    "",
    ({ progress }) => 3 * pollMs(progress),
  );
  return (
    <Loaded query={query}>
      {({ solved, unsolved }) =>
        solved + unsolved ? (
          <div class="tally">
            <span>{t().solvedCount(solved, solved + unsolved)}</span>
            <progress value={solved} max={solved + unsolved} aria-hidden="true" />
            {unsolved > 0 && (
              <a class="button primary" href={link("exercises")}>
                {t().coach.practise}
              </a>
            )}
          </div>
        ) : (
          <p>{t().coach.noExercises}</p>
        )
      }
    </Loaded>
  );
}
