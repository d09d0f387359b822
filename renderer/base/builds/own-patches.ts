import type { SourceFile } from "../../../engine/client";
import { patchName, type PatchDocument, type ReviewDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useWorkspace } from "../library/workspace";

/** The tabs that hold a patch of the user's, saved or not. */
export function ownPatchTabs(): PatchDocument[] {
  return useDocuments().all.filter(
    (document): document is PatchDocument =>
      document.kind === "patch" && (document.edited || document.path !== null),
  );
}

/** What `+name` can mean besides the library. An open tab stands in for its file. */
export function ownPatches(except?: PatchDocument): SourceFile[] {
  const open = ownPatchTabs().map((tab) => ({ name: patchName(tab), text: tab.text }));
  const patches = firstOfEachName([...open, ...useWorkspace().patches]);
  return patches.filter(({ name }) => !except || name !== patchName(except));
}

/** The C patches of the open reviews, which any build of a tree can name. */
export function reviewedPatches(): ReviewDocument["patches"] {
  return useDocuments().all.flatMap((tab) => (tab.kind === "review" ? tab.patches : []));
}

/** As plain data, which can be sent to an engine. */
export function firstOfEachName(patches: SourceFile[]): SourceFile[] {
  return patches
    .filter((patch) => patches.find(({ name }) => name === patch.name) === patch)
    .map(({ name, text }) => ({ name, text }));
}
