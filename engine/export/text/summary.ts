import { breachesOf, outcomeOf } from "./findings";
import { costsOf, WAL_RETAINED } from "../../analysis/compare/costs";
import { notableOutcomes } from "../../analysis/compare/outcomes";
import { compareVerdicts, type Breach, type VerdictChange } from "../../analysis/compare/verdicts";
import { withoutModelLines } from "../../analysis/trace/words";
import { groupBy } from "../../core/collections";
import { withoutLsnPadding } from "../../core/lsn";
import type { RunResult } from "../../core/result";
import { capitalized, counted, listed } from "../../core/words";
import { changedLineSummary, describeAlteredChecks, qualifiersOf } from "../../view/qualifiers";
import { takesSameSchedule, type Report } from "../report";
import { sentence } from "./layout";
import { nameAdded } from "./names";

const MOST_DIFFERENCES = 2;
const LONGEST_VALUE = 100;

export interface Passage {
  text: string;
  /** The violations or outcomes that `text` introduces. */
  quoted: string[];
}

/** The result, as a report opens with it: what each build after the first changes. */
export function summarize(report: Report): Passage[] {
  const { results, missing } = report;
  const changes = compareVerdicts(results);
  const judged = changes.flatMap((change) => {
    const { fixed, introduced, open } = change;
    const decides = fixed.length + introduced.length + open.length > 0;
    const [verdict, differences] = [
      verdictOn(report, change),
      differencesOf(report, change, decides),
    ];
    return [
      ...(decides ? [...verdict, ...differences] : [...differences, ...verdict]),
      plain(doubtsOn(results[change.other])),
    ];
  });
  return withoutRepeats([
    ...(results.length === 1 ? [...verdictAlone(results[0]), plain(doubtsOn(results[0]))] : judged),
    plain([
      ...(changes.every(({ exhaustive }) => exhaustive)
        ? []
        : ["This is one schedule, and others were not tried"]),
      ...missing.map(({ build, reason }) => `There is no result for ${build}: ${reason}`),
    ]),
  ]);
}

/** Faults that were just quoted are not quoted again, and sentences that quote nothing run on. */
function withoutRepeats(passages: Passage[]): Passage[] {
  const kept: Passage[] = [];
  let last = "";
  for (const passage of passages.filter(({ text }) => text)) {
    const harms = withoutLsnPadding(passage.quoted.join());
    const text = passage.text.replace(/\b(?:this|these) (faults?)\b(.*):$/, "the same $1$2.");
    const next = harms === last && text !== passage.text ? plain([text]) : passage;
    const runsOn = next.quoted.length === 0 && kept.at(-1)?.quoted.length === 0;
    kept.push(runsOn ? plain([kept.pop()!.text, next.text]) : next);
    last = harms || last;
  }
  return kept;
}

/** Each build's verdict with its qualifiers, for an export that has room for no more. */
export function verdictLines({ results, missing }: Report): string[] {
  return [
    ...results.map((result) => [
      `${result.build}: ${outcomeOf(result)}`,
      ...(result.verdict === "incomplete" ? result.scope : (result.remarks ?? [])),
      ...qualifiersOf(result),
    ]),
    ...missing.map(({ build, reason }) => [`${build}: no result`, capitalized(reason)]),
  ].map((sentences) => plain(sentences).text);
}

function plain(sentences: string[]): Passage {
  return { text: withoutModelLines(sentences.map(sentence).join(" ")), quoted: [] };
}

/** One message for each invariant. A failed check only repeats what a broken invariant says. */
function quoting(breaches: Breach[], lead: (faults: string) => string): Passage[] {
  const harms = breaches.filter(({ invariant }) => invariant !== "check");
  const quoted = [
    ...groupBy(harms.length > 0 ? harms : breaches, ({ invariant }) => invariant),
  ].map(
    ([invariant, [{ message }]]) =>
      plain([invariant === "check" ? `A check fails: ${message}` : message]).text,
  );
  return quoted.length > 0
    ? [{ text: `${lead(quoted.length > 1 ? "these faults" : "this fault")}:`, quoted }]
    : [];
}

function doubtsOn(result: RunResult): string[] {
  const lines = changedLineSummary(result);
  return [...describeAlteredChecks(result.buildInfo), ...(lines ? [`The patch has ${lines}`] : [])];
}

