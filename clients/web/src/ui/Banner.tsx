import type { ComponentChildren } from "preact";
import { t } from "../words";
import { Button } from "./controls";
import { useTitleAlert } from "./title";

interface Props {
  /** What has happened, in a few words. The tab's title shows it too. */
  text: string;
  /** A second line, such as a tournament's name. */
  detail?: ComponentChildren;
  close?(): void;
  children?: ComponentChildren;
}

/** A strip above any screen, for something elsewhere that needs the player. */
export function Banner({ text, detail, close, children }: Props) {
  useTitleAlert(text);
  return (
    <section class="top-banner" aria-label={text}>
      <div role="alert">
        <b>{text}</b>
        {detail && <small>{detail}</small>}
      </div>
      {children}
      {close && <Button look="small quiet" icon="close" label={t().dismiss} action={close} />}
    </section>
  );
}
