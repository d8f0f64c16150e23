// Values kept in localStorage. Each is stored with the version of its format.

const VERSION = 1;

/** Holds values in memory when localStorage is blocked or full, so that the page still works. */
const unsaved = new Map<string, unknown>();

/** Returns a saved value, or undefined if it is missing, invalid or of another version. */
export function load<T>(name: string, isValid: (value: T) => boolean): T | undefined {
  if (unsaved.has(name)) return unsaved.get(name) as T | undefined;
  try {
    const { version, value } = JSON.parse(localStorage.getItem(`landlord.${name}`) ?? "");
    return version === VERSION && isValid(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Saves a value. Saving undefined removes it. */
export function save(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(`landlord.${name}`);
    else localStorage.setItem(`landlord.${name}`, JSON.stringify({ version: VERSION, value }));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
