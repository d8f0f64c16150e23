import type { ComponentChildren } from "preact";
import { useQuery } from "../api/hooks";
import { login } from "../api/login";
import { useAllows } from "../api/terms";
import { Icon } from "../art/Icon";
import { Balance } from "../coins/Coins";
import { refreshLobby } from "../coins/lobby";
import { goBack, link, route } from "../routes";
import { Button, LanguageButton } from "../ui/controls";
import { PlayerLabel } from "../ui/layout";
import { t } from "../words";

const MODES = [
  { mode: "leisure", icon: "tea", needs: ["quickMatches", "publicTables", "friendRooms"] },
  // The operator's own tournaments are listed there, and no switch turns them off.
  { mode: "competition", icon: "trophy", needs: undefined },
  { mode: "master", icon: "peak", needs: ["ladder", "puzzles", "coach"] },
] as const;

const LOBBY_POLL_MS = 5000;

/** Returns the modes in which this server allows some kind of play. */
export function useModes() {
  const allows = useAllows();
  return MODES.filter(({ needs }) => !needs || allows(...needs));
}

interface Props {
  title?: ComponentChildren;
  about?: ComponentChildren;
  children: ComponentChildren;
}

/** The header and layout that the menu pages share. */
export function Page({ title, about, children }: Props) {
  useQuery(
    async () => document.hidden || refreshLobby(),
    "",
    () => LOBBY_POLL_MS,
  );
  const [screen] = route.value;
  // The masthead links to the home screen and the modes. Any other page needs a way back, because
  // the page has no browser's bar when it is started from a phone's home screen.
  const isInner = !!screen && !MODES.some(({ mode }) => mode === screen);
  return (
    <>
      <header class="masthead">
        {isInner && <Button look="quiet up" icon="back" label={t().back} action={goBack} />}
        <a class="brand" href={link()} aria-label={t().title}>
          <img src="icon.svg" alt="" />
          <span>{t().title}</span>
        </a>
        <nav>
          {useModes().map(({ mode, icon }) => (
            <a key={mode} href={link(mode)} aria-current={screen === mode && "page"}>
              <Icon name={icon} />
              {t().modes[mode].name}
            </a>
          ))}
        </nav>
        <Balance />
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
