// The control for choosing a house bot's level.

import type { BotLevel } from "landlord-war";
import { useState } from "preact/hooks";
import { t } from "../words";
import { Segments } from "./controls";

export const LEVELS: BotLevel[] = ["novice", "skilled", "expert", "master"];

export function useLevel(first: BotLevel = "skilled") {
  const [level, set] = useState(first);
  return { level, set };
}

export function LevelPicker({ level, set }: ReturnType<typeof useLevel>) {
  const options = LEVELS.map((level): [BotLevel, string] => [level, t().level[level]]);
  return <Segments label={t().botLevel} value={level} set={set} options={options} />;
}
