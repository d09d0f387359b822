import type { SourceFile } from "../../../engine/client";
import { firstOfEachName, ownPatches, ownPatchTabs, reviewedPatches } from "../builds/own-patches";
import { usePatches } from "../builds/patches";
import { patchesFor } from "../builds/patches-for";
import { treeStampFor, useTree } from "../builds/tree";
import { identityOf, isDerived, patchName, reviewedBuild } from "../documents/document";
import type { DerivedDocument, LabDocument, PatchDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useDiagnoses } from "./diagnoses";
import { patchInputs } from "./patch-inputs";
import { differences, type Inputs } from "./task";

/** Changes with the engine, its model and its library. */
const ENGINE_STAMP: string = import.meta.env.VITE_ENGINE_STAMP;

function originOf({ origin }: { origin: string[] }): LabDocument | undefined {
  const { all } = useDocuments();
  return (
    all.find(({ id }) => id === origin[0]) ??
    all.find(
      (tab) => tab.kind === "scenario" && identityOf(tab).some((name) => origin.includes(name)),
    )
  );
}

function buildsOf(document: DerivedDocument): string[] {
  if (document.kind === "review") return [document.base, reviewedBuild(document)];
  return document.kind === "matrix" ? [...(document.builds ?? [])] : [document.build];
}

function inputsWith(
  scenario: SourceFile,
  builds: string[],
  patches: SourceFile[],
  tree: string | null,
): Inputs {
  const patchFiles = patchesFor([...builds, scenario.text], firstOfEachName(patches));
  return { scenario: { name: scenario.name, text: scenario.text }, builds, patchFiles, tree };
}

/** What a result of this tab would depend on if it were made now. Null if there is nothing to run. */
export function inputsOf(document: DerivedDocument): Inputs;
export function inputsOf(document: LabDocument): Inputs | null;
export function inputsOf(document: LabDocument): Inputs | null {
  if (document.kind === "scenario") return useDiagnoses().inputsOf(document);
  if (document.kind === "patch") return patchInputs(document);
  const origin = originOf(document);
  const followed = origin && inputsOf(origin);
  const builds = buildsOf(document);
  const patches = [
    ...(followed?.patchFiles ?? []),
    ...ownPatches(),
    ...reviewedPatches(),
    ...document.embeddedPatches,
  ];
  // A hunt takes its origin's patches, and has no scenario.
  const scenario = (document.text !== "" && followed?.scenario) || document;
  const inputs = inputsWith(scenario, builds, patches, treeStampFor(builds));
  if (document.kind !== "review") return inputs;
  return {
    ...inputs,
    scenarios: document.scenarios.map((own) => ({
      name: own.name,
      text: (originOf(own) ?? own).text,
    })),
  };
}

/** The inputs that the results in this tab were made from. */
export function keptInputs(document: DerivedDocument): Inputs {
  const inputs = inputsWith(document, buildsOf(document), document.embeddedPatches, document.tree);
  if (document.kind !== "review") return inputs;
  return {
    ...inputs,
    builds: document.builds ?? [],
    patchFiles: document.embeddedPatches,
    scenarios: document.scenarios,
  };
}

/** Call it together with dropping the tab's results. */
export function keepInputs(
  document: DerivedDocument,
  { scenario, scenarios, builds, patchFiles, tree }: Inputs,
): void {
  Object.assign(document, scenario, { embeddedPatches: patchFiles, tree, engine: ENGINE_STAMP });
  if (document.kind !== "review") return;
  document.builds = builds;
  document.scenarios.forEach((own, index) => Object.assign(own, scenarios?.[index]));
}

function usedPatchTabs(builds: string[]): PatchDocument[] {
  const names = builds.flatMap((build) => build.split(/[+~]/));
  return ownPatchTabs().filter((tab) => names.includes(patchName(tab)));
}

/** A verdict must never come from an older text of a patch than the one in its tab. */
export async function writeUsedPatches(builds: string[]): Promise<void> {
  for (const tab of usedPatchTabs(builds)) await usePatches().writeText(tab);
}

/** `inputsOf`, once everything that it reads is up to date. */
export async function settledInputsOf(document: DerivedDocument): Promise<Inputs>;
export async function settledInputsOf(document: LabDocument): Promise<Inputs | null>;
export async function settledInputsOf(document: LabDocument): Promise<Inputs | null> {
  const source = isDerived(document) ? originOf(document) : document;
  if (source?.kind === "scenario") await useDiagnoses().refresh(source);
  if (source?.kind === "patch") await usePatches().writeText(source);
  const builds = inputsOf(document)?.builds ?? [];
  await Promise.all([writeUsedPatches(builds), useTree().look(builds)]);
  return inputsOf(document);
}

/** What has changed since a result of this tab was made from `then`. Every page asks here. */
export function changesSince(document: LabDocument, then: Inputs): string[] {
  const now = inputsOf(document);
  if (!now) return ["the scenario"];
  const patches = usePatches();
  // An edit that does not parse never reaches the patch's text.
  const unwritten = usedPatchTabs(then.builds)
    .filter((tab) => patches.checks.has(tab.id) && !patches.isCurrent(tab))
    .map((tab) => `the patch ${patchName(tab)}`);
  // Only a survey's results outlive the program that made them.
  const upgrade =
    "result" in document && document.engine !== ENGINE_STAMP ? ["slotlab itself"] : [];
  return [...new Set([...differences(then, now), ...unwritten, ...upgrade])];
}
