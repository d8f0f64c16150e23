import { useState } from "preact/hooks";
import { players } from "../api";
import { useAnswer, usePages } from "../api/hooks";
import { type Login, login, setLogin } from "../api/login";
import { Avatar, type Role } from "../art/Avatar";
import { Icon } from "../art/Icon";
import type { GameSummary, Player, RoleStats } from "../gen/landlord/v1/player_pb";
import { go, link } from "../routes";
import { roleOf } from "../table/scene";
import { Button, Copyable, Form, TextField } from "../ui/controls";
import { Interlude, List, Loaded, Panel, Score, Who } from "../ui/layout";
import { notify } from "../ui/notices";
import { percent, signed, t, when } from "../words";
import { RatingFigure } from "./Competition";
import { Page } from "./Page";

export function Profile({ playerId }: { playerId: string }) {
  const { value, error, refresh } = useAnswer(() => players.getPlayer({ playerId }));
  const player = value?.player;
  if (!player) return <Interlude error={error} />;
  return (
    <Page title={<Who who={player} />}>
      <div class="figures">
        <RatingFigure rating={player.rating} />
        <Record player={player} part="landlord" stats={player.asLandlord} />
        <Record player={player} part="peasant" stats={player.asPeasant} />
      </div>
      {player.playerId === login.value?.playerId && (
        <div class="columns">
          <History />
          <Account player={player} login={login.value} refresh={refresh} />
        </div>
      )}
    </Page>
  );
}

function Record({ player, part, stats }: { player: Player; part: Role; stats?: RoleStats }) {
  return (
    <p class="figure">
      <Avatar id={player.playerId} bot={player.bot} part={part} />
      <small>{t().winRateAs[part]}</small>
      <b>{stats?.games ? percent(stats.winRate) : "–"}</b>
      <small>{t().games(stats?.games ?? 0)}</small>
    </p>
  );
}

function History() {
  const answer = usePages(async (pageToken) => {
    const page = await players.listGames({ pageToken });
    return { ...page, items: page.games };
  });
  return (
    <Panel title={t().history}>
      <Loaded answer={answer}>
        {({ items }) => (
          <List empty={t().noGames}>
            {items.map((game) => (
              <GameLine key={game.gameId} game={game} />
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function GameLine({ game }: { game: GameSummary }) {
  const { outcome, seat = 0, won, ratingChange: change } = game;
  const role = roleOf(seat, outcome?.landlord);
  return (
    <li>
      <span class={`outcome ${outcome ? (won ? "gain" : "loss") : ""}`}>
        {outcome ? (won ? t().won : t().lost) : t().void}
        {outcome && <Score value={outcome.scores[seat] ?? 0} />}
      </span>
      <div class="grow">
        <b>
          {t().mode[game.mode]}
          {role && ` · ${t()[role]}`}
        </b>
        <small>
          {when(game.endTime)}
          {change &&
            ` · ${t().rating} ${signed(Math.round(change.after) - Math.round(change.before))}`}
        </small>
      </div>
      <a
        class="button round"
        href={link("replay", game.gameId)}
        title={t().review}
        aria-label={t().review}
      >
        <Icon name="chart" />
      </a>
    </li>
  );
}

function Account({ player, login, refresh }: { player: Player; login: Login; refresh(): void }) {
  const [name, setName] = useState(player.name);
  const rename = async () => {
    const { player } = await players.renamePlayer({ name });
    setLogin({ ...login, name: player?.name ?? name });
    notify(t().renamed);
    refresh();
  };
  const signOut = () => {
    go();
    setLogin(undefined);
  };
  return (
    <Panel title={t().account}>
      {player.guest && (
        <Form action={rename} submit={t().rename} look="inline">
          <TextField label={t().yourName} value={name} set={setName} required />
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
    </Panel>
  );
}
