import type { Standing, Stream, TournamentInfo, WatchTournamentResponse } from "landlord-war";
import { useEffect, useRef } from "preact/hooks";
import { call, client } from "../api";
import { useStream } from "../api/hooks";
import { login } from "../api/login";
import { useSecondsUntil } from "../api/time";
import { gamesOf } from "../games";
import { fullLink, previousRoute, redirect } from "../routes";
import { RulesSummary } from "../rules/HouseRules";
import { askToWithdraw } from "../table/leave";
import { isOver, joinAndOpen } from "../table/tournament";
import { confirmAction } from "../ui/confirmation";
import { Button, Copyable } from "../ui/controls";
import { Name, Panel, PlayerLabel, StatusScreen } from "../ui/layout";
import { runAction } from "../ui/notices";
import { formatTime, gameName, t } from "../words";
import { Page } from "./Page";
import { DealResults, Standings } from "./Standings";

interface Address {
  tournamentId: string;
  inviteCode: string;
}

/** Returns the tournament's stream, with the latest standings in every message. */
function watchTournament(address: Address): Stream<WatchTournamentResponse> {
  const stream = client.stream("WatchTournament", { ...address, standings: true });
  return {
    async *[Symbol.asyncIterator]() {
      let standings: Standing[] = [];
      for await (const response of stream) {
        if (response.standingsChanged) standings = response.standings;
        yield { ...response, standings };
      }
    },
    close: stream.close,
  };
}

export function TournamentPage({ tournamentId, inviteCode }: Address) {
  const { value, error } = useStream(() => watchTournament({ tournamentId, inviteCode }));
  if (!value) return <StatusScreen error={error} />;
  const { tournament, standings } = value;
  const { rounds = 0, dealsPerRound = 0, rules } = tournament.terms ?? {};
  const about = [
    ...(gamesOf(rules).length ? [gameName(rules)] : []),
    t().tournamentStatus[tournament.status],
    t().entrants(tournament.entrantCount),
    t().dealsScored(tournament.dealsScored, rounds * dealsPerRound),
  ];
  return (
    <Page title={<Name text={tournament.name || t().tournament} />} about={about.join(" · ")}>
      {!isOver(tournament) && <Entry tournament={tournament} inviteCode={inviteCode} />}
      {tournament.awaited.length > 0 && <Awaited tournament={tournament} />}
      <div class="columns">
        <Standings tournament={tournament} standings={standings} />
        <div>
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

/**
 * Lists the entrants that a table is waiting for. Each has a button that lets a bot play instead.
 */
function Awaited({ tournament: { tournamentId, awaited } }: { tournament: TournamentInfo }) {
  return (
    <Panel title={t().awaited} about={t().awaitedAbout}>
      <ul class="list">
        {awaited.map(({ entrant }) => (
          <li key={entrant?.playerId}>
            <div class="grow">
              <PlayerLabel who={entrant} />
            </div>
            <Button
              look="small"
              action={() => call("HandSeatToBot", { tournamentId, playerId: entrant?.playerId })}
            >
              {t().handToBot}
            </Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Draws the player's status in a tournament, and the buttons to enter, start or leave it. */
function Entry({ tournament, inviteCode }: { tournament: TournamentInfo; inviteCode: string }) {
  const { tournamentId, entry, organiser, startTime, terms } = tournament;
  const registering = tournament.status === "registering";
  const seconds = useSecondsUntil(entry?.dealTime);
  const tableId = entry?.absent ? "" : entry?.tableId;
  // In a tournament without clocks, only the first deal opens automatically. The player opens the
  // later deals, and so has time to read the standings.
  const sawStart = useRef(registering).current;
  const autoJoin =
    terms?.rules?.bidTime?.duration !== undefined || (sawStart && entry?.dealNumber === 1);
  const leftTableId = useRef(previousRoute()?.[1]).current;
  useEffect(() => {
    if (tableId && autoJoin && tableId !== leftTableId) runAction(() => joinAndOpen(tableId));
  }, [tableId]);
  if (!registering && !entry) return <Panel title={t().registrationClosed} />;
  if (entry?.removed) return <Panel title={t().youWereRemoved} />;

  const button = (label: string, look: string, action: () => unknown) => (
    <Button look={look} action={action}>
      {label}
    </Button>
  );
  const join = () => call("JoinTournament", { tournamentId, inviteCode });
  const organising = registering && organiser?.playerId === login.value?.playerId;
  const solo = terms?.maxPlayers === 1 && terms.rules?.bidTime?.unlimited === true;
  const withdraw = () => {
    if (!registering) return askToWithdraw(tournamentId, solo);
    // Put the invite code in the URL. Without the code, a player who withdraws from a private
    // tournament could no longer see it.
    if (tournament.inviteCode) redirect("tournament", tournamentId, tournament.inviteCode);
    return call("LeaveTournament", { tournamentId });
  };
  const callOff = () =>
    confirmAction({
      title: t().callOff,
      warning: t().callOffWarning,
      no: t().back,
      action: () => call("CancelTournament", { tournamentId }),
    });
  const about = () => {
    if (!(entry || organising || inviteCode || tournament.openToAll)) return t().establishedOnly;
    const starts = startTime ? t().startsAt(formatTime(startTime)) : t().startsWhenTold;
    if (registering) return `${starts} ${entry ? t().stayToBeSeated : t().registerFirst}`;
    if (entry?.withdrawn) return t().withdrawWarning;
    if (entry?.absent) return t().botPlaysForYou;
    if (tableId) return t().tableReady;
    return seconds > 0 ? t().nextDealIn(seconds) : t().waitingForTables;
  };
  const title = entry?.withdrawn ? t().youWithdrew : entry ? t().youAreIn : t().registration;
  return (
    <Panel title={title} about={about()}>
      <div class="buttons">
        {organising &&
          button(t().start, "primary", () => call("StartTournament", { tournamentId }))}
        {tableId && button(t().toTheTable, "primary", () => joinAndOpen(tableId))}
        {(!entry || entry.absent) && button(entry ? t().takeOver : t().register, "primary", join)}
        {entry && !entry.withdrawn && button(solo ? t().giveUp : t().withdraw, "", withdraw)}
        {organising && button(t().callOff, "danger", callOff)}
      </div>
      {registering && tournament.inviteCode && (
        <Copyable label={t().inviteLink} text={fullLink("join", tournament.inviteCode)} />
      )}
    </Panel>
  );
}
