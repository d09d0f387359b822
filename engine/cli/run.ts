import type { RunResult } from "../core/result";
import type { ExploreParams, SearchLimits } from "../service/protocol";
import { prepare } from "../scenario/prepare";
import type { Cli } from "./context";
import { checkFunctions } from "./coverage";
import { EXIT } from "./errors";
import { checkNotInput, writeText } from "./files";
import { explore, forJson } from "./judge";
import { raceOfScript } from "./race-of-script";
import type { Wanted } from "./show-result";
import { complain, sayJson } from "./terminal";

export interface RunOptions extends SearchLimits, Wanted {
  build?: string;
  json?: boolean;
  trace?: boolean;
  all?: boolean;
  stopAtFirst?: boolean;
  fromScript?: boolean;
  save?: string;
}

/** Of one build, the violation is the answer. Deciding every other invariant too can take far longer. */
function withDefaultLimit(options: RunOptions): Omit<ExploreParams, "scenario"> {
  const isThorough = options.all ?? options.maxSeconds ?? options.maxStates;
  return isThorough ? options : { ...options, maxStatesIfViolated: 1_000_000 };
}

export async function runScenario(
  cli: Cli,
  mode: "run" | "explore",
  file: string,
  options: RunOptions,
): Promise<void> {
  const { build, save } = options;
  const written = await cli.readScenario(file, build === undefined ? [] : [build]);
  const input = options.fromScript ? await raceOfScript(cli, written) : written;
  if (save !== undefined) checkNotInput(save);
  const prepared = await prepare({ ...input, build }, cli.assets);
  checkFunctions(options, prepared.build);
  const result =
    mode === "run"
      ? await cli.engine.request("run", { ...input, build })
      : await explore(cli, input, build, withDefaultLimit(options));

  if (options.json || options.trace)
    sayJson(forJson(result, { ...options, coverage: options.coverage ?? !!options.coverageOf }));
  else {
    const { runCounterexample } = await import("../analysis/counterexample/run-counterexample");
    const run = await runCounterexample(result.counterexample, result, input, cli.assets);
    (await import("./show-result")).showResult(prepared, result, run, options);
  }
  if (
    mode === "explore" &&
    !options.json &&
    !prepared.scenario.steps.some(({ kind }) => kind === "race")
  )
    complain("To search the other schedules of a script, add --from-script.");
  process.exitCode = EXIT[result.verdict];
  if (save !== undefined) saveCounterexamples(result, save);
}

/** The first goes to `out`, and further ones to `out` with -2, -3 and so on before its extension. */
function saveCounterexamples({ counterexample, failures = [] }: RunResult, out: string): void {
  if (counterexample === null)
    return complain(`There is no counterexample, so ${out} was not written.`);
  [counterexample, ...failures.slice(1).map((failure) => failure.counterexample!)].forEach(
    (text, index) => {
      const path = index === 0 || out === "-" ? out : out.replace(/(\.\w+)?$/, `-${index + 1}$&`);
      writeText(path, text);
      if (out !== "-") complain(`Saved the counterexample as ${path}`);
      if (/^ *- schedule:/m.test(text))
        complain(
          "No script with holds was found to fail alike, so it has an exact schedule, which replay cannot take.",
        );
    },
  );
}
