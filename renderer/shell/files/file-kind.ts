import { isCPatchName, type SourceFile } from "../../../engine/client";
import { PATCH_EXTENSION } from "../../base/documents/document";

export type FileKind = "scenario" | "patch" | "c-patch" | "trace";

/** Mail programs rename attachments, so a name that says nothing leaves it to the text. */
export function kindOfFile({ name, text }: SourceFile): FileKind {
  if (name.endsWith(PATCH_EXTENSION) || name.includes(`${PATCH_EXTENSION}.`)) return "patch";
  if (/\.ya?ml$/i.test(name)) return "scenario";
  if (/\.json$/i.test(name)) return "trace";
  if (isCPatchName(name) || /^--- .*\r?\n\+\+\+ .*\r?\n@@ /m.test(text)) return "c-patch";
  return /^\s*\{\s*"/.test(text) ? "trace" : "scenario";
}
