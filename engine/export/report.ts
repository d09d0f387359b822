import { leadOf } from "../analysis/compare/verdicts";
import type { SourceFile } from "../core/assets";
import type { BuildInfo } from "../core/build";
import type { RunResult } from "../core/result";
import type { Scenario } from "../scenario/scenario";
import type { FileDiff } from "../builds/diff";

/** All that an export is made from. */
export interface Report {
  file: SourceFile;
  scenario: Pick<Scenario, "title" | "about" | "source" | "nodes">;
  /** The verdict of each build. */
  results: RunResult[];
  /** For each of them, what it does in one schedule: the counterexample's script, if a search found any. */
  runs: RunResult[];
  /** Every patch of those builds, by the name that they give it. */
  patches: SourceFile[];
  /** How each patched or reverted build differs from its base. */
  diffs: { from: string; to: string; inC: boolean; files: FileDiff[] }[];
  /** Builds that were asked for and have no result. */
  missing: { build: string; reason: string }[];
}

/** The result whose story a report tells. */
export function leadIndex(results: RunResult[]): number {
  return leadOf(results).index;
}

/** A build that cannot take a counterexample's script has a run of its own, which compares with nothing. */
export function takesSameSchedule({ results, runs }: Report, index: number): boolean {
  const lead = leadIndex(results);
  return index === lead || results[lead].counterexample === null || runs[index].mode === "run";
}

export const DISCLAIMER =
  "This is the result of slotlab's model of PostgreSQL, not of a real server.";

export function disclaimerOf(builds: Pick<BuildInfo, "tree">[]): string {
  return builds.every(({ tree }) => tree)
    ? "This is the result of slotlab, not of a real server. It runs the slot code of the C source against a model of the rest of PostgreSQL."
    : DISCLAIMER;
}

export const ABSTRACTIONS =
  "The model has no timing and its memory is sequentially consistent. Its LSNs, xids and PIDs are its own, and a real server's will differ.";
