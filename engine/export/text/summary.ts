import { outcomeOf } from "./findings";
import { costsOf, WAL_RETAINED } from "../../analysis/compare/costs";
import { notableOutcomes } from "../../analysis/compare/outcomes";
import { compareVerdicts, type Breach, type VerdictChange } from "../../analysis/compare/verdicts";
import { withoutModelLines } from "../../analysis/trace/words";
import type { RunResult } from "../../core/result";
import { capitalized, counted, listed } from "../../core/words";
import { changedLineSummary, describeAlteredChecks, qualifiersOf } from "../../view/qualifiers";
import { takesSameSchedule, type Report } from "../report";
import { sentence } from "./layout";
import { nameAdded } from "./names";

const MOST_DIFFERENCES = 2;
const LONGEST_VALUE = 100;

/** The result in a paragraph for each build after the first, or in one if there is no other. */
export function summarize(report: Report): string[] {
  const { results, missing } = report;
  const judged = compareVerdicts(results).map((change) => {
    const [verdict, differences] = [verdictOn(report, change), differencesOf(report, change)];
    const decides = change.fixed.length + change.introduced.length > 0;
    const told = decides ? [verdict, ...differences] : [...differences, verdict];
    return [...told, ...doubtsOn(results[change.other])];
  });
  return [
    ...(results.length === 1 ? [[...verdictAlone(results[0]), ...doubtsOn(results[0])]] : judged),
    missing.map(({ build, reason }) => `There is no result for ${build}: ${reason}`),
  ]
    .filter((sentences) => sentences.length > 0)
    .map((sentences) => withoutModelLines(sentences.map(sentence).join(" ")));
}

/** Each build's verdict with its qualifiers, for an export that has room for no more. */
export function verdictLines({ results, missing }: Report): string[] {
  return [
    ...results.map((result) => [`${result.build}: ${outcomeOf(result)}`, ...qualifiersOf(result)]),
    ...missing.map(({ build, reason }) => [`${build}: no result`, capitalized(reason)]),
  ].map((sentences) => sentences.map(sentence).join(" "));
}

function doubtsOn(result: RunResult): string[] {
  const lines = changedLineSummary(result);
  return [...describeAlteredChecks(result.buildInfo), ...(lines ? [`The patch has ${lines}`] : [])];
}

function verdictAlone({ build, verdict, mode, scope }: RunResult): string[] {
  if (verdict === "violated") return [];
  if (verdict === "incomplete") return [`There is no verdict for ${build}`, ...scope];
  return mode === "explore"
    ? [`No interleaving of this scenario breaks an invariant on ${build}`]
    : [`This one schedule breaks no invariant on ${build}; others were not tried`];
}

function verdictOn({ results, patches }: Report, change: VerdictChange): string {
  const [base, other] = [results[change.base], results[change.other]];
  const added = nameAdded(
    base.buildInfo,
    other.buildInfo,
    patches.map(({ name }) => name),
  );
  const names = (breaches: Breach[]): string => listed(breaches.map(({ invariant }) => invariant));
  const s = added?.plural ? "" : "s";
  const { fixed, introduced, unchanged, open, exhaustive } = change;
  const clauses = [
    introduced.length > 0 ? `break${s} ${names(introduced)}` : [],
    fixed.length > 0 ? `fix${s && "es"} ${names(fixed)}` : [],
    unchanged.length > 0 ? `leave${s} ${names(unchanged)} broken` : [],
  ].flat();
  const subject = added?.text ?? `${other.build}, compared with ${base.build},`;
  const doubt = open.at(0);
  if (clauses.length === 0 && doubt)
    return `There is no verdict on ${subject.replace(/,$/, "")}. ${doubt.reason}`;
  const scope = exhaustive ? "Over all interleavings of this scenario" : "In this one schedule";
  const neither = added
    ? `no invariant is broken on ${base.build}, with or without ${added.text}`
    : `neither ${base.build} nor ${other.build} breaks an invariant`;
  return [
    `${scope}, ${clauses.length > 0 ? `${subject} ${listed(clauses)}` : neither}.`,
    exhaustive ? [] : "Other schedules were not tried.",
    open.map(({ invariants, reason }) => {
      const what =
        invariants.length > 0 && invariants.length <= 3 ? listed(invariants) : "the rest";
      return `There is no answer for ${what}. ${reason}`;
    }),
  ]
    .flat()
    .join(" ");
}

/** An outcome that breaks no invariant is often a patch's whole point. */
function differencesOf(
  report: Report,
  { base, other, fixed, introduced }: VerdictChange,
): string[] {
  if (![base, other].every((n) => takesSameSchedule(report, n))) return [];
  const pair = [report.runs[base], report.runs[other]];
  const [was, is] = pair.map(({ build }) => build);
  const [before, after] = costsOf(pair).find(({ name }) => name === WAL_RETAINED)!.values;
  const outcomes = fixed.length + introduced.length > 0 ? [] : notableOutcomes(pair);
  const told = outcomes
    .slice(0, MOST_DIFFERENCES)
    .map(({ subject, values }) =>
      values.every(({ length }) => length <= LONGEST_VALUE)
        ? `${capitalized(subject)} ends as [${values[1]}] on ${is}, and as [${values[0]}] on ${was}`
        : `${capitalized(subject)} ends differently, as shown below`,
    );
  const wal = `With the steps below, ${is} keeps ${counted(after, "WAL segment")} where ${was} keeps ${before}`;
  return [
    ...(before === after ? [] : [wal]),
    ...told,
    ...(outcomes.length > told.length ? ["More differences are listed below"] : []),
  ];
}
