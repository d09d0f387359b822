import { MissingPatch } from "../../builds/recipe";
import { formatDiagnostic, InputError, type Diagnostic } from "../../core/diagnostics";
import { runParams, type Handler } from "../handler";
import { checkPatches, prepareScenario } from "../../scenario/prepare";
import { namedBuilds, readScenario, summarize } from "../../scenario/read-scenario";

export const diagnose: Handler<"diagnose"> = {
  params: runParams,
  async handle({ scenario: file, patchFiles, build: wanted }, { assets }) {
    const diagnostics = new Map<string, Diagnostic>();
    const missing = new Set<string>();
    const note = (error: unknown): undefined => {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof MissingPatch) missing.add(error.word);
      for (const found of error.diagnostics) diagnostics.set(formatDiagnostic(found), found);
    };

    const scenario = await readScenario(file).catch(note);
    if (scenario) {
      const first = wanted ?? scenario.compare[0]?.name ?? "master";
      for (const name of new Set([first, ...namedBuilds(scenario).map((named) => named.name)])) {
        try {
          const { build } = prepareScenario(scenario, { build: name, patchFiles }, assets);
          checkPatches(build);
        } catch (error) {
          note(error);
        }
      }
    }
    return {
      diagnostics: [...diagnostics.values()],
      summary: scenario ? summarize(scenario) : null,
      missingPatchFiles: [...missing],
    };
  },
};
