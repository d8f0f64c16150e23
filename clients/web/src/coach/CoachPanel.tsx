// The way into the coach, from the Master mode's page.

import type { ComponentChildren } from "preact";
import { useAllows } from "../api/terms";
import { Icon, type IconName } from "../art/Icon";
import { link } from "../routes";
import { Panel, StatusScreen } from "../ui/layout";
import { Reworded, t } from "../words";

export function CoachPanel() {
  const isOn = useAllows()("coach");
  const words = t().coach;
  const entry = (screen: string, icon: IconName, text: string) => (
    <a class="button" href={link(screen)}>
      <Icon name={icon} />
      {text}
    </a>
  );
  return (
    <Panel title={words.title} about={isOn ? words.about : t().reworded.coachOff}>
      {isOn && (
        <div class="buttons even">
          {entry("position", "search", words.analysePosition)}
          {entry("weaknesses", "bars", words.weaknesses)}
          {entry("exercises", "undo", words.exercises)}
        </div>
      )}
    </Panel>
  );
}

/** Draws a screen of the coach, unless the operator has switched the coach off. */
export function NeedsCoach({ children }: { children: ComponentChildren }) {
  return useAllows()("coach") ? children : <StatusScreen error={new Reworded("coachOff")} />;
}
