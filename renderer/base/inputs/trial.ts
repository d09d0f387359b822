import type { SourceFile } from "../../../engine/client";
import { patchesFor } from "../builds/patches-for";

export const MAX_BUILDS = 3;

export type Mode = "run" | "explore";

/** Everything that a set of results depends on. Plain data, so that it can be sent to an engine. */
export interface Trial {
  mode: Mode;
  scenario: SourceFile;
  builds: string[];
  patchFiles: SourceFile[];
  /** The build whose answer the user is waiting for, if that is not the first. */
  first?: string;
  /** Whether a search goes on after the first violation. */
  all?: boolean;
}

/** Equal for two builds exactly when the engine would be asked the same. */
export function questionKey(trial: Trial, build: string): string {
  const patches = patchesFor([build], trial.patchFiles).map(({ text }) => text);
  return JSON.stringify([trial.mode, trial.scenario.text, build, patches]);
}

export function sameQuestions(a: Trial, b: Trial): boolean {
  return (
    a.builds.length === b.builds.length &&
    a.builds.every((build, index) => questionKey(a, build) === questionKey(b, b.builds[index]))
  );
}
