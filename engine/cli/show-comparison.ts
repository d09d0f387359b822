import { indent } from "../core/words";
import { leadOf } from "../analysis/compare/verdicts";
import { qualifiersOf } from "../view/qualifiers";
import { showChanges } from "./show-verdicts";
import { withoutStepNumbers } from "../analysis/trace/words";
import {
  costRows,
  describeBuild,
  describeCaveats,
  describeFindings,
  describeMissedHolds,
  describeSearch,
  isCluster,
  outcomeOf,
} from "../export/text/findings";
import { differingOutcomes } from "../analysis/compare/outcomes";
import { columns, oneLine, wrap } from "../export/text/layout";
import { logLines } from "../export/text/server-output";
import type { RunResult } from "../core/result";
import { causeTitle, explainCause } from "../analysis/cause/cause";
import { findDifferences } from "../analysis/compare/divergence";
import { say, terminalWidth, bullets, section, VERDICT_STYLES } from "./terminal";

function sameScheduleLines(runs: RunResult[]): string[] {
  const heads = columns(
    runs.map((run) => [run.build, outcomeOf({ ...run, mode: "run", invariants: undefined })]),
  );
  return runs.flatMap((run, n) => [heads[n], ...indent(bullets(describeMissedHolds(run), 4))]);
}

/** `verdicts` speak for all schedules; `runs` are one schedule, taken on each build. */
export function showComparison(title: string, verdicts: RunResult[], runs: RunResult[]): void {
  const width = terminalWidth() - 2;
  const builds = runs.map(({ build }) => build);
  say(oneLine(title), "bold");
  for (const line of new Set(verdicts.flatMap(({ buildInfo }) => describeBuild(buildInfo))))
    say(line, "dim");
  showChanges(verdicts);

  const lead = leadOf(verdicts);
  const failing = lead.counterexample !== null;
  const harmed = runs[lead.index];
  if (failing) section(`The schedule that fails on ${harmed.build}`, sameScheduleLines(runs));
  const cause = explainCause(harmed);
  if (cause)
    section(
      `${causeTitle(cause)} on ${harmed.build}`,
      wrap(withoutStepNumbers(cause.summary), width),
    );
  section(
    "First divergence",
    bullets(
      findDifferences(runs)
        .flatMap(({ code, behaviour }) => (behaviour ?? code)?.text ?? [])
        .map(withoutStepNumbers),
    ),
  );
  section(
    "Outcomes that differ",
    differingOutcomes(runs).flatMap(({ subject, values }) => [
      ...wrap(subject, width),
      ...indent(columns(values.map((value, n) => [builds[n], value]))),
    ]),
  );
  const logs = runs.map((run) =>
    run.log.flatMap((line) =>
      indent(logLines(line).slice(0, 1), isCluster(run) ? `${line.node} ` : ""),
    ),
  );
  const shape = (line: string): string => line.replace(/[\dA-F]+\/[\dA-F]+|\d+/g, "#");
  const shapes = logs.map((lines) => new Set(lines.map(shape)));
  logs.forEach((lines, n) =>
    section(
      `Log lines of ${builds[n]} that another build lacks`,
      [...new Set(lines)].filter((line) => shapes.some((other) => !other.has(shape(line)))),
    ),
  );
  const costs = costRows(runs);
  section("Costs of one schedule", costs.length > 0 ? columns([["", ...builds], ...costs]) : []);

  say();
  if (failing) say("All schedules", "bold");
  const heads = columns(verdicts.map((result) => [result.build, outcomeOf(result)]));
  verdicts.forEach((result, n) => {
    say(heads[n], VERDICT_STYLES[result.verdict]);
    const scope = result.verdict === "incomplete" ? result.scope : (result.remarks ?? []);
    const search = result.mode === "explore" ? [describeSearch(result)] : [];
    const notes = [
      ...describeFindings(result),
      ...scope,
      ...qualifiersOf(result),
      ...describeCaveats(result),
      ...search,
    ];
    for (const line of indent(bullets(notes))) say(line);
  });
}
