import type { Assets } from "../core/assets";
import { runProgram } from "../checker/run/run";
import { scriptOf } from "../analysis/counterexample/script-of";
import { prepare } from "../scenario/prepare";
import { canHoldIn } from "./debugger/points";
import { Lab } from "./lab";
import { runOnServers } from "./real-run";
import type { ReplayParams, ReplayProgress, ReplayResult } from "./report";
import { compareRuns, holdNotes } from "./side-by-side";

export interface ReplayOptions {
  onProgress?: (progress: ReplayProgress) => void;
  /** Aborting stops the servers and removes their files before the promise is rejected. */
  signal?: AbortSignal;
}

export async function replayIn(
  lab: Lab,
  assets: Assets,
  params: Omit<ReplayParams, "pgBin">,
  onProgress: ReplayOptions["onProgress"],
): Promise<ReplayResult> {
  const input = { ...params, build: params.build ?? lab.installation.build };
  const { text, notes } = await scriptOf(input, assets, {
    canHold: (point, caller) => canHoldIn(lab.binary, point, caller),
    onProgress: ({ states }) =>
      onProgress?.({ phase: "exploring", text: `${states.toLocaleString("en-US")} states` }),
  });
  const script = text === null ? params.scenario : { name: "the counterexample", text };
  const { scenario, build, program } = await prepare({ ...input, scenario: script }, assets);
  const model = runProgram(build, program);
  onProgress?.({ phase: "starting servers", text: `PostgreSQL ${lab.installation.version}` });
  const real = await runOnServers(lab, scenario, {
    build: build.name,
    onStep: (index, step) =>
      onProgress?.({
        phase: "replaying",
        text: `step ${index + 1} of ${scenario.steps.length}: ${step.text}`,
      }),
  });
  const unfinished = model.verdict === "incomplete" ? model.scope : [];
  return {
    ...compareRuns(real, model),
    real,
    model,
    script: text,
    notes: [...notes, ...holdNotes(real), ...unfinished.map((why) => `In the model: ${why}`)],
  };
}

/** Runs a scenario on throw-away servers and on the model. Throws InputError or ReplayError. */
export async function replay(
  assets: Assets,
  { pgBin, ...params }: ReplayParams,
  { onProgress, signal }: ReplayOptions = {},
): Promise<ReplayResult> {
  const lab = new Lab(pgBin, signal);
  try {
    return await replayIn(lab, assets, params, onProgress);
  } finally {
    await lab.close();
  }
}
