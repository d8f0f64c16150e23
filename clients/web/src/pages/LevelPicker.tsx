import { BotLevel } from "../gen/landlord/v1/bot_pb";
import { Segments } from "../ui/controls";
import { t } from "../words";

const LEVELS = [BotLevel.NOVICE, BotLevel.SKILLED, BotLevel.EXPERT, BotLevel.MASTER];

export function LevelPicker({ level, set }: { level: BotLevel; set(level: BotLevel): void }) {
  const options = LEVELS.map((level): [BotLevel, string] => [level, t().level[level]]);
  return <Segments label={t().botLevel} value={level} set={set} options={options} />;
}
