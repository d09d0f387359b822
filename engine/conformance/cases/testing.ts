import { exploreProgram } from "../../checker/explore/explore";
import type { RunResult } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import { prepare } from "../../scenario/prepare";
import { assets } from "../../service/testing";

/** Replaces a piece of the model's text, to give it a fault that no upstream version has. */
export type Edit = [from: string, to: string];

/** Explores a scenario that has a race, and runs any other. */
export async function judge(text: string, build: string, edit?: Edit): Promise<RunResult> {
  const edited = edit && {
    ...assets,
    model: assets.model.map((file) => ({ ...file, text: file.text.replace(...edit) })),
  };
  const prepared = await prepare(
    { scenario: { name: "case.yaml", text }, build },
    edited ?? assets,
  );
  return prepared.program.operations.some(({ kind }) => kind === "race")
    ? exploreProgram(prepared.build, prepared.program, { verdictOnly: true }).result
    : runProgram(prepared.build, prepared.program, { detailed: false });
}
