// Buttons, forms and input fields.
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Icon, type IconName } from "../art/Icon";
import { formatNumber, switchLanguage, t } from "../words";
import { notify, refuse, runAction } from "./notices";

/**
 * Returns whether the action is running, and a function that starts it. The function does nothing
 * while the action is running.
 */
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
  /** Extra CSS classes. */
  look?: string;
  icon?: IconName;
  /** The accessible name, if the button's own text does not say enough. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
  shortcut?: string;
  /** Whether to accept rapid clicks. Other buttons ignore the second click of a double click. */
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
      // Do not move the focus to the button, so that Enter still plays the chosen cards.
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

/**
 * Tells the player which field is invalid. The browser's own message would be in the browser's
 * language, and would not appear for a field in a closed section.
 */
function reportInvalid(input: HTMLInputElement): void {
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  const label = input.labels?.[0]?.firstChild?.textContent ?? "";
  refuse(
    input.max
      ? t().outOfRange(label, input.min, formatNumber(Number(input.max)))
      : t().fillIn(label),
  );
}

interface Field<T> {
  label: string;
  value: T;
  set(value: T): void;
}

export interface Text extends Field<string> {
  hint?: string;
  /** Text shown after the label. */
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

/** A field for a whole number. An empty field means the server's default, which `hint` shows. */
export function NumberField(
  field: Field<number | undefined> & { hint: string; min?: number; max: number },
) {
  return (
    <label class="field">
      <span>{field.label}</span>
      <input
        type="number"
        min={field.min ?? 1}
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

/** A drop-down list, for more options than `Segments` has room for. */
export function Menu<T>({ label, value, set, options }: Field<T> & { options: [T, string][] }) {
  const id = useId();
  const chosen = options.findIndex(([option]) => option === value);
  return (
    <div class="menu">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={chosen}
        onChange={({ currentTarget }) => set((options[Number(currentTarget.value)] ?? [value])[0])}
      >
        {chosen < 0 && <option value={-1}>{`${value}`}</option>}
        {options.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function LanguageButton() {
  return (
    <Button look="quiet language" action={switchLanguage}>
      {t().otherLanguage}
    </Button>
  );
}

/**
 * Shows text with a button that copies it. Over plain HTTP there is no `navigator.clipboard`, so
 * the button copies the selection.
 */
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
