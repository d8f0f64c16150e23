import type { Standing, Stream, TournamentInfo, WatchTournamentResponse } from "landlord-war";
import { useEffect, useRef } from "preact/hooks";
import { call, client } from "../api";
import { useStream } from "../api/hooks";
import { login } from "../api/login";
import { useSecondsUntil } from "../api/time";
import { Coins } from "../coins/Coins";
import { lobby } from "../coins/lobby";
import { gamesOf } from "../games";
import { fullLink, link, previousRoute, redirect } from "../routes";
import { RulesSummary } from "../rules/HouseRules";
import { cutOf, placeOf, roundOf } from "../table/Knockout";
import { askToWithdraw } from "../table/leave";
import { handToBot, isKnockout, isOver, isSolo, joinAndOpen } from "../table/tournament";
import { confirmAction } from "../ui/confirmation";
import { Button, Copyable } from "../ui/controls";
import { Name, Panel, PlayerLabel, StatusScreen } from "../ui/layout";
import { runAction } from "../ui/notices";
import { formatNumber, formatTime, gameName, t } from "../words";
import { Host } from "./Competition";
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
  const knockout = isKnockout(tournament);
  const registering = tournament.status === "registering";
  const about = [
    ...(knockout ? [t().knockout.name] : []),
    ...(gamesOf(rules).length ? [gameName(rules)] : []),
    t().tournamentStatus[tournament.status],
    t().entrants(tournament.entrantCount),
    ...(knockout || (isOver(tournament) && !tournament.round)
      ? []
      : [t().dealsScored(tournament.dealsScored, rounds * dealsPerRound)]),
  ];
  return (
    <Page
      title={<Name text={tournament.name || t().tournament} />}
      about={
        <>
          {about.join(" · ")}
          <Host tournament={tournament} />
        </>
      }
    >
      {tournament.status === "cancelled" && <Cancelled tournament={tournament} />}
      {tournament.removed ? (
        <Panel title={t().youWereRemoved} about={t().removedAbout} />
      ) : (
        <Progress tournament={tournament} />
      )}
      {!isOver(tournament) && !tournament.removed && !tournament.entry?.knockedOut && (
        <Entry tournament={tournament} inviteCode={inviteCode} />
      )}
      {tournament.awaited.length > 0 && <Awaited tournament={tournament} />}
      {registering && <Prizes tournament={tournament} />}
      <div class="columns">
        <Standings tournament={tournament} standings={standings} inviteCode={inviteCode} />
        <div>
          {!registering && tournament.status !== "cancelled" && <Prizes tournament={tournament} />}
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

function Cancelled({ tournament: { cancellation, terms } }: { tournament: TournamentInfo }) {
  const about = [t().cancellation[cancellation], terms?.entryFee ? t().feesReturned : ""];
  return (
    <Panel title={t().wasCancelled} about={about.join(" ").trim()}>
      <div class="buttons">
        <a class="button primary" href={link("competition")}>
          {t().otherTournaments}
        </a>
      </div>
    </Panel>
  );
}

/** Draws a knockout's round and cut, and the player's place and prize. */
function Progress({ tournament }: { tournament: TournamentInfo }) {
  const { knockout, status } = tournament;
  const place = placeOf(tournament);
  if (!knockout || status !== "running") return place ? <Panel title={place} /> : null;
  const about = [cutOf(tournament), t().knockout.tablesPlaying(knockout.tablesPlaying)];
  return (
    <Panel title={roundOf(tournament)} about={about.filter(Boolean).join(" · ")}>
      {place && (
        <p class="progress">
          <b>{place}</b>
        </p>
      )}
    </Panel>
  );
}

function Prizes({ tournament: { terms } }: { tournament: TournamentInfo }) {
  if (!terms?.entryFee && !terms?.prizes.length) return null;
  let last = 0;
  const prizes = terms.prizes.map(({ coins, places = 1 }): [string, number] => {
    const first = last + 1;
    last += places;
    return [t().knockout.places(places > 1 ? `${first}–${last}` : `${first}`), coins];
  });
  const rows: typeof prizes = [[t().coins.cause.entry_fee, terms.entryFee], ...prizes];
  return (
    <Panel title={t().feeAndPrizes} about={terms.entryFee ? t().feeAbout : undefined}>
      <dl class="facts">
        {rows.map(([term, coins]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>
              <Coins value={coins} />
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

/**
 * Lists the entrants that a table is waiting for. Each has a button that lets a bot play instead.
 */
function Awaited({ tournament }: { tournament: TournamentInfo }) {
  return (
    <Panel title={t().awaited} about={t().awaitedAbout}>
      <ul class="list">
        {tournament.awaited.map(({ entrant, disconnected }) => (
          <li key={entrant?.playerId}>
            <div class="grow">
              <PlayerLabel who={entrant} />
              <small>{disconnected ? t().seatStatus.away : t().thinking}</small>
            </div>
            <Button look="small" action={() => handToBot(tournament, entrant)}>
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
  const fee = terms?.entryFee;
  if (!entry && (fee || terms?.prizes.length) && lobby.value?.wallet?.currency === "play_coins") {
    return <Panel title={t().registration} about={t().accountsOnly} />;
  }
  const register = fee ? t().registerFor(formatNumber(fee)) : t().register;

  const button = (label: string, look: string, action: () => unknown) => (
    <Button look={look} action={action}>
      {label}
    </Button>
  );
  const join = () => call("JoinTournament", { tournamentId, inviteCode });
  const organising = registering && organiser?.playerId === login.value?.playerId;
  const solo = isSolo(tournament);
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
  const playedAll = !!entry && !entry.withdrawn && !entry.mayWithdraw;
  const about = () => {
    if (!(entry || organising || inviteCode || tournament.openToAll)) return t().establishedOnly;
    const starts = startTime ? t().startsAt(formatTime(startTime)) : t().startsWhenTold;
    if (registering) return `${starts} ${entry ? t().stayToBeSeated : t().registerFirst}`;
    if (entry?.withdrawn) return t().withdrawWarning;
    if (playedAll) return t().playedLastDeal;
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
        {(!entry || (entry.absent && !playedAll)) &&
          button(entry ? t().takeOver : register, "primary", join)}
        {entry?.mayWithdraw && button(solo ? t().giveUp : t().withdraw, "", withdraw)}
        {organising && button(t().callOff, "danger", callOff)}
      </div>
      {registering && tournament.inviteCode && (
        <Copyable label={t().inviteLink} text={fullLink("join", tournament.inviteCode)} />
      )}
    </Panel>
  );
}
