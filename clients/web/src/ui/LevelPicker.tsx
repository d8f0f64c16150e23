// The control for choosing a house bot's level.

import { useState } from "preact/hooks";
import { BotLevel } from "../gen/landlord/v1/bot_pb";
import { t } from "../words";
import { Segments } from "./controls";

const LEVELS = [BotLevel.NOVICE, BotLevel.SKILLED, BotLevel.EXPERT, BotLevel.MASTER];

export function useLevel() {
  const [level, set] = useState(BotLevel.SKILLED);
  return { level, set };
}

export function LevelPicker({ level, set }: ReturnType<typeof useLevel>) {
  const options = LEVELS.map((level): [BotLevel, string] => [level, t().level[level]]);
  return <Segments label={t().botLevel} value={level} set={set} options={options} />;
}
