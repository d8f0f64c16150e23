import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Icon, type IconName } from "../art/Icon";
import { formatNumber, switchLanguage, t } from "../words";
import { notify, runAction } from "./notices";

/** Ignores a second press while the first is still being answered. */
function useAction(action: () => unknown): [boolean, () => Promise<void>] {
  const [busy, setBusy] = useState(false);
  const run = async () => {
    if (busy) return;
    setBusy(true);
    await runAction(action);
    setBusy(false);
  };
  return [busy, run];
}

interface ButtonProps {
  action: () => unknown;
  look?: string;
  icon?: IconName;
  /** Names a button that shows only its icon. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
  shortcut?: string;
  /** Takes quick clicks in a row, which other buttons ignore as slips. */
  repeats?: boolean;
  children?: ComponentChildren;
}

export function Button({ action, look = "", icon, label, children, ...state }: ButtonProps) {
  const [busy, run] = useAction(action);
  return (
    <button
      type="button"
      class={`button ${look} ${children ? "" : "round"}`}
      title={label}
      aria-label={label}
      aria-pressed={state.pressed}
      aria-keyshortcuts={state.shortcut}
      aria-busy={busy}
      data-repeats={state.repeats}
      disabled={state.disabled}
      onClick={run}
      // A click leaves the focus where it was, so that Enter still plays the chosen cards.
      onMouseDown={(event) => event.preventDefault()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FormProps {
  action: () => unknown;
  submit: string;
  look?: string;
  children: ComponentChildren;
}

export function Form({ action, submit, look = "", children }: FormProps) {
  const [busy, run] = useAction(action);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const wrong = (event.target as Element).querySelector<HTMLInputElement>("input:invalid");
    if (wrong) reportInvalid(wrong);
    else run();
  };
  return (
    <form class={`form ${look}`} onSubmit={onSubmit} noValidate>
      {children}
      <button type="submit" class="button primary" aria-busy={busy}>
        {submit}
      </button>
    </form>
  );
}

/** The browser would say it in its own language, and not at all of a field that is folded away. */
function reportInvalid(input: HTMLInputElement): void {
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  const label = input.labels?.[0]?.firstChild?.textContent ?? "";
  notify(input.max ? t().outOfRange(label, formatNumber(Number(input.max))) : t().fillIn(label));
}

interface Field<T> {
  label: string;
  value: T;
  set(value: T): void;
}

export interface Text extends Field<string> {
  hint?: string;
  /** Stands after the label. */
  note?: string;
  required?: boolean;
}

export function TextField(field: Text) {
  return (
    <label class="field">
      <span>{field.label}</span>
      {field.note && <small>{field.note}</small>}
      <input
        value={field.value}
        placeholder={field.hint}
        required={field.required}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => field.set(event.currentTarget.value)}
      />
    </label>
  );
}

/** Empty means the server's default, which `hint` names. */
export function NumberField(field: Field<number | undefined> & { hint: string; max: number }) {
  return (
    <label class="field">
      <span>{field.label}</span>
      <input
        type="number"
        min={1}
        max={field.max}
        value={field.value ?? ""}
        placeholder={field.hint}
        onInput={({ currentTarget: input }) =>
          field.set(input.value ? input.valueAsNumber : undefined)
        }
      />
    </label>
  );
}

export function Switch({ label, value, set }: Field<boolean>) {
  return (
    <label class="switch">
      <span>{label}</span>
      <input type="checkbox" checked={value} onChange={() => set(!value)} />
    </label>
  );
}

export function Segments<T>({ label, value, set, options }: Field<T> & { options: [T, string][] }) {
  const name = useId();
  return (
    <fieldset class="segments">
      <legend>{label}</legend>
      <div>
        {options.map(([option, text]) => (
          <label key={text}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => set(option)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function LanguageButton() {
  return (
    <Button look="quiet language" action={switchLanguage}>
      {t().otherLanguage}
    </Button>
  );
}

/** Text to pass on. Plain HTTP has no `navigator.clipboard`, so it falls back on the selection. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const id = useId();
  const copy = async () => {
    const input = document.getElementById(id) as HTMLInputElement;
    input.select();
    await (navigator.clipboard?.writeText(text) ?? document.execCommand("copy"));
    notify(t().copied);
  };
  return (
    <div class="field copyable">
      <label for={id}>{label}</label>
      <input id={id} value={text} readOnly />
      <Button icon="copy" label={t().copy} action={copy} />
    </div>
  );
}
