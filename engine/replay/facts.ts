import { catalogOf, unionCatalog } from "../builds/catalog/catalog";
import type { Assets } from "../core/assets";
import { PG_CTL } from "../scenario/bind/process-table";
import { segmentOf } from "../core/lsn";
import type { Build } from "../core/build";
import { isPortableColumn } from "../scenario/check/claims";
import type {
  HoldOutcome,
  LogLine,
  ProcessStatus,
  SlotView,
  StatementResult,
} from "../core/result";
import type { Comparison, RealNode } from "./report";
import { varyingColumns } from "./varying-columns";

/** What a model run and a real one both have. */
export interface Observed {
  results: StatementResult[];
  log: LogLine[];
  nodes: Record<string, RealNode>;
  processes: ProcessStatus[];
  holds: Pick<HoldOutcome, "scenarioStep" | "kind" | "outcome">[];
}

/** Subjects and what was seen of each, free of the LSNs, XIDs and PIDs that differ between runs. */
export interface Facts {
  /** What happened. Model and server agree if these do. */
  outcome: Record<string, string>;
  /** What also depends on the size of WAL records, which the model does not follow. */
  details: Record<string, string>;
}

export const SLOT_COLUMNS = [
  ...["slot_type", "database", "active", "temporary", "failover", "synced"],
  ...["wal_status", "invalidation_reason", "wal_present"],
];

/** With those that the build's patches add to the model's view. */
export function slotColumnsOf(build: Build, { model }: Assets): string[] {
  if (build.c || build.patchedLines.length === 0) return SLOT_COLUMNS;
  const [own, released] = [catalogOf(build.files), unionCatalog(model)].map(({ views }) =>
    views.get("pg_replication_slots")!.columns.map(({ name }) => name),
  );
  return [
    ...SLOT_COLUMNS,
    ...own.filter((name) => !released.includes(name) && isPortableColumn(name)),
  ];
}

const SLOT_EVENT = new RegExp(
  "^(?:(?:invalidating obsolete replication slot|terminating process \\d+ to release replication slot" +
    "|could not create file|newly created replication slot|could not synchronize replication slot" +
    '|dropped replication slot|exiting from slot synchronization because same name slot) "[^"]*"' +
    "|skipping slot synchronization)",
);
/** How a connection's end is noticed depends on timing, as does whether a new worker meets a promotion. */
const TIMED_EVENT =
  /connect|database system is|administrator command|could not (send|receive)|promotion is ongoing/;

/** Without the LSNs, segment names, xids and PIDs that differ from run to run. */
export function plain(text: string): string {
  const withoutLibpq = text.replace(
    /(?<=could not connect to (?:the primary server|the publisher|publisher when [^:]*)|slots info from the primary server):.*/s,
    "",
  );
  return withoutLibpq.replace(
    /\b[0-9A-F]+\/[0-9A-F]+\b|\b[0-9A-F]{24}\b|\b\d+\b|(?<=\bpg_gid_)\d+_\d+/g,
    "N",
  );
}

/** The start of a log message that tells of a slot's fate. */
export function slotEventIn(message: string): string | undefined {
  return SLOT_EVENT.exec(message)?.[0];
}

function addSlot(
  facts: Facts,
  subject: string,
  slot: SlotView,
  node: RealNode,
  own: boolean,
  columns: string[],
): void {
  const target = own ? facts.details : facts.outcome;
  target[subject] = "exists";
  for (const column of columns) target[`${subject}: ${column}`] = String(slot[column]);
  for (const column of ["restart_lsn", "confirmed_flush_lsn", "disk_restart_lsn"]) {
    const lsn = slot[column] as string | null;
    facts.details[`${subject}: segments behind, ${column}`] =
      lsn === null ? "null" : String(segmentOf(node.wal_end_lsn) - segmentOf(lsn));
  }
  facts.details[`${subject}: disk_invalidation_reason`] = String(slot.disk_invalidation_reason);
  facts.details[`${subject}: has catalog_xmin`] = String(slot.catalog_xmin !== null);
}

function addNodes(facts: Facts, { nodes, processes }: Observed, columns: string[]): void {
  for (const [name, node] of Object.entries(nodes)) {
    const hangs = processes.some(
      (process) => process.node === name && process.name === PG_CTL && process.state === "blocked",
    );
    facts.outcome[`node ${name}`] = hangs ? "shutdown hangs" : node.state;
    if (hangs || node.state === "down" || node.slots === null) continue;
    const kept = segmentOf(node.wal_end_lsn) - node.oldest_segment;
    facts.details[`node ${name}: segments behind, oldest file`] = String(kept);
    for (const slot of node.slots) {
      const own = Object.hasOwn(nodes, slot.slot_name);
      addSlot(facts, `slot ${name}/${slot.slot_name}`, slot, node, own, columns);
    }
  }
}

/** Such a query's numbers are the scenario's own. */
function readsOnlyTables(sql: string): boolean {
  return /^\s*SELECT\b.*\bFROM\b/is.test(sql) && !/\b(?:pg_|txid_|age\b)|:'/i.test(sql);
}

function listRows(rows: StatementResult["rows"], distinct: boolean = false): string {
  const shown = rows.map((row) => `(${row.join(",")})`);
  return (distinct ? [...new Set(shown)] : shown).sort().join(" ") || "no rows";
}

