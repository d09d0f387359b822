import { isTreeName } from "../../../engine/client";
import { addPatches } from "../../base/builds/open-review";
import { pickBuild } from "../../base/builds/pick-build";
import { identityOf, labelOf, type ReviewDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { host } from "../../base/host";
import { useNotices } from "../../base/ui/notices";
import { usePrompts } from "../../base/ui/prompts";

export async function chooseBase(document: ReviewDocument): Promise<void> {
  const trees = isTreeName(document.base) ? "first" : true;
  document.base = (await pickBuild("The base", { trees })) ?? document.base;
}

/** A build with a parent brings that along as the base: `tree@REV^`, or all but its last patch. */
export async function choosePatched(document: ReviewDocument): Promise<void> {
  const patched = await pickBuild("The build to review", {
    trees: isTreeName(document.base) ? "first" : true,
  });
  if (patched === null) return;
  const [, parent] =
    /^(.*)\+[^+]*$/.exec(patched) ??
    (isTreeName(patched) ? [] : (/^(.*)~[^~]*$/.exec(patched) ?? []));
  if (parent) document.base = parent;
  else if (!isTreeName(patched) && isTreeName(document.base)) document.base = "master";
  else if (patched === "tree") document.base = "tree@HEAD";
  else if (document.base === "tree")
    document.base = /^tree@[\da-f]{7,}$/.test(patched) ? `${patched}^` : "tree@HEAD";
  document.patched = patched;
}

export async function choosePatchFiles(document: ReviewDocument): Promise<void> {
  const { files, errors } = await host.files.open();
  for (const error of errors) useNotices().fail("Could not open a file", error);
  if (files.length === 0) return;
  if (!isTreeName(document.base)) document.base = "tree";
  addPatches(document, files);
}

export async function chooseScenario(document: ReviewDocument): Promise<void> {
  const tabs = useDocuments().all.filter(
    ({ kind, id }) =>
      kind === "scenario" && !document.scenarios.some(({ origin }) => origin.includes(id)),
  );
  const tab = await usePrompts().pick({
    title: "Scenario",
    placeholder:
      tabs.length > 0
        ? "Run which of the open scenarios too?"
        : "Open a scenario of your own first",
    items: tabs.map((value) => ({ label: labelOf(value), value })),
  });
  if (tab) document.scenarios.push({ name: tab.name, text: tab.text, origin: identityOf(tab) });
}
