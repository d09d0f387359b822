import type { Diagnostic } from "../../../engine/client";
import { SCENARIO_LANGUAGE } from "./grammars";
import { monaco, toEditorRange, type TextModel } from "./monaco";

const shown = new WeakMap<TextModel, { version: number; diagnostics: Diagnostic[] }>();

/** The diagnostics must be about the model's present text. */
export function setMarkers(model: TextModel, diagnostics: Diagnostic[]): void {
  shown.set(model, { version: model.getVersionId(), diagnostics });
  const markers = diagnostics.map(({ range, message }) => ({
    ...toEditorRange(range),
    message,
    severity: monaco.MarkerSeverity.Error,
  }));
  monaco.editor.setModelMarkers(model, "slotlab", markers);
}

monaco.languages.registerCodeActionProvider([SCENARIO_LANGUAGE, "typescript"], {
  provideCodeActions(model, at) {
    const { version, diagnostics = [] } = shown.get(model) ?? {};
    const actions = diagnostics.flatMap(({ range, fix }): monaco.languages.CodeAction[] => {
      const isHere = range.line <= at.endLineNumber && at.startLineNumber <= range.endLine;
      if (!fix || !isHere || version !== model.getVersionId()) return [];
      const textEdit = { range: toEditorRange(fix.range), text: fix.replacement };
      const edit = { edits: [{ resource: model.uri, versionId: version, textEdit }] };
      return [{ title: fix.title, kind: "quickfix", isPreferred: true, edit }];
    });
    return { actions, dispose: () => undefined };
  },
});