/** A time shows a fraction only if it has one, and a size's unit follows its number. */
const TIME_OR_SIZE = /\d{4}-\d\d-\d\d [\d:.]+(?:[+-][\d:]+)?|\d+ (?:bytes|[kMGTP]B)\b/g;

function describeResult({ sql, columns, rows, error }: StatementResult): string {
  // These are the client library's own words.
  if (error?.code.startsWith("08") && /^(connection to server|server closed)/.test(error.message))
    return "no connection";
  if (error) return `ERROR ${error.code}: ${plain(error.message)}`;
  if (/_changes\s*\(/i.test(sql)) {
    const inserts = rows.flat().filter((value) => value?.startsWith("table "));
    const short = inserts.map((row) => row?.replace(/table \w+\.(\w+): INSERT: .*?\]:/, "$1 "));
    return `decoded [${short.join(", ")}]`;
  }
  if (readsOnlyTables(sql)) return listRows(rows);
  if (!/\bpg_replication_slots\b/i.test(sql)) return "done";
  const varies = varyingColumns(sql, columns);
  const stable = columns.flatMap((name, index) =>
    (isPortableColumn(name) || !varies[index]) && !name.startsWith("?") ? [index] : [],
  );
  if (stable.length === 0) return "done";
  const shown = (value: string | null, index: number): string | null =>
    value && varies[index] ? plain(value.replace(TIME_OR_SIZE, "N")) : value;
  const compared = rows.map((row) => stable.map((index) => shown(row[index], index)));
  // A join has a row for each recycled file too.
  return listRows(compared, /\bpg_ls_waldir\b/i.test(sql));
}

function addResults(facts: Facts, results: StatementResult[]): void {
  const repeats = new Map<string, number>();
  for (const result of results) {
    const statement = `${result.node}/${result.session}: ${result.sql.replace(/\s+/g, " ")}`;
    const count = (repeats.get(statement) ?? 0) + 1;
    repeats.set(statement, count);
    const subject = `sql ${statement}${count > 1 ? ` (#${count})` : ""}`;
    facts.outcome[subject] = describeResult(result);
    if (result.error?.detail) facts.details[`${subject}: detail`] = plain(result.error.detail);
    // These views also show the lab's own connections and recycled files.
    if (/pg_stat_|pg_ls_waldir|pg_replication_slots/i.test(result.sql)) continue;
    if (readsOnlyTables(result.sql)) continue;
    const isSetting = /^SHOW\b|^SELECT current_setting\([^()]*\)$/i.test(result.sql);
    const rows = result.rows
      .map((row) => row.map((value) => value || "-").join("|"))
      .map((row) => (isSetting ? row : plain(row)))
      .filter((row) => !row.includes("message: transactional"));
    if (rows.length > 0) facts.details[`${subject}: rows`] = rows.join("; ");
  }
}

function addLog(facts: Facts, log: LogLine[]): void {
  const terminated = new Set<string>();
  for (const { node, process, level, message, detail } of log) {
    // Whether a process still has its other temporary slots when their turn comes is a matter of timing.
    const owner = /^terminating process \d+/.exec(message)?.[0];
    if (owner && terminated.has(node + process + owner)) continue;
    if (owner) terminated.add(node + process + owner);
    // A server sends these to its client alone.
    if (level === "NOTICE") continue;
    const source = `log ${node}/${process} ${level}`;
    const event = slotEventIn(message);
    if (event !== undefined) {
      facts.outcome[`${source}: ${plain(event)}`] = "logged";
      if (detail) facts.details[`${source}: ${plain(event)}: ${plain(detail)}`] = "logged";
    } else if (["ERROR", "FATAL", "PANIC"].includes(level) && process !== "client backend") {
      if (!TIMED_EVENT.test(message)) facts.details[`${source}: ${plain(message)}`] = "logged";
    }
  }
}

/** `columns` are those of a slot that are compared. */
export function factsOf(observed: Observed, columns: string[]): Facts {
  const { results, log, holds } = observed;
  const facts: Facts = { outcome: {}, details: {} };
  addNodes(facts, observed, columns);
  for (const [client, changes] of Object.entries(Object.values(observed.nodes)[0].received ?? {}))
    if (changes.length > 0) facts.outcome[`client ${client}`] = `received [${changes.join(", ")}]`;
  addResults(facts, results);
  addLog(facts, log);
  for (const { kind, scenarioStep, outcome } of holds) {
    const subject = `${kind} in step ${scenarioStep + 1}`;
    facts.outcome[subject] = outcome === "reached" ? outcome : "not reached";
  }
  return facts;
}

/** Every subject of either side. The parts of something that one side lacks are left out. */
export function sideBySide(
  real: Record<string, string>,
  model: Record<string, string>,
): Comparison[] {
  const subjects = [...new Set([...Object.keys(real), ...Object.keys(model)])];
  const oneSided = subjects.filter((subject) => subject in real !== subject in model);
  return subjects
    .filter((subject) => !oneSided.some((whole) => subject.startsWith(`${whole}: `)))
    .map((subject) => ({ subject, real: real[subject] ?? null, model: model[subject] ?? null }));
}

export function differences(
  real: Record<string, string>,
  model: Record<string, string>,
): Comparison[] {
  return sideBySide(real, model).filter((row) => row.real !== row.model);
}

export function isSlotEvent({ message }: LogLine): boolean {
  return SLOT_EVENT.test(message);
}
