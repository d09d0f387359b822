import { defineStore } from "pinia";
import { effectScope, watch, type EffectScope } from "vue";
import type { LabDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { createModel, replaceDifference, type TextModel } from "./monaco";

interface Binding {
  document: LabDocument;
  model: TextModel;
  scope: EffectScope;
}

/** Editor models of the tabs' texts. They outlive the editors, and with them the undo history. */
export const useDocumentModels = defineStore("document-models", () => {
  const bindings = new Map<string, Binding>();

  function bind(document: LabDocument, language: string): Binding {
    const model = createModel(document.text, language);
    let adopting = false;
    model.onDidChangeContent(() => {
      if (adopting) return;
      Object.assign(document, { text: model.getValue(), preview: false });
      if (document.kind === "patch") document.edited = true;
    });
    const adopt = (text: string): void => {
      if (text === model.getValue()) return;
      adopting = true;
      replaceDifference(model, text);
      adopting = false;
    };
    const scope = effectScope(true);
    scope.run(() => watch(() => document.text, adopt));
    return { document, model, scope };
  }

  function modelOf(document: LabDocument, language: string): TextModel {
    if (!bindings.has(document.id)) bindings.set(document.id, bind(document, language));
    return bindings.get(document.id)!.model;
  }

  function documentOf(model: TextModel): LabDocument | undefined {
    return [...bindings.values()].find((binding) => binding.model === model)?.document;
  }

  useDocuments().onClose((id) => {
    const binding = bindings.get(id);
    bindings.delete(id);
    binding?.scope.stop();
    // Its editor lets go of the model first.
    setTimeout(() => binding?.model.dispose());
  });

  return { modelOf, documentOf };
});
