import {
  ModuleKind,
  ScriptTarget,
  typescriptDefaults,
} from "monaco-editor/languages/features/typescript/register";
import { defineStore } from "pinia";
import type { BuildSource } from "../../../engine/client";
import type { PatchDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { createModel, monaco, replaceText, type TextModel } from "../../base/editor/monaco";
import { useWantedPlace } from "../../base/builds/open-patch";
import { usePatches } from "../../base/builds/patches";

typescriptDefaults.setEagerModelSync(true);
typescriptDefaults.setCompilerOptions({
  strict: true,
  target: ScriptTarget.ESNext,
  module: ModuleKind.ESNext,
  lib: ["lib.es2015.d.ts"],
  allowNonTsExtensions: true,
});
// The lab's compiler has the last word on what is valid, and it places the markers.
typescriptDefaults.setDiagnosticsOptions({
  noSyntaxValidation: true,
  noSemanticValidation: true,
  noSuggestionDiagnostics: true,
});

monaco.editor.registerEditorOpener({
  openCodeEditor(_editor, resource, at) {
    if (resource.scheme !== "file" || !at) return false;
    const { lineNumber, column } = "lineNumber" in at ? at : monaco.Range.getStartPosition(at);
    useWantedPlace().place = { file: resource.path.slice(1), line: lineNumber, column };
    return true;
  },
});

/**
 * The editor models of one patch tab. Model files share one global scope, so the language service
 * can hold only one build at a time: the files of the patch that was shown last.
 */
export const useEditableModels = defineStore("editable-models", () => {
  const patches = usePatches();
  const models = new Map<string, TextModel>();
  let owner: PatchDocument | null = null;
  let syncing = false;

  function add(name: string, text: string): void {
    const model = createModel(text, "typescript", monaco.Uri.file(name));
    model.onDidChangeContent(() => {
      if (owner && !syncing) patches.edit(owner, name, model.getValue());
    });
    models.set(name, model);
  }

  /** Makes the models say what the document does. Another document's undo history goes. */
  function sync(document: PatchDocument, base: BuildSource): Map<string, TextModel> {
    const files = [...patches.filesOf(document), base.prelude];
    syncing = true;
    for (const [name, model] of models) {
      const text = files.find((file) => file.name === name)?.text;
      if (text === undefined) {
        model.dispose();
        models.delete(name);
      } else if (owner !== document) model.setValue(text);
      else if (text !== model.getValue()) replaceText(model, text);
    }
    syncing = false;
    for (const { name, text } of files) if (!models.has(name)) add(name, text);
    owner = document;
    return new Map(models);
  }

  useDocuments().onClose((id) => {
    if (owner?.id === id) owner = null;
  });

  return { sync, holds: (document: PatchDocument): boolean => owner === document };
});
