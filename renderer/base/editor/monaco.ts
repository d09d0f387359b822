import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/cpp/register";
import "monaco-editor/languages/definitions/typescript/register";
import TypeScriptWorker from "monaco-editor/languages/features/typescript/ts.worker?worker";
import type { SourceRange } from "../../../engine/client";

export { monaco };
export type Editor = monaco.editor.IStandaloneCodeEditor;
export type TextModel = monaco.editor.ITextModel;
export type Decoration = monaco.editor.IModelDeltaDecoration;

self.MonacoEnvironment = {
  getWorker: (_id, label) => (label === "typescript" ? new TypeScriptWorker() : new EditorWorker()),
};

const FONT = '"JetBrains Mono Variable", ui-monospace, monospace';
void document.fonts.load(`12px ${FONT}`).then(() => monaco.editor.remeasureFonts());

export const EDITOR_OPTIONS: monaco.editor.IEditorOptions = {
  automaticLayout: true,
  fontFamily: FONT,
  fontSize: 12,
  lineHeight: 19,
  fontLigatures: false,
  minimap: { enabled: false },
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 12,
  folding: false,
  renderFinalNewline: "on",
  scrollBeyondLastLine: false,
  fixedOverflowWidgets: true,
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlightOnlyWhenFocus: true,
  stickyScroll: { enabled: false },
  dropIntoEditor: { enabled: false },
  links: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  wrappingIndent: "indent",
  // Not after a slash, which would split an LSN.
  wordWrapBreakAfterCharacters: " \t})]?|&,;",
};

export function toEditorRange({ line, column, endLine, endColumn }: SourceRange): monaco.Range {
  return new monaco.Range(line, column, endLine, endColumn);
}

export function createModel(text: string, language: string, uri?: monaco.Uri): TextModel {
  const model = monaco.editor.createModel(text, language, uri);
  model.updateOptions({
    tabSize: language === "c" ? 4 : 2,
    indentSize: 2,
    insertSpaces: true,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

/** Unlike `setValue`, this can be undone. */
export function replaceText(
  model: TextModel,
  text: string,
  range = model.getFullModelRange(),
): void {
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text }], () => null);
  model.pushStackElement();
}

/** Replaces only the lines that differ, so that the cursor and the view stay where they are. */
export function replaceDifference(model: TextModel, text: string): void {
  const [old, now] = [model.getLinesContent(), text.split(/\r?\n/)];
  const shared = Math.min(old.length, now.length) - 1;
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === now[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const last = old.length - tail;
  const range = new monaco.Range(head + 1, 1, last, model.getLineMaxColumn(last));
  replaceText(model, now.slice(head, now.length - tail).join("\n"), range);
}

export function moveCursor(editor: Editor, line: number, column = 1): void {
  editor.setPosition({ lineNumber: line, column });
  editor.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
  editor.focus();
}
