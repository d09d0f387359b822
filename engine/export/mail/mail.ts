import { summarize } from "../text/summary";
import { namesForList } from "../text/names";
import { causeTitle, explainCause } from "../../analysis/cause/cause";
import { withoutModelLines } from "../../analysis/trace/words";
import { groupBy } from "../../core/collections";
import type { LogLine, RunResult } from "../../core/result";
import { counted, listed, indent } from "../../core/words";
import { baseName, qualifiersOf } from "../../view/qualifiers";
import { ABSTRACTIONS, disclaimerOf, leadIndex, type Report } from "../report";
import { asciiCopy } from "../text/ascii";
import {
  describeBuild,
  describeMissedHolds,
  describeScope,
  isCluster,
  outcomeOf,
} from "../text/findings";
import { oneLine, paragraphs, psqlTable, sentence, wrap, wrapSql } from "../text/layout";
import { logLines, slotTable, statementOutput } from "../text/server-output";
import { tellSteps, type Telling } from "../text/steps";
import { comparison, modelDiffs } from "./comparison";
import { bullets, finishMail, INDENTED, introduced, prose, WIDTH } from "./format";

const LONGEST_LOG = 40;

/** A report in the order that pgsql-hackers expects, in plain ASCII within 72 columns. */
export function writeMail(original: Report): string {
  const report = forList(original);
  const { scenario, results, runs } = report;
  const lead = leadIndex(results);
  const run = runs[lead];
  const telling = tellSteps(run, WIDTH);
  const isOneOfMany = results[lead].mode === "explore" && run.verdict !== "violated";
  const steps = run.verdict === "violated" ? "Steps to reproduce" : "Steps";
  return finishMail(
    scenario.title,
    ...summarize(report).flatMap(({ text, quoted }) => [
      prose(text),
      ...quoted.map((harm) => indent(wrap(harm, INDENTED))),
    ]),
    prose(disclaimerOf(results.map(({ buildInfo }) => buildInfo))),
    settings(scenario, run),
    introduced(`${isOneOfMany ? "One of the schedules" : steps}, on ${run.build}:`, telling.lines),
    serverLog(run, telling),
    output(run),
    cause(run, telling),
    comparison(report),
    modelDiffs(report),
    introduced("Outcome per build:", results.flatMap(outcome)),
    introduced("What was judged:", bullets(provenance(results))),
    introduced("Not covered:", bullets(notCovered(results))),
    scenario.source ? prose(`See also: ${scenario.source}`) : [],
  );
}

/** In ASCII, so that widths are right, and with the builds named as the list would name them. */
function forList({ scenario, results, runs, missing, ...rest }: Report): Report {
  const names = namesForList(results.map(({ buildInfo }) => buildInfo));
  const renamed = (all: RunResult[]): RunResult[] =>
    all.map((one, n) => ({ ...one, build: names[n] }));
  const nameOf = (build: string): string =>
    names[results.findIndex((one) => one.build === build)] ?? build;
  return {
    ...rest,
    ...asciiCopy({ scenario, missing, results: renamed(results), runs: renamed(runs) }),
    diffs: rest.diffs.map((diff) => ({ ...diff, from: nameOf(diff.from), to: nameOf(diff.to) })),
  };
}

/** What every node starts with, unless the scenario says otherwise. */
const STARTING_SETTINGS = {
  wal_level: "logical",
  wal_segment_size: "1MB",
  max_slot_wal_keep_size: "-1",
  autovacuum: "off",
};

function settings({ nodes }: Report["scenario"], run: RunResult): string[] {
  const lines = nodes.map(({ name, follows, settings: given }) => {
    const values = {
      ...(follows
        ? { hot_standby_feedback: "on", primary_slot_name: `'${name}'` }
        : STARTING_SETTINGS),
      ...Object.fromEntries(
        given.map(({ name, text }) => [name, /^[\w.-]+$/.test(text) ? text : `'${text}'`]),
      ),
    };
    const assignments = Object.entries(values).flatMap(([key, value]) =>
      wrap(`${key} = ${value}`, INDENTED - 2),
    );
    if (!isCluster(run)) return assignments;
    return [
      ...wrap(follows ? `${name}, a hot standby of ${follows}:` : `${name}:`, INDENTED),
      ...indent(assignments),
    ];
  });
  return introduced(
    "Settings (and no timed checkpoints or standby snapshots):",
    indent(paragraphs(...lines)),
  );
}

/** What leads up to a violation is left out unless it is an error, and so is decoding's chatter. */
function tellingLog(run: RunResult, { numberOf }: Telling): LogLine[] {
  const log = run.log.filter(({ level }) => !level.startsWith("DEBUG"));
  const cause = explainCause(run);
  if (!cause) return log;
  const [first, last] = [cause.links[0], cause.links.at(-1)!].map(({ step }) => numberOf(step));
  const nodes = new Set(cause.links.map(({ process }) => run.trace.processes[process].node));
  return log.filter(({ node, level, process, step }) => {
    if (!nodes.has(node)) return !["LOG", "FATAL"].includes(level);
    const from = process === "client backend" ? last : first;
    return level !== "LOG" || numberOf(step ?? 0) >= from;
  });
}

