// A psql session from a mail, as a scenario. Its output and prose stay, as comments.
import { isMap, isScalar, parseDocument, stringify } from "yaml";
import { indent } from "../../core/words";
import type { SourceFile } from "../../core/assets";
import { refuse, startOfFile } from "../../core/diagnostics";
import { LIMITS } from "../limits";
import { readTranscript, type Entry, type NodeName, type Place } from "./read-transcript";

/** A scenario that the session is pasted into. */
export interface PasteTarget {
  text: string;
  /** The steps go before this line, or at the nearest place where a step can begin. */
  line: number;
}

type Nodes = Partial<Record<NodeName, Record<string, string>>>;

const SLEEP = /^select +pg_sleep *\( *(\d*\.?\d+) *\)$/i;

const yamlLines = (value: unknown): string[] =>
  stringify(value, { lineWidth: 0 }).trimEnd().split("\n");

function commentLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => `# ${line.replace(/[\p{C}\u2028\u2029]/gu, " ")}`.trimEnd());
}

class Writer {
  readonly nodes: Nodes = { primary: {} };
  readonly lines: string[] = [];
  hasSteps = false;
  /** A session keeps its database, so one that connects to another gets a new name. */
  private readonly databases = new Map<string, string>();
  private readonly down = new Map<NodeName, "stopped" | "crashed">();

  /** `isAlone`: these are the scenario's first steps, so early settings can stand under `nodes`. */
  constructor(
    entries: Entry[],
    private readonly isAlone: boolean,
  ) {
    for (const entry of entries) {
      if (entry.kind === "text") {
        if (entry.text.trim() !== "") this.lines.push(...commentLines(entry.text));
        continue;
      }
      this.nodes[entry.node] ??= entry.node === "standby" ? { follows: "primary" } : {};
      const sleep = entry.kind === "sql" && SLEEP.exec(entry.text);
      if (sleep) this.add({ pass_time: Math.ceil(Number(sleep[1])) });
      else if (entry.kind === "sql") this.addSql(entry.text, entry);
      else if (entry.kind === "pg_ctl") this.addPgCtl(entry);
      else if (this.isAlone && !this.isInUse(entry.node))
        this.nodes[entry.node]![entry.name] = entry.value;
      else this.add({ ...onNode(entry.node), set: { [entry.name]: entry.value } });
    }
  }

  private isInUse(node: NodeName): boolean {
    return [...this.databases.keys()].some((key) => key.startsWith(`${node} `));
  }

  private add(step: unknown): void {
    this.lines.push(...yamlLines([step]));
    this.hasSteps = true;
  }

  private addSql(sql: string, { node, session: name, database }: Place): void {
    const key = `${node} ${name}`;
    if (!this.databases.has(key)) this.databases.set(key, database);
    const session = this.databases.get(key) === database ? name : `${name}_${database}`;
    const where = {
      ...onNode(node),
      ...(session !== "main" && { session }),
      ...(database !== "postgres" && { database }),
    };
    this.add(Object.keys(where).length > 0 ? { ...where, sql } : sql);
  }

  private addPgCtl({ text, node, action, immediate }: Entry & { kind: "pg_ctl" }): void {
    const was = this.down.get(node);
    this.down.delete(node);
    if (action === "stop") this.down.set(node, immediate ? "crashed" : "stopped");
    if (action === "promote" || action === "reload")
      this.addSql(`SELECT ${action === "promote" ? "pg_promote" : "pg_reload_conf"}()`, {
        node,
        session: "pg_ctl_" + action,
        database: "postgres",
      });
    // A node is up from the beginning, and again after a `crash` step.
    else if (action === "start" && was !== "stopped") this.lines.push(...commentLines(text));
    else this.add({ [immediate ? "crash" : action]: node });
  }
}

function onNode(node: NodeName): { node?: NodeName } {
  return node === "primary" ? {} : { node };
}

/** Null if the text has no list of steps to add to. */
function pastedInto({ text, line }: PasteTarget, writer: Writer): string | null {
  const lines = text.split(/\r\n?|\n/);
  const key = lines.findIndex((each) => /^steps: *(?:#.*)?$/.test(each));
  if (key < 0) return null;
  const next = lines.findIndex((each, index) => index > key && /^[^\s#-]/.test(each));
  const end = lines.slice(0, next < 0 ? undefined : next).findLastIndex((each) => each.trim()) + 1;
  const dash = lines.slice(key, end).flatMap((each) => /^ *- /.exec(each) ?? [])[0] ?? "  - ";
  const start = lines.findIndex(
    (each, index) => index >= Math.max(line - 1, key) && index < end && each.startsWith(dash),
  );
  lines.splice(start < 0 ? end : start, 0, ...indent(writer.lines, dash.slice(0, -2)));

  const given = parseDocument(text).get("nodes", true);
  const names = isMap(given) ? given.items.map(({ key }) => isScalar(key) && key.value) : [];
  const missing = Object.entries(writer.nodes).filter(([name]) => !names.includes(name));
  if (!given && missing.length > 1) lines.splice(key, 0, ...yamlLines({ nodes: writer.nodes }));
  else if (isMap(given) && !given.flow && names.includes("primary") && missing.length > 0) {
    const before = text
      .slice(0, given.range![1])
      .trimEnd()
      .split(/\r\n?|\n/).length;
    const margin = / *$/.exec(text.slice(0, given.range![0]))![0];
    const at = before > key ? before + writer.lines.length : before;
    lines.splice(at, 0, ...indent(yamlLines(Object.fromEntries(missing)), margin));
  }
  return lines.join("\n");
}

/** Throws InputError if it has no statement. */
export function importTranscript({ name, text }: SourceFile, into?: PasteTarget): string {
  if (text.length > LIMITS.characters)
    refuse(startOfFile(name), `too many characters in a file; the limit is ${LIMITS.characters}`);
  const entries = readTranscript(text);
  const pasted = into && pastedInto(into, new Writer(entries, false));
  const writer = new Writer(entries, true);
  if (!writer.hasSteps)
    refuse(
      startOfFile(name),
      'this has no statement after a prompt such as "postgres=#", and none that ends with a semicolon',
    );
  if (pasted) return pasted;
  const { nodes } = writer;
  const isPlain = Object.keys(nodes).length === 1 && Object.keys(nodes.primary!).length === 0;
  const head = into?.text.trim() ? [into.text.trimEnd()] : [];
  const body = [...(isPlain ? [] : yamlLines({ nodes })), "steps:", ...indent(writer.lines, "  ")];
  return `${[...head, ...body].join("\n")}\n`;
}
