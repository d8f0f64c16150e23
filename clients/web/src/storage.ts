// What the browser keeps between visits. Each value carries the version of its format.

const VERSION = 1;

/** Stands in where storage is blocked or full, so that a visit still works. */
const unsaved = new Map<string, unknown>();

export function load<T>(name: string, isValid: (value: T) => boolean): T | undefined {
  if (unsaved.has(name)) return unsaved.get(name) as T | undefined;
  try {
    const { version, value } = JSON.parse(localStorage.getItem(`landlord.${name}`) ?? "");
    return version === VERSION && isValid(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function save(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(`landlord.${name}`);
    else localStorage.setItem(`landlord.${name}`, JSON.stringify({ version: VERSION, value }));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
