// A tournament's standings, and the results of each of its deals.

import { tournaments } from "../api";
import { usePages } from "../api/hooks";
import { login } from "../api/login";
import type { Occupant } from "../gen/landlord/v1/table_pb";
import {
  Absence,
  type Standing,
  type TableResult,
  type Tournament,
} from "../gen/landlord/v1/tournament_pb";
import { link } from "../routes";
import { confirmAction } from "../ui/confirmation";
import { Button } from "../ui/controls";
import { List, Loaded, Name, Panel, PlayerLabel, Score } from "../ui/layout";
import { formatNumber, nameOf, t } from "../words";

export function Standings({
  tournament,
  standings,
}: {
  tournament: Tournament;
  standings: Standing[];
}) {
  const { tournamentId, organiser, endTime } = tournament;
  const scored = tournament.dealsScored > 0;
  const me = login.value?.playerId;
  const mayRemove = (playerId: string) =>
    organiser?.playerId === me && !endTime && !["", me].includes(playerId);
  const remove = ({ name, playerId }: Occupant) =>
    confirmAction({
      title: t().removeEntrant(name),
      warning: t().removeWarning,
      yes: t().remove,
      action: () => tournaments.removeEntrant({ tournamentId, playerId }),
    });
  return (
    <Panel title={t().standings} about={t().matchpointsAbout}>
      <List empty={t().noEntrants}>
        {standings.map(({ rank, entrantNumber, entrant, matchpoints, percentage, absence }) => (
          <li
            key={entrantNumber}
            class={entrantNumber === tournament.entry?.entrantNumber ? "mine" : ""}
          >
            {scored && (
              <span class="place-number" data-rank={rank}>
                {rank}
              </span>
            )}
            <div class="grow">
              <PlayerLabel who={entrant} mark={entrantNumber} />
              {absence > 0 && <small>{t().absence[absence]}</small>}
            </div>
            {entrant?.name && mayRemove(entrant.playerId) && absence !== Absence.REMOVED && (
              <Button
                look="quiet small"
                icon="close"
                label={t().removeEntrant(nameOf(entrant))}
                action={() => remove(entrant)}
              />
            )}
            {scored && (
              <b class="points">
                {t().matchpoints(formatNumber(matchpoints))}{" "}
                <small>{Math.round(percentage)}%</small>
              </b>
            )}
          </li>
        ))}
      </List>
    </Panel>
  );
}

export function DealResults({
  tournament,
  inviteCode,
}: {
  tournament: Tournament;
  inviteCode: string;
}) {
  const { tournamentId, dealsScored, entry } = tournament;
  const query = usePages(async (pageToken) => {
    const page = await tournaments.listDealResults({ tournamentId, inviteCode, pageToken });
    return { ...page, items: page.deals };
  }, dealsScored);
  return (
    <Panel title={t().dealByDeal} about={t().dealByDealAbout}>
      <Loaded query={query}>
        {({ items }) =>
          items.map(({ dealNumber, tables }) => (
            <details key={dealNumber} open={dealNumber === dealsScored}>
              <summary>{t().dealNumber(dealNumber)}</summary>
              {tables.map((table) => (
                <TableScores key={table.gameId} table={table} me={entry?.entrantNumber} />
              ))}
            </details>
          ))
        }
      </Loaded>
    </Panel>
  );
}

function TableScores({ table, me }: { table: TableResult; me: number | undefined }) {
  return (
    <a
      class="table-scores"
      href={link("replay", table.gameId, table.inviteCode)}
      title={t().replay}
    >
      {table.seats.map(({ entrantNumber, entrant, score, matchpoints }, seat) => (
        <span key={entrantNumber} class={entrantNumber === me ? "mine" : ""}>
          <Name text={nameOf(entrant, entrantNumber)} />
          <small>
            {table.averaged ? t().averaged : <Score value={score} />} ·{" "}
            {t().matchpoints(formatNumber(matchpoints))}
          </small>
          {seat === table.landlord && <small class="tag gold">{t().landlord}</small>}
        </span>
      ))}
    </a>
  );
}
