// A scenario's checks as assertions.
import { SEGMENT_BYTES, segmentOf } from "../../core/lsn";
import type { Observations, Value } from "../../core/result";
import { claimsOf, faultsOf, segmentBound, type Claim } from "../../scenario/check/claims";
import { STATEMENT_KEYS, type LogPattern } from "../../scenario/check/judge";
import type { CheckStep } from "../../scenario/scenario";
import { call, nodeVariable, perlString, query, regex, slotValue } from "./perl";
import { outputOf, type Assertion, type Plan } from "./plan";
import { processCondition } from "./processes";
import { isDecoding, resultOf, statusOf } from "./timeline";

/** An expression for the segment of this number in the model. `$start` is where a test starts. */
export function segmentIn({ stages }: Plan, segment: number): string {
  const distance = segment - segmentOf(Object.values(stages[0].moments[0].nodes)[0].wal_end_lsn);
  return distance === 0 ? "$start" : `$start ${distance < 0 ? "-" : "+"} ${Math.abs(distance)}`;
}

/** An expression for SQL that is true of a slot whose WAL is there. */
export function hasWal(node: string): string {
  return `"div(restart_lsn - '0/0', ${SEGMENT_BYTES}) >= "\n\t  . oldest_segment(${nodeVariable(node)})`;
}

export function isDecoded(output: string, values: Value[], label: string): string {
  const found = String.raw`join(' ', (${output} // '') =~ /INSERT: \w+\[integer\]:(\S+)/g)`;
  return call("is", [found, perlString(values.map(String).join(" ")), label]);
}

export function succeeds(err: string, label: string): string {
  return call("unlike", [err, "qr/\\b(ERROR|FATAL|PANIC):/", label]);
}

/** As psql prints it. */
function printed(value: Value): string {
  const text = String(value ?? "");
  return /^(true|on|yes)$/i.test(text) ? "t" : /^(false|off|no)$/i.test(text) ? "f" : text;
}

/** Null where a server's value is not the model's. */
function matches(found: string, value: Value, label: string): string | null {
  const [, not, wanted] = /^(not )?(.*)$/is.exec(printed(value))!;
  const [, operator, number] = /^([<>]=?) *(-?\d+)$/.exec(wanted) ?? [];
  if (operator)
    return not ? null : call("cmp_ok", [found, `'${operator}'`, String(+number), label]);
  if (/^[<>]/.test(wanted)) return null;
  const text = not && /^null$/i.test(wanted) ? "" : printed(wanted);
  return text.includes("*")
    ? call(not ? "unlike" : "like", [found, `qr/^${regex(text)}$/`, label])
    : call(not ? "isnt" : "is", [found, perlString(text), label]);
}

function rowsPattern(rows: Value[][]): string | null {
  const cell = (value: Value): string | null =>
    /^not null$/i.test(String(value))
      ? "[^|\\n]+"
      : /^([<>]|not )/i.test(String(value))
        ? null
        : regex(printed(value));
  const cells = rows.map((row) => row.map(cell));
  return cells.flat().includes(null) ? null : cells.map((row) => row.join("\\|")).join("\\n");
}

function statementLines(
  plan: Plan,
  { expected, subjects }: Claim,
  label: string,
): (string | null)[] {
  const { rows, row_count, decoded, error } = expected;
  const { out, err } = outputOf(plan.scenario, subjects.statement!);
  const code = String(expected.sqlstate ?? (error === undefined ? "none" : "*")).toUpperCase();
  if (code !== "NONE" && code !== "00000") {
    const parts = [code === "*" ? "" : `:  ${regex(code)}:`, regex(String(error ?? ""))];
    return [call("like", [err, `qr/${parts.filter(Boolean).join(".*") || "ERROR"}/s`, label])];
  }
  const pattern = rows && rowsPattern(rows.map((row) => [row].flat()));
  return [
    succeeds(err, label),
    ...(rows ? [pattern === null ? null : call("like", [out, `qr/\\A${pattern}\\z/`, label])] : []),
    ...(row_count === undefined
      ? []
      : [matches(`scalar(() = ${out} =~ /^./mg)`, row_count, label)]),
    ...(decoded ? [isDecoded(out, decoded, label)] : []),
  ];
}

function slotLine(plan: Plan, { expected, subjects }: Claim, label: string): string | null {
  const [[slot, wanted]] = Object.entries(expected.slots!);
  const value = (sql: string): string => slotValue(subjects.node, slot, sql);
  if (typeof wanted === "string")
    return matches(value("'true'"), wanted === "present" || null, label);
  const [[column, expectation = null]] = Object.entries(wanted);
  if (column === "wal_present") return matches(value(hasWal(subjects.node)), expectation, label);
  if (!plan.catalog.views.get("pg_replication_slots")?.columns.some(({ name }) => name === column))
    return null;
  if (expectation === null) return matches(value(perlString(`${column} IS NULL`)), true, label);
  const bound = segmentBound(expectation);
  if (!bound) return matches(value(perlString(column)), expectation, label);
  const segment = value(perlString(`div(${column} - '0/0', ${SEGMENT_BYTES})`));
  return call("cmp_ok", [segment, `'${bound.operator}'`, segmentIn(plan, bound.segment), label]);
}

function walLine(plan: Plan, { expected, subjects }: Claim, label: string): string | null {
  const [, operator = "==", segment] =
    /^([<>]=?)? *(\d+)$/.exec(String(expected.wal?.oldest_segment)) ?? [];
  if (segment === undefined) return null;
  const oldest = `oldest_segment(${nodeVariable(subjects.node)})`;
  return call("cmp_ok", [oldest, `'${operator}'`, segmentIn(plan, Number(segment)), label]);
}

