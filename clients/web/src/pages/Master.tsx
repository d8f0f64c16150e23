// The Master mode's page: the ladder, puzzles and reviews.

import type { Puzzle, Rung, TableView } from "landlord-war";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { useAllows } from "../api/terms";
import { Avatar } from "../art/Avatar";
import { Icon } from "../art/Icon";
import { CoachPanel } from "../coach/CoachPanel";
import { link, navigate } from "../routes";
import { Button } from "../ui/controls";
import { LEVELS } from "../ui/LevelPicker";
import { Loaded, Panel } from "../ui/layout";
import { t } from "../words";
import { Page } from "./Page";

const open = ({ view }: { view: TableView }) => navigate("table", view.table.tableId);

export function Master() {
  const allows = useAllows();
  const ladder = useQuery(() => call("GetLadder"));
  const puzzles = useQuery(() => call("ListPuzzles"));
  return (
    <Page title={t().modes.master.name} about={t().modes.master.about}>
      <div class="columns">
        <div>
          <CoachPanel />
          {allows("ladder") && (
            <Panel title={t().ladder} about={t().ladderAbout}>
              <Loaded query={ladder}>
                {({ ladder }) => (
                  <>
                    <Resume tableId={ladder.tableId} />
                    <ol class="list">
                      {ladder.rungs.map((rung) => (
                        <RungLine key={rung.rungId} rung={rung} busy={!!ladder.tableId} />
                      ))}
                    </ol>
                  </>
                )}
              </Loaded>
            </Panel>
          )}
          <Panel title={t().reviews} about={t().reviewsAbout}>
            <a class="button" href={link("profile")}>
              <Icon name="chart" />
              {t().chooseGame}
            </a>
          </Panel>
        </div>
        {allows("puzzles") && (
          <Panel title={t().puzzles} about={t().puzzlesAbout}>
            <Loaded query={puzzles}>
              {(list) => <Puzzles puzzles={list.puzzles} tableId={list.tableId} />}
            </Loaded>
          </Panel>
        )}
      </div>
    </Page>
  );
}

function Resume({ tableId }: { tableId: string | undefined }) {
  if (!tableId) return null;
  return (
    <a class="button primary" href={link("table", tableId)}>
      {t().resume}
    </a>
  );
}

function RungLine({ rung, busy }: { rung: Rung; busy: boolean }) {
  const { rungId, bots, status, wins, losses, winsNeeded } = rung;
  const locked = status === "locked";
  const cleared = status === "cleared";
  return (
    <li class={locked ? "locked" : ""}>
      <span class="pair">
        {bots.map((level, index) => (
          <Avatar key={index} id={`${LEVELS.indexOf(level) + 1}`} bot />
        ))}
      </span>
      <div class="grow">
        <b>{bots.map((level) => t().level[level]).join(" + ")}</b>
        <small>
          {t().firstTo(winsNeeded)}
          {wins + losses > 0 && ` · ${wins} : ${losses}`}
          {rung.matchLost && <span class="loss"> · {t().matchLost}</span>}
        </small>
      </div>
      {cleared && <span class="tag gold">{t().cleared}</span>}
      {locked ? (
        <span role="img" aria-label={t().locked}>
          <Icon name="lock" />
        </span>
      ) : (
        <Button
          look={cleared ? "small" : "small primary"}
          disabled={busy}
          action={async () => open(await call("StartLadderGame", { rungId }))}
        >
          {t().challenge}
        </Button>
      )}
    </li>
  );
}

function Puzzles({ puzzles, tableId }: { puzzles: Puzzle[]; tableId: string }) {
  const solved = puzzles.filter((puzzle) => puzzle.solved).length;
  const start = (puzzleId: string) => async () => open(await call("StartPuzzle", { puzzleId }));
  return (
    <>
      <div class="tally">
        <span>{t().solvedCount(solved, puzzles.length)}</span>
        <progress value={solved} max={puzzles.length} aria-hidden="true" />
        {tableId ? (
          <Resume tableId={tableId} />
        ) : (
          <Button look="primary" action={start("")}>
            {t().nextPuzzle}
          </Button>
        )}
      </div>
      <div class="puzzles">
        {puzzles.map(({ puzzleId, solved, attempts, difficulty }, index) => (
          <Button
            key={puzzleId}
            look={solved ? "solved" : attempts ? "tried" : ""}
            label={t().puzzleLabel(index + 1, difficulty, solved)}
            action={start(puzzleId)}
          >
            {index + 1}
          </Button>
        ))}
      </div>
    </>
  );
}
