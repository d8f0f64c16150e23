import { useState } from "preact/hooks";
import { tables, tournaments } from "../api";
import { useAnswer } from "../api/hooks";
import { Fan } from "../art/Fan";
import { Icon } from "../art/Icon";
import { BotLevel } from "../gen/landlord/v1/bot_pb";
import { Mode } from "../gen/landlord/v1/table_pb";
import { go, link } from "../routes";
import { Button } from "../ui/controls";
import { Dialog, Panel } from "../ui/layout";
import { t } from "../words";
import { TournamentLine } from "./Competition";
import { NO_CLOCKS } from "./HouseRules";
import { TableLine } from "./Leisure";
import { MODES, Page } from "./Page";
import { Primer } from "./Primer";
import { isOver } from "./Tournament";

export function Home() {
  const [teaching, setTeaching] = useState(false);
  const playNow = async () => {
    const bots = [BotLevel.SKILLED, BotLevel.SKILLED];
    const { view } = await tables.createTable({ private: true, bots, rules: NO_CLOCKS });
    go("table", view?.table?.tableId ?? "");
  };
  return (
    <Page>
      <section class="hero">
        <div>
          <h1 class="wordmark">{t().title}</h1>
          <p>{t().tagline}</p>
          <div class="buttons">
            <Button look="large primary" icon="play" action={playNow}>
              {t().playNow}
            </Button>
            <Button look="large" action={() => setTeaching(true)}>
              {t().howToPlay}
            </Button>
          </div>
        </div>
        <Fan />
      </section>
      <Unfinished />
      <div class="modes">
        {MODES.map(([mode, icon]) => (
          <a key={mode} class={mode} href={link(mode)}>
            <Icon name={icon} />
            <h2>{t().modes[mode].name}</h2>
            <p>{t().modes[mode].about}</p>
          </a>
        ))}
      </div>
      {teaching && (
        <Dialog title={t().howToPlay} close={() => setTeaching(false)}>
          <Primer />
        </Dialog>
      )}
    </Page>
  );
}

function Unfinished() {
  const seats = useAnswer(() => tables.listMyTables({}));
  const entries = useAnswer(() => tournaments.listTournaments({ mine: true }));
  const mine = seats.value?.tables.filter(({ mode }) => mode !== Mode.TOURNAMENT) ?? [];
  const entered = entries.value?.tournaments.filter((tournament) => !isOver(tournament)) ?? [];
  if (!mine.length && !entered.length) return null;
  const leave = async (tableId: string) => {
    await tables.leaveTable({ tableId });
    seats.refresh();
  };
  return (
    <Panel title={t().unfinished}>
      <ul class="list">
        {mine.map((table) => (
          <TableLine key={table.tableId} table={table}>
            {table.mode === Mode.LEISURE && (
              <Button look="small" action={() => leave(table.tableId)}>
                {t().leave}
              </Button>
            )}
            <a class="button small primary" href={link("table", table.tableId)}>
              {t().resume}
            </a>
          </TableLine>
        ))}
        {entered.map((tournament) => (
          <TournamentLine key={tournament.tournamentId} tournament={tournament} />
        ))}
      </ul>
    </Panel>
  );
}
