import { stringify } from "yaml";
import type { SourceFile } from "../../core/assets";
import { makePatch } from "../../builds/make-patch";
import { resolveBuild } from "../../builds/resolve";
import { exploreProgram } from "../../checker/explore/explore";
import { runProgram } from "../../checker/run/run";
import type { RunResult } from "../../core/result";
import { prepare } from "../../scenario/prepare";
import { assets } from "../../service/testing";

/** In one function of a build, a piece of text and what replaces it. */
export type Edit = [name: string, from: string | RegExp, to: string];

export const PATCH = "./edit.slotpatch";

/** Explores a scenario that has a race, and runs any other. */
export async function judge(
  text: string,
  name: string,
  patchFiles: SourceFile[] = [],
): Promise<RunResult> {
  const scenario = { name: "case.yaml", text };
  const { build, program } = await prepare({ scenario, build: name, patchFiles }, assets);
  return program.operations.some(({ kind }) => kind === "race")
    ? exploreProgram(build, program, { verdictOnly: true }).result
    : runProgram(build, program, { detailed: false });
}

/** The patch that a user would get by making these edits. */
export function patchOf(name: string, edits: Edit[]): SourceFile {
  const build = resolveBuild(name, assets);
  const files = build.files.map((file) => ({ ...file }));
  for (const [declared, from, to] of edits) {
    const declaration = new RegExp(`^(?:function|enum|interface) ${declared}\\b[^]*?^}`, "m");
    const file = files.find(({ text }) => declaration.test(text));
    const text = file?.text.replace(declaration, (old) => old.replace(from, to));
    if (!file || text === file.text) throw new Error(`${declared} of ${name} has no ${from}`);
    file.text = text!;
  }
  return { name: PATCH, text: makePatch(build, files).text };
}

export function brokenIn({ violations }: RunResult): string[] {
  return [...new Set(violations.map(({ invariant }) => invariant))].sort();
}

/** A scenario of these steps, with a standby if one of them needs it. */
export function scenarioOf(steps: unknown[]): string {
  const paired = JSON.stringify(steps).includes('"standby"');
  const nodes = { primary: {}, ...(paired && { standby: { follows: "primary" } }) };
  return stringify({ title: "A test", nodes, steps }, { aliasDuplicateObjects: false });
}
