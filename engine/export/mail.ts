import { withoutModelLines, withoutStepNumbers } from "../analysis/trace/words";
import { groupBy } from "../core/collections";
import type { LogLine, RunResult } from "../core/result";
import { buildLabels, causeTitle, explainCause, findDifferences } from "../view";
import { counted, listed } from "../core/words";
import { ABSTRACTIONS, DISCLAIMER, leadIndex, type Report } from "./report";
import { asciiCopy, toAscii } from "./text/ascii";
import { differingOutcomes } from "../analysis/compare/outcomes";
import {
  costRows,
  describeBuild,
  describeMissedHolds,
  describeScope,
  isCluster,
  outcomeOf,
} from "./text/findings";
import {
  columns,
  indent,
  oneLine,
  paragraphs,
  psqlTable,
  sentence,
  wrap,
  wrapSql,
} from "./text/layout";
import { logLines, slotTable, statementOutput } from "./text/server-output";
import { tellSteps, type Telling } from "./text/steps";

const WIDTH = 72;
const INDENTED = WIDTH - 2;
const LONGEST_LOG = 40;

function prose(text: string): string[] {
  return wrap(text, WIDTH);
}

function bullets(items: string[]): string[] {
  return items.flatMap((item) => wrap(item, WIDTH, "- "));
}

function introduced(lead: string, lines: string[]): string[] {
  return lines.length > 0 ? [...prose(lead), "", ...lines] : [];
}

/** A report in the order that pgsql-hackers expects, in plain ASCII within 72 columns. */
export function writeMail(report: Report): string {
  const lead = leadIndex(report.results);
  const { scenario, results, runs } = asciiCopy({
    scenario: report.scenario,
    results: report.results,
    runs: report.runs,
  });
  const run = runs[lead];
  const telling = tellSteps(run, WIDTH);
  const before = paragraphs(
    wrap(scenario.title, WIDTH, "Subject: ", " "),
    ["Hi,"],
    symptom(results, lead, run),
    settings(scenario, run),
    introduced(
      `Steps${run.verdict === "violated" ? " to reproduce" : ""}, on ${run.build}:`,
      telling.lines,
    ),
  );
  const after = paragraphs(
    output(run),
    cause(run, telling),
    results.length > 1 ? comparison(runs, lead) : [],
    introduced("Outcome per build:", results.flatMap(outcome)),
    introduced("What the model follows:", bullets(provenance(results))),
    introduced("Not covered:", bullets(notCovered(results))),
    scenario.source ? wrap(`See also: ${scenario.source}`, WIDTH) : [],
  );
  // Only lines of the server's log may run past the margin.
  const fitted = (lines: string[]): string[] =>
    lines.map(toAscii).flatMap((line) => line.match(new RegExp(`.{1,${WIDTH}}`, "g")) ?? "");
  return `${paragraphs(fitted(before), serverLog(run, telling).map(toAscii), fitted(after)).join("\n")}\n`;
}

function symptom(results: RunResult[], lead: number, { build, violations }: RunResult): string[] {
  const named = (wanted: (result: RunResult) => boolean): string =>
    listed(results.filter(wanted).map((result) => result.build));
  const proved = named((result) => result.verdict === "holds" && result.mode === "explore");
  const passed = named((result) => result.verdict === "holds" && result.mode === "run");
  const unknown = named((result) => result.verdict === "incomplete");
  const alsoFails = named((result) => result.verdict === "violated" && result !== results[lead]);
  const harms = [...groupBy(violations, ({ invariant }) => invariant)]
    .filter(([invariant], n) => n === 0 || invariant !== "check")
    .map(([, [{ message }]]) => withoutModelLines(message));
  const summary = [
    alsoFails && `It also fails on ${alsoFails}.`,
    proved && `No interleaving of this scenario goes wrong on ${proved}.`,
    passed && `Nothing goes wrong in this one schedule on ${passed}.`,
    unknown && `There is no verdict for ${unknown}.`,
    DISCLAIMER,
  ];
  return paragraphs(
    violations.length > 0
      ? introduced(
          `On ${build}, the steps below lead to this:`,
          indent(paragraphs(...harms.map((message) => wrap(sentence(message), INDENTED)))),
        )
      : [],
    prose(summary.join(" ")),
  );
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

function comparison(runs: RunResult[], lead: number): string[] {
  const stories = runs
    .filter((_, n) => n !== lead)
    .map((other) => {
      const [{ behaviour }] = findDifferences([runs[lead], other]);
      const story = behaviour?.text.slice(`On ${other.build}, `.length) ?? "nothing changes.";
      return { build: other.build, story: withoutStepNumbers(story) };
    });
  const told = [...groupBy(stories, ({ story }) => story)].map(([story, alike]) =>
    prose(`With the same steps on ${listed(alike.map(({ build }) => build))}, ${story}`),
  );
  const labels = buildLabels(runs.map(({ build }) => build));
  const outcomes = differingOutcomes(runs)
    .filter(({ values }) => new Set(values.map(withoutPositions)).size > 1)
    .map(({ subject, values }) => [
      ...wrap(subject, INDENTED),
      ...values.flatMap((value, n) => wrap(`${labels[n]}: ${value}`, INDENTED, "  ", "    ")),
    ]);
  const header = ["", ...labels];
  const plain = columns([header, ...costRows(runs)]);
  const fits = plain.every((line) => line.length <= INDENTED);
  return paragraphs(
    ...told,
    introduced("What ends differently:", indent(paragraphs(...outcomes))),
    introduced(
      "Costs of these steps, counted in the model:",
      indent(fits ? plain : psqlTable(header, costRows(runs), INDENTED)),
    ),
  );
}

/** A slot that merely stands elsewhere has not fared differently. */
function withoutPositions(outcome: string): string {
  return outcome.replace(/restart_lsn \S+/, "");
}

function outcome(result: RunResult): string[] {
  const bounds =
    result.mode === "run" && result.verdict !== "incomplete" ? "" : describeScope(result);
  return bullets([`${result.build}: ${outcomeOf(result)}. ${bounds}`]);
}

function provenance(results: RunResult[]): string[] {
  return [...new Set(results.flatMap(({ buildInfo }) => describeBuild(buildInfo)))].map(sentence);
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
    return `${counted(missed.length, "line")} of ${patch} never ran${where}`;
  });
}

function notCovered(results: RunResult[]): string[] {
  const scripted = results.some(({ mode }) => mode === "run");
  return [
    ...results.flatMap((result) => {
      // Lines that never ran weaken a green verdict, and take nothing from a red one.
      const lines = result.verdict === "violated" ? [] : unexercised(result);
      const gaps = [...describeMissedHolds(result), ...lines];
      return gaps.length > 0 ? `On ${result.build}, ${gaps.join("; ")}.` : [];
    }),
    scripted
      ? "Other interleavings of these statements."
      : "Other statements, sessions and faults than this scenario's.",
    ABSTRACTIONS,
  ];
}
