import type { ComponentChildren } from "preact";
import { login } from "../api/login";
import { Icon, type IconName } from "../art/Icon";
import { link, route } from "../routes";
import { LanguageButton } from "../ui/controls";
import { PlayerLabel } from "../ui/layout";
import { t } from "../words";

export const MODES: ["leisure" | "competition" | "master", IconName][] = [
  ["leisure", "tea"],
  ["competition", "trophy"],
  ["master", "peak"],
];

interface Props {
  title?: ComponentChildren;
  about?: string;
  children: ComponentChildren;
}

/** The header and layout that the menu pages share. */
export function Page({ title, about, children }: Props) {
  return (
    <>
      <header class="masthead">
        <a class="brand" href={link()}>
          <img src="icon.svg" alt="" />
          {t().title}
        </a>
        <nav>
          {MODES.map(([mode, icon]) => (
            <a key={mode} href={link(mode)} aria-current={route.value[0] === mode && "page"}>
              <Icon name={icon} />
              {t().modes[mode].name}
            </a>
          ))}
        </nav>
        <LanguageButton />
        <a class="me" href={link("profile")} aria-label={`${t().profile}: ${login.value?.name}`}>
          <PlayerLabel who={login.value && { ...login.value, bot: false }} />
        </a>
      </header>
      <main class="page">
        {title && (
          <hgroup>
            <h1>{title}</h1>
            {about && <p>{about}</p>}
          </hgroup>
        )}
        {children}
      </main>
    </>
  );
}
