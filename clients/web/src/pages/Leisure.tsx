import { create } from "@bufbuild/protobuf";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { lobby, tables } from "../api";
import { usePages } from "../api/hooks";
import { BotLevel } from "../gen/landlord/v1/bot_pb";
import { Queue } from "../gen/landlord/v1/lobby_pb";
import { RulesSchema } from "../gen/landlord/v1/rules_pb";
import type { Table } from "../gen/landlord/v1/table_pb";
import { go, link } from "../routes";
import { Button, Form, Segments, Switch } from "../ui/controls";
import { List, Loaded, Panel, Who } from "../ui/layout";
import { figure, t } from "../words";
import { HouseRules } from "./HouseRules";
import { CodeForm } from "./Join";
import { LevelPicker } from "./LevelPicker";
import { Page } from "./Page";

export function Leisure() {
  return (
    <Page title={t().modes.leisure.name} about={t().modes.leisure.about}>
      <div class="columns">
        <div>
          <QuickMatch />
          <Panel title={t().joinFriend}>
            <CodeForm />
          </Panel>
          <OpenTables />
        </div>
        <NewTable />
      </div>
    </Page>
  );
}

function QuickMatch() {
  const [botLevel, setLevel] = useState(BotLevel.SKILLED);
  const find = async () => {
    await lobby.joinQueue({ queue: Queue.QUICK, botLevel });
    go("queue", "quick");
  };
  return (
    <Panel title={t().quickMatch} about={t().quickMatchAbout}>
      <Form action={find} submit={t().findGame}>
        <LevelPicker level={botLevel} set={setLevel} />
      </Form>
    </Panel>
  );
}

function NewTable() {
  const [rules, setRules] = useState(create(RulesSchema));
  const [hidden, setHidden] = useState(true);
  const [botCount, setBotCount] = useState(0);
  const [level, setLevel] = useState(BotLevel.SKILLED);
  const make = async () => {
    const bots = Array.from({ length: botCount }, () => level);
    const { view } = await tables.createTable({ rules, private: hidden, bots });
    go("table", view?.table?.tableId ?? "");
  };
  return (
    <Panel title={t().newTable} about={t().newTableAbout}>
      <Form action={make} submit={t().createTable}>
        <Segments
          label={t().opponents}
          value={botCount}
          set={setBotCount}
          options={t().company.map((text, count) => [count, text])}
        />
        {botCount > 0 && <LevelPicker level={level} set={setLevel} />}
        <Switch label={t().inviteOnly} value={hidden} set={setHidden} />
        <HouseRules rules={rules} set={setRules} />
      </Form>
    </Panel>
  );
}

function OpenTables() {
  const answer = usePages(
    async (pageToken) => {
      const page = await tables.listOpenTables({ pageToken });
      return { ...page, items: page.tables };
    },
    "",
    () => 3000,
  );
  const join = async (tableId: string) => {
    await tables.joinTable({ tableId });
    go("table", tableId);
  };
  return (
    <Panel title={t().openTables}>
      <Loaded answer={answer}>
        {({ items }) => (
          <List empty={t().noOpenTables}>
            {items.map((table) => (
              <TableLine key={table.tableId} table={table}>
                <a class="button small" href={link("table", table.tableId)}>
                  {t().watch}
                </a>
                <Button look="small primary" action={() => join(table.tableId)}>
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

export function TableLine({ table, children }: { table: Table; children: ComponentChildren }) {
  const { mode, rules, seats } = table;
  return (
    <li>
      <div class="grow">
        <div class="company">
          {seats.map(({ occupant }, seat) => (
            <Who key={seat} who={occupant} />
          ))}
        </div>
        <small>
          {t().mode[mode]} · {t().biddingWay[rules?.bidding ?? 0]} · {t().stake}{" "}
          {figure(rules?.baseStake ?? 1)}
        </small>
      </div>
      {children}
    </li>
  );
}
