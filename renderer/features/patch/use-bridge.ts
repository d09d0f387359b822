import { computed } from "vue";
import type { BridgedHunk, BridgeReport } from "../../../engine/client";
import { counted } from "../../../engine/view";
import type { PatchDocument } from "../../base/documents/document";
import { changedDeclarations } from "./navigation";
import { ownPatches } from "../../base/builds/own-patches";
import { engines } from "../../base/engines/engines";
import { useRequest, type RequestState } from "../../base/ui/use-request";
import { patchesFor } from "../../base/builds/patches-for";

/** Where the tab's C patch meets the model. The answer is null if it has none. */
export function useBridge(document: PatchDocument): RequestState<BridgeReport | null> {
  // As text, it changes only when the question does.
  const request = computed(() => {
    const { cPatch: file, base: build } = document;
    if (file === null || build === null) return null;
    return JSON.stringify({ file, build, patchFiles: patchesFor([build], ownPatches(document)) });
  });
  return useRequest(async () =>
    request.value === null ? null : engines.model.request("bridge", JSON.parse(request.value)),
  );
}

export function editedHunks(document: PatchDocument, { hunks }: BridgeReport): BridgedHunk[] {
  const edited = new Set<unknown>(changedDeclarations(document).map(({ name }) => name));
  return hunks.filter(({ name, target }) => edited.has(name) || edited.has(target?.name));
}

/** What keeps a verdict on the model's patch from being one on the C patch. */
export function describeLeftOut(document: PatchDocument, report: BridgeReport): string {
  const edited = editedHunks(document, report);
  const untouched = report.hunks
    .filter((hunk) => hunk.relation === "modelled" && !edited.includes(hunk))
    .map(({ name, target }) => name ?? target!.name);
  const unseen = report.hunks.filter(({ relation }) => relation === "unseen").length;
  return [
    untouched.length > 0 && `The C patch also changes ${[...new Set(untouched)].join(", ")}.`,
    unseen > 0 && `The model cannot see ${counted(unseen, "hunk")} of the C patch.`,
  ]
    .filter(Boolean)
    .join(" ");
}
