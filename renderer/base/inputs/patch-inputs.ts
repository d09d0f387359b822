import type { SourceFile } from "../../../engine/client";
import { isPlainSource, labelOf, patchName, type PatchDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { DOCUMENT_ICONS } from "../documents/icons";
import { useLibrary } from "../library/library";
import type { Inputs } from "./task";
import { useDiagnoses } from "./diagnoses";
import { usePrompts } from "../ui/prompts";
import { ownPatches } from "../builds/own-patches";
import { patchesFor } from "../builds/patches-for";
import { treeStampFor } from "../builds/tree";

export interface TestScenario {
  label: string;
  file: SourceFile;
  races: boolean;
}

/** An open tab of a library scenario stands in for it, with whatever the user has changed. */
export function scenarioOf({ scenario }: PatchDocument): TestScenario | null {
  const tab = useDocuments().all.find(
    ({ kind, id, library }) =>
      kind === "scenario" && scenario !== null && [id, library].includes(scenario),
  );
  if (tab) {
    const races = useDiagnoses().checked.get(tab.id)?.summary?.races ?? tab.text.includes("race:");
    return { label: labelOf(tab), file: { name: tab.name, text: tab.text }, races };
  }
  const entry = useLibrary().find(scenario ?? "");
  return entry ? { label: entry.name, file: entry.file, races: entry.races } : null;
}

export async function chooseScenario(document: PatchDocument): Promise<void> {
  const tabs = useDocuments().all.filter(
    ({ kind, library }) => kind === "scenario" && library === null,
  );
  const entries = useLibrary().entries.toSorted((a, b) => Number(b.races) - Number(a.races));
  const chosen = await usePrompts().pick({
    title: "Scenario",
    placeholder: "Try the patch on which scenario?",
    items: [
      ...tabs.map((tab) => ({ label: labelOf(tab), value: tab.id, hint: "open" })),
      ...entries.map(({ name, title, races }) => ({
        label: name,
        detail: title,
        value: name,
        hint: races ? "race" : "script",
      })),
    ].map((item) => ({ ...item, icon: DOCUMENT_ICONS.scenario })),
  });
  if (chosen !== null) document.scenario = chosen;
}

export function patchedBuild(document: PatchDocument): string {
  return `${document.base}+${patchName(document)}`;
}

/** A variant is compared with its original, and any other patch with its base. */
export function rivalBuilds(document: PatchDocument): string[] {
  const isVariant = document.library !== null && document.edited;
  const rivals = document.builds ?? [
    isVariant ? `${document.base}+${document.library}` : document.base!,
  ];
  return rivals.filter((build) => build !== patchedBuild(document));
}

export function patchInputs(document: PatchDocument): Inputs | null {
  const scenario = scenarioOf(document)?.file;
  if (!scenario || document.base === null || isPlainSource(document)) return null;
  const builds = [...rivalBuilds(document), patchedBuild(document)];
  // Its own text comes first, in case another tab or file has the same name.
  const own =
    document.library === null || document.edited
      ? [{ name: patchName(document), text: document.text }]
      : [];
  const patchFiles = patchesFor([...builds, scenario.text], [...own, ...ownPatches(document)]);
  return { scenario, builds, patchFiles, tree: treeStampFor(builds) };
}
