import type { SourceFile } from "../../../engine/client";
import { patchesFor } from "../builds/patches-for";

export const MAX_BUILDS = 3;

export type Mode = "run" | "explore";

/** Everything that a result depends on. Plain data, so that it can be sent to an engine. */
export interface Inputs {
  /** Its text is empty for a hunt or a review, which make up their own. */
  scenario: SourceFile;
  /** Those that a review runs besides. */
  scenarios?: SourceFile[];
  builds: string[];
  patchFiles: SourceFile[];
  /** The stamp of the PostgreSQL folder, if a build reads it. */
  tree: string | null;
}

/** A run or a search of one scenario on each of its builds. */
export interface Task extends Inputs {
  mode: Mode;
  /** The build whose answer the user is waiting for, if that is not the first. */
  first?: string;
  /** Whether a search goes on after the first violation. */
  all?: boolean;
}

/** What differs, in the user's words. A result is current exactly when this is empty. */
export function differences(then: Inputs, now: Inputs): string[] {
  const before = patchesFor(then.builds, then.patchFiles);
  const after = patchesFor(then.builds, now.patchFiles);
  const texts = ({ scenario, scenarios = [] }: Inputs): string =>
    [scenario, ...scenarios].map(({ text }) => text).join("\0");
  const sameBuilds = then.builds.join("\n") === now.builds.join("\n");
  const textIn = (patches: SourceFile[], name: string): string | undefined =>
    patches.find((patch) => patch.name === name)?.text;
  const patches = [...new Set([...before, ...after].map(({ name }) => name))].filter(
    (name) => textIn(before, name) !== textIn(after, name),
  );
  return [
    ...(texts(then) === texts(now)
      ? []
      : [then.scenario.text === "" ? "your scenarios" : "the scenario"]),
    ...(sameBuilds ? patches.map((name) => `the patch ${name}`) : ["the builds"]),
    ...(sameBuilds && then.tree !== now.tree ? ["the PostgreSQL folder"] : []),
  ];
}

/** Equal for two builds exactly when the engine would give the same answer. */
export function answerKey(task: Task, build: string): string {
  const patches = patchesFor([build], task.patchFiles).map(({ text }) => text);
  return JSON.stringify([task.mode, task.scenario.text, build, patches, task.tree]);
}
