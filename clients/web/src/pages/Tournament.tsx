import { useEffect } from "preact/hooks";
import { tables, tournaments } from "../api";
import { useAnswer } from "../api/hooks";
import { login } from "../api/login";
import { useSecondsUntil } from "../api/time";
import { type Tournament, TournamentStatus } from "../gen/landlord/v1/tournament_pb";
import { forward, fullLink } from "../routes";
import { Button, Copyable } from "../ui/controls";
import { Interlude, Name, Panel } from "../ui/layout";
import { attempt } from "../ui/notices";
import { t, when } from "../words";
import { RulesSummary } from "./HouseRules";
import { Page } from "./Page";
import { DealResults, Standings } from "./Standings";

export const isOver = ({ status }: Tournament) => status >= TournamentStatus.FINISHED;

export async function sitDown(tableId: string): Promise<void> {
  await tables.joinTable({ tableId });
  forward("table", tableId);
}

interface Address {
  tournamentId: string;
  inviteCode: string;
}

export function TournamentPage({ tournamentId, inviteCode }: Address) {
  const { value, error, refresh } = useAnswer(
    () => tournaments.getStandings({ tournamentId, inviteCode }),
    "",
    ({ tournament }) => (tournament && isOver(tournament) ? 0 : 1000),
  );
  if (!value?.tournament) return <Interlude error={error} />;
  const { tournament, standings } = value;
  const { rounds = 0, dealsPerRound = 0, rules } = tournament.terms ?? {};
  const about = [
    t().tournamentStatus[tournament.status],
    t().entrants(tournament.entrantCount),
    t().dealsScored(tournament.dealsScored, rounds * dealsPerRound),
  ];
  return (
    <Page title={<Name text={tournament.name} />} about={about.join(" · ")}>
      <div class="columns">
        <Standings tournament={tournament} standings={standings} />
        <div>
          {!isOver(tournament) && (
            <Entry tournament={tournament} inviteCode={inviteCode} refresh={refresh} />
          )}
          {tournament.dealsScored > 0 && (
            <DealResults tournament={tournament} inviteCode={inviteCode} />
          )}
          <details class="panel">
            <summary>{t().houseRules}</summary>
            <RulesSummary rules={rules} />
          </details>
        </div>
      </div>
    </Page>
  );
}

interface EntryProps {
  tournament: Tournament;
  inviteCode: string;
  refresh(): void;
}

function Entry({ tournament, inviteCode, refresh }: EntryProps) {
  const { tournamentId, entry, organiser, startTime, terms } = tournament;
  const registering = tournament.status === TournamentStatus.REGISTERING;
  const seconds = useSecondsUntil(entry?.dealTime);
  const tableId = entry?.absent ? "" : entry?.tableId;
  // Without a clock, a player who has seen a deal scored may look at the standings in peace.
  const hurried = terms?.rules?.bidTime?.limit.case === "duration" || entry?.dealNumber === 1;
  useEffect(() => {
    if (tableId && hurried) attempt(() => sitDown(tableId));
  }, [tableId]);
  const call = (label: string, look: string, action: () => Promise<unknown>) => (
    <Button look={look} action={() => action().then(refresh)}>
      {label}
    </Button>
  );
  const join = () => tournaments.joinTournament({ tournamentId, inviteCode });
  const leave = () => tournaments.leaveTournament({ tournamentId });
  if (!registering && !entry) return null;
  const about = () => {
    if (registering) return startTime ? t().startsAt(when(startTime)) : t().startsWhenTold;
    if (entry?.absent) return t().botPlaysForYou;
    if (tableId) return t().tableReady;
    return seconds > 0 ? t().nextDealIn(seconds) : t().waitingForTables;
  };
  const organising = registering && organiser?.playerId === login.value?.playerId;
  return (
    <Panel title={entry ? t().youAreIn : t().registration} about={about()}>
      {registering && tournament.inviteCode && (
        <Copyable label={t().inviteLink} text={fullLink("join", tournament.inviteCode)} />
      )}
      <div class="buttons">
        {organising &&
          call(t().start, "primary", () => tournaments.startTournament({ tournamentId }))}
        {tableId && call(t().nextDeal, "primary", () => sitDown(tableId))}
        {entry && !entry.absent
          ? call(t().withdraw, "", leave)
          : call(entry ? t().takeOver : t().register, "primary", join)}
        {organising &&
          call(t().callOff, "danger", () => tournaments.cancelTournament({ tournamentId }))}
      </div>
    </Panel>
  );
}
