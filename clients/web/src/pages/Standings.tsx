// A tournament's standings, and the results of each of its deals.

import type { DealResult, Occupant, Standing, TableResult, TournamentInfo } from "landlord-war";
import { Fragment } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api";
import { usePages, useQuery } from "../api/hooks";
import { login } from "../api/login";
import { link } from "../routes";
import { isKnockout, isOver } from "../table/tournament";
import { confirmAction } from "../ui/confirmation";
import { Button } from "../ui/controls";
import { List, Loaded, Name, Panel, PlayerLabel, Score } from "../ui/layout";
import { formatNumber, nameOf, t } from "../words";

const PAGE_SIZE = 50;
const POLL_MS = 10_000;

interface Props {
  tournament: TournamentInfo;
  /** The standings in the tournament's stream. Those of a knockout are only its first few. */
  standings: Standing[];
  inviteCode: string;
}

export function Standings(props: Props) {
  const { tournament, standings } = props;
  if (isKnockout(tournament)) return <KnockoutStandings {...props} />;
  const firstAbsentee = tournament.dealsScored > 0 && standings.find(({ absence }) => absence);
  return (
    <Panel title={t().standings} about={t().matchpointsAbout}>
      <List empty={t().noEntrants}>
        {standings.map((standing) => (
          <Fragment key={standing.entrantNumber}>
            {standing === firstAbsentee && <li class="absentees">{t().absenteesLast}</li>}
            <StandingLine tournament={tournament} standing={standing} />
          </Fragment>
        ))}
      </List>
    </Panel>
  );
}

