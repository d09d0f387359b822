import type { Component } from "vue";
import { isAuthored, type LabDocument } from "../base/documents/document";
import { repeatTask } from "../base/results/start";
import PatchPage from "../features/patch/patch-page.vue";
import { canReview, review } from "../features/review/review";
import ReviewPage from "../features/review/review-page.vue";
import ScenarioPage from "../features/scenario/scenario-page.vue";
import { stepAgain } from "../features/stepping/open-stepping";
import SteppingPage from "../features/stepping/stepping-page.vue";
import HuntPage from "../features/survey/hunt-page.vue";
import MatrixPage from "../features/survey/matrix-page.vue";
import { checkReleases, hunt } from "../features/survey/open-survey";

interface Kind<Document extends LabDocument> {
  /** Takes the prop `document`. */
  page: Component;
  /** Makes the tab's results anew, from its inputs as they are now. */
  runAgain(document: Document): Promise<void>;
  canRun?(document: Document): boolean;
}

/** What ties each feature in. */
const KINDS: { [Name in LabDocument["kind"]]: Kind<Extract<LabDocument, { kind: Name }>> } = {
  scenario: { page: ScenarioPage, runAgain: repeatTask },
  patch: { page: PatchPage, runAgain: repeatTask, canRun: isAuthored },
  stepping: { page: SteppingPage, runAgain: stepAgain },
  matrix: { page: MatrixPage, runAgain: checkReleases },
  hunt: { page: HuntPage, runAgain: hunt },
  review: { page: ReviewPage, runAgain: review, canRun: canReview },
};

export function kindOf(document: LabDocument): Kind<LabDocument> {
  return KINDS[document.kind];
}
