import { isTreeName } from "../../../engine/client";
import { openReview } from "../../base/builds/open-review";
import { useTree } from "../../base/builds/tree";
import { identityOf, isAuthored, reviewedBuild } from "../../base/documents/document";
import type { LabDocument, ReviewDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { engines } from "../../base/engines/engines";
import { patchedBuild } from "../../base/inputs/patch-inputs";
import { useSurveys } from "../../base/results/surveys";

export function canReview(document: ReviewDocument): boolean {
  const builds = [document.base, reviewedBuild(document)];
  return builds[0] !== builds[1] && (useTree().isOpen || !builds.some(isTreeName));
}

export function review(document: ReviewDocument): Promise<void> {
  return useSurveys().start(
    document,
    async ({ builds: [base, patched], patchFiles, scenarios }, options) => {
      document.result = await engines.survey.request(
        "review",
        { base, patched, patchFiles, scenarios, maxSeconds: 60 * document.minutes },
        { ...options, onProgress: (progress) => (document.progress = progress) },
      );
      document.progress = null;
    },
  );
}

/** Reviews the patch of the model that is on screen, and otherwise asks what to review. */
export async function reviewFrom(active: LabDocument | null): Promise<void> {
  if (active?.kind !== "patch" || !isAuthored(active) || active.base === null)
    return void openReview();
  const documents = useDocuments();
  const builds = { base: active.base, patched: patchedBuild(active) };
  active.preview = false;
  const open = documents.show(
    (tab) => tab.kind === "review" && tab.base === builds.base && tab.patched === builds.patched,
  );
  if (!open)
    await review(
      documents.open({ kind: "review", name: "review", origin: identityOf(active), ...builds }),
    );
}
