import type { Position, ScenarioInput } from "../../../engine/client";
import { useDocumentModels } from "../../base/editor/document-models";
import { SCENARIO_LANGUAGE } from "../../base/editor/grammars";
import { monaco, toEditorRange, type TextModel } from "../../base/editor/monaco";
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
  return { ...useDiagnoses().inputOf(document), line: at.lineNumber, column: at.column };
}

monaco.languages.registerCompletionItemProvider(SCENARIO_LANGUAGE, {
  triggerCharacters: [" ", "+", "~", "'", "(", "[", "{"],
  async provideCompletionItems(model, position) {
    const params = paramsAt(model, position);
    const completions = params ? await engines.language.request("complete", params) : [];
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
