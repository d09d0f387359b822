import type { Completion, Position, ScenarioInput } from "../../../engine/client";
import { useDocumentModels } from "../../base/editor/document-models";
import { SCENARIO_LANGUAGE } from "../../base/editor/grammars";
import { monaco, toEditorRange, type Editor, type TextModel } from "../../base/editor/monaco";
import { engines } from "../../base/engines/engines";
import { host } from "../../base/host/index";
import { useNotices } from "../../base/ui/notices";
import { useDiagnoses } from "../../base/inputs/diagnoses";

const Kind = monaco.languages.CompletionItemKind;
const KINDS: Record<string, monaco.languages.CompletionItemKind> = {
  property: Kind.Property,
  keyword: Kind.Keyword,
  function: Kind.Function,
  variable: Kind.Variable,
  field: Kind.Field,
  module: Kind.Module,
  event: Kind.Event,
};

function paramsAt(model: TextModel, at: monaco.Position): (ScenarioInput & Position) | null {
  const document = useDocumentModels().documentOf(model);
  if (document?.kind !== "scenario") return null;
  return { ...useDiagnoses().availableTo(document), line: at.lineNumber, column: at.column };
}

let offered: Completion[] = [];

/** Enter after a word that is complete starts a line, unless the user has moved in the list. */
export function keepEnterAfterWords(editor: Editor): void {
  let hasMoved = false;
  editor.onDidChangeModelContent(() => (hasMoved = false));
  editor.onKeyDown(({ keyCode }) => {
    hasMoved ||= [monaco.KeyCode.UpArrow, monaco.KeyCode.DownArrow].includes(keyCode);
    if (keyCode !== monaco.KeyCode.Enter || hasMoved) return;
    const { lineNumber, column } = editor.getPosition()!;
    const line = editor.getModel()!.getLineContent(lineNumber).toLowerCase();
    const isTyped = ({ label, range }: Completion): boolean =>
      range.line === lineNumber && line.slice(range.column - 1, column - 1) === label.toLowerCase();
    if (offered.some(isTyped)) editor.trigger("enter", "hideSuggestWidget", null);
  });
}

monaco.languages.registerCompletionItemProvider(SCENARIO_LANGUAGE, {
  triggerCharacters: [" ", "+", "~", "'", "(", "[", "{"],
  async provideCompletionItems(model, position) {
    const params = paramsAt(model, position);
    const completions = params ? await engines.language.request("complete", params) : [];
    offered = completions;
    const suggestions = completions.map((item, index): monaco.languages.CompletionItem => ({
      label: { label: item.label, description: item.detail },
      kind: KINDS[item.kind] ?? Kind.Value,
      insertText: item.insertText,
      insertTextRules: item.snippet
        ? monaco.languages.CompletionItemInsertTextRule.InsertAsSnippet
        : undefined,
      documentation: item.documentation && { value: item.documentation },
      sortText: String(index).padStart(5, "0"),
      range: toEditorRange(item.range),
      // A key is followed by its value, so go straight on to that.
      command: item.insertText.endsWith(": ")
        ? { id: "editor.action.triggerSuggest", title: "" }
        : undefined,
    }));
    return { suggestions };
  },
});

monaco.languages.registerHoverProvider(SCENARIO_LANGUAGE, {
  async provideHover(model, position) {
    // Past the text stands the step's result, whose table needs the room.
    if (position.column === model.getLineMaxColumn(position.lineNumber)) return null;
    const params = paramsAt(model, position);
    const hover = params && (await engines.language.request("hover", params));
    return hover && { contents: [{ value: hover.markdown }], range: toEditorRange(hover.range) };
  },
});

monaco.editor.registerLinkOpener({
  async open(link) {
    await useNotices().attempt("Could not open the link", () => host.openLink(link.toString(true)));
    return true;
  },
});
