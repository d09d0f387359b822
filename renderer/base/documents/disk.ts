import { isUnsaved, type LabDocument } from "./document";

/** Replaces the document's content with that of its file. */
export function adoptText(document: LabDocument, text: string): void {
  Object.assign(document, { text, savedText: text, conflict: null });
  if (document.kind === "patch") Object.assign(document, { base: null, edits: {}, edited: false });
}

/** Follows the file where that loses nothing, and otherwise leaves the choice to the user. */
export function noticeDiskText(document: LabDocument, text: string | null): void {
  document.conflict = null;
  if (text === document.savedText) return;
  if (text === null || isUnsaved(document)) document.conflict = { text };
  else adoptText(document, text);
}

export function keepOwnText(document: LabDocument): void {
  document.savedText = document.conflict?.text ?? "";
  document.conflict = null;
  if (document.kind === "patch") document.edited = true;
}
