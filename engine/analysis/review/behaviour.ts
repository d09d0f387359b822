// Ordinary outcomes that differ between two runs of one script.
import { groupBy } from "../../core/collections";
import { segmentOf, withoutLsnPadding } from "../../core/lsn";
import type { LogLine, NodeView, StatementResult, Value } from "../../core/result";
import { counted, listed } from "../../core/words";
import { withoutModelLines } from "../trace/words";
import type { Run } from "./probe";
import type { BehaviourChange } from "./types";

export interface Difference extends Pick<BehaviourChange, "kind" | "subject" | "before" | "after"> {
  /** Equal for the same difference in another scenario, on another slot or at another LSN. */
  key: string;
}

const SHOWN_ROWS = 4;

function differ(
  kind: Difference["kind"],
  key: string,
  subject: string,
  values: string[],
): Difference[] {
  const [before, after] = values;
  if (withoutLsnPadding(before) === withoutLsnPadding(after)) return [];
  return [{ kind, key: `${kind} ${key}`, subject, before, after }];
}

function generalised(text: string): string {
  return text.replace(/"[^"]*"|'[^']*'|[\dA-F]+\/[\dA-F]+|\d+/g, "#");
}

function shown(value: Value | undefined): string {
  return value === null || value === undefined ? "NULL" : `${value}`;
}

function outcomeOf(result: StatementResult | undefined): string {
  if (!result) return "does not return";
  if (!result.error) return "succeeds";
  const { code, message, detail, hint } = result.error;
  return [`ERROR ${code}: ${message}`, detail && `DETAIL: ${detail}`, hint && `HINT: ${hint}`]
    .filter(Boolean)
    .join(" ");
}

function compareStatement(subject: string, pair: (StatementResult | undefined)[]): Difference[] {
  const [old, next] = pair;
  const what = /pg_\w+/.exec(subject)?.[0] ?? generalised(subject);
  if (!old || !next) return differ("wait", what, subject, pair.map(outcomeOf));
  if (old.error || next.error) {
    const outcomes = pair.map(outcomeOf);
    return differ("error", outcomes.map(generalised).join(), subject, outcomes);
  }
  const only = (one: StatementResult, other: StatementResult): string => {
    const names = one.columns.filter((name) => !other.columns.includes(name));
    return (
      counted(one.columns.length, "column") + (names.length > 0 ? `, with ${listed(names)}` : "")
    );
  };
  const cells = ({ rows, columns }: StatementResult, name: string): string => {
    const values = rows.map((row) => shown(row[columns.indexOf(name)]));
    const more = values.length > SHOWN_ROWS ? ` (${counted(values.length, "row")})` : "";
    return values.slice(-SHOWN_ROWS).join("; ") + more;
  };
  const counts = [old, next].map(({ rows }) => counted(rows.length, "row"));
  if (counts[0] !== counts[1]) return differ("result", what, subject, counts);
  return [
    ...differ("column", what, subject, [only(old, next), only(next, old)]),
    ...old.columns
      .filter((name) => next.columns.includes(name))
      .flatMap((name) =>
        differ("result", `${what} ${name}`, `${name || "The result"} of ${subject}`, [
          cells(old, name),
          cells(next, name),
        ]),
      ),
  ];
}

function compareStatements(runs: Run[]): Difference[] {
  const [old, next] = runs.map(({ results }) =>
    groupBy(results, ({ node, session, sql }) => JSON.stringify([node, session, sql])),
  );
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) => {
    const lists = [old.get(key) ?? [], next.get(key) ?? []];
    return lists[lists[0].length >= lists[1].length ? 0 : 1].flatMap(({ sql }, index) =>
      compareStatement(
        sql,
        lists.map((list) => list.at(index)),
      ),
    );
  });
}

