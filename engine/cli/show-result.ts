import { indent } from "../core/words";
import { describeWait } from "../analysis/trace/spans";
import { describeAlteredChecks, describeChangedLines } from "../view/qualifiers";
import { showInvariants } from "./show-verdicts";
import {
  describeBuild,
  describeCaveats,
  describeFindings,
  isCluster,
  outcomeOf,
} from "../export/text/findings";
import { oneLine, psqlTable, sentence, wrap, wrapSql } from "../export/text/layout";
import { logLines, slotTable, statementOutput } from "../export/text/server-output";
import { tellSteps } from "../export/text/steps";
import type { RunResult } from "../core/result";
import type { Prepared } from "../scenario/prepare";
import { processName, withoutStepNumbers } from "../analysis/trace/words";
import { showCoverage, type CoverageOptions } from "./coverage";
import { showCause } from "./show-cause";
import { failureLines, lockOrderLines } from "./show-search";
import { bullets, say, section, terminalWidth, VERDICT_STYLES } from "./terminal";

export interface Wanted extends CoverageOptions {
  quiet?: boolean;
  lockOrder?: boolean;
}

/**
 * The detail comes first and the verdict last, where a terminal leaves it in view. `run` is the
 * schedule to show: the result's own, or its counterexample's script.
 */
export function showResult(
  { scenario, build }: Prepared,
  result: RunResult,
  run: RunResult,
  wanted: Wanted,
): void {
  const { quiet } = wanted;
  const width = terminalWidth() - 2;
  say(oneLine(scenario.title), "bold");
  for (const line of describeBuild(result.buildInfo)) say(line, "dim");
  const told = !quiet && result.mode === "explore" ? tellSteps(run, width) : undefined;
  // A search that holds has no one schedule worth reading.
  if (!quiet && (result.mode === "run" || result.verdict === "violated")) {
    if (told) section("Counterexample", told.lines);
    else section("Results", statements(result, width));
    section(
      "Log",
      run.log.flatMap((line) => indent(logLines(line), isCluster(result) ? `${line.node} ` : "")),
    );
    for (const [node, { state, slots }] of Object.entries(run.nodes)) {
      const { header, rows } = slotTable(run, node);
      const lines =
        state === "down"
          ? ["the node is down"]
          : slots.length
            ? psqlTable(header, rows, width)
            : [];
      section(isCluster(result) ? `Slots on ${node}` : "Slots", lines);
    }
    section("Still waiting", bullets(stillWaiting(run)));
  }
  showCoverage(result.coverage ?? [], build, wanted);
  if (wanted.lockOrder && result.lockOrder)
    section(
      "Lock order",
      lockOrderLines(result.lockOrder, ({ witness }) => processName(result.trace, witness.process)),
    );
  section(
    "Warnings",
    bullets(run.warnings.map(({ name, message }) => `${name}: ${message}`)),
    "yellow",
  );
  section("Not exercised", bullets(describeCaveats(result)), "yellow");
  section("Violations", bullets(describeFindings({ ...run, invariants: undefined })), "red");
  showCause(run, told?.renumber ?? withoutStepNumbers);
  section("Ways to fail", failureLines(result), "red");
  showInvariants(result);

  say();
  say(`${result.build}: ${outcomeOf(result)}`, VERDICT_STYLES[result.verdict]);
  for (const line of indent(result.scope.flatMap((remark) => wrap(remark, width)))) say(line);
  // The scope and the table of invariants have said what is undecided.
  const qualifiers = [...describeAlteredChecks(result.buildInfo), ...describeChangedLines(result)];
  for (const line of indent(qualifiers.flatMap((text) => wrap(sentence(text), width))))
    say(line, "yellow");
}

function statements(result: RunResult, width: number): string[] {
  return result.results.flatMap((statement) => {
    const { node, session, sql } = statement;
    const prompt = `${isCluster(result) ? `${node}/` : ""}${session}=# `;
    return [...wrapSql(sql, width, prompt), ...indent(statementOutput(statement, width - 2))];
  });
}

function stillWaiting(result: RunResult): string[] {
  return result.processes
    .filter(({ state }) => state === "held" || state === "blocked")
    .map(
      (status) =>
        `${status.name}${isCluster(result) ? ` on ${status.node}` : ""} ${status.state === "held" ? "is held" : describeWait(result.trace, status)}`,
    );
}
