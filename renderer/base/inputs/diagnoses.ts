import { defineStore } from "pinia";
import { reactive, shallowReactive } from "vue";
import type { Diagnostic, ScenarioInput, ScenarioSummary } from "../../../engine/client";
import type { ScenarioDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useLibrary } from "../library/library";
import { firstOfEachName, ownPatches, reviewedPatches } from "../builds/own-patches";
import { MAX_BUILDS, type Inputs } from "./task";
import { engines } from "../engines/engines";
import { host } from "../host/index";
import { patchesFor } from "../builds/patches-for";
import { treeStampFor } from "../builds/tree";
import { withCompare } from "../builds/with-compare";
import type { TextFile } from "../host/host";

export interface Checked {
  text: string;
  diagnostics: Diagnostic[];
  /** Of the last text that could be read, so that the toolbar holds still while the user types. */
  summary: ScenarioSummary | null;
}

/** What the engine says about each open scenario. */
export const useDiagnoses = defineStore("diagnoses", () => {
  const checked = shallowReactive(new Map<string, Checked>());
  const namedByPath = reactive(new Map<string, TextFile[]>());
  const documents = useDocuments();

  /** Of patches with one name, the user's own wins, and a copy that came with the tab is the last resort. */
  function availableTo(document: ScenarioDocument): Required<ScenarioInput> {
    const patchFiles = firstOfEachName([
      ...ownPatches(),
      ...(namedByPath.get(document.id) ?? []),
      ...reviewedPatches(),
      ...document.embeddedPatches,
    ]);
    return { scenario: { name: document.name, text: document.text }, patchFiles };
  }

  /** With only the patches that it names, so that an edit of another changes nothing. */
  function requestOf(document: ScenarioDocument): Required<ScenarioInput> {
    const { scenario, patchFiles } = availableTo(document);
    return {
      scenario,
      patchFiles: patchesFor([...(document.builds ?? []), scenario.text], patchFiles),
    };
  }

  /** A patch that cannot be read stays missing, which the engine reports where it is named. */
  async function readPatches({ id, path }: ScenarioDocument, names: string[]): Promise<void> {
    if (path === null || names.length === 0) return;
    const read = async (name: string): Promise<TextFile[]> => {
      const file = await host.files.readRelative(path, name).catch(() => null);
      return file ? [{ ...file, name }] : [];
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
      const input = requestOf(document);
      const diagnosis = await engines.model.request("diagnose", input, { skip });
      const known = knownPaths();
      if (diagnosis.missingPatchFiles.length > 0)
        await readPatches(document, [...known, ...diagnosis.missingPatchFiles]);
      if (knownPaths().length > known.length) continue;
      if (!documents.all.includes(document)) return;
      const before = checked.get(document.id)?.summary;
      const summary = diagnosis.summary ?? before ?? null;
      // A trace's builds give way to `compare` as soon as that is edited.
      const compare = summary?.compare.join();
      if (compare === document.builds?.join() || (before && compare !== before.compare.join()))
        document.builds = null;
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

  /** All that the tab names, of which the first few are run. */
  function buildsOf(document: ScenarioDocument): string[] {
    return document.builds ?? checked.get(document.id)?.summary?.compare ?? ["master"];
  }

  function setBuilds(document: ScenarioDocument, compare: string[]): void {
    Object.assign(document, {
      text: withCompare(document.text, compare),
      builds: null,
      preview: false,
    });
    const last = checked.get(document.id);
    if (last?.summary) checked.set(document.id, { ...last, summary: { ...last.summary, compare } });
  }

  function inputsOf(document: ScenarioDocument): Inputs {
    const builds = buildsOf(document).slice(0, MAX_BUILDS);
    const { scenario, patchFiles } = requestOf(document);
    return { scenario, builds, patchFiles, tree: treeStampFor(builds) };
  }

  documents.onClose((id) => {
    checked.delete(id);
    namedByPath.delete(id);
  });

  return {
    checked,
    namedByPath,
    availableTo,
    refresh,
    adoptLibrarySummary,
    buildsOf,
    setBuilds,
    inputsOf,
  };
});
