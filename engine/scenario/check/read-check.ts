import { refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import type { CheckOperation } from "../../core/program";
import type { StatementResult } from "../../core/result";
import type { Reading } from "../read-steps";
import { type CheckPart, type CheckStep, type SqlStep, type Step, allSteps } from "../scenario";
import type { Field } from "../yaml/field";
import { type Assertions, STATEMENT_KEYS, type Subjects, judge, wordsOf } from "./judge";
import { fitsPattern } from "./matching";
import { variantFor } from "./per-build";

type Judged = Pick<Subjects, "statement" | "result">;

const NO_STATEMENT: Judged = { statement: null, result: () => "no statement has run" };

/** `check` has passed its schema. `node` is null unless the step gives one. */
export function readCheck(
  check: Field,
  node: string | null,
  earlier: Step[],
  reading: Reading,
): Pick<CheckStep, "perBuild" | "isMeantFor" | "partsFor" | "forBuild"> {
  refuseCurlyQuotes(check);
  const variants = [...(check.children.get("per_build")?.children.values() ?? [])].map((field) => ({
    patterns: readBuildPatterns(field.key!, reading.builds),
    part: readPart(
      field,
      field.children.get("session") ?? check.children.get("session"),
      node,
      earlier,
      reading,
    ),
  }));
  const asserted = [...check.children.keys()].filter(
    (key) => key !== "session" && key !== "per_build",
  );
  if (asserted.length + variants.length === 0) refuse(check.keyRange, "this check asserts nothing");
  const common = readPart(check, check.children.get("session"), node, earlier, reading);
  const partsFor: CheckStep["partsFor"] = (build) => {
    const variant = variantFor(variants, build, reading.builds);
    return variant ? [common, variant.part] : [common];
  };
  const forBuild: CheckStep["forBuild"] = (build) => {
    const parts = partsFor(build);
    return {
      kind: "check",
      reads: readsOf(parts),
      judge: (seen) => parts.flatMap(({ expected, subjects }) => judge(expected, subjects, seen)),
    };
  };
  const isMeantFor: CheckStep["isMeantFor"] = (build) =>
    variantFor(variants, build, reading.builds) !== null;
  return { perBuild: variants.length > 0, isMeantFor, partsFor, forBuild };
}

function readsOf(parts: CheckPart[]): CheckOperation["reads"] {
  const has = (...keys: (keyof Assertions)[]): boolean =>
    parts.some(({ expected }) => keys.some((key) => expected[key] !== undefined));
  return {
    nodes: has("state", "wal", "slots", "received"),
    processes: has("processes"),
    costs: has("costs"),
    statements: parts.flatMap(({ subjects }) => subjects.statement?.range ?? []),
    logWords: parts.flatMap(({ expected }) =>
      [expected.log ?? [], expected.no_log ?? []].flat().map(wordsOf),
    ),
  };
}

/** No server prints them, so `log` would always fail and `no_log` always pass. Rows are the user's. */
function refuseCurlyQuotes(field: Field): void {
  if (typeof field.value === "string" && /[\u2018-\u201e]/.test(field.value))
    refuse(field.range, "no message has curly quotes; use ' or \"");
  for (const [key, child] of field.children) if (key !== "rows") refuseCurlyQuotes(child);
}

/** A misspelt key would match no build, and its assertions would silently never run. */
function readBuildPatterns(key: Field, builds: string[]): string[] {
  return [...key.text.matchAll(/[^,\s][^,]*/g)].map(({ 0: written, index }) => {
    const pattern = written.trim();
    const known =
      /^(?:otherwise|master|\d+\.(?:\d+|\*))$/.test(pattern) ||
      builds.some((build) => fitsPattern(build, pattern));
    if (known) return pattern;
    const unknown = unknownName(
      "build",
      shorten(pattern),
      [...builds, "otherwise"],
      key.slice(index, index + pattern.length),
    );
    return reject({
      ...unknown,
      message: `${unknown.message}; per_build takes the builds of compare and expect`,
    });
  });
}

function readPart(
  field: Field,
  session: Field | undefined,
  node: string | null,
  earlier: Step[],
  { symbols, problems }: Reading,
): CheckPart {
  const place = { node: node ?? symbols.nodes[0] };
  for (const each of field.children.get("processes")?.children.values() ?? []) {
    symbols.expectProcess(each.key!.named, place, true);
  }
  for (const each of field.children.get("slots")?.children.values() ?? []) {
    symbols.expectSlot(each.key!.named);
    symbols.references.slotColumns.push(
      ...[...each.children.values()].map(({ key }) => key!.named),
    );
  }
  for (const { key } of field.children.get("received")?.children.values() ?? []) {
    symbols.nodeOfClient(key!.named);
    symbols.watchedClients.add(key!.text);
  }
  for (const line of ["log", "no_log"].flatMap((key) => field.children.get(key)?.items ?? [])) {
    if (line.children.has("node")) symbols.node(line.at("node").named);
  }
  const sqlstate = field.children.get("sqlstate");
  if (sqlstate && !/^(?:none|[0-9a-z]{5}|[0-9a-z]{2}\*)$/i.test(sqlstate.text)) {
    refuse(
      sqlstate.range,
      "sqlstate takes five characters, as in 55000, or none; error takes a message",
    );
  }
  const asking = STATEMENT_KEYS.map((key) => field.children.get(key)).find(Boolean);
  const statement =
    asking && !problems.any ? findStatement(asking, session, node, earlier) : NO_STATEMENT;
  return {
    expected: field.value as Assertions,
    subjects: { node: place.node, logNode: node, ...statement },
  };
}

/** The statement is the last one written, so that one that is still blocked cannot pass for an older one. */
function findStatement(
  asking: Field,
  session: Field | undefined,
  node: string | null,
  earlier: Step[],
): Judged {
  const wanted = (step: Step): step is SqlStep =>
    step.kind === "sql" &&
    (node ?? step.node) === step.node &&
    (session?.text ?? step.session) === step.session;
  const holder = earlier.findLast((step) =>
    step.kind === "race" ? allSteps([step]).some(wanted) : wanted(step),
  );
  const candidates = allSteps(holder ? [holder] : []).filter(wanted);
  const step = candidates.at(-1);
  if (!step) {
    const names = allSteps(earlier).flatMap((each) => (each.kind === "sql" ? each.session : []));
    if (session && !names.includes(session.text))
      reject(unknownName("session", shorten(session.text), names, session.range));
    refuse(asking.keyRange, `no statement${node ? ` on ${node}` : ""} comes before this check`);
  }
  if (candidates.some((each) => each.session !== step.session)) {
    refuse(
      asking.keyRange,
      `several lanes of the race run SQL; say which to judge with "session: LANE"`,
    );
  }
  const statement = step.statements.at(-1)!;
  const { text, range } = statement;
  const isIt = (result: StatementResult): boolean =>
    result.node === step.node &&
    result.session === step.session &&
    result.range?.line === range.line &&
    result.range.column === range.column;
  return {
    statement,
    result: (results) => results.findLast(isIt) ?? `"${shorten(text)}" has not finished`,
  };
}
