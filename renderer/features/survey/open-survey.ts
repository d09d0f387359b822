import { identityOf, isAuthored } from "../../base/documents/document";
import type { HuntDocument, LabDocument, MatrixDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { engines } from "../../base/engines/engines";
import { inputsOf } from "../../base/inputs/current";
import { usePreferences } from "../../base/preferences/preferences";
import { raceOf } from "../../base/results/explore";
import { prepareInputs } from "../../base/results/start";
import { useSurveys } from "../../base/results/surveys";
import { forAnyRelease } from "./for-any-release";
import { isTreeName } from "../../../engine/client";

export function checkReleases(document: MatrixDocument): Promise<void> {
  return useSurveys().start(document, async ({ scenario, builds, patchFiles }, options) => {
    const { name, text } = (document.asRace && (await raceOf(scenario))) || scenario;
    document.rewritten = forAnyRelease(text);
    const params = {
      scenario: { name, text: document.rewritten },
      patchFiles,
      variants: builds.flatMap((build) => /[+~].*/.exec(build) ?? []),
      maxSeconds: usePreferences().searchSeconds ?? undefined,
    };
    document.result = await engines.survey.request("matrix", params, {
      ...options,
      onProgress(progress) {
        if (progress.cells.length !== document.progress?.cells.length) document.progress = progress;
      },
    });
  });
}

export function hunt(document: HuntDocument): Promise<void> {
  return useSurveys().start(document, async ({ builds: [build], patchFiles }, options) => {
    document.result = await engines.survey.request(
      "hunt",
      { build, patchFiles, maxSeconds: 60 * document.minutes },
      { ...options, onProgress: (progress) => (document.progress = progress) },
    );
  });
}

/** Judges the tab's scenario on every release: as released, and with each patch that the tab compares. */
export async function openMatrix(document: LabDocument): Promise<void> {
  const inputs = await prepareInputs(document);
  if (!inputs) return;
  document.preview = false;
  const matrix = useDocuments().open({
    kind: "matrix",
    ...inputs.scenario,
    origin: identityOf(document),
    // A release takes no C patch.
    builds: inputs.builds.filter((build) => /[+~]/.test(build) && !isTreeName(build)),
    embeddedPatches: inputs.patchFiles,
  });
  await checkReleases(matrix);
}

/** Offers a hunt on the last of the active tab's builds, which is usually the patch under review. */
export function openHunt(): void {
  const documents = useDocuments();
  const { active } = documents;
  const inputs =
    active && (isAuthored(active) || active.kind === "review") ? inputsOf(active) : null;
  documents.open({
    kind: "hunt",
    name: "hunt",
    origin: inputs ? identityOf(active!) : [],
    build: inputs?.builds.at(-1) ?? "master",
    embeddedPatches: inputs?.patchFiles,
  });
}
