// The Leisure mode's page: quick matches, open tables and new tables.
import { signal } from "@preact/signals";
import { layoutOf, type RequestOf, type Rules, type TableInfo } from "landlord-war";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api";
import { usePages } from "../api/hooks";
import { useAllows } from "../api/terms";
import { roomName } from "../coins/lobby";
import {
  baseGame,
  GAMES,
  type Game,
  gamesOf,
  PLAYER_COUNTS,
  VARIANTS,
  withoutRefused,
} from "../games";
import { link, navigate } from "../routes";
import { HouseRules, NO_CLOCKS, withRequiredClocks } from "../rules/HouseRules";
import { HowToPlay } from "../rules/HowToPlay";
import { SeriesLength } from "../table/Series";
import { Button, Form, Segments, Switch } from "../ui/controls";
import { LevelPicker, useLevel } from "../ui/LevelPicker";
import { List, Loaded, Name, Panel, PlayerLabel } from "../ui/layout";
import { formatNumber, gameName, t } from "../words";
import { CodeForm } from "./Join";
import { Page } from "./Page";

/**
 * The chosen game. It is kept outside the component, so that the player's choice is still there
 * when they come back to this page.
 */
const chosen = signal<Game>("classic");

const rulesOf = (game: Game): Rules => GAMES[game].rules;

async function open(request: RequestOf<"CreateTable">): Promise<void> {
  const { view } = await call("CreateTable", request);
  navigate("table", view.table.tableId);
}

export function Leisure() {
  const allows = useAllows();
  const game = chosen.value;
  const choose = (game: Game) => {
    chosen.value = game;
  };
  return (
    <Page title={t().modes.leisure.name} about={t().modes.leisure.about}>
      <div class="games">
        <Segments
          label={t().game}
          value={game}
          set={choose}
          options={(Object.keys(GAMES) as Game[]).map((game) => [game, t().gameInfo[game].name])}
        />
        <p class="soft">{t().gameInfo[game].about}</p>
        <HowToPlay look="small" players={rulesOf(game).players} />
      </div>
      <div class="columns">
        <div>
          {allows("quickMatches", "friendRooms") && <QuickMatch game={game} />}
          <Panel title={t().joinFriend}>
            <CodeForm />
          </Panel>
          {allows("publicTables", "quickMatches") && <OpenTables />}
        </div>
        {allows("publicTables", "friendRooms") && <NewTable game={game} />}
      </div>
    </Page>
  );
}

function QuickMatch({ game }: { game: Game }) {
  const rules = rulesOf(game);
  const allows = useAllows();
  const bots = useLevel();
  const [showing, setShowing] = useState(false);
  const showHand = showing && rules.showHands;
  const matches = allows("quickMatches");
  const find = async () => {
    await call("JoinQueue", { queue: GAMES[game].queue, botLevel: bots.level, showHand });
    navigate("queue", game);
  };
  const playBots = () =>
    open({
      rules: { ...rules, ...NO_CLOCKS },
      private: true,
      bots: Array(layoutOf(rules).players - 1).fill(bots.level),
      showHand,
    });
  return (
    <Panel
      title={matches ? t().quickMatch : t().soloSet}
      about={matches ? t().quickMatchAbout : undefined}
    >
      <LevelPicker {...bots} />
      {rules.showHands && <Switch label={t().showMyHand} value={showing} set={setShowing} />}
      <div class="buttons even">
        {matches && (
          <Button look="primary" action={find}>
            {t().findGame}
          </Button>
        )}
        {allows("friendRooms") && (
          <Button action={playBots}>{t().playBots[baseGame(rules)]}</Button>
        )}
      </div>
    </Panel>
  );
}

function NewTable({ game }: { game: Game }) {
  const [edited, setEdited] = useState({ game, rules: rulesOf(game) });
  const allows = useAllows();
  const [isPrivate, setPrivate] = useState(allows("friendRooms"));
  const [numbered, setNumbered] = useState(false);
  const [wantedBots, setBotCount] = useState(0);
  const [length, setLength] = useState(0);
  const [showing, setShowing] = useState(false);
  // Choosing another game changes the players and the variant, and keeps the other house rules.
  const unset = Object.fromEntries(["players", ...VARIANTS].map((name) => [name, undefined]));
  const picked = edited.game === game ? {} : { ...unset, ...rulesOf(game) };
  const rules = withRequiredClocks(withoutRefused({ ...edited.rules, ...picked }), isPrivate);
  const opponents = layoutOf(rules).players - 1;
  const botCount = Math.min(wantedBots, opponents);
  const mayHaveNumber = isPrivate && botCount < opponents;
  const picker = useLevel();
  const make = () => {
    const bots = Array.from({ length: botCount }, () => picker.level);
    const games = isPrivate ? length : 0;
    const roomNumber = mayHaveNumber && numbered;
    return open({
      rules,
      private: isPrivate,
      bots,
      games,
      roomNumber,
      showHand: showing && rules.showHands,
    });
  };
  return (
    <Panel title={t().newTable} about={t().newTableAbout}>
      <Form action={make} submit={t().createTable}>
        <Segments
          label={t().opponents}
          value={botCount}
          set={setBotCount}
          options={t().company[baseGame(rules)].map((text, count) => [count, text])}
        />
        {botCount > 0 && <LevelPicker {...picker} />}
        {botCount === opponents && rules.showHands && (
          <Switch label={t().showMyHand} value={showing} set={setShowing} />
        )}
        {allows("friendRooms") && allows("publicTables") && (
          <Switch label={t().inviteOnly} value={isPrivate} set={setPrivate} />
        )}
        {mayHaveNumber && <Switch label={t().askForNumber} value={numbered} set={setNumbered} />}
        {isPrivate && <SeriesLength value={length} set={setLength} />}
        <HouseRules
          rules={rules}
          set={(rules) => setEdited({ game, rules })}
          isPrivate={isPrivate}
        />
      </Form>
    </Panel>
  );
}

function OpenTables() {
  const query = usePages(
    async (pageToken) => {
      const page = await call("ListOpenTables", {
        pageToken,
        variants: true,
        players: PLAYER_COUNTS,
      });
      return { ...page, items: page.tables };
    },
    "",
    () => 3000,
  );
  const join = async ({ tableId, rules }: TableInfo) => {
    // If the table allows shown hands, do not sit yet. The table's screen first asks the player
    // whether to show their hand.
    if (!rules?.showHands) await call("JoinTable", { tableId });
    navigate("table", tableId);
  };
  return (
    <Panel title={t().openTables}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t().noOpenTables}>
            {items.map((table) => (
              <TableLine key={table.tableId} table={table}>
                <a class="button small" href={link("table", table.tableId)}>
                  {t().watch}
                </a>
                <Button look="small primary" action={() => join(table)}>
                  {t().join}
                </Button>
              </TableLine>
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

export function TableLine({ table, children }: { table: TableInfo; children: ComponentChildren }) {
  const { mode, rules, seats } = table;
  return (
    <li>
      <div class="grow">
        <div class="company">
          {seats.map(({ occupant }, seat) => (
            <PlayerLabel key={seat} who={occupant} seat={seat} />
          ))}
        </div>
        {table.currency && <Name text={roomName(table.roomId)} />}
        <small>
          {gamesOf(rules).length ? gameName(rules) : t().mode[mode]} ·{" "}
          {t().biddingWay[rules?.bidding ?? ""]} · {t().stake} {formatNumber(rules?.baseStake ?? 1)}
        </small>
      </div>
      {children}
    </li>
  );
}
