import { useTimeoutPoll } from "@vueuse/core";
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
import { detach, mayCloseWindow } from "./save";
import { reviewedPatches } from "../../base/builds/own-patches";
import { useDiagnoses } from "../../base/inputs/diagnoses";
import { useTree } from "../../base/builds/tree";
import { inputsOf } from "../../base/inputs/current";

const TREE_POLL_MS = 2000;

/** Patches that have no tab, and that results depend on all the same. */
function followedPatches(): { path: string | null; text: string }[] {
  return [
    ...reviewedPatches(),
    ...useWorkspace().patches,
    ...[...useDiagnoses().namedByPath.values()].flat(),
  ];
}

/** Two windows of a browser may each have left a tab of one file. */
function keepOneTabPerFile(drafts: LabDocument[]): void {
  const documents = useDocuments();
  const kept: LabDocument[] = [];
  for (const draft of drafts.toSorted((a, b) => Number(isUnsaved(b)) - Number(isUnsaved(a)))) {
    const twin = kept.find(
      ({ kind, path, library }) =>
        kind === draft.kind &&
        path === draft.path &&
        library === draft.library &&
        (path ?? library) !== null,
    );
    if (!twin) kept.push(draft);
    else if (isUnsaved(draft) && draft.path !== null) detach(draft);
    else if (!isUnsaved(draft) && (draft.path !== null || !isUnsaved(twin)))
      documents.remove(draft.id);
  }
}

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
    () => [
      ...new Set([
        ...documents.all.flatMap(({ path }) => path ?? []),
        ...followedPatches().flatMap(({ path }) => path ?? []),
      ]),
    ],
    (paths) => host.files.watch(paths),
    { immediate: true },
  );
  host.files.onChanged(({ path, text }) => {
    for (const document of documents.all)
      if (document.path === path) noticeDiskText(document, text);
    for (const patch of followedPatches())
      if (patch.path === path && text !== null) patch.text = text;
  });
  host.onCloseRequest(mayCloseWindow);
}

/** An edit in the user's own editor, or a commit, puts the results of a tree out of date. */
async function followTree(): Promise<void> {
  const documents = useDocuments();
  const tree = useTree();
  const buildsOf = (document: LabDocument | null): string[] =>
    (document && inputsOf(document)?.builds) ?? [];
  await tree.open();
  await tree.look(documents.all.flatMap(buildsOf));
  const look = (): Promise<void> => tree.look(buildsOf(documents.active));
  watch(() => buildsOf(documents.active).join(), look);
  useTimeoutPoll(() => (window.document.hidden ? undefined : look()), TREE_POLL_MS, {
    immediate: true,
  });
}

/** The file may have changed while the lab was closed. If it cannot be read, the draft stands. */
async function catchUpWithDisk(document: LabDocument): Promise<void> {
  if (document.path !== null) {
    const file = await host.files.read(document.path).catch(() => null);
    // A browser loses its access to files on reload, which does not mean that they are gone.
    if (file || host.kind === "desktop") noticeDiskText(document, file?.text ?? null);
  } else if (document.kind === "review") {
    for (const patch of document.patches)
      if (patch.path !== null)
        patch.text = (await host.files.read(patch.path).catch(() => patch)).text;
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
  keepOneTabPerFile(documents.all);
  if (last?.elsewhere.length)
    notices.tell("Another window of the lab has unsaved text", last.elsewhere.join(", "));
  connectToHost();
  await Promise.all([
    followTree(),
    useWorkspace().refresh(),
    ...documents.all.map(catchUpWithDisk),
  ]);
  documents.restored = true;

  // The user's own files do not wait for the library.
  let isLaunchedWithSubject = false;
  host.files.onOpened(async (opened) => {
    isLaunchedWithSubject ||= !opened.tree || opened.files.length > 0;
    if (opened.library) await loaded;
    await receive(opened);
  });
  const wasEmpty = documents.all.length === 0;
  await loaded;
  documents.all.forEach(catchUpWithLibrary);
  if (wasEmpty && documents.all.length === 0 && !isLaunchedWithSubject) openWorkedExample();
}
