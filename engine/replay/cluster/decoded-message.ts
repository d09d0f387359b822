// What a logical client makes of a message from test_decoding or pgoutput.

export interface DecodedMessage {
  /** As a `received` check has it: an inserted row's first value, or the kind of change. */
  change: string | null;
  endsTransaction: boolean;
}

const FIRST_VALUE = /^table \S+: INSERT: (?:"[^"]*"|\w+)\[.*?\]:(?:'((?:[^']|'')*)'|(\S+))/s;
const BINARY_CHANGES: Record<string, string | undefined> = {
  U: "UPDATE",
  D: "DELETE",
  T: "TRUNCATE",
  M: "MESSAGE",
};
/** In an insert, after its kind, its table, "N" and the count of columns. */
const FIRST_COLUMN = 8;

function readText(line: string): DecodedMessage {
  const [insert, quoted, plain] = FIRST_VALUE.exec(line) ?? [];
  const other = line.startsWith("message: ")
    ? "MESSAGE"
    : /^table .*?: (UPDATE|DELETE|TRUNCATE):/s.exec(line)?.[1];
  const bare = { true: "t", false: "f" }[plain] ?? plain;
  return {
    change: insert ? (quoted?.replaceAll("''", "'") ?? bare) : (other ?? null),
    endsTransaction: /^(?:COMMIT|PREPARE)/.test(line),
  };
}

function firstColumn(insert: Buffer): string {
  if (insert.toString("latin1", FIRST_COLUMN, FIRST_COLUMN + 1) !== "t") return "null";
  const start = FIRST_COLUMN + 5;
  return insert.toString("utf8", start, start + insert.readUInt32BE(FIRST_COLUMN + 1));
}

export function readMessage(data: Buffer, plugin: string | null): DecodedMessage {
  if (plugin !== "pgoutput") return readText(data.toString("utf8"));
  const kind = data.toString("latin1", 0, 1);
  return {
    change: kind === "I" ? firstColumn(data) : (BINARY_CHANGES[kind] ?? null),
    endsTransaction: "CPK".includes(kind),
  };
}
