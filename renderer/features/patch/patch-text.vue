<script setup lang="ts">
import { shallowRef, watchEffect } from "vue";
import type { Diagnostic, SourceRange } from "../../../engine/client";
import type { PatchDocument } from "../../base/documents/document";
import CodeEditor from "../../base/editor/code-editor.vue";
import { useDocumentModels } from "../../base/editor/document-models";
import { MODEL_LANGUAGE } from "../../base/editor/grammars";
import { setMarkers } from "../../base/editor/markers";
import { moveCursor, replaceText, toEditorRange, type Editor } from "../../base/editor/monaco";
import ProblemList from "../../base/editor/problem-list.vue";
import InfoBanner from "../../base/ui/info-banner.vue";

const { document, diagnostics } = defineProps<{
  document: PatchDocument;
  diagnostics: Diagnostic[];
}>();

const model = useDocumentModels().modelOf(document, MODEL_LANGUAGE);
const editor = shallowRef<Editor | null>(null);

watchEffect(() =>
  setMarkers(
    model,
    diagnostics.filter(({ range }) => range.file === document.name),
  ),
);

function reveal({ line, column }: SourceRange): void {
  if (editor.value) moveCursor(editor.value, line, column);
}
</script>

<template>
  <section class="pane fill" aria-label="Patch file" data-pane>
    <InfoBanner warning>
      This patch does not apply. Mend its text here, and it opens as model source.
    </InfoBanner>
    <CodeEditor :model="model" label="Patch file text" @ready="editor = $event" />
    <ProblemList
      :diagnostics="diagnostics"
      :file="document.name"
      @reveal="reveal"
      @fix="replaceText(model, $event.replacement, toEditorRange($event.range))"
    />
  </section>
</template>
