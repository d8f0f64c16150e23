import type { TableInfo } from "landlord-war";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { useAllows } from "../api/terms";
import { Fan } from "../art/Fan";
import { Icon } from "../art/Icon";
import { Rooms } from "../coins/Rooms";
import { link, navigate } from "../routes";
import { NO_CLOCKS } from "../rules/HouseRules";
import { HowToPlay } from "../rules/HowToPlay";
import { askToLeave, waitsForItsPlayer } from "../table/leave";
import { isOver } from "../table/tournament";
import { Button } from "../ui/controls";
import { Panel } from "../ui/layout";
import { t } from "../words";
import { TournamentLine } from "./Competition";
import { TableLine } from "./Leisure";
import { Page, useModes } from "./Page";

export function Home() {
  const allows = useAllows();
  const playNow = async () => {
    const bots = ["skilled", "skilled"] as const;
    const { view } = await call("CreateTable", { private: true, bots, rules: NO_CLOCKS });
    navigate("table", view.table.tableId);
  };
  return (
    <Page>
      <section class="hero">
        <div>
          <h1 class="wordmark">{t().title}</h1>
          <p>{t().tagline}</p>
          <div class="buttons">
            {allows("friendRooms") && (
              <Button look="large primary" icon="play" action={playNow}>
                {t().playNow}
              </Button>
            )}
            <HowToPlay look="large" />
          </div>
        </div>
        <Fan />
      </section>
      <Unfinished />
      <Rooms />
      <div class="modes">
        {useModes().map(({ mode, icon }) => (
          <a key={mode} class={mode} href={link(mode)}>
            <Icon name={icon} />
            <h2>{t().modes[mode].name}</h2>
            <p>{t().modes[mode].about}</p>
          </a>
        ))}
      </div>
    </Page>
  );
}

/** Lists the tables and tournaments that the player can return to. */
function Unfinished() {
  // While the player has tables, the list is fetched again every 5 s.
  const myTables = useQuery(
    () => call("ListMyTables"),
    "",
    ({ tables }) => (tables.length ? 5000 : 0),
  );
  const entries = useQuery(() => call("ListTournaments", { mine: true }));
  const { tables: all = [], leftTableIds = [] } = myTables.value ?? {};
  const mine = all.filter(
    ({ mode, tableId }) => mode !== "tournament" && !leftTableIds.includes(tableId),
  );
  const entered =
    entries.value?.tournaments.filter(
      (one) => !isOver(one) && !one.entry?.withdrawn && !one.entry?.knockedOut,
    ) ?? [];
  const isIdle = ({ status }: TableInfo) => status !== "playing";
  const line = (table: TableInfo) => (
    <TableLine key={table.tableId} table={table}>
      <Button look="small" action={() => askToLeave(table, myTables.refresh)}>
        {waitsForItsPlayer(table) ? t().giveUp : t().leave}
      </Button>
      <a class="button small primary" href={link("table", table.tableId)}>
        {isIdle(table) ? t().open : t().resume}
      </a>
    </TableLine>
  );
  const inPlay = [
    ...mine.filter((table) => !isIdle(table)).map(line),
    ...entered.map((one) => <TournamentLine key={one.tournamentId} tournament={one} />),
  ];
  const panel = (title: string, lines: typeof inPlay) =>
    lines.length > 0 && (
      <Panel title={title}>
        <ul class="list">{lines}</ul>
      </Panel>
    );
  return (
    <>
      {panel(t().unfinished, inPlay)}
      {panel(t().seatsKept, mine.filter(isIdle).map(line))}
    </>
  );
}
