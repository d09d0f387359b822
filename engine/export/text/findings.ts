import { type Breach } from "../../analysis/compare/verdicts";
import type { BuildInfo } from "../../core/build";
import { groupBy } from "../../core/collections";
import type { HoldOutcome, RunResult } from "../../core/result";
import { costsOf } from "../../analysis/compare/costs";
import { lineRanges } from "../../view/line-ranges";
import { processName } from "../../analysis/trace/words";
import { counted, listed } from "../../core/words";

/** The violations of its trace, then the invariants that only other schedules break. */
export function breachesOf({ violations, invariants = [] }: RunResult): Breach[] {
  const shown = new Set(violations.map(({ invariant }) => invariant));
  const others = invariants.flatMap((entry) =>
    entry.status === "broken" && !shown.has(entry.invariant) ? entry : [],
  );
  return [...violations, ...others];
}

function brokenInvariants(result: RunResult): string[] {
  return [...new Set(breachesOf(result).map(({ invariant }) => invariant))];
}

/** `violated (wal-retained)`, `holds in every schedule`, ... */
export function outcomeOf(result: RunResult): string {
  if (result.verdict === "violated") return `violated (${brokenInvariants(result).join(", ")})`;
  if (result.verdict === "incomplete") return "incomplete";
  return result.mode === "explore" ? "holds in every schedule" : "holds in this one schedule";
}

export function describeSearch({ stats }: RunResult): string {
  const { states, seconds, preemptions } = stats;
  const witness =
    preemptions === undefined
      ? ""
      : `; the counterexample has ${counted(preemptions, "preemption")}`;
  return `${counted(states, "state")} in ${seconds.toFixed(1)} s${witness}`;
}

export function describeScope({ scope }: RunResult): string {
  return scope.join(" ");
}

/** Past this many, the changes that a build takes out share one line. */
const FEW_REVERTS = 2;

/** A line for each part of the build, with what it rests on. */
export function describeBuild({ provenance, tree }: BuildInfo): string[] {
  if (tree)
    return provenance.map(({ kind, name, note }) =>
      kind === "base" ? `${name}: ${note}` : `+${name}: ${note || "a C patch with no subject"}`,
    );
  const reverts = provenance.filter(({ kind }) => kind === "without");
  return provenance.flatMap(({ kind, name, note, evidence }) => {
    const text = note.replace(/\.$/, "");
    if (kind !== "without") return `${kind === "patch" ? "+" : ""}${name}: ${text} (${evidence})`;
    if (reverts.length <= FEW_REVERTS)
      return `~${name}: without the change "${text}" (${evidence})`;
    return name === reverts[0].name
      ? `without the changes ${listed(reverts.map((revert) => revert.name))}`
      : [];
  });
}

export function describeMissedHolds(result: RunResult): string[] {
  return result.holds
    .filter(({ outcome }) => outcome !== "reached")
    .map((hold) => describeMissedHold(result, hold));
}

function describeMissedHold({ trace }: RunResult, hold: HoldOutcome): string {
  const who = processName(trace, hold.process);
  const what = hold.outcome === "blocked" ? "was blocked on its way to" : "never reached";
  const kind = `${hold.optional ? "optional " : ""}${hold.kind === "fail" ? "failure" : "hold"}`;
  return `${who} ${what} ${hold.point} (${kind})`;
}

/** A line for each patch and file: `mine: slot/save.ts lines 4-6 and 9`. */
export function describeUnexercised({ unexercised }: Pick<RunResult, "unexercised">): string[] {
  return [...groupBy(unexercised, ({ patch, file }) => `${patch}: ${file}`)].map(
    ([where, list]) => {
      const ranges = lineRanges(list).map(({ line, last }) =>
        line === last ? `${line}` : `${line}-${last}`,
      );
      return `${where} ${list.length === 1 ? "line" : "lines"} ${listed(ranges)}`;
    },
  );
}

export function describeFindings(result: RunResult): string[] {
  return breachesOf(result).map(({ invariant, message }) => `${invariant}: ${message}`);
}

/** What keeps a verdict from meaning as much as it seems to. */
export function describeCaveats(result: RunResult): string[] {
  return [
    ...describeMissedHolds(result),
    // Those of a C patch are among the verdict's qualifiers.
    ...(result.changedLines
      ? []
      : describeUnexercised(result).map((lines) => `${lines} never ran`)),
  ];
}

export function isCluster({ nodes }: RunResult): boolean {
  return Object.keys(nodes).length > 1;
}

/** A row for each cost, with a cell for each build. */
export function costRows(results: RunResult[]): string[][] {
  return costsOf(results).map(({ name, values }) => [name, ...values.map(String)]);
}
