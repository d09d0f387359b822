// Sorts the lines of a mail into statements, settings, pg_ctl commands and everything else.
import { QUIT } from "../scenario";
import { CHOSEN_BY_LAB } from "../settings/server-names";
import { serverSettings } from "../settings/unmodelled";
import { promptOf, withoutQuoting } from "./prompt";

export type NodeName = "primary" | "standby" | "subscriber";

export interface Place {
  node: NodeName;
  session: string;
  database: string;
}

export type Entry =
  | { kind: "text"; text: string }
  | ({ kind: "sql"; text: string } & Place)
  | { kind: "setting"; node: NodeName; name: string; value: string }
  | { kind: "pg_ctl"; text: string; node: NodeName; action: string; immediate: boolean };

const NODE_WORDS: [NodeName, RegExp][] = [
  ["primary", /^(?:primary|master|publisher|pub)\d?$/i],
  ["standby", /^(?:standby|replica|secondary|slave)\d?$/i],
  ["subscriber", /^(?:subscriber|sub)\d?$/i],
];
const SESSION = /\b(?:(?:session|sess|terminal|backend)[ _#-]?(\d+|[a-d])|(?:s|tx?n?)(\d))\b/i;
const STATEMENT =
  /^(?:select\s|(?:checkpoint|begin|commit|rollback|vacuum|end)\b|insert into|update \S+ set|delete from|truncate\s|(?:create|alter|drop) (?:table|index|database|publication|subscription|extension|system)\s|(?:set|show) \w|do \$|prepare transaction|savepoint )/i;
const COMMAND_TAG = /^[A-Z]+(?: [A-Z]+)?(?: \d+){0,2}$/;
const ENDING_COMMAND = /\s*\\gx?\s*$/;
/** They change only how psql shows things. */
const DISPLAY_COMMAND = /^\\(?:x|a|t|timing|pset|echo|set VERBOSITY)\b/;
const LONGEST_STATEMENT_LINES = 60;

function nodesIn(text: string): NodeName[] {
  return (text.match(/[a-z]+\d?/gi) ?? []).flatMap(
    (word) => NODE_WORDS.find(([, pattern]) => pattern.test(word))?.[0] ?? [],
  );
}

function sessionIn(text: string): string | undefined {
  const [found, long, short] = SESSION.exec(text) ?? [];
  return found && `s${(long ?? short).toLowerCase()}`;
}

function isEnded(sql: string): boolean {
  const bare = sql.replace(/'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\/|(\$\w*\$)[^]*?\1/g, " ");
  return !/['"]|\$\w*\$/.test(bare) && /(?:;|\\g(?:x|set\b.*)?)\s*$/.test(bare);
}

class Reader {
  readonly entries: Entry[] = [];
  private place: Place = { node: "primary", session: "main", database: "postgres" };
  /** Prompts that differ in more than we can read, as by a pid, are of different sessions. */
  private readonly labels: string[] = [];
  private at = 0;

  constructor(private readonly lines: string[]) {
    while (this.at < lines.length) this.readLine(lines[this.at++]);
  }

  private readLine(line: string): void {
    const prompt = promptOf(line, false);
    if (prompt) {
      this.moveByPrompt(prompt.label);
      return this.readInput(prompt.rest, true);
    }
    const text = line.trim().replace(/^\d{1,2}[.)] +/, "");
    const [, label, rest] = /^(\w[\w -]{0,20})[:>] +(\S.*)/.exec(text) ?? [];
    if (rest && STATEMENT.test(rest) && this.moveByHeading(`${label}:`))
      return this.readInput(rest, false);
    const isTag = COMMAND_TAG.test(text) && this.entries.at(-1)?.kind === "sql";
    if (!isTag && STATEMENT.test(text) && this.continuation(text).ended)
      return this.readInput(text, false);
    if (this.readSetting(text) || this.readPgCtl(text)) return;
    if (!isTag) this.entries.push({ kind: "text", text: line });
    this.moveByHeading(line.trim());
  }

  /** The lines that the statement goes on in, with prompts or as a mail program wrapped it. */
  private continuation(first: string): { sql: string; lines: number; ended: boolean } {
    let [sql, lines] = [first, 0];
    for (const line of this.lines.slice(this.at, this.at + LONGEST_STATEMENT_LINES)) {
      const prompt = promptOf(line, true);
      if (isEnded(sql) || (prompt ? !prompt.continues : line.trim() === "")) break;
      sql += `\n${prompt?.rest ?? line}`;
      lines++;
    }
    return { sql, lines, ended: isEnded(sql) };
  }

  private readInput(input: string, prompted: boolean): void {
    const text = input.trim();
    if (text === "" || DISPLAY_COMMAND.test(text)) return;
    const [, database] = /^\\c(?:onnect)? +(\w+);?$/.exec(text) ?? [];
    if (database || /^\\(?:q|quit|c|connect)(?: +-)?$/.test(text)) this.quit();
    if (database) this.place = { ...this.place, database };
    if (/^(?:\\|--)/.test(text)) {
      this.entries.push({ kind: "text", text });
      if (text.startsWith("--")) this.moveByHeading(text);
      return;
    }
    const whole = this.continuation(text);
    // Without its semicolon, nothing tells a statement's next line from what psql printed.
    const sql = whole.ended || (prompted && promptOf(this.lines[this.at] ?? "", true)?.continues);
    if (sql) this.at += whole.lines;
    const written = (sql ? whole.sql : text).replace(ENDING_COMMAND, "").replace(/\s*;$/, "");
    // A scenario's databases exist from the start.
    if (/^create database\b/i.test(written)) this.entries.push({ kind: "text", text: written });
    else this.entries.push({ kind: "sql", text: written, ...this.place });
  }

  /** A session that ends gives up its temporary slots, its transaction and its database. */
  private quit(): void {
    const { node, session } = this.place;
    const last = this.entries.findLast(
      (entry) => entry.kind === "sql" && entry.node === node && entry.session === session,
    );
    if (last?.kind === "sql" && last.text !== QUIT) this.entries.push({ ...last, text: QUIT });
  }

  private readSetting(text: string): boolean {
    const [, written, value] = /^(\w+) *= *('[^']*'|[\w.-]+)(?: *#.*)?$/.exec(text) ?? [];
    const name = written?.toLowerCase();
    if (!serverSettings().has(name) || CHOSEN_BY_LAB.split(/\s+/).includes(name)) return false;
    if (name === "primary_conninfo") return false;
    const { node } = this.place;
    this.entries.push({ kind: "setting", node, name, value: value.replace(/^'|'$/g, "") });
    return true;
  }

  private readPgCtl(text: string): boolean {
    if (!/^(?:\S*[$#] +)?\S*pg_ctl /.test(text)) return false;
    const [, action] = / (restart|stop|start|promote|reload)(?= |$)/.exec(text) ?? [];
    if (!action) return false;
    const node = nodesIn(text.slice(text.indexOf("pg_ctl"))).at(0) ?? this.place.node;
    const immediate = /(?:-m *|--mode[= ])i/.test(text);
    this.entries.push({ kind: "pg_ctl", text, node, action, immediate });
    return true;
  }

  private moveTo(node: NodeName | undefined, session: string | undefined): void {
    const stays = node === undefined || node === this.place.node;
    this.place = {
      node: node ?? this.place.node,
      session: session ?? (stays ? this.place.session : "main"),
      database: this.place.database,
    };
  }

  private moveByPrompt(label: string): void {
    const [node, session] = [nodesIn(label).at(0), sessionIn(label)];
    this.moveTo(node, session);
    if (node || session || label === "") return;
    if (/^\w+$/.test(label)) {
      this.place = { ...this.place, database: label };
      return;
    }
    if (!this.labels.includes(label)) this.labels.push(label);
    if (this.labels.length > 1) {
      const number = this.labels.indexOf(label) + 1;
      this.moveTo(undefined, number > 1 ? `s${number}` : "main");
    }
  }

  /** A line such as "On the standby:" or "-- session 2". Other prose names servers in passing. */
  private moveByHeading(line: string): boolean {
    const words = line.match(/[a-z]\w*/gi) ?? [];
    const isShort = words.length <= 3 && !/[|"']|[A-Z]{4,}: /.test(line);
    const isMarked = /^(?:--|#|\[|\d{1,2}[.)] )|:$/.test(line) && !line.includes("|");
    if (!isMarked && !(isShort && /^(?:on|in|at|session)\b|^[A-Z][a-z]+$/i.test(line)))
      return false;
    const named = line.match(/\b(?:on|in|at|to) +(?:the +)?(?:\w+ +)?\w+/gi)?.flatMap(nodesIn);
    const node = isShort ? nodesIn(line).at(0) : named?.at(-1);
    const session = sessionIn(line);
    this.moveTo(node, session);
    return Boolean(node ?? session);
  }
}

export function readTranscript(text: string): Entry[] {
  return new Reader(text.split(/\r\n?|\n/).map(withoutQuoting)).entries;
}
