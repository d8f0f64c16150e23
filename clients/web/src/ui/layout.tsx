// Dialogs, panels, lists and other components that many screens share.

import type { Occupant } from "landlord-war";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../api/hooks";
import { Avatar } from "../art/Avatar";
import { link } from "../routes";
import { explain, formatCompact, formatSigned, isNamedByLevel, seatName, t } from "../words";
import { Button, LanguageButton } from "./controls";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Dialog({ title, close, children }: Titled & { close(): void }) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current?.focus();
  }, []);
  return (
    <dialog ref={element} class="sheet" tabIndex={-1} aria-label={title} onClose={close}>
      <header>
        <h2>{title}</h2>
        <Button
          look="quiet"
          icon="close"
          label={t().close}
          action={() => element.current?.close()}
        />
      </header>
      {children}
    </dialog>
  );
}

export function Panel({ title, about, children }: Titled & { about?: string }) {
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      {about && <p class="soft">{about}</p>}
      {children}
    </section>
  );
}

export function Spinner() {
  return <span class="spinner" role="status" aria-label={t().loading} />;
}

interface LoadedProps<T> {
  query: Query<T> & { more?: () => unknown };
  children(value: T): ComponentChildren;
}

/** Draws a query's value, or a spinner while it loads, or its error with a retry button. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.value === undefined && !query.error) return <Spinner />;
  if (query.value === undefined) {
    return (
      <div class="empty">
        <p role="alert">{explain(query.error)}</p>
        <Button action={query.refresh}>{t().tryAgain}</Button>
      </div>
    );
  }
  return (
    <>
      {children(query.value)}
      {query.more && <Button action={query.more}>{t().showMore}</Button>}
    </>
  );
}

const SLOW_MS = 3000;

/** A full screen that shows either that something is loading, or why it failed. */
export function StatusScreen({
  error,
  children,
}: {
  error?: unknown;
  children?: ComponentChildren;
}) {
  // On a home screen the page has no browser's Back, so a long wait needs a way out too.
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSlow, SLOW_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <main class="interlude">
      {!!(error || children) && <LanguageButton />}
      {error ? (
        <div role="alert">
          <h1>{explain(error)}</h1>
        </div>
      ) : (
        (children ?? <Spinner />)
      )}
      {error || (isSlow && !children) ? (
        <a class="button primary" href={link()}>
          {t().home}
        </a>
      ) : null}
    </main>
  );
}

export function List({ empty, children }: { empty: string; children: ComponentChildren[] }) {
  return children.length ? <ul class="list">{children}</ul> : <p class="empty">{empty}</p>;
}

/**
 * Draws a name. A final letter or number, which tells one bot from another, is never cut off. `bdi`
 * stops a right-to-left name from reordering the text around it.
 */
export function Name({ text }: { text: string }) {
  const parts = /^(.+)( (?:[A-D]|\d{1,4}))$/.exec(text)?.slice(1);
  return (
    <bdi class={parts ? "name marked" : "name"} title={text}>
      {parts?.map((part, index) => <span key={index}>{part}</span>) ?? text}
    </bdi>
  );
}

type PlayerIdentity = Pick<Occupant, "playerId" | "name" | "bot"> &
  Partial<Pick<Occupant, "houseLevel">>;

/** Draws a player's avatar and name. A house bot at a table is named with its `seat`. */
export function PlayerLabel({ who, seat }: { who: PlayerIdentity | undefined; seat?: number }) {
  if (!who) return null;
  return (
    <span class="who">
      <Avatar id={who.playerId || `${seat ?? who.name}`} bot={who.bot} />
      <Name text={seatName(who, seat)} />
      <BotTag who={who} />
    </span>
  );
}

/** Marks a bot, unless its name already says what it is. */
export function BotTag({ who }: { who: PlayerIdentity | undefined }) {
  return who?.bot && !isNamedByLevel(who) ? <span class="tag">{t().bot}</span> : null;
}

export function Score({ value }: { value: number }) {
  return (
    <span
      class={`score ${value > 0 ? "gain" : value < 0 ? "loss" : ""}`}
      title={formatSigned(value)}
    >
      {formatSigned(value, formatCompact)}
    </span>
  );
}