function serverLog(run: RunResult, telling: Telling): string[] {
  const log = tellingLog(run, telling);
  const harm = run.violations[0]?.step ?? Infinity;
  const untilHarm = log.filter(({ step }) => (step ?? 0) <= harm).length;
  const first = Math.max(0, Math.min(untilHarm - LONGEST_LOG / 2, log.length - LONGEST_LOG));
  const shown = log.slice(first, first + LONGEST_LOG);
  const whole = run.log.every((line) => line.level.startsWith("DEBUG") || shown.includes(line));
  return paragraphs(
    ...Object.keys(run.nodes).map((node) =>
      introduced(
        `${whole ? "The" : "From the"} log${isCluster(run) ? ` of ${node}` : ""}:`,
        indent(shown.filter((line) => line.node === node).flatMap(logLines)),
      ),
    ),
  );
}

/** The statements that failed, the last one if it shows rows, and the slots that are left. */
function output(run: RunResult): string[] {
  const last = run.results.at(-1);
  const telling = run.results.filter(
    (result) =>
      result.error || (result === last && (result.columns.length > 1 || result.rows.length > 1)),
  );
  const statements = telling.map((result) => [
    ...wrapSql(result.sql, INDENTED, `${oneLine(result.session)}=# `),
    ...statementOutput(result, INDENTED),
  ]);
  const slots = Object.entries(run.nodes).map(([node, { state, slots }]) => {
    if (state === "down") return prose(`In the end, ${node} is down.`);
    const { header, rows } = slotTable(run, node);
    const lead = `In the end, pg_replication_slots${isCluster(run) ? ` on ${node}` : ""}`;
    if (slots.length === 0) return prose(`${lead} is empty.`);
    const note = header.includes("wal_present")
      ? " (wal_present is whether pg_wal has the segment of restart_lsn)"
      : "";
    return introduced(`${lead} shows${note}:`, indent(psqlTable(header, rows, INDENTED)));
  });
  return paragraphs(introduced("The sessions see:", indent(paragraphs(...statements))), ...slots);
}

function cause(run: RunResult, { renumber }: Telling): string[] {
  const found = explainCause(run);
  if (!found) {
    const warnings = new Set(run.warnings.map(({ message }) => sentence(message)));
    return introduced("Dangerous states on the way:", bullets([...warnings]));
  }
  const { summary, window, conditions } = found;
  return paragraphs(
    prose(`${causeTitle(found)}: ${renumber(summary)}`),
    window ? prose(renumber(window.text)) : [],
    introduced(
      conditions.length > 1 ? "It takes all of these:" : "It takes this:",
      bullets(conditions.map(renumber)),
    ),
  );
}

function outcome(result: RunResult): string[] {
  const saysAll = result.mode === "run" && result.verdict !== "incomplete";
  const bounds = saysAll ? (result.remarks ?? []).join(" ") : describeScope(result);
  const verdict = `${result.build}: ${outcomeOf(result)}`;
  const parts = [verdict, bounds, ...qualifiersOf(result)].filter(Boolean);
  return bullets([withoutModelLines(parts.map(sentence).join(" "))]);
}

function provenance(results: RunResult[]): string[] {
  const lines = results.flatMap(({ build, buildInfo }) => {
    const provenance = buildInfo.provenance.map((part) => {
      const name = part.kind === "base" && buildInfo.tree ? build.split("+")[0] : part.name;
      return { ...part, name: part.kind === "patch" ? baseName(name) : name };
    });
    return describeBuild({ ...buildInfo, provenance });
  });
  return [...new Set(lines)].map(sentence);
}

/** By function, since a reader has the C source and not the model's lines. */
function unexercised({ unexercised: lines, coverage = [] }: RunResult): string[] {
  return [...groupBy(lines, ({ patch }) => patch)].map(([patch, missed]) => {
    const functions = missed.flatMap(
      ({ file, line }) =>
        coverage.find((entry) => entry.file === file && entry.neverRan.includes(line))?.function ??
        [],
    );
    const names = [...new Set(functions)].map((name) => `${name}()`);
    const where = names.length > 0 ? `, in ${listed(names)}` : "";
    return `${counted(missed.length, "line")} of ${baseName(patch)} never ran${where}`;
  });
}

function notCovered(results: RunResult[]): string[] {
  const scripted = results.some(({ mode }) => mode === "run");
  return [
    ...results.flatMap((result) => {
      // Lines that never ran weaken a green verdict, and take nothing from a red one.
      const lines = result.verdict === "violated" || result.changedLines ? [] : unexercised(result);
      const gaps = [...describeMissedHolds(result), ...lines];
      return gaps.length > 0 ? `On ${result.build}, ${gaps.join("; ")}.` : [];
    }),
    scripted
      ? "Other interleavings of these statements."
      : "Other statements, sessions and faults than this scenario's.",
    ABSTRACTIONS,
  ];
}
