import type * as z from "zod";
import { nearestName, shorten } from "../../core/diagnostics";
import type {
  LogLine,
  NodeView,
  Observations,
  ProcessStatus,
  StatementResult,
  Value,
} from "../../core/result";
import type { Statement } from "../scenario";
import type { assertions } from "../schema/assertions";
import { containsPattern, fitsPattern, matchesValue, mismatch, show } from "./matching";

export type Assertions = z.output<typeof assertions>;
export type LogPattern = Exclude<NonNullable<Assertions["log"]>, unknown[]>;

/** What a check's assertions are about. */
export interface Subjects {
  node: string;
  /** Null for the log of every node. */
  logNode: string | null;
  /** The one that `rows`, `sqlstate` and the like judge. */
  statement: Statement | null;
  /** The statement's result, or why there is none. */
  result: (results: StatementResult[]) => StatementResult | string;
}

export const STATEMENT_KEYS = ["rows", "row_count", "decoded", "sqlstate", "error"] as const;
const MOST_ROWS_SHOWN = 8;

/** What is wrong, in sentences. */
export function judge(expected: Assertions, subjects: Subjects, seen: Observations): string[] {
  const { node, logNode } = subjects;
  const log = seen.log.filter((line) => logNode === null || line.node === logNode);
  const aboutStatement = STATEMENT_KEYS.some((key) => expected[key] !== undefined);
  return [
    ...(aboutStatement ? judgeStatement(expected, subjects.result(seen.results)) : []),
    ...judgeNode(expected, node, seen.nodes[node]),
    ...Object.entries(expected.received ?? {}).flatMap(([client, wanted]) => {
      const got = seen.nodes[node].received?.[client] ?? [];
      return sameLists(got, wanted, (change, value) => matchesValue(change, value ?? "null"))
        ? []
        : [`client "${client}" received ${show(got)}, expected ${show(wanted)}`];
    }),
    ...judgeLog([expected.log ?? []].flat(), [expected.no_log ?? []].flat(), log),
    ...Object.entries(expected.processes ?? {}).flatMap(([name, wanted]) =>
      judgeProcess(name, wanted, node, seen.processes),
    ),
    ...Object.entries(expected.costs ?? {}).flatMap(([name, wanted]) =>
      judgeCost(name, wanted, seen.costs),
    ),
  ];
}

function judgeStatement(expected: Assertions, result: StatementResult | string): string[] {
  if (typeof result === "string") return [result];
  const { error, rows } = result;
  const sql = `"${shorten(result.sql)}"`;
  const sqlstate =
    expected.sqlstate === undefined ? undefined : String(expected.sqlstate).toUpperCase();
  const errorWanted =
    sqlstate === undefined
      ? expected.error !== undefined
      : sqlstate !== "NONE" && sqlstate !== "00000";
  if (error && !errorWanted) return [`${sql} failed with ${error.code}: ${error.message}`];
  if (!error && errorWanted)
    return [`${sql} succeeded, expected the error ${sqlstate ?? `"${expected.error}"`}`];
  const faults: string[] = [];
  if (error && sqlstate && !fitsPattern(error.code, sqlstate)) {
    faults.push(`${sql} failed with ${error.code} (${error.message}), expected ${sqlstate}`);
  }
  const texts = [error?.message, error?.detail, error?.hint];
  if (
    expected.error !== undefined &&
    !texts.some((text) => text && containsPattern(text, String(expected.error)))
  ) {
    faults.push(`${sql} failed with "${error?.message}", expected "${expected.error}"`);
  }
  if (expected.row_count !== undefined)
    faults.push(...mismatch(`the number of rows of ${sql}`, rows.length, expected.row_count));
  const wanted = expected.rows?.map((row) => [row].flat());
  if (wanted && !sameLists(rows, wanted, (row, cells) => sameLists(row, cells, matchesValue))) {
    faults.push(`${sql} returned ${showRows(rows)}, expected ${showRows(wanted)}`);
  }
  if (expected.decoded) {
    const values = decodedValues(result);
    if (show(values) !== show(expected.decoded))
      faults.push(`${sql} decoded ${show(values)}, expected ${show(expected.decoded)}`);
  }
  return faults;
}

/** The first values, if integers, of the inserts among test_decoding's rows. */
export function decodedValues({ rows }: StatementResult): string[] {
  return rows.flatMap(
    (row) =>
      /INSERT: \S+?\[(?:integer|bigint|smallint)\]:(-?\d+|null)/.exec(row.join(" "))?.[1] ?? [],
  );
}

function sameLists<A, B>(actual: A[], expected: B[], same: (a: A, b: B) => boolean): boolean {
  return (
    actual.length === expected.length && actual.every((item, index) => same(item, expected[index]))
  );
}

function showRows(rows: Value[][]): string {
  const more = rows.length - MOST_ROWS_SHOWN;
  return rows.length === 0
    ? "no rows"
    : `${show(rows.slice(0, MOST_ROWS_SHOWN))}${more > 0 ? ` and ${more} more` : ""}`;
}

