import { join } from "node:path";
import { buildOption } from "../builds/name";
import { InputError, unknownName } from "../core/diagnostics";
import { looksLikeTraceFile, TRACE_LIMITS } from "../export/trace-file";
import type { RunResult } from "../core/result";
import type { ExportFormat, ScenarioInput, SearchLimits, SvgView } from "../service/protocol";
import { judgeBuilds } from "./compare";
import type { Cli } from "./context";
import { writeTapFiles } from "./export-tap";
import { checkNotInput, namesFolder, readText, statOf, writeText } from "./files";
import { complain } from "./terminal";

export interface ExportOptions extends SearchLimits {
  as: ExportFormat;
  out: string;
  build?: string[];
  view?: SvgView;
  /** Counted from 1. */
  step?: number;
}

type Evidence = ScenarioInput & { results: RunResult[] };

export async function exportScenario(
  cli: Cli,
  file: string,
  options: ExportOptions,
): Promise<void> {
  const { as: format, out, build: builds = [], view, step } = options;
  let evidence = await readRecorded(cli, file, builds);
  if (!evidence) {
    const input = await cli.readScenario(file, builds);
    checkNotInput(out);
    evidence = { ...input, results: await judgeBuilds(cli, input, builds, options) };
  }
  if (format === "tap") return writeTapFiles(cli, evidence, out, cli.pgSource);
  const { name, text } = await cli.engine.request("export", {
    ...evidence,
    format,
    missing: builds.length > 0 ? [] : undefined,
    view,
    step: step && step - 1,
  });
  const path = namesFolder(out) ? join(out, name) : out;
  writeText(path, text);
  if (out !== "-") complain(`Wrote ${path}`);
}

/** Nothing runs again for a JSON trace: it is reported as it was recorded. */
async function readRecorded(cli: Cli, file: string, builds: string[]): Promise<Evidence | null> {
  const text = statOf(file)?.isFile() ? readText(file, TRACE_LIMITS.characters) : "";
  if (!looksLikeTraceFile(text)) return null;
  const { notices, results, ...input } = await cli.engine.request("importTrace", {
    file: { name: file, text },
  });
  notices.forEach((notice) => complain(notice));
  const recorded = results.map(({ build }) => build);
  const pick = (name: string): RunResult => {
    if (recorded.includes(name)) return results[recorded.indexOf(name)];
    throw new InputError([unknownName("recorded build", name, recorded, buildOption(name))]);
  };
  return { ...input, results: builds.length > 0 ? builds.map(pick) : results };
}
