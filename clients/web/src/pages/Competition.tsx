// The Competition mode's page: rated games, the leaderboard and tournaments.

import type { Leader, Leaderboard, Rating, TournamentInfo } from "landlord-war";
import { useState } from "preact/hooks";
import { call } from "../api";
import { usePages, useQuery } from "../api/hooks";
import { login } from "../api/login";
import { useAllows } from "../api/terms";
import { gamesOf, PLAYER_COUNTS } from "../games";
import { link, navigate } from "../routes";
import { isKnockout, isSolo } from "../table/tournament";
import { Form, Segments, Switch } from "../ui/controls";
import { List, Loaded, Name, Panel, PlayerLabel } from "../ui/layout";
import { formatNumber, gameName, nameOf, t } from "../words";
import { CodeForm } from "./Join";
import { NewTournament } from "./NewTournament";
import { Page } from "./Page";

const BOARDS: Leaderboard[] = ["", "people", "bots"];

export function Competition() {
  const allows = useAllows();
  return (
    <Page title={t().modes.competition.name} about={t().modes.competition.about}>
      <div class="columns">
        {allows("ratedGames") && (
          <div>
            <Rated />
            <Leaders />
          </div>
        )}
        <Tournaments />
      </div>
    </Page>
  );
}

function Rated() {
  const [allowHouseBots, setAllowed] = useState(true);
  // The rating is polled, because a game that the player has left may end and change the rating.
  const { value } = useQuery(
    () => call("GetPlayer"),
    "",
    () => 3000,
  );
  const rating = value?.player.rating;
  const find = async () => {
    await call("JoinQueue", { queue: "rated", allowHouseBots });
    navigate("queue", "rated");
  };
  return (
    <Panel title={t().ratedGame} about={t().ratedAbout}>
      <RatingFigure rating={rating} />
      {rating?.provisional && <p class="soft">{t().toEstablish(rating.provenGames)}</p>}
      {rating && !rating.provisional && <p class="soft">{t().newGuestsDoNotCount}</p>}
      <Form action={find} submit={t().findRatedGame}>
        <Switch label={t().allowBots} value={allowHouseBots} set={setAllowed} />
      </Form>
    </Panel>
  );
}

export function RatingFigure({ rating }: { rating: Rating | undefined }) {
  return (
    <p class="figure">
      <small>{t().rating}</small>
      <b>{rating ? formatNumber(Math.round(rating.value)) : "–"}</b>
      <small>
        {t().games(rating?.games ?? 0)}
        {rating?.provisional && ` · ${t().provisional}`}
      </small>
    </p>
  );
}

function Leaders() {
  const [leaderboard, setBoard] = useState<Leaderboard>("");
  const query = usePages(
    async (pageToken) => {
      const page = await call("ListLeaders", { leaderboard, pageToken, pageSize: 10 });
      return { ...page, items: page.leaders };
    },
    leaderboard,
    () => 10_000,
  );
  return (
    <Panel title={t().leaderboard} about={t().leaderboardAbout}>
      <Segments
        label=""
        value={leaderboard}
        set={setBoard}
        options={t().boards.map((text, board) => [BOARDS[board] ?? "", text])}
      />
      <Loaded query={query}>
        {({ items, me }) => (
          <List empty={t().noLeaders}>
            {[...items, ...(me && me.rank > items.length ? [me] : [])].map((leader) => (
              <LeaderLine key={leader.rank} leader={leader} />
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function LeaderLine({ leader: { rank, player } }: { leader: Leader }) {
  const { value = 0, provisional } = player?.rating ?? {};
  return (
    <li class={player?.playerId === login.value?.playerId ? "mine" : ""}>
      <span class="place-number" data-medal={rank}>
        {rank}
      </span>
      <a class="grow" href={link("profile", player?.playerId ?? "")}>
        <PlayerLabel who={player} />
      </a>
      <b title={provisional ? t().provisional : undefined}>
        {formatNumber(Math.round(value))}
        {provisional && "?"}
      </b>
    </li>
  );
}

function Tournaments() {
  const allows = useAllows();
  const [mine, setMine] = useState(false);
  const query = usePages(
    async (pageToken) => {
      const page = await call("ListTournaments", {
        mine,
        players: PLAYER_COUNTS,
        pageToken,
        pageSize: 10,
      });
      return { ...page, items: page.tournaments };
    },
    mine,
    () => 5000,
  );
  return (
    <Panel title={t().tournaments} about={t().tournamentsAbout}>
      {allows("tournaments") && <NewTournament />}
      <Segments
        label=""
        value={mine}
        set={setMine}
        options={[
          [false, t().public],
          [true, t().mine],
        ]}
      />
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t().noTournaments}>
            {items.map((tournament) => (
              <TournamentLine key={tournament.tournamentId} tournament={tournament} />
            ))}
          </List>
        )}
      </Loaded>
      <CodeForm />
    </Panel>
  );
}

export function TournamentLine({ tournament }: { tournament: TournamentInfo }) {
  const { tournamentId, name, status, entrantCount, terms } = tournament;
  return (
    <li>
      <div class="grow">
        <Name text={name || t().tournament} />
        <small>
          {t().tournamentStatus[status]} · {t().entrants(entrantCount)}
          {isKnockout(tournament) && ` · ${t().knockout.name}`}
          {!!terms?.entryFee && ` · ${t().coins.cause.entry_fee} ${formatNumber(terms.entryFee)}`}
          {gamesOf(terms?.rules).length > 0 && ` · ${gameName(terms?.rules)}`}
          <Host tournament={tournament} />
        </small>
      </div>
      <a class="button small" href={link("tournament", tournamentId)}>
        {t().open}
      </a>
    </li>
  );
}

/** Names a tournament's host, on a line of its own. */
export function Host({ tournament }: { tournament: TournamentInfo }) {
  const { organiser } = tournament;
  if (!organiser || isSolo(tournament)) return null;
  const name = organiser.playerId === "operator" ? t().operator : nameOf(organiser);
  return (
    <span class="host">
      {t().hostIs} <Name text={name} />
    </span>
  );
}
