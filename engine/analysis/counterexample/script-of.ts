import type { Assets } from "../../core/assets";
import { InputError, refuse } from "../../core/diagnostics";
import { exploreProgram, type ExploreOptions } from "../../checker/explore/explore";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import type { Scenario } from "../../scenario/scenario";
import { prepare, type Prepared } from "../../scenario/prepare";
import type { RunParams, SearchLimits } from "../../core/inputs";
import type { CanHold } from "./boundaries";
import { scriptWithHolds } from "./script";

export interface Scripted {
  /** Null if the scenario is a script already. */
  text: string | null;
  notes: string[];
}

interface ScriptOptions extends Pick<ExploreOptions, "onProgress"> {
  canHold: CanHold;
  /** The build without its last patch. Its counterexample shows the patch at work. */
  unpatched?: string;
}

export function hasRace({ steps }: Scenario): boolean {
  return steps.some(({ kind }) => kind === "race");
}

/** Like `scriptWithHolds`, for those who cannot use an exact schedule instead. */
export async function requireHolds(
  { scenario, build }: Pick<Prepared, "scenario" | "build">,
  result: RunResult,
  canHold?: CanHold,
): Promise<string> {
  const text = await scriptWithHolds(scenario, build, result, canHold);
  if (text !== null) return text;
  const { range } = scenario.steps.find(({ kind }) => kind === "race")!;
  const failsSave = result.trace.steps.some(({ marks }) =>
    marks.some(({ kind, text }) => kind === "fault" && !text.includes("crash")),
  );
  const message =
    `on ${build.name} this race breaks ${result.violations[0]?.invariant}, but not with processes ` +
    "stopped only where a function that the server has begins or ends" +
    (failsSave ? ", and with saves failing only as they create their file" : "");
  refuse(range, message);
}

/** The script to try on a server: of a race's counterexample, or of the schedule that it comes with. */
export async function scriptOf(
  params: RunParams & SearchLimits,
  assets: Assets,
  { canHold, unpatched, onProgress }: ScriptOptions,
): Promise<Scripted> {
  const own = await prepare(params, assets);
  const { scenario } = own;
  if (!hasRace(scenario)) return { text: null, notes: [] };
  if (scenario.steps.some(({ kind }) => kind === "schedule")) {
    const text = await requireHolds(own, runProgram(own.build, own.program), canHold);
    return { text, notes: ["The exact schedule was rewritten with holds."] };
  }
  const { maxStates, maxSeconds } = params;
  const explore = ({ build, program }: Prepared): RunResult =>
    exploreProgram(build, program, { maxStates, maxSeconds, onProgress, stopAtFirst: true }).result;
  const result = explore(own);
  const name = own.build.name;
  if (result.verdict === "violated") {
    return {
      text: await requireHolds(own, result, canHold),
      notes: [`This is the race's counterexample on ${name}.`],
    };
  }
  const verdict = `${result.verdict === "holds" ? "The race holds" : "An unfinished search found nothing"} on ${name}`;
  const failing = scenario.expect.filter(
    (each) => each.verdict === "violated" && each.build.name !== name,
  );
  const names = failing.map(({ build }) => build.name);
  const nearest = unpatched ?? names.find((each) => each === own.build.base) ?? names.at(0);
  const other =
    nearest !== undefined &&
    (await prepare({ ...params, build: nearest }, assets).catch((error: unknown) => {
      // The scenario may name what only the patch has.
      if (!(error instanceof InputError)) throw error;
    }));
  const found = other && explore(other);
  const borrowed =
    other &&
    found &&
    found.verdict === "violated" &&
    (await scriptWithHolds(scenario, other.build, found, canHold));
  return borrowed
    ? { text: borrowed, notes: [`${verdict}, so this is its counterexample on ${found.build}.`] }
    : {
        text: await requireHolds(own, result, canHold),
        notes: [`${verdict}, so this is just one of its schedules.`],
      };
}
