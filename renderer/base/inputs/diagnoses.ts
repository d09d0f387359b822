import { defineStore } from "pinia";
import { shallowReactive } from "vue";
import type {
  Diagnostic,
  ScenarioInput,
  ScenarioSummary,
  SourceFile,
} from "../../../engine/client";
import type { ScenarioDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useLibrary } from "../library/library";
import { ownPatches } from "../builds/own-patches";
import { MAX_BUILDS, type Mode, type Trial } from "./trial";
import { engines } from "../engines/engines";
import { host } from "../host/index";
import { patchesFor } from "../builds/patches-for";

export interface Checked {
  text: string;
  diagnostics: Diagnostic[];
  /** Of the last text that could be read, so that the toolbar holds still while the user types. */
  summary: ScenarioSummary | null;
}

/** What the engine says about each open scenario. */
export const useDiagnoses = defineStore("diagnoses", () => {
  const checked = shallowReactive(new Map<string, Checked>());
  const namedByPath = shallowReactive(new Map<string, SourceFile[]>());
  const documents = useDocuments();

  /** Of patches with one name, the embedded one wins, then an open tab's. */
  function inputOf(document: ScenarioDocument): Required<ScenarioInput> {
    const patches = [
      ...document.embeddedPatches,
      ...ownPatches(),
      ...(namedByPath.get(document.id) ?? []),
    ];
    const patchFiles = patches
      .filter((patch) => patches.find(({ name }) => name === patch.name) === patch)
      .map(({ name, text }) => ({ name, text }));
    return { scenario: { name: document.name, text: document.text }, patchFiles };
  }

  /** A patch that cannot be read stays missing, which the engine reports where it is named. */
  async function readPatches({ id, path }: ScenarioDocument, names: string[]): Promise<void> {
    if (path === null || names.length === 0) return;
    const read = async (name: string): Promise<SourceFile[]> => {
      const file = await host.files.readRelative(path, name).catch(() => null);
      return file ? [{ name, text: file.text }] : [];
    };
    namedByPath.set(id, (await Promise.all([...new Set(names)].map(read))).flat());
  }

  async function refresh(document: ScenarioDocument, skip?: AbortSignal): Promise<void> {
    const chosen = (document.builds ?? []).flatMap(
      (build) => build.match(/(?<=\+)[^+~]*[/.][^+~]*/g) ?? [],
    );
    const knownPaths = (): string[] => (namedByPath.get(document.id) ?? []).map(({ name }) => name);
    await readPatches(document, [...knownPaths(), ...chosen]);
    for (;;) {
      const input = inputOf(document);
      const diagnosis = await engines.model.request("diagnose", input, { skip });
      const known = knownPaths();
      if (diagnosis.missingPatchFiles.length > 0)
        await readPatches(document, [...known, ...diagnosis.missingPatchFiles]);
      if (knownPaths().length > known.length) continue;
      if (!documents.all.includes(document)) return;
      const summary = diagnosis.summary ?? checked.get(document.id)?.summary ?? null;
      checked.set(document.id, {
        text: input.scenario.text,
        diagnostics: diagnosis.diagnostics,
        summary,
      });
      return;
    }
  }

  /** The library has read its own scenarios, so one of them need not wait to be checked before it runs. */
  function adoptLibrarySummary({ id, library, text }: ScenarioDocument): void {
    const entry = useLibrary().find(library ?? "");
    if (!checked.has(id) && entry?.file.text === text)
      checked.set(id, { text, diagnostics: [], summary: entry });
  }

  function buildsOf(document: ScenarioDocument): string[] {
    const named = checked.get(document.id)?.summary?.compare ?? ["master"];
    return (document.builds ?? named).slice(0, MAX_BUILDS);
  }

  function trialOf(document: ScenarioDocument, mode: Mode): Trial {
    const builds = buildsOf(document);
    const { scenario, patchFiles } = inputOf(document);
    return {
      mode,
      scenario,
      builds,
      patchFiles: patchesFor([...builds, scenario.text], patchFiles),
    };
  }

  documents.onClose((id) => {
    checked.delete(id);
    namedByPath.delete(id);
  });

  return { checked, inputOf, refresh, adoptLibrarySummary, buildsOf, trialOf };
});