function verdictAlone(result: RunResult): Passage[] {
  const { build, verdict, mode, scope, violations } = result;
  if (verdict === "incomplete") return [plain([`There is no verdict for ${build}`, ...scope])];
  if (verdict === "violated")
    return [
      ...quoting(violations, () => `On ${build}, the steps below lead to this`),
      ...quoting(
        breachesOf(result).slice(violations.length),
        () => "Other interleavings lead to this",
      ),
    ];
  const holds =
    mode === "explore"
      ? `No interleaving of the statements below breaks an invariant on ${build}`
      : `This one schedule breaks no invariant on ${build}; others were not tried`;
  return [plain([holds])];
}

function verdictOn({ results, patches }: Report, change: VerdictChange): Passage[] {
  const { fixed, introduced, unchanged, open, exhaustive } = change;
  const [base, other] = [results[change.base], results[change.other]];
  const added = nameAdded(
    base.buildInfo,
    other.buildInfo,
    patches.map(({ name }) => name),
  );
  const name = added?.text ?? other.build;
  const subject = added ? capitalized(name) : name;
  const s = added?.plural ? "" : "s";
  const where = (some: string): string =>
    exhaustive ? `in ${some} interleaving of the statements below` : "with the steps below";
  // One schedule, which the patch may only have blocked, proves no fix.
  const cures = exhaustive ? `fix${s && "es"}` : `avoid${s}`;
  const news = [
    ...quoting(
      introduced,
      (faults) =>
        `${subject} introduce${s} ${faults}, which ${base.build} does not have ${where("any")}`,
    ),
    ...quoting(
      fixed,
      (faults) =>
        `${introduced.length > 0 ? (s ? "It" : "They") : subject} ${cures} ${faults} of ${base.build}, ${where("every")}`,
    ),
  ];
  const again = news.length > 0 ? (s ? "the patch" : "the patches") : name;
  const both = added
    ? `With or without ${again}, ${base.build} has`
    : `Both ${base.build} and ${other.build} have`;
  const doubts = open.flatMap(({ breaches, undecidedOn, invariants, why }, n) => {
    const { build } = results[undecidedOn];
    const broken = build === base.build ? other : base;
    const known = quoting(breaches, (faults) => `${broken.build} has ${faults}`);
    const few = invariants.length > 0 && invariants.length <= 3;
    const rest = news.length + unchanged.length + n > 0 ? "the other invariants" : "any invariant";
    const what = known.length > 0 ? "that" : few ? listed(invariants) : rest;
    const isNew = !open.slice(0, n).some((earlier) => earlier.why === why);
    return [
      ...known,
      plain([`On ${build}, there is no verdict on ${what}`, ...(isNew ? [why] : [])]),
    ];
  });
  const told = [...news, ...quoting(unchanged, (faults) => `${both} ${faults}`)];
  if (told.length > 0) return [...told, ...doubts];
  if (open.length > 0) return [plain([`There is no verdict on ${name}`]), ...doubts];
  const none = added
    ? `With or without ${name}, ${base.build} breaks no invariant`
    : `Neither ${base.build} nor ${other.build} breaks an invariant`;
  return [plain([`${none} ${where("any")}`])];
}

/** An outcome that breaks no invariant is often a patch's whole point. */
function differencesOf(
  report: Report,
  { base, other }: VerdictChange,
  onlyWal: boolean,
): Passage[] {
  if (![base, other].every((n) => takesSameSchedule(report, n))) return [];
  const pair = [report.runs[base], report.runs[other]];
  const [was, is] = pair.map(({ build }) => build);
  const [before, after] = costsOf(pair).find(({ name }) => name === WAL_RETAINED)!.values;
  const wal = `In the schedule below, ${is} keeps ${counted(after, "WAL segment")} where ${was} keeps ${before}`;
  const outcomes = onlyWal ? [] : notableOutcomes(pair);
  const told = outcomes.slice(0, MOST_DIFFERENCES).map(({ subject, values }): Passage =>
    values.every(({ length }) => length <= LONGEST_VALUE)
      ? {
          text: `${capitalized(subject)} ends differently:`,
          quoted: values.map((value, n) => `${pair[n].build}: ${value}`),
        }
      : plain([`${capitalized(subject)} ends differently, as shown below`]),
  );
  return [
    plain(before === after ? [] : [wal]),
    ...told,
    plain(outcomes.length > told.length ? ["More differences are listed below"] : []),
  ];
}
