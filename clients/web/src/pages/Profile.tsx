import type { GameSummary, Player, RoleStats } from "landlord-war";
import { useLayoutEffect, useState } from "preact/hooks";
import { call, client } from "../api";
import { usePages, useQuery } from "../api/hooks";
import { type Login, login, setLogin } from "../api/login";
import { Avatar, type Role } from "../art/Avatar";
import { Icon } from "../art/Icon";
import { roomName } from "../coins/lobby";
import { gamesOf } from "../games";
import { link, navigate, previousRoute } from "../routes";
import { roleOf } from "../table/seatViews";
import { confirmAction } from "../ui/confirmation";
import { Button, Copyable, Form } from "../ui/controls";
import { BotTag, List, Loaded, Name, Panel, PlayerLabel, Score, StatusScreen } from "../ui/layout";
import { notify } from "../ui/notices";
import { formatPercent, formatSigned, formatTime, gameName, seatName, t } from "../words";
import { RatingFigure } from "./Competition";
import { NameField } from "./NameField";
import { Page } from "./Page";
import { RatingLines } from "./RatingChange";

export function Profile({ playerId }: { playerId: string }) {
  const { value, error, refresh } = useQuery(() => call("GetPlayer", { playerId }));
  const player = value?.player;
  if (!player) return <StatusScreen error={error} />;
  return (
    <Page title={<PlayerLabel who={player} />}>
      <div class="figures">
        <RatingFigure rating={player.rating} />
        <RoleRecord player={player} part="landlord" stats={player.asLandlord} />
        <RoleRecord player={player} part="peasant" stats={player.asPeasant} />
      </div>
      {player.playerId === login.value?.playerId && (
        <div class="columns">
          <Account player={player} login={login.value} refresh={refresh} />
          <History />
        </div>
      )}
    </Page>
  );
}

function RoleRecord({ player, part, stats }: { player: Player; part: Role; stats?: RoleStats }) {
  return (
    <p class="figure">
      <Avatar id={player.playerId} bot={player.bot} part={part} />
      <small>{t().winRateAs[part]}</small>
      <b>{stats?.games ? formatPercent(stats.winRate) : "–"}</b>
      <small>{t().games(stats?.games ?? 0)}</small>
    </p>
  );
}

/** The loaded games and the scroll position, saved when the player opens a replay. */
let bookmark: { games: { items: GameSummary[]; nextPageToken: string }; top: number } | undefined;

function History() {
  const [resumed] = useState(previousRoute()?.[0] === "replay" ? bookmark : undefined);
  const query = usePages(
    async (pageToken) => {
      const { games, nextPageToken } = await call("ListGames", { pageToken });
      return { items: games, nextPageToken };
    },
    "",
    undefined,
    resumed?.games,
  );
  useLayoutEffect(() => {
    if (resumed) scrollTo(0, resumed.top);
    bookmark = undefined;
  }, []);
  const mark = () => {
    bookmark = query.value && { games: query.value, top: scrollY };
  };
  return (
    <Panel title={t().history}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t().noGames}>
            {items.map((game) => (
              <GameLine key={game.gameId} game={game} opening={mark} />
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function GameLine({ game, opening }: { game: GameSummary; opening(): void }) {
  const { outcome, seat = 0, won, ratingChange: change } = game;
  const rules = { players: game.players.length };
  const decided = !!outcome || game.givenUp;
  const role = roleOf(seat, outcome?.landlord);
  const kind = game.practice ? t().coach.practice : t().mode[game.mode];
  return (
    <li>
      <span class={`outcome ${decided ? (won ? "gain" : "loss") : ""}`}>
        {decided ? (won ? t().won : t().lost) : t().void}
        {outcome && <Score value={outcome.scores[seat] ?? 0} />}
      </span>
      <div class="grow">
        <b>
          {game.coinChange === undefined ? kind : <bdi>{roomName(game.roomId)}</bdi>}{" "}
          {game.mode === "puzzle" && game.contestId}
          {gamesOf(rules).length > 0 && ` · ${gameName(rules)}`}
          {role && ` · ${t()[role]}`}
          {game.givenUp && ` · ${t().givenUp}`}
        </b>
        {game.tournamentName && (
          <a class="contest" href={link("tournament", game.contestId)}>
            <Name text={game.tournamentName} />
          </a>
        )}
        <div class="others">
          {game.players.map(
            (other, at) =>
              at !== seat && (
                <span key={at} class="who">
                  <Name text={seatName(other, at)} />
                  <BotTag who={other} />
                </span>
              ),
          )}
        </div>
        <small>
          {formatTime(game.endTime)}
          {game.practice && ` · ${t().coach.doesNotCount}`}
          {game.coinChange !== undefined && ` · ${t().coins.count(formatSigned(game.coinChange))}`}
        </small>
      </div>
      <a
        class="button round"
        href={link("replay", game.gameId)}
        onClick={opening}
        title={t().review}
        aria-label={t().review}
      >
        <Icon name="chart" />
      </a>
      {change && (
        <p class="rating-change">
          <RatingLines change={change} />
        </p>
      )}
    </li>
  );
}

function Account({ player, login, refresh }: { player: Player; login: Login; refresh(): void }) {
  const [name, setName] = useState(player.name);
  const rename = async () => {
    const { player } = await call("RenamePlayer", { name });
    setLogin({ ...login, name: player.name });
    notify(t().renamed);
    refresh();
  };
  const signOut = () =>
    confirmAction({
      title: t().signOut,
      warning: player.guest ? t().signOutGuest : t().signOutAccount,
      action() {
        navigate();
        setLogin(undefined);
      },
    });
  const deleteGuest = () =>
    confirmAction({
      title: t().deleteGuest,
      warning: t().deleteGuestWarning,
      async action() {
        await client.deleteGuest();
        navigate();
        setLogin(undefined);
      },
    });
  return (
    <Panel title={t().account}>
      {player.guest && (
        <Form action={rename} submit={t().rename} look="inline">
          <NameField label={t().yourName} value={name} set={setName} required />
        </Form>
      )}
      <details>
        <summary>{t().otherDevice}</summary>
        <div class="form">
          <p class="soft">{t().tokenAbout}</p>
          <Copyable label={t().token} text={login.token} />
          <Button look="danger" action={signOut}>
            {t().signOut}
          </Button>
        </div>
      </details>
      {player.guest && (
        <Button look="danger" action={deleteGuest}>
          {t().deleteGuest}
        </Button>
      )}
    </Panel>
  );
}
