import { parseLsn, SEGMENT_BYTES } from "../../core/lsn";
import type { Observations, Value } from "../../core/result";
import type { CheckPart } from "../scenario";
import { judge, STATEMENT_KEYS, type Assertions, type LogPattern } from "./judge";
import { show } from "./matching";

/** One thing that a check asserts, so that a server can be held to each by itself. */
export interface Claim extends CheckPart {
  label: string;
  /** Whether a server shows it. Costs, lock owners, xids and exact positions are the model's own. */
  shown: boolean;
}

const LSN = /(?:[<>]=? *)?\b[0-9A-F]{1,8}\/[0-9A-F]{1,8}\b/g;

/** Whether a slot's column has the same value in the model and on a server that agrees with it. */
export function isPortableColumn(name: string): boolean {
  return !/lsn|xmin|xid|pid|oid$|size|since|_at$|time$/.test(name);
}

/** The segment in `< 0/900000` or `>= 0/900000`. The model follows segments, but not record sizes. */
export function segmentBound(value: Value): { operator: string; segment: number } | null {
  const [, operator, text = ""] = /^(<|>=) *(\S+)$/.exec(String(value)) ?? [];
  const segment = Number(parseLsn(text)) / SEGMENT_BYTES;
  return Number.isInteger(segment) ? { operator, segment } : null;
}

function isShown(column: string, value: Value): boolean {
  const onlyPresence = value === null || /^not null$/i.test(String(value));
  return onlyPresence || isPortableColumn(column) || segmentBound(value) !== null;
}

function withoutLsns<T>(value: T): T {
  return JSON.parse(JSON.stringify(value).replace(LSN, "*")) as T;
}

function quoted(pattern: LogPattern): string {
  return (typeof pattern === "object" ? Object.values(pattern) : [pattern]).join(" ");
}

function statementLabel({ rows, row_count, decoded, sqlstate, error }: Assertions): string {
  if (decoded) return `decodes ${show(decoded)}`;
  if (rows) return `returns ${show(rows.map((row) => [row].flat()))}`;
  if (row_count !== undefined) return `returns ${row_count} rows`;
  const failure = error ?? sqlstate;
  return /^(none|00000)$/i.test(String(failure)) ? "succeeds" : `fails with ${failure}`;
}

export function claimsOf({ expected, subjects }: CheckPart): Claim[] {
  const { node, statement } = subjects;
  const claims: Claim[] = [];
  const add = (label: string, part: Assertions, shown: boolean = true): void =>
    void claims.push({ label, expected: part, subjects, shown });

  const asked = STATEMENT_KEYS.filter((key) => expected[key] !== undefined);
  if (asked.length > 0) {
    const part: Assertions = withoutLsns(
      Object.fromEntries(asked.map((key) => [key, expected[key]])),
    );
    const name = /\b\w+(?=\()/.exec(statement?.text ?? "")?.[0] ?? statement?.tag;
    add(`${name} ${statementLabel(part)}`, part);
  }
  if (expected.state) add(`${node} is ${expected.state}`, { state: expected.state });
  for (const [slot, wanted] of Object.entries(expected.slots ?? {})) {
    const subject = `slot "${slot}" on ${node}`;
    if (typeof wanted === "string") add(`${subject} is ${wanted}`, { slots: { [slot]: wanted } });
    for (const [column, value = null] of typeof wanted === "string" ? [] : Object.entries(wanted)) {
      const part = { slots: { [slot]: { [column]: value } } };
      add(`${column} of ${subject} is ${show(value)}`, part, isShown(column, value));
    }
  }
  for (const [key, value = null] of Object.entries(expected.wal ?? {})) {
    const shown = key === "oldest_segment" || (key !== "slot_minimum_lsn" && isShown(key, value));
    add(`${key} of ${node} is ${show(value)}`, { wal: { [key]: value } }, shown);
  }
  const log = withoutLsns([expected.log ?? []].flat());
  if (log.length > 0) add(`the log has ${log.map(quoted).join(", then ")}`, { log });
  for (const pattern of [expected.no_log ?? []].flat())
    add(`the log lacks ${quoted(pattern)}`, { no_log: [pattern] });
  for (const [who, wanted] of Object.entries(expected.processes ?? {})) {
    for (const [key, value] of Object.entries(wanted)) {
      const part = { processes: { [who]: { [key]: value } } };
      add(
        `${key} of ${who} is ${show(value as Value)}`,
        part,
        key === "state" || key === "wait_event",
      );
    }
  }
  for (const [client, changes] of Object.entries(expected.received ?? {}))
    add(`${client} has received ${show(changes)}`, { received: { [client]: changes } });
  for (const [cost, value] of Object.entries(expected.costs ?? {}))
    add(`the count of ${cost} is ${show(value)}`, { costs: { [cost]: value } }, false);

  // Whatever else a check can say is judged as a whole.
  const known = [
    ...STATEMENT_KEYS,
    ...["session", "per_build", "state", "slots", "wal"],
    ...["log", "no_log", "processes", "received", "costs"],
  ];
  for (const [key, value] of Object.entries(expected).filter(([key]) => !known.includes(key)))
    add(`${key} is ${JSON.stringify(value)}`, { [key]: value }, false);
  return claims;
}

/** What is wrong with the claim; empty if it is met. */
export function faultsOf({ expected, subjects }: Claim, seen: Observations): string[] {
  return judge(expected, subjects, seen);
}
