import type { BuildSource } from "../../../engine/client";
import type { PatchDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { usePrompts } from "../../base/ui/prompts";
import { changedLines, declarationsIn, type Declaration } from "../../base/builds/edits";
import { editBuild, useWantedPlace, type Place } from "../../base/builds/open-patch";
import { usePatches } from "../../base/builds/patches";

/** The declarations that the edits touch, each at its first changed line. */
export function changedDeclarations({ edits }: PatchDocument): Declaration[] {
  return Object.entries(edits).flatMap(([name, edit]) => {
    const lines = edit.text.split("\n");
    const stretches = changedLines(edit);
    const isCode = (line: number): boolean => !/^(\/\*| \*|\/\/|$)/.test(lines[line - 1] ?? "");
    return declarationsIn({ name, text: edit.text }).flatMap((declaration, index, all) => {
      const end = all[index + 1]?.line ?? lines.length + 1;
      for (const [first, last] of stretches)
        for (let line = Math.max(first, declaration.line); line <= last && line < end; line++)
          if (isCode(line)) return [{ ...declaration, line }];
      return [];
    });
  });
}

/** The first change, in the file last shown if it has one; or else the top of that file or of slot.c. */
export function firstPlace(document: PatchDocument, { files, functions }: BuildSource): Place {
  const changes = changedDeclarations(document);
  const changed = changes.find(({ file }) => file === document.file) ?? changes[0];
  const file =
    files.find(({ name }) => name === document.file)?.name ??
    functions.find(({ cFile }) => cFile === "slot.c")?.file ??
    files[0].name;
  return changed ?? { file, line: 1 };
}

export async function pickDeclaration(document: PatchDocument): Promise<void> {
  const declarations = usePatches().filesOf(document).flatMap(declarationsIn);
  const isFunction = ({ kind }: Declaration): number => Number(kind === "function");
  useWantedPlace().place = await usePrompts().pick({
    title: "Go to a declaration",
    placeholder: "Go to a function, type or variable, by its name in PostgreSQL",
    items: declarations
      .sort((a, b) => isFunction(b) - isFunction(a))
      .map((value) => ({ label: value.name, detail: value.file, hint: value.kind, value })),
  });
}

/** From any tab: outside a patch, it opens master's source first. */
export async function goToDeclaration(): Promise<void> {
  const documents = useDocuments();
  if (documents.active?.kind !== "patch") editBuild("master");
  const document = documents.active as PatchDocument;
  await usePatches().load(document);
  await pickDeclaration(document);
}

export async function pickFile(document: PatchDocument): Promise<void> {
  const patches = usePatches();
  const base = patches.bases.get(document.id)!;
  const items = [...patches.filesOf(document), base.prelude].map(({ name }) => ({
    label: name,
    value: name,
    detail: base.functions.find(({ file }) => file === name)?.cFile ?? "",
    hint: name in document.edits ? "edited" : "",
  }));
  const file = await usePrompts().pick({
    title: "Model file",
    placeholder: "Go to a model file, by its own name or its C file's",
    items,
  });
  if (file !== null) useWantedPlace().place = { file, line: 1 };
}
