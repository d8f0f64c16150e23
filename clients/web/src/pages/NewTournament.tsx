// The form with which an organiser creates a tournament.

import type { RequestOf, Rules, TournamentFormat } from "landlord-war";
import { useState } from "preact/hooks";
import { call } from "../api";
import { withoutRefused } from "../games";
import { navigate } from "../routes";
import { HouseRules, NO_CLOCKS, withRequiredClocks } from "../rules/HouseRules";
import { PlayersPicker } from "../rules/PlayersPicker";
import { Button, Form, NumberField, Segments, Switch } from "../ui/controls";
import { LevelPicker, useLevel } from "../ui/LevelPicker";
import { Dialog } from "../ui/layout";
import { t } from "../words";
import { NameField } from "./NameField";

const SOLO_DEALS = 4;

async function open(request: RequestOf<"CreateTournament">): Promise<void> {
  const { tournament } = await call("CreateTournament", request);
  const tableId = tournament.entry?.tableId;
  if (tableId) navigate("table", tableId);
  else navigate("tournament", tournament.tournamentId);
}

export function NewTournament() {
  const [kind, setKind] = useState<"solo" | "hosted">();
  const close = () => setKind(undefined);
  return (
    <div class="buttons">
      <Button look="primary" action={() => setKind("solo")}>
        {t().soloSet}
      </Button>
      <Button action={() => setKind("hosted")}>{t().hostTournament}</Button>
      {kind && (
        <Dialog title={kind === "solo" ? t().soloSet : t().hostTournament} close={close}>
          {kind === "solo" ? <Solo /> : <Hosted />}
        </Dialog>
      )}
    </div>
  );
}

function Solo() {
  const [players, setPlayers] = useState(3);
  const [deals, setDeals] = useState<number>();
  const bots = useLevel();
  const terms = {
    maxPlayers: 1,
    rounds: 1,
    dealsPerRound: deals ?? SOLO_DEALS,
    houseLevel: bots.level,
    rules: { ...NO_CLOCKS, players },
  };
  return (
    <Form
      action={() => open({ name: t().soloSet, private: true, join: true, terms })}
      submit={t().start}
    >
      <p class="soft">{t().soloAbout}</p>
      <PlayersPicker value={players} set={setPlayers} />
      <NumberField label={t().deals} hint={`${SOLO_DEALS}`} max={10} value={deals} set={setDeals} />
      <LevelPicker {...bots} />
    </Form>
  );
}

function Hosted() {
  const [name, setName] = useState("");
  const [isPrivate, setPrivate] = useState(false);
  const [openToAll, setOpenToAll] = useState(false);
  const [format, setFormat] = useState<TournamentFormat>("");
  const [advancePercent, setAdvance] = useState<number>();
  const [rounds, setRounds] = useState<number>();
  const [dealsPerRound, setDeals] = useState<number>();
  const [maxPlayers, setMaxPlayers] = useState<number>();
  const [edited, setRules] = useState<Rules>({});
  const knockout = format === "knockout";
  const rules = withRequiredClocks(withoutRefused(edited), isPrivate && !knockout);
  const bots = useLevel();
  const length = knockout ? { advancePercent } : { rounds };
  const mostPlayers = knockout ? 3000 : 300;
  const terms = { format, ...length, dealsPerRound, maxPlayers, houseLevel: bots.level, rules };
  return (
    <Form
      action={() => open({ name, private: isPrivate, openToAll, join: true, terms })}
      submit={t().create}
    >
      <NameField label={t().tournamentName} value={name} set={setName} />
      <Segments<TournamentFormat>
        label={t().format}
        value={format}
        set={setFormat}
        options={[
          ["", t().duplicate],
          ["knockout", t().knockout.name],
        ]}
      />
      <p class="soft">{knockout ? t().knockout.about : t().duplicateAbout}</p>
      <PlayersPicker
        value={rules.players ?? 3}
        set={(players) => setRules({ ...edited, players })}
      />
      <div class="fields">
        {knockout ? (
          <NumberField
            label={t().knockout.advancePercent}
            hint="50"
            min={10}
            max={75}
            value={advancePercent}
            set={setAdvance}
          />
        ) : (
          <NumberField label={t().rounds} hint="3" max={100} value={rounds} set={setRounds} />
        )}
        <NumberField
          label={t().dealsPerRound}
          hint="2"
          max={10}
          value={dealsPerRound}
          set={setDeals}
        />
        <NumberField
          label={t().maxPlayers}
          hint={`${mostPlayers}`}
          max={mostPlayers}
          value={maxPlayers}
          set={setMaxPlayers}
        />
      </div>
      <LevelPicker {...bots} />
      <Switch label={t().inviteOnly} value={isPrivate} set={setPrivate} />
      {!isPrivate && <Switch label={t().openToAll} value={openToAll} set={setOpenToAll} />}
      <HouseRules
        rules={rules}
        set={setRules}
        isPrivate={isPrivate}
        clocksNeeded={knockout ? t().knockout.clocksNeeded : undefined}
      />
    </Form>
  );
}
