import { useWorkspace } from "../../base/library/workspace";
import { rivalBuilds } from "../../base/inputs/patch-inputs";
import { usePatches } from "../../base/builds/patches";
import { host } from "../../base/host/index";
import { useNotices } from "../../base/ui/notices";
import { usePrompts } from "../../base/ui/prompts";
import {
  isUnsaved,
  labelOf,
  PATCH_EXTENSION,
  type LabDocument,
} from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { stem } from "../../base/ui/format";

/** A file has one tab. Another that had it closes, or keeps its unsaved text as a draft. */
function takeOverFile(document: LabDocument): void {
  const documents = useDocuments();
  for (const other of documents.all.filter(
    (tab) => tab !== document && tab.path === document.path,
  )) {
    if (isUnsaved(other))
      useNotices().tell(`${other.name} was replaced`, `Its unsaved text is in ${detach(other)}.`);
    else documents.remove(other.id);
  }
}

/** Makes it a draft with no file, and returns its new name. */
export function detach(document: LabDocument): string {
  const extension = document.kind === "patch" ? PATCH_EXTENSION : ".yaml";
  const name = useDocuments().unusedName(`${stem(document.name)}-unsaved`, extension);
  Object.assign(document, { name, path: null, conflict: null });
  if (document.kind === "scenario") document.savedText = "";
  return name;
}

async function write(document: LabDocument, askWhere: boolean): Promise<boolean> {
  if (document.kind === "patch") await usePatches().writeText(document);
  const { text } = document;
  const edits = (): string => JSON.stringify(document.kind === "patch" && document.edits);
  const writtenEdits = edits();
  if (askWhere || document.path === null) {
    const file = await host.files.saveAs(document.name, text);
    if (!file) return false;
    // A variant goes on being compared with its original.
    if (document.kind === "patch" && document.base !== null)
      document.builds = rivalBuilds(document);
    Object.assign(document, { name: file.name, path: file.path, library: null });
    takeOverFile(document);
  } else {
    await host.files.save(document.path, text);
  }
  Object.assign(document, { savedText: text, conflict: null, preview: false });
  if (document.kind === "patch") document.edited = edits() !== writtenEdits;
  void useWorkspace().refresh();
  return true;
}

/** Resolves to whether the document is now on disk. */
export async function save(document: LabDocument, askWhere = false): Promise<boolean> {
  if (!askWhere && document.conflict?.text != null) {
    const answer = await usePrompts().ask({
      title: `Overwrite ${document.name}?`,
      message: "Another program changed the file after you opened it. Saving discards its changes.",
      answers: ["Overwrite"],
    });
    if (!answer) return false;
  }
  const failure = `Could not save ${document.name}`;
  return (await useNotices().attempt(failure, () => write(document, askWhere))) ?? false;
}

export async function saveAll(): Promise<boolean> {
  for (const document of useDocuments().unsaved) if (!(await save(document))) return false;
  return true;
}

/** Resolves to false if the user kept the tab open. */
export async function close(document: LabDocument): Promise<boolean> {
  const documents = useDocuments();
  if (isUnsaved(document)) {
    documents.activeId = document.id;
    const answer = await usePrompts().ask({
      title: `Save ${labelOf(document)}?`,
      message: "Your changes will be lost if you close it without saving.",
      answers: ["Save", "Don't save"],
    });
    if (!answer || (answer === "Save" && !(await save(document)))) return false;
  }
  documents.remove(document.id);
  return true;
}

export async function closeAll(except?: LabDocument): Promise<void> {
  for (const document of [...useDocuments().all])
    if (document !== except && !(await close(document))) return;
}

export async function mayCloseWindow(): Promise<boolean> {
  const { unsaved } = useDocuments();
  if (unsaved.length === 0) return true;
  const answer = await usePrompts().ask({
    title: "Save your changes?",
    message: `Not saved: ${unsaved.map(labelOf).join(", ")}. Drafts reopen with the lab.`,
    answers: ["Save all", "Keep as drafts"],
  });
  return answer === "Save all" ? saveAll() : answer !== null;
}
