// Writes the API's types and schema into the given directory. It reads the output of `buf build`,
// in JSON, from stdin. Run it through scripts/build-web.
//
// The usual protobuf libraries need BigInt and TextEncoder, which some mini-game engines lack. So
// the SDK's messages are plain objects, and src/codec.ts converts them with the schema.
import { mkdir, writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";

const HEADER = "// Generated from protos/ by scripts/build-web. Do not edit.\n";
/** The SDK has classes with these messages' names. */
const RENAMED = { Table: "TableInfo", Tournament: "TournamentInfo" };
/** The message fields that the server always sets, so that users need not check for them. */
const ALWAYS_SET =
  /^(TableView\.table|\w+Response\.(view|player|ticket|tournament|record|outline|ladder|review|room|allowed|weaknesses|progress)|Exercise\.(view|point)|AnswerExerciseResponse\.(answer|best|made)|RoomStatus\.room|(AddCoins|GetWallet)Response\.wallet)$/;
/** Only the engine calls `BotService`. */
const PRIVATE = /^(BotService|RankMoves)/;
/** Each protobuf type's name in the schema, and its type in TypeScript. */
const SCALARS = {
  TYPE_STRING: ["string", "string"],
  TYPE_BOOL: ["boolean", "boolean"],
  TYPE_BYTES: ["bytes", "Hex"],
  TYPE_DOUBLE: ["number", "number"],
  TYPE_INT32: ["number", "number"],
  TYPE_SINT32: ["number", "number"],
  TYPE_INT64: ["number", "number"],
  ".google.protobuf.Timestamp": ["time", "Time"],
  ".google.protobuf.Duration": ["duration", "Milliseconds"],
};

const declarations = [
  "/** Bytes, as two lower-case hexadecimal digits each. */\nexport type Hex = string;",
  "/** Milliseconds since the Unix epoch, as from `Date.now()`. */\nexport type Time = number;",
  "/** A length of time. */\nexport type Milliseconds = number;",
];
const schema = { messages: {}, enums: {}, services: {} };
const methods = { Calls: [], Streams: [] };

function nameOf(typeName) {
  const name = typeName.replace(".landlord.v1.", "").replaceAll(".", "");
  return RENAMED[name] ?? name;
}

/** Returns a function that gives the doc comment of the element at a path in the file. */
function commentsOf(file) {
  const found = new Map(file.sourceCodeInfo.location.map((one) => [`${one.path}`, one]));
  return (path, indent = "") => {
    const lines = (found.get(`${path}`)?.leadingComments ?? "")
      .replace(/`[a-z_.]+`/g, (name) => name.replace(/_(.)/g, (_, next) => next.toUpperCase()))
      .trimEnd()
      .split("\n");
    if (lines.length === 1) return `${indent}/**${lines[0]} */\n`;
    return `${["/**", ...lines.map((line) => ` *${line}`), " */"].map((line) => indent + line).join("\n")}\n`;
  };
}

function addEnum({ name, value }, path, comment) {
  const prefix = value[0].name.replace("UNSPECIFIED", "");
  const names = value.map((one) => one.name.slice(prefix.length));
  schema.enums[name] = [prefix, ...names];
  if (name === "Rank") {
    const members = names.map((one, index) => `  ${one}: ${value[index].number},\n`);
    declarations.push(
      `${comment(path)}export type Rank = number;`,
      `/** The ranks by name. */\nexport const Rank = {\n${members.join("")}} as const;`,
    );
    return;
  }
  const members = names.map((one, index) => {
    const text = index === 0 ? "" : name.startsWith("Error") ? one : one.toLowerCase();
    return `${comment([...path, 2, index], "  ")}  | "${text}"`;
  });
  declarations.push(`${comment(path)}export type ${name} =\n${members.join("\n")};`);
}

function addMessage(message, scope, path, comment) {
  if (PRIVATE.test(message.name)) return;
  const name = nameOf(scope + message.name);
  schema.messages[name] = {};
  const lines = (message.field ?? []).map((field, index) => {
    const type = field.typeName ?? field.type;
    if (!SCALARS[type] && !type.startsWith(".landlord.v1.")) throw new Error(`add ${type} here`);
    const [inSchema, inTypes] = SCALARS[type] ?? [nameOf(type), nameOf(type)];
    const list = field.label === "LABEL_REPEATED" ? "[]" : "";
    const mayBeAbsent =
      field.oneofIndex !== undefined ||
      (field.type === "TYPE_MESSAGE" && !list && !ALWAYS_SET.test(`${name}.${field.jsonName}`));
    const optional = mayBeAbsent ? "?" : "";
    schema.messages[name][field.jsonName] = inSchema + list + optional;
    return `${comment([...path, 2, index], "  ")}  ${field.jsonName}${optional}: ${inTypes}${list};\n`;
  });
  const body = lines.length
    ? `interface ${name} {\n${lines.join("")}}`
    : `type ${name} = Record<string, never>;`;
  declarations.push(`${comment(path)}export ${body}`);
  for (const [index, nested] of (message.nestedType ?? []).entries()) {
    addMessage(nested, scope + message.name, [...path, 3, index], comment);
  }
}

function addService(service, path, comment) {
  if (PRIVATE.test(service.name)) return;
  schema.services[service.name] = service.method.map(({ name }) => name);
  for (const [index, { name, clientStreaming, serverStreaming }] of service.method.entries()) {
    if (clientStreaming) continue;
    const types = `{ request: ${name}Request; response: ${name}Response }`;
    const line = `${comment([...path, 2, index], "  ")}  ${name}: ${types};\n`;
    methods[serverStreaming ? "Streams" : "Calls"].push(line);
  }
}

// The numbers in the paths are those of the fields in descriptor.proto.
for (const file of (await json(process.stdin)).file) {
  if (file.package !== "landlord.v1") continue;
  const comment = commentsOf(file);
  for (const [index, one] of (file.enumType ?? []).entries()) addEnum(one, [5, index], comment);
  for (const [index, one] of (file.messageType ?? []).entries()) {
    addMessage(one, "", [4, index], comment);
  }
  for (const [index, one] of (file.service ?? []).entries()) addService(one, [6, index], comment);
}
declarations.push(
  `/** The unary methods, by name. */\nexport interface Calls {\n${methods.Calls.join("")}}`,
  `/** The server streams, by name. */\nexport interface Streams {\n${methods.Streams.join("")}}`,
);

function table(name, type) {
  const rows = Object.entries(schema[name]).map(
    ([key, row]) => `  ${key}: ${JSON.stringify(row)},`,
  );
  return `export const ${name}: Record<string, ${type}> = {\n${rows.join("\n")}\n};\n`;
}

const [outdir] = process.argv.slice(2);
await mkdir(outdir, { recursive: true });
await writeFile(`${outdir}/messages.ts`, `${HEADER}\n${declarations.join("\n\n")}\n`);
await writeFile(
  `${outdir}/schema.ts`,
  [
    HEADER,
    "/** The type of each field. `[]` marks a list, and `?` a field that may be absent. */",
    table("messages", "Record<string, string>"),
    "/** Each enum's prefix, and then its names. */",
    table("enums", "string[]"),
    "/** Each service's methods. */",
    table("services", "string[]"),
  ].join("\n"),
);
