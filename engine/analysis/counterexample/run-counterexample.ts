import type { Assets } from "../../core/assets";
import { groupBy } from "../../core/collections";
import { InputError, type SourceRange } from "../../core/diagnostics";
import type { Program } from "../../core/program";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import { prepare, type Prepared } from "../../scenario/prepare";
import type { ScenarioInput } from "../../core/inputs";
import { recordedBuild } from "../../scenario/recorded-build";

/**
 * Runs a counterexample's script on the build of `result`. Its places refer to the scenario that was
 * explored, which is the text that the user sees. Where that build is gone or cannot run the script,
 * `result` stands for itself.
 */
export async function runCounterexample(
  counterexample: string | null,
  result: RunResult,
  { scenario, patchFiles }: ScenarioInput,
  assets: Assets,
): Promise<RunResult> {
  if (counterexample === null || !recordedBuild(result.buildInfo, assets, patchFiles))
    return result;
  const on = { patchFiles, build: result.build };
  try {
    const original = await prepare({ ...on, scenario }, assets);
    const script = await prepare(
      { ...on, scenario: { ...scenario, text: counterexample } },
      assets,
    );
    return relocate(runProgram(script.build, script.program), script, original);
  } catch (error) {
    if (error instanceof InputError) return result;
    throw error;
  }
}

function rangesByCommand({ commands, processes }: Program): Map<string, (SourceRange | null)[]> {
  const groups = groupBy(commands, ({ process, text }) => {
    const { node, name, role } = processes[process];
    return JSON.stringify([node, role === "session" && name, text]);
  });
  return new Map([...groups].map(([key, same]) => [key, same.map(({ range }) => range)]));
}

function relocate(run: RunResult, script: Prepared, original: Prepared): RunResult {
  const { steps } = original.scenario;
  const racing = ({ kind }: (typeof steps)[number]): boolean =>
    kind === "race" || kind === "schedule";
  const [first, last] = [steps.findIndex(racing), steps.findLastIndex(racing)];
  const extra = script.scenario.steps.length - steps.length;
  /** The script has the steps before and after the races, and its own in between. */
  const stepOf = (index: number): number =>
    first < 0 || index < first ? index : Math.max(index - extra, last);

  const key = ({ line, column }: SourceRange): string => `${line}:${column}`;
  const places = new Map<string, SourceRange | null>();
  script.scenario.steps.forEach(({ range }, index) =>
    places.set(key(range), steps[stepOf(index)]?.range ?? null),
  );
  const originals = rangesByCommand(original.program);
  for (const [command, ranges] of rangesByCommand(script.program))
    ranges.forEach((range, nth) => {
      const place = originals.get(command)?.[nth];
      if (range && place) places.set(key(range), place);
    });
  const placeOf = (range?: SourceRange | null): SourceRange | null =>
    (range && places.get(key(range))) ?? null;

  return {
    ...run,
    results: run.results.map((result) => ({ ...result, range: placeOf(result.range) })),
    holds: run.holds.map((hold) => {
      const scenarioStep = stepOf(hold.scenarioStep);
      return { ...hold, scenarioStep, range: steps[scenarioStep]?.range ?? hold.range };
    }),
    trace: {
      ...run.trace,
      steps: run.trace.steps.map((step) => ({
        ...step,
        scenarioStep: stepOf(step.scenarioStep),
        range: placeOf(step.range),
        marks: step.marks.map((mark) => ({ ...mark, range: placeOf(mark.range) ?? undefined })),
      })),
    },
  };
}
