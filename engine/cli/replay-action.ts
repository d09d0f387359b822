import { constants } from "node:os";
import { indent } from "../core/words";
import { describeFindings, outcomeOf } from "../export/text/findings";
import { oneLine, wrap } from "../export/text/layout";
import { logLines } from "../export/text/server-output";
import { replay, ReplayError, type ReplayResult } from "../service/replay-entry";
import { isSlotEvent } from "../replay/facts";
import type { SearchLimits } from "../service/protocol";
import type { Cli } from "./context";
import { EXIT } from "./errors";
import { checkNotInput, writeText } from "./files";
import { forJson, summaryOf } from "./judge";
import { complain, say, sayJson, showStatus, terminalWidth, bullets, section } from "./terminal";
import type { Comparison } from "../replay/report";

export interface ReplayCommandOptions extends SearchLimits {
  pgBin: string;
  build?: string;
  save?: string;
  json?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STATUS = { agrees: 0, differs: 1, inconclusive: EXIT.incomplete } as const;
const VALUE_COLUMNS = 24;

/** Three columns. A row that differs starts with `!`. */
function table(rows: Comparison[], real: string, model: string): string[] {
  if (rows.length === 0) return [];
  const subjectColumns = Math.max(24, terminalWidth() - 2 * VALUE_COLUMNS - 8);
  const line = (mark: string, cells: string[]): string[] => {
    const widths = [subjectColumns, VALUE_COLUMNS, VALUE_COLUMNS];
    const wrapped = cells.map((cell, column) => wrap(oneLine(cell), widths[column]));
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, n) => {
      const parts = wrapped.map((lines, column) => (lines[n] ?? "").padEnd(widths[column]));
      return `${n === 0 ? mark : " "} ${parts.join("  ")}`.trimEnd();
    });
  };
  return [
    ...line(" ", ["", real, model]),
    ...rows.flatMap((row) =>
      line(row.real === row.model ? " " : "!", [row.subject, row.real ?? "-", row.model ?? "-"]),
    ),
  ];
}

/** Most of a slot's columns are the same everywhere, and most statements just succeed. */
function isEventful({ subject, real, model }: Comparison): boolean {
  const dull = /^slot [^:]*(: (slot_type|database|failover))?$/.test(subject);
  return (
    real !== model ||
    !(
      dull ||
      real === "done" ||
      (/^(false|null)$/.test(real ?? "") && !subject.endsWith("wal_present"))
    )
  );
}

function show(title: string, result: ReplayResult): void {
  const { real, model, differences } = result;
  const columns = [`server ${real.build}`, `model ${model.build}`] as const;
  say(oneLine(title), "bold");
  const steps = result.script?.slice(result.script.search(/^steps:/m)).trimEnd();
  section("Replayed", steps?.split("\n") ?? []);
  const isCluster = Object.keys(real.nodes).length > 1;
  const events = real.log.filter((line) => isSlotEvent(line) || /ERROR|PANIC/.test(line.level));
  section(
    "Server log",
    events.flatMap((line) => indent(logLines(line), isCluster ? `${line.node} ` : "")),
  );
  section("Side by side", table(result.compared.filter(isEventful), ...columns));
  section("Positions and wording that differ", table(result.minorDifferences, ...columns), "dim");
  section("Notes", bullets(result.notes), "yellow");
  section(`In the model: ${outcomeOf(model)}`, bullets(describeFindings(model)));
  say();
  const count = `${differences.length} of ${result.compared.length}`;
  if (result.outcome === "inconclusive")
    say(
      `Inconclusive: PostgreSQL ${real.build} agrees with the model, but this run does not show that it has the patch.`,
      "yellow",
    );
  else if (result.agrees)
    say(
      `PostgreSQL ${real.build} agrees with the model in all ${result.compared.length} points.`,
      "green",
    );
  else
    say(`PostgreSQL ${real.build} differs from the model in ${count} points, marked "!".`, "red");
}

export async function replayScenario(
  cli: Cli,
  file: string,
  options: ReplayCommandOptions,
): Promise<void> {
  const { json, save, ...params } = options;
  const input = await cli.readScenario(file, params.build ? [params.build] : []);
  if (save !== undefined) checkNotInput(save);
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    process.exitCode = 128 + constants.signals[signal];
    interruption.abort();
  };
  try {
    const result = await replay(
      cli.assets,
      { ...input, ...params },
      {
        signal: interruption.signal,
        onProgress: ({ phase, text }) => {
          // Not before: a search never yields, so only the default action can end it.
          if (phase === "starting servers")
            for (const signal of SIGNALS) process.on(signal, interrupt);
          showStatus(`${phase}: ${text}`);
        },
      },
    ).finally(() => showStatus(""));
    if (save !== undefined) writeText(save, result.script ?? input.scenario.text);
    if (json) sayJson({ ...result, model: forJson(result.model) });
    else show((await summaryOf(input)).title, result);
    process.exitCode = STATUS[result.outcome];
  } catch (error) {
    if (interruption.signal.aborted) return;
    if (!(error instanceof ReplayError)) throw error;
    complain(`slotlab: ${error.message}`);
    process.exitCode = EXIT.badInput;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
