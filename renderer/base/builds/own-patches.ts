import type { SourceFile } from "../../../engine/client";
import { patchName, type PatchDocument } from "../documents/document";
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
  const patches = [...open, ...useWorkspace().patches];
  return patches.filter(
    (patch) =>
      patches.find(({ name }) => name === patch.name) === patch &&
      (!except || patch.name !== patchName(except)),
  );
}
