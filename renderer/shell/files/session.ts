import { watch, watchEffect } from "vue";
import { useLibrary } from "../../base/library/library";
import { openWorkedExample } from "../../base/library/open-entry";
import { useWorkspace } from "../../base/library/workspace";
import { useOutcomes } from "../../base/results/outcomes";
import { engines } from "../../base/engines/engines";
import { host } from "../../base/host/index";
import { useNotices } from "../../base/ui/notices";
import { noticeDiskText } from "../../base/documents/disk";
import { isUnsaved, labelOf, type LabDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { keepDrafts, readDrafts } from "../../base/documents/drafts";
import { receive } from "./open";
import { mayCloseWindow } from "./save";

function connectToHost(): void {
  const documents = useDocuments();
  watchEffect(() => host.setUnsaved(documents.unsaved.length > 0));
  watchEffect(() => {
    const { active } = documents;
    host.setTitle(
      active ? `${isUnsaved(active) ? "• " : ""}${labelOf(active)} - slotlab` : "slotlab",
    );
  });
  watch(
    () => documents.all.flatMap(({ path }) => path ?? []),
    (paths) => host.files.watch(paths),
    { immediate: true },
  );
  host.files.onChanged(({ path, text }) => {
    for (const document of documents.all)
      if (document.path === path) noticeDiskText(document, text);
  });
  host.onCloseRequest(mayCloseWindow);
}

/** The file may have changed while the lab was closed. If it cannot be read, the draft stands. */
async function catchUpWithDisk(document: LabDocument): Promise<void> {
  if (document.path !== null) {
    const file = await host.files.read(document.path).catch(() => null);
    // A browser loses its access to files on reload, which does not mean that they are gone.
    if (file || host.kind === "desktop") noticeDiskText(document, file?.text ?? null);
  } else if (document.kind === "scenario" && document.tracePath !== null) {
    const file = await host.files.read(document.tracePath).catch(() => null);
    const trace = file && (await engines.live.request("importTrace", { file }).catch(() => null));
    if (trace) useOutcomes().showRecorded(document.id, trace);
  }
}

function catchUpWithLibrary(document: LabDocument): void {
  if (document.library === null || isUnsaved(document)) return;
  const library = useLibrary();
  const text =
    document.kind === "patch"
      ? library.patches.find(({ name }) => name === document.library)?.text
      : library.find(document.library)?.file.text;
  if (text !== undefined) noticeDiskText(document, text);
}

export async function restoreSession(): Promise<void> {
  const documents = useDocuments();
  const notices = useNotices();
  const loaded = notices.attempt("Could not load the library", useLibrary().load);
  const last = await notices.attempt("Could not read the drafts", readDrafts);
  documents.all.unshift(...(last?.documents ?? []));
  documents.activeId ??= last?.activeId ?? null;
  keepDrafts();
  connectToHost();
  await Promise.all([useWorkspace().refresh(), ...documents.all.map(catchUpWithDisk)]);
  documents.restored = true;

  // The user's own files do not wait for the library.
  let isLaunchedWithSubject = false;
  host.files.onOpened(async (opened) => {
    isLaunchedWithSubject = true;
    if (opened.library) await loaded;
    await receive(opened);
  });
  const wasEmpty = documents.all.length === 0;
  await loaded;
  documents.all.forEach(catchUpWithLibrary);
  if (wasEmpty && documents.all.length === 0 && !isLaunchedWithSubject) openWorkedExample();
}
