<script setup lang="ts">
import { computed, watchEffect } from "vue";
import type { QuickFix, RunResult, SourceRange } from "../../../engine/client";
import type { ScenarioDocument } from "../../base/documents/document";
import CodeEditor from "../../base/editor/code-editor.vue";
import { selectedLines, useDecorations } from "../../base/editor/decorations";
import { useDocumentModels } from "../../base/editor/document-models";
import { SCENARIO_LANGUAGE } from "../../base/editor/grammars";
import { setMarkers } from "../../base/editor/markers";
import { monaco, moveCursor, replaceText, toEditorRange } from "../../base/editor/monaco";
import type { Decoration, Editor } from "../../base/editor/monaco";
import ProblemList from "../../base/editor/problem-list.vue";
import { usePreferences } from "../../base/preferences/preferences";
import { useDiagnoses } from "../../base/inputs/diagnoses";
import { flowAbout } from "./flowing-about";
import { keepEnterAfterWords } from "./language";
import { convertPastedTranscripts } from "./paste-transcript";
import { lastLine, stepResults, type StepResult } from "./step-results";

/** `result` and `selected` are null unless they are about the present text. */
const { document, result, selected, follows, awaitingResult } = defineProps<{
  document: ScenarioDocument;
  result: RunResult | null;
  selected: SourceRange | null;
  /** Whether the user chose that step. A result's own choice leaves the editor where it is. */
  follows: boolean;
  /** Keeps the last results in place until the next come, so that lines do not jump. */
  awaitingResult: boolean;
}>();
const emit = defineEmits<{ cursor: [line: number] }>();

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  quickSuggestions: { other: true, strings: true, comments: false },
  wordBasedSuggestions: "off",
  suggest: { snippetsPreventQuickSuggestions: false, showWords: false },
  occurrencesHighlight: "off",
  wordWrap: "on",
  links: true,
  lineNumbersMinChars: 3,
  guides: { indentation: false },
};

const diagnoses = useDiagnoses();
const preferences = usePreferences();
const model = useDocumentModels().modelOf(document, SCENARIO_LANGUAGE);
const checked = computed(() => diagnoses.checked.get(document.id));
const isChecked = computed(() => checked.value?.text === document.text);
let editor: Editor | undefined;

watchEffect(() => {
  if (!isChecked.value) return;
  setMarkers(
    model,
    checked.value!.diagnostics.filter(({ range }) => range.file === document.name),
  );
});

function decorate({ line, tone, text, detail }: StepResult): Decoration {
  const end = model.getLineMaxColumn(Math.min(line, model.getLineCount()));
  return {
    range: new monaco.Range(line, end, line, end),
    options: {
      showIfCollapsed: true,
      stickiness: monaco.editor.TrackedRangeStickiness.GrowsOnlyWhenTypingAfter,
      after: {
        content: `  →\u00a0${text}`,
        inlineClassName: `step-result ${tone}`,
        cursorStops: monaco.editor.InjectedTextCursorStops.Left,
      },
      // Indented, it is a code block whatever it holds.
      hoverMessage: detail ? { value: detail.replace(/^/gm, "    ") } : undefined,
    },
  };
}

useDecorations(
  () => model,
  () => {
    if (!preferences.stepResults) return [];
    // A race has no lines for the holds that its counterexample adds.
    if (result)
      return stepResults(result, !checked.value?.summary?.races || result.mode === "explore").map(
        decorate,
      );
    return awaitingResult ? null : [];
  },
);
useDecorations(
  () => model,
  () => (selected ? [selectedLines(selected.line, lastLine(selected))] : []),
);
watchEffect(() => {
  if (selected && follows && !editor?.hasTextFocus())
    editor?.revealLineInCenterIfOutsideViewport(selected.line);
});

function attach(created: Editor): void {
  editor = created;
  flowAbout(editor);
  keepEnterAfterWords(editor);
  convertPastedTranscripts(editor);
  // Someone who walks through the library or the tabs keeps their place there.
  if (!document.preview && !window.document.activeElement?.closest("[role=tree], [role=tablist]"))
    editor.focus();
  editor.onDidChangeCursorPosition(({ position, reason }) => {
    if (reason === monaco.editor.CursorChangeReason.Explicit) emit("cursor", position.lineNumber);
  });
}

function reveal(range: SourceRange): void {
  if (editor && range.file === document.name) moveCursor(editor, range.line, range.column);
}

function applyFix({ range, replacement }: QuickFix): void {
  if (!isChecked.value) return;
  replaceText(model, replacement, toEditorRange(range));
  reveal(range);
}

defineExpose({ reveal });
</script>

<template>
  <section class="pane fill" aria-label="Scenario" data-pane>
    <CodeEditor :model="model" label="Scenario text" :options="OPTIONS" @ready="attach" />
    <ProblemList
      :diagnostics="checked?.diagnostics ?? []"
      :file="document.name"
      @reveal="reveal"
      @fix="applyFix"
    />
  </section>
</template>