/** Draws one page at a time, because a knockout may have thousands of entrants. */
function KnockoutStandings({ tournament, standings, inviteCode }: Props) {
  const { tournamentId, entrantCount, status, round, entry, knockout } = tournament;
  // The token of each page after the first, up to the page that is shown.
  const [tokens, setTokens] = useState<string[]>([]);
  const pageToken = tokens.at(-1) ?? "";
  const query = useQuery(
    () => call("GetStandings", { tournamentId, inviteCode, pageToken, pageSize: PAGE_SIZE }),
    pageToken,
    ({ tournament }) => (isOver(tournament) ? 0 : POLL_MS),
  );
  useEffect(() => {
    if (query.value) query.refresh();
  }, [standings, status, round, entry?.score]);
  const next = query.value?.nextPageToken;
  const first = tokens.length * PAGE_SIZE;
  const range = [first + 1, Math.min(first + PAGE_SIZE, entrantCount)].map(formatNumber).join("–");
  const cut = status === "running" && knockout?.cut;
  const hasAbsentees = query.value?.standings.some(({ absence }) => absence);
  const about = [t().knockout.standingsAbout, ...(hasAbsentees ? [t().absenteesLastInRound] : [])];
  return (
    <Panel title={t().standings} about={about.join(" ")}>
      {(entrantCount > PAGE_SIZE || first > 0) && (
        <div class="pager">
          <Button
            icon="back"
            label={t().previousPage}
            disabled={!first}
            repeats
            action={() => setTokens(tokens.slice(0, -1))}
          />
          <span>{t().rangeOf(range, formatNumber(entrantCount))}</span>
          <Button
            icon="next"
            label={t().nextPage}
            disabled={!next}
            repeats
            action={() => next && setTokens([...tokens, next])}
          />
        </div>
      )}
      <Loaded query={query}>
        {(page) => (
          <List empty={t().noEntrants}>
            {page.standings.map((standing) => (
              <Fragment key={standing.entrantNumber}>
                <StandingLine tournament={tournament} standing={standing} />
                {standing.rank === cut && <li class="cut">{t().knockout.cutLine}</li>}
              </Fragment>
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function StandingLine({
  tournament,
  standing,
}: {
  tournament: TournamentInfo;
  standing: Standing;
}) {
  const { tournamentId, organiser, endTime } = tournament;
  const { rank, entrantNumber, entrant, absence, knockedOut, prize } = standing;
  const scored = tournament.dealsScored > 0 || !!tournament.knockout;
  const me = login.value?.playerId;
  const mayRemove = (playerId: string) =>
    organiser?.playerId === me && !endTime && !knockedOut && !["", me].includes(playerId);
  const remove = ({ name, playerId }: Occupant) =>
    confirmAction({
      title: t().removeEntrant(name),
      warning: t().removeWarning,
      yes: t().remove,
      action: () => call("RemoveEntrant", { tournamentId, playerId }),
    });
  const remarks = [
    knockedOut && t().knockout.outIn(standing.round),
    absence && t().absence[absence],
    standing.dealsMissed && t().dealsMissed(standing.dealsMissed),
    prize && `${t().coins.cause.prize} ${formatNumber(prize)}`,
  ].filter(Boolean);
  return (
    <li class={entrantNumber === tournament.entry?.entrantNumber ? "mine" : ""}>
      {scored && (
        <span class="place-number" data-medal={standing.medal}>
          {rank}
        </span>
      )}
      <div class="grow">
        <PlayerLabel who={entrant} />
        {remarks.length > 0 && <small>{remarks.join(" · ")}</small>}
      </div>
      {entrant?.name && mayRemove(entrant.playerId) && absence !== "removed" && (
        <Button
          look="quiet small"
          icon="close"
          label={t().removeEntrant(nameOf(entrant))}
          action={() => remove(entrant)}
        />
      )}
      {scored &&
        (isKnockout(tournament) ? (
          <Score value={standing.score} />
        ) : (
          <b class="points">
            {t().matchpoints(formatNumber(standing.matchpoints))}{" "}
            <small>{Math.round(standing.percentage)}%</small>
          </b>
        ))}
    </li>
  );
}

/** Returns the deals, with the parts of a deal that came on several pages joined. */
function joinParts(parts: DealResult[]): DealResult[] {
  const deals = new Map<number, DealResult>();
  for (const part of parts) {
    const earlier = deals.get(part.dealNumber)?.tables ?? [];
    deals.set(part.dealNumber, { ...part, tables: [...earlier, ...part.tables] });
  }
  return [...deals.values()];
}

export function DealResults({
  tournament,
  inviteCode,
}: {
  tournament: TournamentInfo;
  inviteCode: string;
}) {
  const { tournamentId, dealsScored } = tournament;
  const query = usePages(async (pageToken) => {
    const page = await call("ListDealResults", { tournamentId, inviteCode, pageToken });
    return { ...page, items: page.deals };
  }, dealsScored);
  return (
    <Panel
      title={t().dealByDeal}
      about={isKnockout(tournament) ? t().knockout.dealsAbout : t().dealByDealAbout}
    >
      <Loaded query={query}>
        {({ items }) =>
          joinParts(items).map(({ dealNumber, tables }) => (
            <details key={dealNumber} open={dealNumber === dealsScored}>
              <summary>{t().dealNumber(dealNumber)}</summary>
              {tables.map((table) => (
                <TableScores key={table.gameId} table={table} tournament={tournament} />
              ))}
            </details>
          ))
        }
      </Loaded>
    </Panel>
  );
}

function TableScores({ table, tournament }: { table: TableResult; tournament: TournamentInfo }) {
  const me = tournament.entry?.entrantNumber;
  const knockout = isKnockout(tournament);
  return (
    <a
      class="table-scores"
      href={link("replay", table.gameId, table.inviteCode)}
      title={t().replay}
    >
      {table.seats.map(({ entrantNumber, entrant, score, matchpoints }, seat) => (
        <span key={entrantNumber} class={entrantNumber === me ? "mine" : ""}>
          <Name text={nameOf(entrant)} />
          <small>
            {table.averaged ? knockout ? t().void : t().averaged : <Score value={score} />}
            {!knockout && ` · ${t().matchpoints(formatNumber(matchpoints))}`}
          </small>
          {seat === table.landlord && <small class="tag gold">{t().landlord}</small>}
        </span>
      ))}
    </a>
  );
}