function logPattern(pattern: LogPattern): string {
  const text =
    typeof pattern === "object"
      ? `${pattern.process ?? ""}*${pattern.level ?? ""}: *${pattern.message ?? ""}`
      : String(pattern);
  const line = regex(text).replace(/([A-Z]): +/g, "$1: +");
  const detail = typeof pattern === "object" ? pattern.detail : undefined;
  return detail === undefined ? line : `${line}.*\\n.*${regex(String(detail))}`;
}

function logLines(
  { scenario }: Plan,
  claim: Claim,
  right: Observations,
  label: string,
): (string | null)[] {
  const { log, no_log } = claim.expected;
  const patterns = [log ?? no_log ?? []].flat();
  const pattern = `qr/${patterns.map(logPattern).join("(?s:.*)")}/`;
  const named = claim.subjects.logNode ?? (typeof patterns[0] === "object" && patterns[0].node);
  const nodes = scenario.nodes.map(({ name }) => name).filter((name) => !named || name === named);
  if (no_log)
    return nodes.map((node) =>
      call("ok", [`!${nodeVariable(node)}->log_contains(${pattern})`, label]),
    );
  const hasIt = (logNode: string): boolean =>
    faultsOf({ ...claim, subjects: { ...claim.subjects, logNode } }, right).length === 0;
  const node = nodes.length === 1 ? nodes[0] : nodes.find(hasIt);
  return [
    node ? call("ok", [`eval { ${nodeVariable(node)}->wait_for_log(${pattern}) }`, label]) : null,
  ];
}

function linesFor(plan: Plan, claim: Claim, right: Observations, label: string): (string | null)[] {
  const { expected, subjects } = claim;
  const { node } = subjects;
  if (!claim.shown) return [null];
  if (isAboutStatement(claim)) return statementLines(plan, claim, label);
  if (expected.slots) return [slotLine(plan, claim, label)];
  if (expected.wal) return [walLine(plan, claim, label)];
  if (expected.log ?? expected.no_log) return logLines(plan, claim, right, label);
  if (expected.state === "standby" || expected.state === "primary")
    return [
      matches(query(node, "SELECT pg_is_in_recovery()"), expected.state === "standby", label),
    ];
  const [who, { wait_event = null } = {}] = Object.entries(expected.processes ?? {})[0] ?? [];
  if (wait_event === null) return [null];
  const sql = `SELECT wait_event FROM pg_stat_activity WHERE ${processCondition(plan, who)}`;
  return [matches(query(node, sql), String(wait_event).replace(/\w+:/, ""), label)];
}

function isAboutStatement({ expected }: Claim): boolean {
  return STATEMENT_KEYS.some((key) => expected[key] !== undefined);
}

/** Sessions that are stuck at this stage of the plan's run, and on no correct build. */
export function stuckSessions(plan: Plan, stage: number): NonNullable<Assertion["finishes"]> {
  const [own, ...others] = plan.stages[stage].moments;
  return plan.scenario.sessions.flatMap(({ node, name }) =>
    statusOf(own, node, name)?.state === "blocked" &&
    others.every((moment) => statusOf(moment, node, name)?.state === "idle")
      ? { node, session: name }
      : [],
  );
}

/**
 * What is asserted of a check step, and the labels of the claims that cannot be. Without a correct
 * build to go by, a claim that the faulty one meets may describe the fault, so it is left out.
 */
export function assertCheck(
  plan: Plan,
  step: CheckStep,
  index: number,
): { assertions: Assertion[]; omitted: string[] } {
  const { run, references, stages } = plan;
  const stage = stages.findIndex((each) => each.step === index);
  const seen = run.sightings.get(index);
  const right = references.flatMap(({ sightings }) => sightings.get(index) ?? []);
  const claimsFor = ({ result }: Plan["run"]): Claim[] =>
    step.partsFor(result.buildInfo).flatMap(claimsOf);
  const failing = claimsFor(run).filter((claim) => seen && faultsOf(claim, seen).length > 0);
  const claims = [...failing, ...references.flatMap(claimsFor)].filter(
    (claim, n, all) =>
      all.findIndex(({ label }) => label === claim.label) === n &&
      right.every((sighting) => faultsOf(claim, sighting).length === 0),
  );
  const assertions: Assertion[] = [];
  const omitted: string[] = [];
  for (const claim of seen ? claims : []) {
    const catches = failing.includes(claim) ? "check" : undefined;
    const label = perlString(catches ? `check: ${claim.label}` : claim.label);
    const statement = isAboutStatement(claim) ? claim.subjects.statement : null;
    const unfinished = statement && !resultOf(stages[stage].moments[0], statement);
    const isAboutWaits = unfinished || claim.expected.state || claim.expected.processes;
    const finishes = catches && isAboutWaits ? stuckSessions(plan, stage) : [];
    if (finishes.length > 0) {
      assertions.push({ stage, lines: [], catches, finishes });
      continue;
    }
    const lines = linesFor(plan, claim, right[0] ?? seen, label);
    if (unfinished || lines.includes(null)) {
      omitted.push(claim.label);
      continue;
    }
    const { rows, row_count, sqlstate } = claim.expected;
    const reads = statement && {
      statement,
      rows: (rows ?? row_count) !== undefined,
      verbose: !/^(none|00000)$/i.test(String(sqlstate ?? "none")),
    };
    assertions.push({ stage, lines: lines as string[], catches, reads: reads ?? undefined });
  }
  return { assertions, omitted };
}

/** Whether an assertion would see the messages that the test itself writes to the WAL. */
export function countsDecodedRows(assertions: Assertion[]): boolean {
  return assertions.some(({ reads }) => reads?.rows && isDecoding(reads.statement));
}
