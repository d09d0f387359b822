import type { Build, PatchedLine } from "../../core/build";
import type { Catalog } from "../../core/catalog";
import type { Scenario, Statement, Step } from "../scenario";
import type { ProcessTable } from "./process-table";
import { type Survey, callsOf, countCalls, valuesOf } from "./survey";
import { rowRecords, tableCapacities } from "./table-capacities";

/** The most that a call without `@wal` writes: a logical slot's creation enables decoding and logs a snapshot for each phase. */
const RECORDS_PER_CALL = 5;
/** A shutdown or end-of-recovery checkpoint, a change of wal_level, and room to spare. */
const RECORDS_PER_START = 5;
const RECORDS_PER_CHECKPOINT = 3;

export function slotNames(surveyed: Survey): string[] {
  const configured = ["primary_slot_name", "synchronized_standby_slots"].flatMap((name) =>
    valuesOf(surveyed, name).flat(),
  );
  const followers = surveyed.links.map((link) => link.standby);
  return [...new Set([...followers, ...surveyed.slots, ...configured.map(String)])].filter(Boolean);
}

function readOnlyRoutines({ functions, views }: Catalog): Set<string> {
  const reading = [...functions.values()].flat().filter(({ readOnly }) => readOnly);
  return new Set([...reading, ...views.values()].map(({ model }) => model));
}

function recordsWritten(step: Step, surveyed: Survey, readOnly: Set<string>): number {
  const recordsOf = (name: string): number =>
    surveyed.catalog.routines.get(name)?.walRecords ?? (readOnly.has(name) ? 0 : RECORDS_PER_CALL);
  switch (step.kind) {
    case "sql":
      return callsOf(surveyed, step.statements).reduce(
        (sum, each) => sum + recordsOf(each.function),
        0,
      );
    case "write_wal":
      return 2 * step.segments;
    case "race":
      return RECORDS_PER_START * step.faults.crash;
    case "crash":
    case "restart":
    case "stop":
    case "start":
      return RECORDS_PER_START;
    default:
      return 0;
  }
}

/** The fewest segments after which max_wal_size can start a checkpoint. */
function checkpointSegments(surveyed: Survey): number {
  const size = Math.min(1024, ...valuesOf(surveyed, "max_wal_size").map(Number));
  const target = Math.max(0, ...valuesOf(surveyed, "checkpoint_completion_target").map(Number));
  return Math.max(1, Math.floor((size * 100) / (100 + Math.round(100 * target))));
}

function segmentsWritten({ steps }: Survey): number {
  return steps.reduce((sum, step) => sum + (step.kind === "write_wal" ? step.segments : 0), 0);
}

export function walStartsCheckpoints(surveyed: Survey): boolean {
  const switches = countCalls(surveyed.calls, "pg_switch_wal");
  return segmentsWritten(surveyed) + switches >= checkpointSegments(surveyed);
}

function longestList(surveyed: Survey, setting: string): number {
  return Math.max(0, ...valuesOf(surveyed, setting).map((list) => [list].flat().length));
}

/**
 * The model skips unused entries of the slot array, so it needs only one for each name. C, or a patch
 * that looks at them, may do otherwise.
 */
function needsWholeSlotArray({ tree, files, patchedLines }: Build): boolean {
  const textOf = ({ file, line }: PatchedLine): string =>
    files.find(({ name }) => name === file)?.text.split("\n", line)[line - 1] ?? "";
  return tree !== undefined || patchedLines.some((line) => /\bin_use\b/.test(textOf(line)));
}

/** Call it last, when the process table is complete. No array may be empty. */
export function fitCapacities(
  scenario: Scenario,
  surveyed: Survey,
  processes: ProcessTable,
  build: Build,
): Record<string, number> {
  const { steps, statements, calls, catalog } = surveyed;
  const readOnly = readOnlyRoutines(catalog);
  const takesXid = (statement: Statement): boolean =>
    callsOf(surveyed, [statement]).some((each) => catalog.routines.get(each.function)?.takesXid);
  const names = slotNames(surveyed).length;
  const slotLimit = Math.max(
    Number(catalog.settings.get("max_replication_slots")?.initial ?? names),
    ...valuesOf(surveyed, "max_replication_slots").map(Number),
  );
  const writers = steps.flatMap((step) =>
    step.kind === "sql" && step.statements.some(takesXid) ? [`${step.node}/${step.session}`] : [],
  );
  const segments = segmentsWritten(surveyed);
  const written = steps.reduce(
    (sum, step) => sum + recordsWritten(step, surveyed, readOnly),
    4 * RECORDS_PER_START +
      rowRecords(surveyed) +
      RECORDS_PER_CHECKPOINT * Math.floor(segments / checkpointSegments(surveyed)),
  );
  // A subscriber repeats the publisher's work, and a worker that fails tries again after each step.
  const subscriptions = scenario.subscriptions.length;
  const retries = subscriptions * (statements.length + steps.length);
  const records = written * Math.max(1, subscriptions) + RECORDS_PER_CALL * retries;
  const sizes = {
    ...tableCapacities(surveyed, records),
    MAX_NODES: scenario.nodes.length,
    MAX_PROCS: processes.all.length,
    MAX_SLOTS: needsWholeSlotArray(build) ? slotLimit : Math.min(names, slotLimit),
    MAX_SLOT_NAMES: names,
    MAX_WAL_RECORDS: records,
    MAX_XACTS: statements.filter(takesXid).length * Math.max(1, subscriptions) + retries + 1,
    MAX_RUNNING_XACTS:
      new Set(writers).size +
      subscriptions +
      countCalls(calls, "PrepareTransactionBlock") * Math.max(1, subscriptions),
    MAX_DATABASES: scenario.databases.length,
    MAX_CONNECTIONS: processes.connectionCount,
    MAX_WAL_SENDERS:
      processes.connectionCount + scenario.sessions.filter(({ replication }) => replication).length,
    MAX_CLIENTS: scenario.clients.length,
    MAX_INJECTION_POINTS: countCalls(calls, "injection_points_attach"),
    MAX_SESSION_SETTINGS: countCalls(calls, "set_config_option"),
    MAX_PSQL_VARIABLES: surveyed.variables.size,
    MAX_SYNC_STANDBY_SLOTS: longestList(surveyed, "synchronized_standby_slots"),
    MAX_SYNC_STANDBYS: longestList(surveyed, "synchronous_standby_names"),
    MAX_ARCHIVED_RECORDS: valuesOf(surveyed, "archive_mode").length > 0 ? records : 0,
    MIN_CHECKPOINT_SEGMENTS: checkpointSegments(surveyed),
  };
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, Math.max(size, 1)]));
}