function judgeNode(
  { state, wal = {}, slots = {} }: Assertions,
  node: string,
  view: NodeView,
): string[] {
  const facts = (
    what: string,
    actual: object,
    wanted: Record<string, Value | undefined>,
  ): string[] =>
    Object.entries(wanted).flatMap(([key, value]) =>
      mismatch(`${key} of ${what}`, (actual as Record<string, Value>)[key] ?? null, value ?? null),
    );
  return [
    ...facts(node, view, { ...wal, ...(state && { state }) }),
    ...Object.entries(slots).flatMap(([name, wanted]) => {
      const slot = view.slots.find((each) => each.slot_name === name);
      const what = `slot "${name}" on ${node}`;
      if (wanted === "absent") return slot ? [`${what} exists, expected it to be absent`] : [];
      if (!slot) return [`there is no ${what}`];
      return wanted === "present" ? [] : facts(what, slot, wanted);
    }),
  ];
}

/** One line as a server log has it; a DETAIL or HINT follows its message. */
interface PrintedLine {
  text: string;
  entry: LogLine | null;
}

function judgeLog(present: LogPattern[], absent: LogPattern[], log: LogLine[]): string[] {
  const lines = log.flatMap((entry): PrintedLine[] => [
    { text: `${entry.process} ${entry.level}: ${entry.message}`, entry },
    ...(entry.detail ? [{ text: `${entry.process} DETAIL: ${entry.detail}`, entry: null }] : []),
    ...(entry.hint ? [{ text: `${entry.process} HINT: ${entry.hint}`, entry: null }] : []),
  ]);
  const faults = absent.flatMap((pattern) => {
    const line = lines.find((each) => fitsLine(each, pattern));
    return line ? [`the log has a line that it should not: ${line.text}`] : [];
  });
  let previous = -1;
  for (const pattern of present) {
    const found = lines.findIndex((line, index) => index > previous && fitsLine(line, pattern));
    const wanted = JSON.stringify(pattern).replaceAll('\\"', '"');
    if (found >= 0) previous = found;
    else if (lines.some((line) => fitsLine(line, pattern)))
      faults.push(`the log has ${wanted}, but not after: ${lines[previous].text}`);
    else faults.push(`the log has no line like ${wanted}`);
  }
  return faults;
}

/** What a log entry must contain if it is to fit the pattern, with single spaces. */
export function wordsOf(pattern: LogPattern): string[] {
  const texts =
    typeof pattern === "object"
      ? [pattern.message, pattern.detail, pattern.level, pattern.process]
      : [pattern];
  return texts.flatMap((text) =>
    String(text ?? "")
      .replace(/ +/g, " ")
      .split("*"),
  );
}

function fitsLine({ text, entry }: PrintedLine, pattern: LogPattern): boolean {
  // A real log has two spaces after a level, as has an error that another quotes.
  const spaced = (line: string): string => line.replace(/([A-Z]:) {2}/g, "$1 ");
  if (typeof pattern !== "object") return containsPattern(spaced(text), spaced(String(pattern)));
  return (
    entry !== null &&
    (["message", "detail"] as const).every(
      (key) =>
        pattern[key] === undefined || containsPattern(entry[key] ?? "", String(pattern[key])),
    ) &&
    (["level", "process", "node"] as const).every(
      (key) => pattern[key] === undefined || fitsPattern(entry[key], String(pattern[key])),
    )
  );
}

function judgeProcess(
  name: string,
  wanted: NonNullable<Assertions["processes"]>[string],
  node: string,
  all: ProcessStatus[],
): string[] {
  const found = all.find((each) => each.node === node && each.name === name);
  if (!found) return [`${node} has no process "${name}"`];
  const faults = wanted.state ? mismatch(`the state of ${name}`, found.state, wanted.state) : [];
  if (wanted.wait_event !== undefined) {
    const typed = String(wanted.wait_event).includes(":");
    const event = typed ? found.waitEvent : (found.waitEvent?.replace(/^\w+:/, "") ?? null);
    faults.push(...mismatch(`the wait event of ${name}`, event, wanted.wait_event));
  }
  if (wanted.blocked_by !== undefined) {
    const blockers = show(found.blockedBy.map((index) => all[index].name).sort());
    const expected = show([wanted.blocked_by].flat().map(String).sort());
    if (blockers !== expected) faults.push(`${name} waits for ${blockers}, expected ${expected}`);
  }
  if (wanted.holds !== undefined) {
    const locks = found.holds.map(({ lock }) => lock);
    const expected = [wanted.holds].flat().map(String);
    const held = expected.every((pattern) => locks.some((lock) => containsPattern(lock, pattern)));
    if (!held || (expected.length === 0 && locks.length > 0))
      faults.push(`${name} holds ${show(locks)}, expected ${show(expected)}`);
  }
  return faults;
}

function judgeCost(name: string, wanted: Value, costs: Record<string, number>): string[] {
  if (Object.hasOwn(costs, name)) return mismatch(`the count of ${name}`, costs[name], wanted);
  // A misspelt name must not pass for "< 5". Only a plain 0 claims that nothing was counted.
  if (wanted === 0) return [];
  const nearest = nearestName(name, Object.keys(costs));
  return [`nothing was counted as "${name}"${nearest ? `; the nearest is "${nearest}"` : ""}`];
}
