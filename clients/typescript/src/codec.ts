// Converts between protobuf's JSON and the SDK's messages, which are plain objects.
import { Rank } from "./gen/messages";
import { enums, messages } from "./gen/schema";
import { base64ToHex, hexToBase64 } from "./hex";

/** A message as a caller writes it: any field may be left out. */
export type Init<T> = T extends (infer Item)[]
  ? readonly Init<Item>[]
  : T extends object
    ? { [Field in keyof T]?: Init<T[Field]> | undefined }
    : T;

type Fields = Record<string, unknown>;

const ZEROS: Fields = { string: "", bytes: "", boolean: false, number: 0 };

const baseOf = (type: string) => type.replace(/\W+$/, "");

/** Returns how the SDK writes an enum's value, given its name without the prefix. */
function enumValue(type: string, name: string): string | number {
  if (type === "Rank") return Rank[name as keyof typeof Rank] ?? 0;
  if (name === "UNSPECIFIED") return "";
  return type.startsWith("Error") ? name : name.toLowerCase();
}

/** Returns the message of this type for parsed JSON. It skips the fields that it does not know. */
export function decode<T>(type: string, json: unknown): T {
  const message: Fields = {};
  for (const [name, field] of Object.entries(messages[type] ?? {})) {
    const value = (json as Fields | undefined)?.[name];
    const base = baseOf(field);
    if (field.endsWith("[]")) {
      message[name] = ((value ?? []) as unknown[]).map((item) => decodeValue(base, item));
    } else if (value !== undefined || !field.endsWith("?")) {
      message[name] = decodeValue(base, value);
    }
  }
  return message as T;
}

function decodeValue(type: string, json: unknown): unknown {
  if (messages[type]) return decode(type, json);
  const prefix = enums[type]?.[0];
  if (prefix) return enumValue(type, json ? `${json}`.replace(prefix, "") : "UNSPECIFIED");
  if (json === undefined) return ZEROS[type];
  switch (type) {
    case "number":
      return Number(json);
    case "bytes":
      return base64ToHex(`${json}`);
    case "time":
      // The language's standard requires `Date.parse` to read only three decimal places.
      return Date.parse(`${json}`.replace(/(\.\d{3})\d+/, "$1"));
    case "duration":
      return Math.round(Number.parseFloat(`${json}`) * 1000);
    default:
      return json;
  }
}

/** Returns a message as a value for `JSON.stringify`. Throws a `TypeError` that names a bad field. */
export function encode(type: string, message: unknown, path = type): Fields {
  if (!message || typeof message !== "object" || Array.isArray(message)) {
    throw wrongType(path, "an object", message);
  }
  const json: Fields = {};
  for (const [name, value] of Object.entries(message)) {
    if (value === undefined || value === null) continue;
    const field = messages[type]?.[name];
    if (typeof field !== "string") throw new TypeError(`${path} has no field "${name}"`);
    const encodeItem = (item: unknown) => encodeValue(baseOf(field), item, `${path}.${name}`);
    if (!field.endsWith("[]")) json[name] = encodeItem(value);
    else if (Array.isArray(value)) json[name] = value.map(encodeItem);
    else throw wrongType(`${path}.${name}`, "an array", value);
  }
  return json;
}

function encodeValue(type: string, value: unknown, path: string): unknown {
  if (messages[type]) return encode(type, value, path);
  const [prefix, ...names] = enums[type] ?? [];
  if (prefix) {
    const values = names.map((name) => enumValue(type, name));
    const name = names[values.indexOf(value as string)];
    if (!name) throw wrongType(path, `one of ${values.slice(1).join(", ")}`, value);
    return prefix + name;
  }
  if (type === "bytes") {
    if (typeof value === "string" && /^([\da-f]{2})*$/i.test(value)) return hexToBase64(value);
    throw wrongType(path, "bytes in hexadecimal", value);
  }
  if (type === "string" || type === "boolean") {
    if (typeof value === type) return value;
    throw wrongType(path, `a ${type}`, value);
  }
  if (typeof value !== "number" || !Number.isFinite(value)) {
    throw wrongType(path, type === "number" ? "a number" : "a number of milliseconds", value);
  }
  if (type === "time") return new Date(value).toISOString();
  return type === "duration" ? `${(value / 1000).toFixed(3)}s` : value;
}

const wrongType = (path: string, wanted: string, value: unknown) =>
  new TypeError(
    `${path} must be ${wanted}, not ${typeof value === "string" ? `"${value}"` : value}`,
  );