function compareNode(name: string, views: NodeView[], isAlone: boolean): Difference[] {
  const states = views.map(({ state }) => state);
  if (states[0] !== states[1] || states[0] === "down")
    return differ("wait", "node", `The state of ${name}`, states);
  const on = isAlone ? "" : ` on ${name}`;
  const kept = views.map(({ wal_end_lsn, oldest_segment }) =>
    counted(segmentOf(wal_end_lsn) - oldest_segment + 1, "segment"),
  );
  const names = new Set(views.flatMap(({ slots }) => slots.map(({ slot_name }) => slot_name)));
  return [
    ...differ("wal", "kept", `The WAL kept${on}`, kept),
    ...[...names].flatMap((slot) => {
      const [old, next] = views.map(({ slots }) => slots.find((it) => it.slot_name === slot));
      const subject = `slot "${slot}"${on}`;
      if (!old || !next)
        return differ(
          "slot",
          "exists",
          `The ${subject}`,
          [old, next].map((it) => (it ? "exists" : "does not exist")),
        );
      const label = (column: string): string => column.replace(/^disk_/, "The saved ");
      return Object.keys(old)
        .filter((column) => column in next)
        .flatMap((column) =>
          differ("slot", column, `${label(column)} of ${subject}`, [
            shown(old[column]),
            shown(next[column]),
          ]),
        );
    }),
  ];
}

function compareNodes([old, next]: Record<string, NodeView>[]): Difference[] {
  const names = Object.keys(old).filter((name) => name in next);
  return names.flatMap((name) => compareNode(name, [old[name], next[name]], names.length === 1));
}

function textOf({ level, message, detail, hint }: LogLine): string {
  return [`${level}: ${message}`, detail && `DETAIL: ${detail}`, hint && `HINT: ${hint}`]
    .filter(Boolean)
    .join(" ");
}

/** Lines that only one log has, whatever their numbers. One that is reworded meets its old self. */
function compareLogs(runs: Run[]): Difference[] {
  const [old, next] = runs.map(({ log }) => {
    const lines = log
      .filter(({ level, process }) => level !== "ERROR" || process !== "client backend")
      .filter(({ message }) => !message.startsWith("notice triggered"));
    return new Map(
      lines
        .toReversed()
        .map((line) => [generalised(textOf(line)), line])
        .toReversed() as [string, LogLine][],
    );
  });
  const opening = ({ process, message }: LogLine): string =>
    `${process} ${generalised(message).slice(0, 24)}`;
  const [gone, come] = [
    [old, next],
    [next, old],
  ].map(([one, other]) =>
    groupBy(
      [...one].filter(([key]) => !other.has(key)).map(([, line]) => line),
      opening,
    ),
  );
  return [...new Set([...come.keys(), ...gone.keys()])].flatMap((key) => {
    const lines = [gone.get(key)?.[0], come.get(key)?.[0]];
    const subject = `The log of the ${(lines[0] ?? lines[1])!.process}`;
    return differ(
      "log",
      key,
      subject,
      lines.map((line) => (line ? textOf(line) : "no such line")),
    );
  });
}

function compareWarnings(runs: Run[]): Difference[] {
  const names = new Set(runs.flatMap(({ warnings }) => warnings.map(({ name }) => name)));
  return [...names].flatMap((name) => {
    const found = runs.map(({ warnings }) => warnings.find((warning) => warning.name === name));
    if (found.every(Boolean)) return [];
    const texts = found.map((warning) => warning?.message ?? "does not arise");
    return differ("warning", name, `The dangerous state ${name}`, texts);
  });
}

/** The invariants that only one of the runs breaks. */
export function differentBreaches(runs: Run[]): Difference[] {
  const names = new Set(
    runs.flatMap(({ violations }) => violations.map(({ invariant }) => invariant)),
  );
  return [...names].flatMap((name) => {
    const found = runs.map(({ violations }) =>
      violations.find(({ invariant }) => invariant === name),
    );
    if (found.every(Boolean)) return [];
    const texts = found.map((it) => (it ? `broken: ${withoutModelLines(it.message)}` : "kept"));
    return differ("schedule", name, `The invariant ${name}, in this one schedule,`, texts);
  });
}

/** The first of each key. What is listed early tends to explain what follows. */
export function differencesOf(runs: Run[]): Difference[] {
  const [old, next] = runs;
  const statements = compareStatements(runs);
  const all = [
    ...statements.filter(({ kind }) => kind !== "result"),
    ...old.phases.flatMap(({ nodes }, index) => compareNodes([nodes, next.phases[index].nodes])),
    ...compareLogs(runs),
    ...statements.filter(({ kind }) => kind === "result"),
    ...compareNodes([old.nodes, next.nodes]),
    ...compareWarnings(runs),
  ];
  return [...groupBy(all, ({ key }) => key).values()].map(([first]) => first);
}
