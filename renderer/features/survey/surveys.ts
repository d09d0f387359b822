import { defineStore } from "pinia";
import { shallowReactive, toRaw } from "vue";
import { EngineStopped, type SourceFile } from "../../../engine/client";
import type { HuntDocument, MatrixDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { ownPatches } from "../../base/builds/own-patches";
import { writeUsedPatches } from "../../base/results/trials";
import { engines } from "../../base/engines/engines";
import { messageOf } from "../../base/ui/format";
import { usePreferences } from "../../base/preferences/preferences";
import { patchesFor } from "../../base/builds/patches-for";

export type SurveyDocument = MatrixDocument | HuntDocument;

/** Takes the user's patches as they are now, and keeps them for the traces that findings open. */
async function refreshPatches(document: SurveyDocument, builds: string[]): Promise<SourceFile[]> {
  await writeUsedPatches(builds);
  const own = ownPatches();
  const others = document.embeddedPatches.filter(
    ({ name }) => !own.some((patch) => patch.name === name),
  );
  document.embeddedPatches = patchesFor([...builds, document.text], [...own, ...others]);
  return toRaw(document.embeddedPatches);
}

async function checkReleases(document: MatrixDocument, stop: AbortSignal): Promise<void> {
  const builds = document.builds ?? [];
  const params = {
    scenario: { name: document.name, text: document.text },
    patchFiles: await refreshPatches(document, builds),
    variants: builds.flatMap((build) => /[+~].*/.exec(build) ?? []),
    maxSeconds: usePreferences().searchSeconds ?? undefined,
  };
  document.result = await engines.survey.request("matrix", params, {
    stop,
    onProgress(progress) {
      if (progress.cells.length !== document.progress?.cells.length) document.progress = progress;
    },
  });
}

async function hunt(document: HuntDocument, stop: AbortSignal): Promise<void> {
  const { build, minutes } = document;
  const patchFiles = await refreshPatches(document, [build]);
  document.result = await engines.survey.request(
    "hunt",
    { build, patchFiles, maxSeconds: 60 * minutes },
    { stop, onProgress: (progress) => (document.progress = progress) },
  );
}

/** The matrices and hunts that are under way. They go on while other tabs are shown. */
export const useSurveys = defineStore("surveys", () => {
  const running = shallowReactive(new Map<string, AbortController>());
  const failures = shallowReactive(new Map<string, string>());

  function stop(id: string): void {
    running.get(id)?.abort();
    running.delete(id);
  }

  async function start(document: SurveyDocument): Promise<void> {
    const { id } = document;
    const control = new AbortController();
    stop(id);
    running.set(id, control);
    failures.delete(id);
    Object.assign(document, { result: null, progress: null });
    try {
      if (document.kind === "hunt") await hunt(document, control.signal);
      else await checkReleases(document, control.signal);
    } catch (error) {
      if (!(error instanceof EngineStopped)) failures.set(id, messageOf(error));
    }
    if (running.get(id) === control) running.delete(id);
  }

  useDocuments().onClose((id) => {
    stop(id);
    failures.delete(id);
  });

  return { running, failures, start, stop };
});
