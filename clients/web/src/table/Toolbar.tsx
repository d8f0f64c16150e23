// The row of buttons at the top of a table.

import type { TableInfo, TableView } from "landlord-war";
import { useContext, useState } from "preact/hooks";
import { call } from "../api";
import { useQuery } from "../api/hooks";
import { TakeBack } from "../coach/TakeBack";
import { RoomName } from "../coins/Rooms";
import { baseGame, gamesOf, variantsOf } from "../games";
import { fullLink, navigate } from "../routes";
import { RulesSummary } from "../rules/HouseRules";
import { Primer, VariantRules } from "../rules/HowToPlay";
import { Button, Copyable, LanguageButton, Switch } from "../ui/controls";
import { Dialog } from "../ui/layout";
import { formatNumber, gameName, t } from "../words";
import { EmoteButton } from "./Emotes";
import { KnockoutProgress } from "./Knockout";
import { askToLeave, askToWithdraw, isMasterMode, pageOf, waitsForItsPlayer } from "./leave";
import { autoPass, showCounter, soundOn } from "./preferences";
import { SeriesButton } from "./Series";
import { isSolo, TableTournament } from "./tournament";

interface Props {
  view: TableView;
  table: TableInfo;
}

export function Toolbar({ view, table }: Props) {
  const [open, setOpen] = useState(false);
  const { tableId, mode, status } = table;
  const mine = view.seat === undefined || status === "closed" ? undefined : table.seats[view.seat];
  const playing = status === "playing";
  const goToPage = () => navigate(...pageOf(table));
  const waits = waitsForItsPlayer(table);
  const back = () => (mine && !waits ? askToLeave(table, goToPage, view) : goToPage());
  const tournament = useContext(TableTournament);
  const mayWithdraw = !!tournament?.entry?.mayWithdraw;
  const giveUp = () =>
    tournament
      ? askToWithdraw(table.contestId, isSolo(tournament), goToPage)
      : askToLeave(table, goToPage);
  return (
    <header class="toolbar">
      <Button look="quiet" icon="back" label={waits ? t().back : t().leaveTable} action={back} />
      {mine && (mode === "tournament" ? mayWithdraw : waits) && (
        <Button
          look="quiet"
          icon="flag"
          label={tournament && !isSolo(tournament) ? t().withdraw : t().giveUp}
          action={giveUp}
        />
      )}
      <h1>
        {table.currency ? (
          <RoomName roomId={table.roomId} />
        ) : tournament?.knockout ? (
          <KnockoutProgress tournament={tournament} />
        ) : view.practice ? (
          <span class="name">{t().coach.practice}</span>
        ) : (
          <span class="name">
            {gamesOf(table.rules).length ? gameName(table.rules) : t().mode[mode]}{" "}
            {mode === "puzzle" && table.contestId}
          </span>
        )}
        {mode === "ladder" && view.seat !== undefined && <Rung view={view} table={table} />}
        {view.seat === undefined && <span class="tag">{t().watching}</span>}
      </h1>
      {table.series && <SeriesButton view={view} table={table} series={table.series} />}
      <TakeBack view={view} />
      {view.aids?.cardCounter && playing && (
        <Button
          look="quiet"
          icon="counter"
          label={t().counter}
          pressed={showCounter.value}
          action={() => showCounter.set(!showCounter.value)}
        />
      )}
      {mine && playing && !isMasterMode(mode) && (
        <Button
          look="quiet"
          icon="robot"
          label={t().autoplay}
          pressed={mine.autoplay}
          action={() => call("SetAutoplay", { tableId, enabled: !mine.autoplay })}
        />
      )}
      {mine && view.aids?.emotes && <EmoteButton tableId={tableId} />}
      <Button
        look="quiet roomy"
        icon={soundOn.value ? "sound" : "mute"}
        label={t().mute}
        pressed={!soundOn.value}
        action={() => soundOn.set(!soundOn.value)}
      />
      <Button look="quiet" icon="info" label={t().aboutTable} action={() => setOpen(true)} />
      <LanguageButton />
      {open && (
        <Dialog title={t().aboutTable} close={() => setOpen(false)}>
          <About view={view} table={table} />
        </Dialog>
      )}
    </header>
  );
}

function Rung({ view, table }: Props) {
  const { value } = useQuery(() => call("GetLadder"), view.ending);
  const rungs = value?.ladder.rungs ?? [];
  const index = rungs.findIndex(({ rungId }) => rungId === table.contestId);
  const rung = rungs[index];
  if (!rung) return null;
  return (
    <small class="rung">
      <span>{t().rung(index + 1, rungs.length)}</span>
      <span title={t().firstTo(rung.winsNeeded)}>
        {rung.wins} : {rung.losses}
      </span>
    </small>
  );
}

function About({ view, table }: Props) {
  return (
    <>
      <Switch label={t().sounds} value={soundOn.value} set={soundOn.set} />
      <Switch label={t().forcedPass} value={autoPass.value} set={autoPass.set} />
      {view.watchCode && table.mode !== "tournament" && (
        <Copyable label={t().watchLink} text={fullLink("watch", view.watchCode)} />
      )}
      {table.currency && <p class="soft">{t().coins.tableTerms(formatNumber(table.fee))}</p>}
      {baseGame(table.rules) !== "classic" && <Primer rules={table.rules ?? {}} />}
      <VariantRules variants={variantsOf(table.rules)} />
      <h3>{t().houseRules}</h3>
      <RulesSummary rules={table.rules} />
      <h3>{t().keyboard}</h3>
      <dl class="facts">
        {t().keys.map(([keys, does]) => (
          <div key={keys}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
