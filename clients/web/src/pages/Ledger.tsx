// The page with the player's balance, and each change of it.
import type { LedgerEntry } from "landlord-war";
import { call } from "../api";
import { usePages } from "../api/hooks";
import { Icon } from "../art/Icon";
import { Coins } from "../coins/Coins";
import { lobby, roomName } from "../coins/lobby";
import { Rooms } from "../coins/Rooms";
import { link } from "../routes";
import { List, Loaded, Name, Panel, Score } from "../ui/layout";
import { formatCompact, formatNumber, formatTime, t } from "../words";
import { Page } from "./Page";

export function Ledger() {
  const wallet = lobby.value?.wallet;
  const query = usePages(async (pageToken) => {
    const { entries, nextPageToken } = await call("ListLedger", { pageToken });
    return { items: entries, nextPageToken };
  }, wallet?.balance);
  return (
    <Page
      title={wallet ? <Coins value={wallet.balance} format={formatNumber} /> : t().coins.balance}
      about={wallet?.held ? t().coins.held(formatNumber(wallet.held)) : undefined}
    >
      <div class="columns">
        <Panel title={t().coins.ledger}>
          <Loaded query={query}>
            {({ items }) => (
              <List empty={t().coins.noChanges}>
                {items.map((entry, index) => (
                  <LedgerLine key={index} entry={entry} />
                ))}
              </List>
            )}
          </Loaded>
        </Panel>
        <Rooms />
      </div>
    </Page>
  );
}

function LedgerLine({ entry }: { entry: LedgerEntry }) {
  const { cause, amount, balance, gameId, roomId, tournamentId, note, time } = entry;
  const source = tournamentId
    ? link("tournament", tournamentId)
    : cause === "game" && link("replay", gameId);
  const label = tournamentId ? t().tournament : t().replay;
  return (
    <li class="change">
      <div class="grow">
        <b>{t().coins.cause[cause]}</b>
        {roomId && <Name text={roomName(roomId)} />}
        {note && <bdi class="note">{note}</bdi>}
        <small>{formatTime(time)}</small>
      </div>
      {source && (
        <a class="button round quiet" href={source} title={label} aria-label={label}>
          <Icon name={tournamentId ? "trophy" : "chart"} />
        </a>
      )}
      <b class="points">
        <Score value={amount} /> <small title={t().coins.balance}>{formatCompact(balance)}</small>
      </b>
    </li>
  );
}
